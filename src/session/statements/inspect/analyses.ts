// How DESCRIBE and SHOW TBLPROPERTIES give what ANALYZE found, in Hive's words.
import { textFormatter } from '../../../casts/text-forms';
import {
  type Analysis,
  type Catalog,
  type ColumnAnalysis,
  ifCurrent,
  type Properties,
  type TableOrView,
  type TablePartition,
} from '../../../catalog';
import { combinedColumn, sumOf } from '../../../sources/recorded-statistics';
import { DOUBLE, type Field } from '../../../types';

/** Those of a partition, or of all that make up a table. There are none unless each has one that is still true. */
export function currentAnalyses(
  table: TableOrView,
  partition: TablePartition | undefined,
  catalog: Catalog,
): Analysis[] {
  if (table.kind === 'view') return [];
  const partitions = partition ? [partition] : table.partitions;
  const parts = table.partitionColumns.length === 0 ? [{ analysis: table.analysis, layout: table }] : partitions;
  if (parts.length === 0 || !parts.every(({ analysis }) => analysis)) return [];
  const listings = catalog.listFiles(table, partitions);
  const current = parts.flatMap(({ analysis, layout }, index) => ifCurrent(analysis, layout, listings[index]) ?? []);
  return current.length === parts.length ? current : [];
}

export function analysisProperties(analyses: readonly Analysis[]): Properties {
  if (analyses.length === 0) return new Map();
  const properties = new Map(
    (['numFiles', 'numRows', 'totalSize'] as const).flatMap((name) => {
      const sum = sumOf(analyses, (analysis) => analysis[name]);
      return sum === undefined ? [] : [[name as string, String(sum)] as const];
    }),
  );
  if (!properties.has('numRows')) return properties;
  const names = analyses[0].columns
    .map(({ name }) => name)
    .filter((name) => analyses.every(({ columns }) => columns.some((column) => column.name === name)));
  const columns = names.length === 0 ? undefined : Object.fromEntries(names.sort().map((name) => [name, 'true']));
  return properties.set('COLUMN_STATS_ACCURATE', JSON.stringify({ BASIC_STATS: 'true', COLUMN_STATS: columns }));
}

export const STATISTICS_HEADER = [
  'min',
  'max',
  'num_nulls',
  'distinct_count',
  'avg_col_len',
  'max_col_len',
  'num_trues',
  'num_falses',
];

export type ColumnFigures = (field: Field) => ColumnAnalysis | undefined;

/** What ANALYZE found here or, for a table that is still as production has it, there. */
export function columnFigures(
  table: TableOrView,
  partition: TablePartition | undefined,
  catalog: Catalog,
): ColumnFigures {
  const { production } = catalog.shadows;
  if (!table.origin || production.original(table.origin) !== table) {
    const analyses = currentAnalyses(table, partition, catalog);
    return (field) => combinedColumn(analyses, field);
  }
  return ({ name, type }) => {
    const { distinct, nulls, min, max } =
      production.columnStatistics(table, partition ? [partition] : [])?.get(name) ?? {};
    // A bound that has been rounded on its way here is left out.
    const spelled = (bound?: number): string | undefined => {
      if (bound === undefined || Math.abs(bound) > Number.MAX_SAFE_INTEGER) return undefined;
      return /^(date|float|double)$/.test(type.kind) ? textFormatter(type)(bound) : String(bound);
    };
    return { name, min: spelled(min), max: spelled(max), numNulls: nulls, distinctCount: distinct };
  };
}

/** A cell for each name of `STATISTICS_HEADER`. */
export function statisticsCells(figures?: ColumnAnalysis): string[] {
  const { min, max, numNulls, distinctCount, avgColLen, maxColLen, numTrues, numFalses } = figures ?? {};
  const average = avgColLen === undefined ? undefined : textFormatter(DOUBLE)(avgColLen);
  return [min, max, numNulls, distinctCount, average, maxColLen, numTrues, numFalses].map((cell) => String(cell ?? ''));
}
