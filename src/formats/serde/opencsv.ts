// Hive's OpenCSVSerde. It is given one line at a time, so a quoted cell cannot hold a line end.
import { HiveletError } from '../../core/errors';
import { textFormatter } from '../../core/text-forms';
import type { Field } from '../../core/types';
import type { OpenCsvSpec } from '../spec';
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

/** Every cell is quoted, and NULL is nothing. */
export function openCsvStyle(spec: OpenCsvSpec, fields: readonly Field[]): RowStyle {
  const { quote, separator } = spec;
  const escapeMark = readingEscapeOf(spec);
  const escapedQuote = (spec.escape === quote ? quote : escapeMark) + quote;
  const textWriter =
    (column: number): TextWriter =>
    ({ bytes }, start, end, out) => {
      const text = bytes.toString(undefined, start, end);
      if (/[\r\n]/.test(text)) {
        const message = `a value of ${fields[column].name} holds a line end, so OpenCSVSerde could not read it back`;
        throw new HiveletError('data', message, { hint: 'use STORED AS PARQUET' });
      }
      const parts = text.split(quote).map((part) => part.split(escapeMark).join(escapeMark + escapeMark));
      out.text(quote + parts.join(escapedQuote) + quote);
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
