import { textParser } from '../casts/text-forms';
import {
  type Analysis,
  type Catalog,
  type ColumnAnalysis,
  ifCurrent,
  type Properties,
  type RemotePartition,
  type Table,
  type TablePartition,
} from '../catalog';
import { unlessRefused } from '../errors';
import type { InputFile } from '../formats/spec';
import type { DataType, Field } from '../types';
import { type ColumnStatistics, extrapolatedDistinct, type Measurement, magnitudeOf } from '../types/statistics';

/** What ANALYZE, or production's metastore, has on record of the files that a statement reads from one table. */
export class RecordedStatistics {
  /** Each listed partition, or the table if it has none, by the path of its first file. */
  private readonly parts = new Map<
    string,
    { readonly partition?: TablePartition; readonly files: readonly InputFile[] }
  >();
  private readonly measurements = new Map<string, Measurement | undefined>();

  constructor(
    private readonly catalog: Catalog,
    private readonly table: Table,
  ) {}

  note(partitions: readonly TablePartition[], listings: readonly (readonly InputFile[])[]): void {
    for (const [index, files] of listings.entries()) {
      if (files.length > 0) this.parts.set(files[0].path, { partition: partitions.at(index), files });
    }
  }

  /** The planner asks several times for each scan, and a metastore should be asked once. */
  of(files: readonly InputFile[]): Measurement | undefined {
    const paths = files.map(({ path }) => path).filter((path) => this.parts.has(path));
    const key = paths.join('\n');
    if (!this.measurements.has(key)) this.measurements.set(key, this.measure(paths));
    return this.measurements.get(key);
  }

  private measure(paths: readonly string[]): Measurement | undefined {
    const { table, catalog } = this;
    const parts = paths.flatMap((path) => this.parts.get(path) ?? []);
    const analyses = parts.flatMap(
      ({ partition, files }) => ifCurrent((partition ?? table).analysis, partition?.layout ?? table, files) ?? [],
    );
    if (analyses.length > 0) return measurementOfAnalyses(analyses);
    const counted = parts.flatMap(({ partition, files }) => {
      const { properties } = (partition as RemotePartition | undefined) ?? table;
      const counts = countsIn(properties, sumOf(files, ({ size }) => size) as number);
      return counts ? [{ ...counts, partition }] : [];
    });
    if (counted.length === 0) return undefined;
    const partitions = counted.flatMap(({ partition }) => partition ?? []);
    let columns: ReadonlyMap<string, ColumnStatistics> | undefined;
    return {
      rows: sumOf(counted, ({ rows }) => rows) as number,
      bytes: sumOf(counted, ({ bytes }) => bytes) as number,
      column({ name }): ColumnStatistics | undefined {
        if (!table.origin) return undefined;
        columns ??= unlessRefused(() => catalog.shadows.production.columnStatistics(table, partitions)) ?? new Map();
        return columns.get(name);
      },
    };
  }
}

/** What ANALYZE found in some partitions, or in a table that has none, as one measurement. */
function measurementOfAnalyses(analyses: readonly Analysis[]): Measurement | undefined {
  const counted = analyses.filter(({ numRows }) => numRows);
  if (counted.length === 0) return undefined;
  return {
    rows: sumOf(counted, ({ numRows }) => numRows) as number,
    bytes: sumOf(counted, ({ totalSize }) => totalSize) as number,
    column(field): ColumnStatistics | undefined {
      const found = combinedColumn(counted, field);
      const magnitude = (text?: string): number | undefined => magnitudeOfText(text, field.type);
      return (
        found && {
          distinct: found.distinctCount,
          nulls: found.numNulls,
          min: magnitude(found.min),
          max: magnitude(found.max),
        }
      );
    },
  };
}

/** The counts that Hive keeps among the properties of a table or partition, if they are of files of the size that it has now. */
function countsIn(properties: Properties | undefined, bytes: number): Measurement | undefined {
  const rows = Number(properties?.get('numRows'));
  return rows > 0 && Number(properties?.get('totalSize')) === bytes ? { rows, bytes } : undefined;
}

/** It gives nothing unless every item has the figure. */
export function sumOf<T>(items: readonly T[], figure: (item: T) => number | undefined): number | undefined {
  const sum = items.reduce((total, item) => total + (figure(item) ?? Number.NaN), 0);
  return Number.isNaN(sum) ? undefined : sum;
}

const magnitudeOfText = (text: string | undefined, type: DataType): number | undefined =>
  text === undefined ? undefined : magnitudeOf(textParser(type)(text), type);

/** A column's figures over several partitions, if all have them. Their values may overlap, so the count is a guess. */
export function combinedColumn(analyses: readonly Analysis[], { name, type }: Field): ColumnAnalysis | undefined {
  const parts = analyses.flatMap(({ columns, numRows = 0 }) =>
    columns.filter((column) => column.name === name).map((column) => ({ ...column, numRows })),
  );
  if (parts.length === 0 || parts.length < analyses.length) return undefined;
  if (parts.length === 1) return parts[0];
  type Part = (typeof parts)[number];
  const greatest = (figure: (part: Part) => number | undefined): Part =>
    parts.reduce((a, b) => ((figure(b) ?? Number.NEGATIVE_INFINITY) > (figure(a) ?? Number.NEGATIVE_INFINITY) ? b : a));
  const rows = sumOf(parts, ({ numRows }) => numRows) as number;
  const length = sumOf(parts, ({ avgColLen, numRows }) => avgColLen && avgColLen * numRows);
  const { distinctCount, numRows } = greatest((part) => part.distinctCount);
  const lowness = ({ min }: Part): number | undefined =>
    min === undefined ? undefined : -(magnitudeOfText(min, type) ?? Number.POSITIVE_INFINITY);
  return {
    name,
    min: greatest(lowness).min,
    max: greatest(({ max }) => magnitudeOfText(max, type)).max,
    numNulls: sumOf(parts, (part) => part.numNulls),
    distinctCount: distinctCount && Math.round(extrapolatedDistinct(distinctCount, numRows, rows)),
    avgColLen: length && length / rows,
    maxColLen: greatest((part) => part.maxColLen).maxColLen,
    numTrues: sumOf(parts, (part) => part.numTrues),
    numFalses: sumOf(parts, (part) => part.numFalses),
  };
}
