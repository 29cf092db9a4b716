// The formats whose lines are decoded one by one, as strings.

import { textParser } from '../../casts/text-forms';
import { HiveletError } from '../../errors';
import type { Allocator } from '../../memory';
import { groupCountOf, javaRegex, nextMatch } from '../../text/java-regex';
import { type DataType, type Field, isInteger } from '../../types';
import type { Value } from '../../types/values';
import type { FileWriter, ReadRequest } from '../format';
import { fieldsAsKeys } from '../json/keys';
import { jsonColumns, jsonLineDecoder } from '../json/lines';
import { JsonSplitter } from '../json/splitter';
import { jsonStyle } from '../output/styles';
import type { LineSplitter } from '../scan/line-splitter';
import type { FieldColumn, InputFile, JsonSpec, OpenCsvSpec, RegexSpec, SparkCsvSpec } from '../spec';
import { type RowStyle, rowWriter } from '../write/rows';
import { openCsvSplitter, openCsvStyle, plainLineSplitter } from './opencsv';
import { sparkCellParser, sparkCsvSplitter, sparkCsvWriter } from './spark-csv';

export type LineFormatSpec = OpenCsvSpec | SparkCsvSpec | RegexSpec | JsonSpec;

export interface LineReading {
  /** Gives nothing for a line that is no row. The scanner adds file and line to what it throws. */
  decode(line: string): Value[] | undefined;
  readonly splitter?: LineSplitter;
}

/** `memory` lasts as long as the file is read. */
export function lineReading(
  { file, notice }: ReadRequest<LineFormatSpec>,
  columns: readonly FieldColumn[],
  memory: Allocator,
): LineReading {
  const spec = file.format;
  if (spec.kind === 'json') {
    const reading = jsonColumns(spec, file, columns, notice);
    return {
      decode: jsonLineDecoder(spec, columns, reading),
      splitter: reading.keys.isOneToOne ? new JsonSplitter(spec, columns, reading, memory) : undefined,
    };
  }
  const isSpark = spec.kind === 'sparkcsv';
  const split = isSpark
    ? sparkCsvSplitter(spec)
    : spec.kind === 'opencsv'
      ? openCsvSplitter(spec)
      : regexSplitter(spec, file, columns, notice);
  const parsers = columns.map(({ type }) => (isSpark ? sparkCellParser(type, spec) : groupParser(type)));
  return {
    decode(line) {
      if (isSpark && line === '') return undefined;
      const cells = split(line);
      return columns.map(({ index }, i) => {
        const cell = cells[index];
        return cell === undefined ? null : parsers[i](cell);
      });
    },
    splitter: spec.kind === 'opencsv' ? plainLineSplitter(spec, columns, parsers) : undefined,
  };
}

export function lineWriter(spec: LineFormatSpec, fields: readonly Field[]): FileWriter {
  if (spec.kind === 'regex') {
    throw new HiveletError('unsupported', 'a table with RegexSerDe can only be read', {
      hint: 'add files to it with LOAD DATA',
    });
  }
  if (spec.kind === 'sparkcsv') return sparkCsvWriter(spec, fields);
  const style = spec.kind === 'json' ? jsonLineStyle(spec, fields) : openCsvStyle(spec, fields);
  const write = rowWriter(style);
  return { write, finish: () => undefined };
}

function jsonLineStyle({ openx }: JsonSpec, fields: readonly Field[]): RowStyle {
  if (!openx) return jsonStyle(fields);
  const keyed = fieldsAsKeys(fields, openx);
  const style = jsonStyle(keyed);
  return { ...style, valueWriter: (_, column) => style.valueWriter(keyed[column].type, column) };
}

/** A line that the pattern does not match as a whole is a row of NULLs. */
function regexSplitter(
  { pattern, ignoreCase }: RegexSpec,
  file: InputFile,
  columns: readonly FieldColumn[],
  notice: ReadRequest['notice'],
): (line: string) => readonly (string | undefined)[] {
  const regex = javaRegex(pattern, { whole: true, dotAll: true, ignoreCase });
  const groups = groupCountOf(pattern);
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
