// A scan's statistics are extrapolated from a measurement of some of its table's files. That is the first that there is
// of: what ANALYZE or a metastore has recorded, the footer of one file, and a sample of the largest text file.
import { HiveletError, unlessRefused } from '../errors';
import { formatOfSpec } from '../formats/registry';
import { estimateRows, isPlainText, measureFooter, textBytes } from '../formats/row-estimate';
import type { InputFile } from '../formats/spec';
import { sampleText } from '../formats/text-sample';
import type { Field } from '../types';
import { type ColumnStatistics, extrapolatedDistinct, type Measurement } from '../types/statistics';
import type { TableStatistics } from './table-source';

/** A statement's scans of one table share their `InputFile`s' paths, so each file is sampled once for all of them. */
export class TableMeasurements {
  private readonly samples = new Map<string, Measurement | undefined>();
  private readonly columns = new Map<Measurement, (ColumnStatistics | undefined)[]>();

  /** A file that was being scanned when the planner wanted a footer and there was none. */
  private unmeasured: InputFile | undefined;

  constructor(private footer?: Measurement) {}

  /** Reads the footer that the planner has missed, if it has. It gives whether there is now more to go by. */
  async measureScanned(): Promise<boolean> {
    const file = this.unmeasured;
    if (this.footer || !file || !formatOfSpec(file.format).bareSpec) return false;
    this.footer = await measureFooter(file).catch((error) => {
      // The scan will report what is wrong with the file.
      if (error instanceof HiveletError) return undefined;
      throw error;
    });
    return this.footer !== undefined;
  }

  /** Statistics for a scan of these files. `recorded` may lack columns, which are then measured. */
  statistics(fields: readonly Field[], files: readonly InputFile[], recorded?: Measurement): TableStatistics {
    const measured = (): Measurement | undefined => this.footer ?? this.sample(files);
    const rows = estimateRows(files, recorded ?? measured());
    const from = (measurement: Measurement | undefined, index: number): ColumnStatistics | undefined => {
      const column = measurement && this.column(measurement, fields[index], index);
      return column && scaled(column, measurement.rows, rows);
    };
    return { rows, parsedBytes: textBytes(files), column: (index) => from(recorded, index) ?? from(measured(), index) };
  }

  private sample(files: readonly InputFile[]): Measurement | undefined {
    const largest = files.reduce((a, b) => (b.size > a.size ? b : a), files[0]);
    if (!largest || !isPlainText(largest)) {
      this.unmeasured ??= largest;
      return undefined;
    }
    if (!this.samples.has(largest.path)) {
      this.samples.set(
        largest.path,
        unlessRefused(() => sampleText(largest)),
      );
    }
    return this.samples.get(largest.path);
  }

  private column(measurement: Measurement, field: Field, index: number): ColumnStatistics | undefined {
    const known = this.columns.get(measurement) ?? [];
    this.columns.set(measurement, known);
    if (!(index in known)) known[index] = measurement.column?.(field, index);
    return known[index];
  }
}

/** The statistics of `rows` rows, from those of `seenRows`. */
function scaled({ distinct, nulls, min, max }: ColumnStatistics, seenRows: number, rows: number): ColumnStatistics {
  return {
    distinct: distinct && extrapolatedDistinct(distinct, seenRows, rows),
    nulls: nulls && (nulls * rows) / seenRows,
    min,
    max,
  };
}
