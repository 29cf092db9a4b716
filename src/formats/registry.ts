import { hasLongDelimiter, longDelimiterFormat } from './bare/long-delimiter';
import type { FileFormat } from './format';
import { textFormat } from './scan';
import type { FormatSpec, ParquetSpec } from './spec';

/** The code that reads and writes files of a spec. Parquet's libraries are loaded only when it is asked for. */
export async function formatFor(spec: FormatSpec): Promise<FileFormat> {
  return spec.kind === 'parquet' ? (await import('./parquet')).loadParquetFormat() : textFormatFor(spec);
}

export function textFormatFor(spec: Exclude<FormatSpec, ParquetSpec>): FileFormat {
  return spec.kind === 'csv' && hasLongDelimiter(spec) ? longDelimiterFormat : textFormat;
}
