import type { Batch } from '../../core/batch';
import type { ByteBuilder } from '../../core/bytes';
import type { Field } from '../../core/types';
import type { FileWriter } from '../format';
import type { RowEncoding } from './encoding';

export type { RowEncoding } from './encoding';

export const OUTPUT_FORMATS = ['table', 'csv', 'tsv', 'json', 'jsonl', 'markdown', 'excel', 'hive'] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export interface PrinterOptions {
  readonly header: boolean;
  readonly delimiter?: string;
  /** The size of the terminal, if there is one. */
  readonly columns?: number;
  readonly rows?: number;
  readonly colour?: boolean;
}

export function rowEncodingOf(format: OutputFormat, delimiter?: string): RowEncoding | undefined {
  return format === 'table' || format === 'json' || format === 'markdown' ? undefined : { format, delimiter };
}

export function rowEncoder(
  _encoding: RowEncoding,
  _fields: readonly Field[],
): (batch: Batch, out: ByteBuilder) => void {
  throw new Error('not written yet');
}

export function headerOf(_encoding: RowEncoding, _fields: readonly Field[], _names = true): string {
  return '';
}

export async function createPrinter(
  _format: OutputFormat,
  _fields: readonly Field[],
  _options: PrinterOptions,
): Promise<FileWriter> {
  throw new Error('not written yet');
}
