import { hasLongDelimiter, longDelimiterFormat } from './bare/long-delimiter';
import type { FileFormat } from './format';
import { textFormat } from './scan';
import type { FormatSpec } from './spec';

/** The code that reads and writes files of a spec. Parquet's libraries are loaded only when it is asked for. */
export async function formatFor(spec: FormatSpec): Promise<FileFormat> {
  if (spec.kind === 'parquet') return (await import('./parquet')).loadParquetFormat();
  return spec.kind === 'csv' && hasLongDelimiter(spec) ? longDelimiterFormat : textFormat;
}
