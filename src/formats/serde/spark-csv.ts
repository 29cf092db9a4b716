// The CSV of a table made by Spark's `USING csv`. A row is a line, columns keep their declared types, and a cell that is
// empty or does not convert is NULL.

import { textFormatter, textParser } from '../../casts/text-forms';
import { HiveletError } from '../../errors';
import { decodeText } from '../../memory/raw-bytes';
import { parseIsoTimestamp } from '../../time/iso';
import { type DataType, type Field, isInteger } from '../../types';
import type { Value } from '../../types/values';
import type { FileWriter } from '../format';
import type { SparkCsvSpec } from '../spec';
import { rowWriter, separated, spelt, type TextWriter } from '../write/rows';

/** The cells of a line. A quote counts only at the start of a cell, and the escape character only inside quotes. */
export function sparkCsvSplitter(spec: SparkCsvSpec): (line: string) => string[] {
  const { separator, quote } = spec;
  return (line) => {
    if (!quote || !line.includes(quote)) return line.split(separator);
    const cells: string[] = [];
    for (let start = 0; start <= line.length; ) {
      const quoted = line[start] === quote ? quotedCell(line, start, spec) : { text: undefined, end: start };
      const found = line.indexOf(separator, quoted.end);
      const end = found < 0 ? line.length : found;
      // As in Spark, a cell with text after its closing quote is taken as it is written.
      const isWhole = quoted.text !== undefined && line.slice(quoted.end, end).trim() === '';
      cells.push(isWhole ? quoted.text : line.slice(start, end));
      start = end + separator.length;
    }
    return cells;
  };
}

function quotedCell(line: string, start: number, spec: SparkCsvSpec): { text: string; end: number } {
  let text = '';
  for (let at = start + 1; at < line.length; at++) {
    const escapes = line[at] === spec.escape && (line[at + 1] === spec.quote || line[at + 1] === spec.escape);
    if (!escapes && line[at] === spec.quote) return { text, end: at + 1 };
    text += line[escapes ? ++at : at];
  }
  return { text, end: line.length };
}

export function sparkCellParser(type: DataType, { nullText }: SparkCsvSpec): (text: string) => Value {
  const parse = valueParser(type);
  return (text) => (text === '' || text === nullText ? null : parse(text));
}

function valueParser(type: DataType): (text: string) => Value {
  if (type.kind === 'boolean') return (text) => (/^(true|false)$/i.test(text) ? text.length === 4 : null);
  const parse = textParser(type);
  if (type.kind === 'timestamp') return (text) => parseIsoTimestamp(text) ?? parse(text) ?? parse(`${text} 00:00:00`);
  return isInteger(type) ? (text) => (/^[+-]?\d+$/.test(text) ? parse(text) : null) : parse;
}

export function sparkCsvWriter(spec: SparkCsvSpec, fields: readonly Field[]): FileWriter {
  const { separator, quote, nullText } = spec;
  const cellOf = (text: string, { name }: Field): string => {
    const isPlain = text !== '' && !text.includes(separator) && !(quote && text.includes(quote));
    if (/[\r\n]/.test(text) || (!isPlain && !quote && text !== '')) {
      const message = `a value of ${name} holds a line end or a bare delimiter, so it could not be read back as CSV`;
      throw new HiveletError('data', message, { hint: 'use USING parquet' });
    }
    if (isPlain) return text;
    return (
      quote +
      Array.from(text, (char) => (char === quote || char === spec.escape ? spec.escape + char : char)).join('') +
      quote
    );
  };
  const textWriter =
    (column: number): TextWriter =>
    ({ bytes }, start, end, out) =>
      out.text(cellOf(decodeText(bytes, start, end), fields[column]));
  const writeRows = rowWriter({
    prefixes: separated(fields.length, separator),
    lineEnd: '\n',
    // An empty line is no row.
    nullText: nullText || (fields.length === 1 ? quote + quote : ''),
    reserved: [],
    checksAllText: true,
    javaDoubles: true,
    textWriter,
    valueWriter: (type, column) => spelt(textFormatter(type), textWriter(column)),
  });
  let header = spec.headerLines > 0 ? `${fields.map((field) => cellOf(field.name, field)).join(separator)}\n` : '';
  return {
    write(batch, out): void {
      out.text(header);
      header = '';
      writeRows(batch, out);
    },
    finish: () => undefined,
  };
}
