// Hive's OpenCSVSerde. It is given one line at a time, so a quoted cell cannot hold a line end.

import { textFormatter } from '../../casts/text-forms';
import { HiveletError } from '../../errors';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { decodeText } from '../../memory/raw-bytes';
import type { Field } from '../../types';
import type { Value } from '../../types/values';
import type { LineSplitter } from '../scan/line-splitter';
import type { FieldColumn, OpenCsvSpec } from '../spec';
import { type RowStyle, separated, spelt, type TextWriter } from '../write/rows';

/** An escape character that is the double quote, as it is by default, stands for the backslash when reading. */
const readingEscapeOf = (spec: OpenCsvSpec): string => (spec.escape === '"' ? '\\' : spec.escape);

/** The cells of a line by the rules of opencsv 2.3, which are not RFC 4180's. A cell whose quote stays open is lost. */
export function openCsvSplitter(spec: OpenCsvSpec): (line: string) => string[] {
  const { separator, quote } = spec;
  const escapeMark = readingEscapeOf(spec);
  return (line) => {
    if (!line.includes(quote) && !line.includes(escapeMark)) return line === '' ? [] : line.split(separator);
    const cells: string[] = [];
    let [cell, inQuotes, inCell] = ['', false, false];
    for (let at = 0; at < line.length; at++) {
      const character = line[at];
      const next = line[at + 1];
      const mayEscape = inQuotes || inCell;
      if (character === escapeMark) {
        if (mayEscape && (next === quote || next === escapeMark)) cell += line[++at];
      } else if (character === quote) {
        if (mayEscape && next === quote) cell += line[++at];
        else {
          const isEmbedded = at > 2 && line[at - 1] !== separator && next !== undefined && next !== separator;
          if (isEmbedded) cell = cell !== '' && cell.trim() === '' ? '' : cell + quote;
          inQuotes = !inQuotes;
        }
        inCell = !inCell;
      } else if (character === separator && !inQuotes) {
        cells.push(cell);
        [cell, inCell] = ['', false];
      } else {
        cell += character;
        inCell = true;
      }
    }
    return inQuotes ? cells : [...cells, cell];
  };
}

/** For the usual quote, and a separator and an escape character of one byte each. */
export function plainLineSplitter(
  spec: OpenCsvSpec,
  fields: readonly FieldColumn[],
  parsers: readonly ((text: string) => Value)[],
): LineSplitter | undefined {
  const marks = Buffer.from(spec.separator + readingEscapeOf(spec) + spec.quote);
  if (spec.quote !== '"' || marks.length !== 3 || new Set(marks).size !== 3) return undefined;
  const columnAt = new Int32Array(Math.max(0, ...fields.map(({ index }) => index + 1))).fill(-1);
  for (const [place, { index }] of fields.entries()) columnAt[index] = place;
  return {
    columns: fields.map(({ type }, place) => ({
      type,
      plain: type.kind === 'string',
      parse: parsers[place],
    })),
    split(scanner, rows, spans) {
      const cells = [marks[0], marks[1], inputAddress(columnAt), columnAt.length] as const;
      return kernel.splitQuotedLines(
        ...scanner.addresses(),
        inputAddress(rows),
        rows.length,
        ...cells,
        scanner.mirror,
        fields.length,
        outputAddress(spans),
      );
    },
  };
}

/** Every cell is quoted, and NULL is nothing. As in Hive, a backslash is escaped only if it is the escape character. */
export function openCsvStyle(spec: OpenCsvSpec, fields: readonly Field[]): RowStyle {
  const { quote, separator } = spec;
  const escaped = (text: string): string =>
    text
      .split(quote)
      .map((part) => part.split(spec.escape).join(spec.escape.repeat(2)))
      .join(spec.escape + quote);
  const textWriter =
    (column: number): TextWriter =>
    ({ bytes }, start, end, out) => {
      const text = decodeText(bytes, start, end);
      if (/[\r\n]/.test(text)) {
        const message = `a value of ${fields[column].name} holds a line end, so OpenCSVSerde could not read it back`;
        throw new HiveletError('data', message, { hint: 'use STORED AS PARQUET' });
      }
      out.text(quote + escaped(text) + quote);
    };
  return {
    prefixes: separated(fields.length, separator),
    lineEnd: '\n',
    nullText: '',
    reserved: [],
    checksAllText: true,
    textWriter,
    valueWriter: (type, column) => spelt(textFormatter(type), textWriter(column)),
  };
}
