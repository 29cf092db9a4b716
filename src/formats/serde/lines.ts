// The formats whose lines are decoded one by one, as strings.
import { HiveletError } from '../../core/errors';
import { javaRegex, nextMatch } from '../../core/java-regex';
import { textParser } from '../../core/text-forms';
import { type DataType, type Field, isInteger } from '../../core/types';
import type { Value } from '../../core/values';
import type { FileWriter, ReadRequest } from '../format';
import { jsonLineDecoder } from '../json/lines';
import { jsonStyle } from '../output/styles';
import type { FieldColumn, InputFile, JsonSpec, OpenCsvSpec, RegexSpec } from '../spec';
import { rowWriter } from '../write/rows';
import { openCsvSplitter, openCsvStyle } from './opencsv';

type LineFormatSpec = OpenCsvSpec | RegexSpec | JsonSpec;

/** Gives nothing for a line that is no row. The scanner adds file and line to what it throws. */
export type LineDecoder = (line: string) => Value[] | undefined;

export function lineDecoder(
  spec: LineFormatSpec,
  file: InputFile,
  columns: readonly FieldColumn[],
  notice: ReadRequest['notice'],
): LineDecoder {
  if (spec.kind === 'json') return jsonLineDecoder(spec, file, columns, notice);
  const split = spec.kind === 'opencsv' ? openCsvSplitter(spec) : regexSplitter(spec, file, columns, notice);
  const parsers = columns.map(({ type }) => groupParser(type));
  return (line) => {
    const cells = split(line);
    return columns.map(({ index }, i) => {
      const cell = cells[index];
      return cell === undefined ? null : parsers[i](cell);
    });
  };
}

export function lineWriter(spec: LineFormatSpec, fields: readonly Field[]): FileWriter {
  if (spec.kind === 'regex') {
    throw new HiveletError('unsupported', 'a table with RegexSerDe can only be read', {
      hint: 'add files to it with LOAD DATA',
    });
  }
  const write = rowWriter(spec.kind === 'json' ? jsonStyle(fields) : openCsvStyle(spec, fields));
  return { write, finish: () => undefined };
}

/** A line that the pattern does not match as a whole is a row of NULLs. */
function regexSplitter(
  { pattern, ignoreCase }: RegexSpec,
  file: InputFile,
  columns: readonly FieldColumn[],
  notice: ReadRequest['notice'],
): (line: string) => readonly (string | undefined)[] {
  const regex = javaRegex(pattern, { whole: true, dotAll: true, ignoreCase });
  const groups = (new RegExp(`${regex.source}|`, regex.flags).exec('')?.length ?? 1) - 1;
  const ungrouped = columns.find(({ index }) => index >= groups);
  if (ungrouped) throw new HiveletError('semantic', `input.regex has no group for the column ${ungrouped.name}`);
  return (line) => {
    const match = nextMatch(line, regex);
    if (!match) notice('regex', 0, () => `${file.name}: lines that input.regex does not match are rows of NULLs`);
    return match?.slice(1) ?? [];
  };
}

/** As Java's `valueOf` methods, which RegexSerDe calls: `1.5` is no INT, and any word but `true` is false. */
function groupParser(type: DataType): (text: string) => Value {
  if (type.kind === 'boolean') return (text) => text.toLowerCase() === 'true';
  const parse = textParser(type);
  return isInteger(type) ? (text) => (text.includes('.') ? null : parse(text)) : parse;
}
