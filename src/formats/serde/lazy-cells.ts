import { textParser } from '../../casts/text-forms';
import { decodeText } from '../../memory/raw-bytes';
import { nanosOf, secondsOf, timestampOf } from '../../time';
import { parseDate, parseTimestamp } from '../../time/text';
import { alternativesOf, type DataType, isUnion, type MapType, type UnionType } from '../../types';
import { unionValue, type Value } from '../../types/values';
import type { LazyTextSpec } from '../spec';
import { flag, separatorAt } from './properties';
import { timestampFormatsParser } from './timestamp-formats';

type CellParser = (cell: Buffer) => Value;

const DATE_TEXT = /^\d{4}-\d\d?-\d\d?$/;
const TIMESTAMP_TEXT = /^\s*\d+-\d+-\d+ \d+:\d+:\d+(?:\.\d{1,9})?\s*$/;
const BASE64_TEXT = /^[\w+/=\- \t\r\n]*$/;
const [LETTER_N, LETTER_R, LINE_FEED, CARRIAGE_RETURN] = Buffer.from('nr\n\r');

/** Reads one field of a row. Whatever does not convert is NULL. */
export function lazyCellParser(spec: LazyTextSpec, type: DataType): CellParser {
  return cellParser(spec, type, 1);
}

function cellParser(spec: LazyTextSpec, type: DataType, depth: number): CellParser {
  const nullText = Buffer.from(spec.nullText);
  const parse = presentCellParser(spec, type, depth);
  return (cell) => (cell.length === nullText.length && cell.equals(nullText) ? null : parse(cell));
}

function presentCellParser(spec: LazyTextSpec, type: DataType, depth: number): CellParser {
  switch (type.kind) {
    case 'array': {
      const [items, element] = [splitter(spec, depth), cellParser(spec, type.element, depth + 1)];
      return (cell) => (cell.length === 0 ? [] : items(cell).map(element));
    }
    case 'map':
      return mapParser(spec, type, depth);
    case 'struct': {
      if (isUnion(type)) return unionParser(spec, type, depth);
      const items = splitter(spec, depth);
      const fields = type.fields.map((field) => cellParser(spec, field.type, depth + 1));
      return (cell) => {
        const cells = items(cell);
        return fields.map((parse, index) => (index < cells.length ? parse(cells[index]) : null));
      };
    }
    case 'binary':
      return parseBinary;
    case 'string':
    case 'varchar':
    case 'char': {
      const parse = textParser(type);
      return (cell) => parse(decodeText(unescaped(cell, spec.escape)));
    }
    default: {
      const parse = primitiveParser(spec, type);
      return (cell) => parse(cell.toString());
    }
  }
}

/** The tag, a separator, and then the value, which takes the rest of the cell. */
function unionParser(spec: LazyTextSpec, type: UnionType, depth: number): CellParser {
  const separator = separatorAt(spec, depth);
  const alternatives = alternativesOf(type).map((alternative) => cellParser(spec, alternative, depth + 1));
  return (cell) => {
    const tagEnd = endOfItem(cell, 0, separator, spec.escape);
    const digits = cell.toString('latin1', 0, tagEnd);
    const tag = Number(digits);
    if (!/^\d+$/.test(digits) || tag >= alternatives.length) return null;
    return unionValue(
      alternatives.length,
      tag,
      tagEnd < cell.length ? alternatives[tag](cell.subarray(tagEnd + 1)) : null,
    );
  };
}

/** Of two entries with one key the first is kept, and one whose key is NULL is dropped. */
function mapParser(spec: LazyTextSpec, type: MapType, depth: number): CellParser {
  const entries = splitter(spec, depth);
  const keySeparator = separatorAt(spec, depth + 1);
  const [parseKey, parseValue] = [type.key, type.value].map((part) => cellParser(spec, part, depth + 2));
  return (cell) => {
    const map = new Map<Value, Value>();
    for (const entry of cell.length === 0 ? [] : entries(cell)) {
      const keyEnd = endOfItem(entry, 0, keySeparator, spec.escape);
      const key = parseKey(entry.subarray(0, keyEnd));
      if (key === null || map.has(key)) continue;
      map.set(key, keyEnd < entry.length ? parseValue(entry.subarray(keyEnd + 1)) : null);
    }
    return map;
  };
}

function primitiveParser(spec: LazyTextSpec, type: DataType): (text: string) => Value {
  switch (type.kind) {
    case 'boolean': {
      const extended = flag(spec, 'hive.lazysimple.extended_boolean_literal');
      const [yes, no] = extended ? [/^(true|t|1)$/i, /^(false|f|0)$/i] : [/^true$/i, /^false$/i];
      return (text) => yes.test(text) || (no.test(text) ? false : null);
    }
    case 'date':
      return (text) => (DATE_TEXT.test(text) ? parseDate(text) : null);
    case 'timestamp': {
      const parseFormatted = timestampFormatsParser(spec.properties.get('timestamp.formats'));
      return (text) => {
        const time = parseFormatted(text);
        // Hive reads these patterns with Joda-Time, which keeps only milliseconds.
        if (time !== null) return timestampOf(secondsOf(time), nanosOf(time) - (nanosOf(time) % 1e6));
        return TIMESTAMP_TEXT.test(text) ? parseTimestamp(text) : null;
      };
    }
    default:
      return textParser(type);
  }
}

/** Whatever could be base64 is taken to be. */
function parseBinary(cell: Buffer): Uint8Array {
  const text = cell.toString('latin1');
  const decoded = BASE64_TEXT.test(text) ? Buffer.from(text, 'base64') : undefined;
  return new Uint8Array(decoded?.length ? decoded : cell);
}

function splitter(spec: LazyTextSpec, depth: number): (cell: Buffer) => Buffer[] {
  const separator = separatorAt(spec, depth);
  return (cell) => {
    const items: Buffer[] = [];
    for (let start = 0; start <= cell.length; ) {
      const end = endOfItem(cell, start, separator, spec.escape);
      items.push(cell.subarray(start, end));
      start = end + 1;
    }
    return items;
  };
}

function endOfItem(cell: Buffer, start: number, separator: number, escapeByte: number | undefined): number {
  let at = start;
  while (at < cell.length && cell[at] !== separator) at += cell[at] === escapeByte ? 2 : 1;
  return Math.min(at, cell.length);
}

function unescaped(cell: Buffer, escapeByte: number | undefined): Buffer {
  if (escapeByte === undefined || !cell.includes(escapeByte)) return cell;
  const bytes = Buffer.allocUnsafe(cell.length);
  let length = 0;
  for (let at = 0; at < cell.length; at++) {
    if (cell[at] !== escapeByte || at === cell.length - 1) bytes[length++] = cell[at];
    else {
      const next = cell[++at];
      bytes[length++] = next === LETTER_N ? LINE_FEED : next === LETTER_R ? CARRIAGE_RETURN : next;
    }
  }
  return bytes.subarray(0, length);
}
