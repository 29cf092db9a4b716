// The output formats that write a row as a line.
import { displayFormatter } from '../../casts/text-forms';
import { type DataType, type Field, isNumeric } from '../../types';
import type { Value } from '../../types/values';
import { type RowStyle, separated, spelt, type TextWriter } from '../write/rows';
import { jsonSpelling, plainSpelling, type Spelling } from '../write/spelling';

const [QUOTE, BACKSLASH, CARRIAGE_RETURN, LINE_FEED] = Buffer.from('"\\\r\n');

/** What a spreadsheet would run, also after spaces or in full-width characters. */
const FORMULA = /^(?:[\t\r]|\s*[-=+@－＝＋＠])/;

const verbatim: TextWriter = (source, start, end, out) => out.slice(source, start, end);

function orRawBytes(type: DataType, spell: Spelling): (value: Value) => string | Uint8Array {
  return type.kind === 'binary' ? (value) => value as Uint8Array : spell;
}

/** Quotes a cell that is empty, which tells it from NULL, or that holds a quote, a line end or one of `delimiters`. */
function csvText(delimiters: readonly number[]): TextWriter {
  const needsQuotes = new Uint8Array(256);
  for (const byte of [QUOTE, CARRIAGE_RETURN, LINE_FEED, ...delimiters]) needsQuotes[byte] = 1;
  return (source, start, end, out) => {
    const from = source.bytes;
    let plainEnd = start;
    while (plainEnd < end && needsQuotes[from[plainEnd]] === 0) plainEnd++;
    if (plainEnd === end && end > start) {
      out.slice(source, start, end);
      return;
    }
    out.reserve(2 * (end - start) + 2);
    const { bytes } = out;
    let at = out.length;
    bytes[at++] = QUOTE;
    for (let i = start; i < end; i++) {
      bytes[at++] = from[i];
      if (from[i] === QUOTE) bytes[at++] = QUOTE;
    }
    bytes[at++] = QUOTE;
    out.length = at;
  };
}

export function csvStyle(fields: readonly Field[], delimiter: string): RowStyle {
  const [delimiterStart] = Buffer.from(delimiter);
  const writeText = csvText([delimiterStart]);
  return {
    prefixes: separated(fields.length, delimiter),
    lineEnd: '\n',
    nullText: '',
    reserved: [QUOTE, delimiterStart],
    textWriter: () => writeText,
    valueWriter: (type) => spelt(orRawBytes(type, plainSpelling(type)), writeText),
  };
}

export function excelStyle(fields: readonly Field[], delimiter: string): RowStyle {
  // A spreadsheet splits at the separator of its own locale, which could start a new cell inside unquoted text.
  const writeText = csvText([...Buffer.from(',;\t'), Buffer.from(delimiter)[0]]);
  const defuse = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);
  const writeDefused = spelt((text) => defuse(text as string), writeText);
  return {
    ...csvStyle(fields, delimiter),
    checksAllText: true,
    textWriter: () => (source, start, end, out) => writeDefused(source.bytes.toString(undefined, start, end), out),
    valueWriter: (type) => {
      const spell = plainSpelling(type);
      const isNumber = (value: Value): boolean => isNumeric(type) && value !== Number.NEGATIVE_INFINITY;
      return spelt((value) => (isNumber(value) ? spell(value) : defuse(spell(value))), writeText);
    },
  };
}

export function hiveStyle(fields: readonly Field[]): RowStyle {
  return {
    prefixes: separated(fields.length, '\t'),
    lineEnd: '\n',
    nullText: 'NULL',
    reserved: [],
    javaDoubles: true,
    textWriter: () => verbatim,
    valueWriter: (type) => spelt(orRawBytes(type, displayFormatter(type)), verbatim),
  };
}

/** One object a row, between `before` and `after`. */
export function jsonStyle(fields: readonly Field[], before = '', after = '\n'): RowStyle {
  return {
    prefixes: fields.map(({ name }, column) => `${column === 0 ? `${before}{` : ','}${JSON.stringify(name)}:`),
    lineEnd: `}${after}`,
    nullText: 'null',
    reserved: [QUOTE, BACKSLASH],
    quoted: true,
    textWriter: () => (source, start, end, out) =>
      out.text(JSON.stringify(source.bytes.toString(undefined, start, end))),
    valueWriter: (type) => spelt(jsonSpelling(type), verbatim),
  };
}
