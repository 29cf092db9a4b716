// These formats show a query's result to a person or another program. Most encode each row on its own, so every thread
// can help. One that must see all the rows in order, such as a table with aligned columns, runs on one thread.
import { ByteBuilder } from '../../memory/bytes';
import { type Field, STRING } from '../../types';
import { Batch } from '../../vectors/batch';
import type { FileWriter } from '../format';
import { type RowStyle, type RowWriter, rowWriter } from '../write/rows';
import type { RowEncoding } from './encoding';
import { headed } from './headed';
import { csvStyle, excelStyle, hiveStyle, jsonStyle } from './styles';

export { jsonSpelling } from '../write/spelling';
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

/** Nothing if the format has to see the rows in order, on one thread. */
export function rowEncodingOf(format: OutputFormat, delimiter?: string): RowEncoding | undefined {
  return format === 'table' || format === 'json' || format === 'markdown' ? undefined : { format, delimiter };
}

export function rowEncoder(encoding: RowEncoding, fields: readonly Field[]): RowWriter {
  return rowWriter(styleOf(encoding, fields));
}

/** What comes before the first row. */
export function headerOf(encoding: RowEncoding, fields: readonly Field[], names = true): string {
  const out = new ByteBuilder();
  if (encoding.format === 'excel') out.text('\ufeff');
  if (names && encoding.format !== 'jsonl') {
    const types = fields.map(() => STRING);
    rowEncoder(encoding, fields)(Batch.fromRows(types, [fields.map(({ name }) => name)]), out);
  }
  return out.contents().toString();
}

/** Prints a whole result in any format, header included. */
export async function createPrinter(
  format: OutputFormat,
  fields: readonly Field[],
  options: PrinterOptions,
): Promise<FileWriter> {
  const encoding = rowEncodingOf(format, options.delimiter);
  if (encoding) return headed(headerOf(encoding, fields, options.header), rowEncoder(encoding, fields));
  if (format === 'table') return (await import('./table')).tablePrinter(fields, options);
  return format === 'json' ? jsonPrinter(fields) : (await import('./markdown')).markdownPrinter(fields);
}

function styleOf({ format, delimiter }: RowEncoding, fields: readonly Field[]): RowStyle {
  switch (format) {
    case 'csv':
      return csvStyle(fields, delimiter ?? ',');
    case 'tsv':
      return csvStyle(fields, delimiter ?? '\t');
    case 'excel':
      return excelStyle(fields, delimiter ?? ',');
    case 'jsonl':
      return jsonStyle(fields);
    case 'hive':
      return hiveStyle(fields);
  }
}

function jsonPrinter(fields: readonly Field[]): FileWriter {
  const encode = rowWriter(jsonStyle(fields, ',\n  ', ''));
  let opened = false;
  return {
    write(batch, out): void {
      const start = out.length;
      encode(batch, out);
      if (opened || batch.length === 0) return;
      // The array opens in place of the first row's comma.
      out.bytes.write('[', start);
      opened = true;
    },
    finish: (out) => out.text(opened ? '\n]\n' : '[]\n'),
  };
}
