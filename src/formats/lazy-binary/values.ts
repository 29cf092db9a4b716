// Hive's LazyBinary spelling of values, which LazyBinarySerDe uses for rows and LazyBinaryColumnarSerDe for cells.
//
// A number is as Hadoop writes it (`../hadoop/writables`). A string or a collection is just its **contents** if
// something else gives its length, as an RCFile does; within a row or a collection, its length comes first.
// NULLs take no room: a collection starts with a bit for each of its items, which is set if the item is there.
import { textParser } from '../../casts/text-forms';
import { HiveletError } from '../../errors';
import { decodeText } from '../../memory/raw-bytes';
import { isCalendarDay, SECONDS_PER_DAY, secondsOf, timestampOf } from '../../time';
import { toWallClock } from '../../time/zone';
import { alternativesOf, type DataType, type DecimalType, isComplex, isText, isUnion, typeName } from '../../types';
import { fitDecimal } from '../../types/decimal';
import { type Exact, exact, type Nanos, type Value } from '../../types/values';
import { changeCalendar, daysFromHybrid } from '../columnar/calendar';
import { damaged } from '../columnar/errors';
import type { Cursor } from '../hadoop/writables';

export type ValueReader = (cursor: Cursor) => Value;

/** How the length of a value of this type is written, where it is. */
export function lengthPrefixOf(type: DataType): 'int' | 'vint' | undefined {
  if (isComplex(type)) return 'int';
  return isText(type) || type.kind === 'binary' ? 'vint' : undefined;
}

export function unsupportedType(type: DataType): HiveletError {
  return new HiveletError('unsupported', `Hive's binary SerDes are not supported for ${typeName(type)}`);
}

/** Reads a value that has no length before it. One that would need a length takes all that the cursor has left. */
export function contentsReader(type: DataType): ValueReader {
  switch (type.kind) {
    case 'void':
      return () => null;
    case 'boolean':
      return (cursor) => cursor.byte() !== 0;
    case 'tinyint':
      return (cursor) => cursor.byte();
    case 'smallint':
      return (cursor) => cursor.bytes.readInt16BE(cursor.skip(2));
    case 'int':
      return (cursor) => cursor.vint();
    case 'bigint':
      return (cursor) => cursor.vlong();
    case 'float':
      return (cursor) => cursor.bytes.readFloatBE(cursor.skip(4));
    case 'double':
      return (cursor) => cursor.bytes.readDoubleBE(cursor.skip(8));
    case 'decimal':
      return (cursor) => readDecimal(cursor, type);
    case 'date':
      return (cursor) => daysFromHybrid(checkedDay(cursor.vint()));
    case 'timestamp':
      return readTimestamp;
    case 'binary':
      return (cursor) => new Uint8Array(cursor.take(cursor.remaining));
    case 'string':
    case 'varchar':
    case 'char': {
      const parse = textParser(type);
      return (cursor) => parse(decodeText(cursor.bytes, cursor.skip(cursor.remaining), cursor.end));
    }
    case 'array': {
      const readers = [itemReader(type.element)];
      return (cursor) => readItems(cursor, cursor.vint(), readers);
    }
    case 'map':
      return mapReader([itemReader(type.key), itemReader(type.value)]);
    case 'struct':
      return isUnion(type) ? unionReader(alternativesOf(type)) : structReader(type.fields.map((field) => field.type));
    default:
      throw unsupportedType(type);
  }
}

/** Reads a value within a row or a collection. */
function itemReader(type: DataType): ValueReader {
  const read = contentsReader(type);
  const prefix = lengthPrefixOf(type);
  if (!prefix) return read;
  return (cursor) => {
    const outerEnd = cursor.end;
    const start = cursor.skip(cursor[prefix]());
    const end = cursor.at;
    cursor.at = start;
    cursor.end = end;
    const value = read(cursor);
    cursor.at = end;
    cursor.end = outerEnd;
    return value;
  };
}

/** The readers take turns. */
function readItems(cursor: Cursor, count: number, readers: readonly ValueReader[]): Value[] {
  if (count < 0) throw damaged('a collection has a negative size');
  const flags = cursor.skip(Math.ceil(count / 8));
  const items: Value[] = [];
  for (let i = 0; i < count; i++) {
    items.push(cursor.bytes[flags + (i >> 3)] & (1 << (i & 7)) ? readers[i % readers.length](cursor) : null);
  }
  return items;
}

/** Of two entries with one key the first is kept, and one whose key is NULL is dropped. */
function mapReader(readers: readonly ValueReader[]): ValueReader {
  return (cursor) => {
    const items = readItems(cursor, 2 * cursor.vint(), readers);
    const map = new Map<Value, Value>();
    for (let i = 0; i < items.length; i += 2)
      if (items[i] !== null && !map.has(items[i])) map.set(items[i], items[i + 1]);
    return map;
  };
}

/** A byte of flags comes before every eight fields. Fields that were added to the type later are missing, and so NULL. */
function structReader(types: readonly DataType[]): ValueReader {
  const readers = types.map(itemReader);
  return (cursor) => {
    let flags = 0;
    return readers.map((read, index) => {
      if (index % 8 === 0) flags = cursor.remaining > 0 ? cursor.byte() : 0;
      return flags & (1 << (index % 8)) ? read(cursor) : null;
    });
  };
}

function unionReader(types: readonly DataType[]): ValueReader {
  const readers = types.map(itemReader);
  return (cursor) => {
    const tag = cursor.byte();
    if (tag < 0 || tag >= readers.length) throw damaged(`a union has the tag ${tag}`);
    return [tag, ...readers.map((read, index) => (index === tag && cursor.remaining > 0 ? read(cursor) : null))];
  };
}

/** Far more than any version of Hive writes. It keeps a damaged number from taking for ever to scale. */
const MAX_DECIMAL_PART = 100;

/** A scale, and then the digits as a signed big-endian integer of any length. */
function readDecimal(cursor: Cursor, type: DecimalType): Exact | null {
  const scale = cursor.vint();
  const length = cursor.vint();
  if (Math.abs(scale) > MAX_DECIMAL_PART || length < 1 || length > MAX_DECIMAL_PART)
    throw damaged('a decimal is broken');
  const unscaled =
    length <= 6
      ? cursor.bytes.readIntBE(cursor.skip(length), length)
      : exact(BigInt.asIntN(8 * length, BigInt(`0x${cursor.take(length).toString('hex')}`)));
  return fitDecimal(unscaled, scale, type);
}

function checkedDay(days: number): number {
  if (isCalendarDay(days)) return days;
  throw damaged('a date or a time lies outside the calendar');
}

/** Nanoseconds are stored with their nine digits in reverse order, which makes a round fraction a small number. */
export function reverseDigits(nanos: number): number {
  let reversed = 0;
  for (let rest = nanos, weight = 1e8; rest > 0; rest = Math.floor(rest / 10), weight /= 10) {
    reversed += weight * (rest % 10);
  }
  return reversed;
}

/**
 * An instant. The low 31 bits of its seconds come first, under a bit that says that its nanoseconds follow.
 * Those are complemented if the high bits of the seconds follow in turn.
 */
function readTimestamp(cursor: Cursor): Nanos {
  const first = cursor.int();
  const fraction = first < 0 ? cursor.vint() : 0;
  const seconds = (first & 0x7fffffff) + (fraction < 0 ? 2 ** 31 * cursor.vint() : 0);
  const digits = fraction < 0 ? ~fraction : fraction;
  if (digits >= 1e9) throw damaged('a time has too long a fraction');
  checkedDay(Math.floor(seconds / SECONDS_PER_DAY));
  const wallClock = secondsOf(toWallClock(timestampOf(seconds)));
  return timestampOf(changeCalendar(wallClock, daysFromHybrid), reverseDigits(digits));
}

/** Moves past a value within a row, and gives where its contents start. */
export function itemSkipper(type: DataType): (cursor: Cursor) => number {
  const prefix = lengthPrefixOf(type);
  if (prefix) return (cursor) => cursor.skip(cursor[prefix]());
  const skip = SKIPPERS[type.kind] ?? contentsReader(type);
  return (cursor) => {
    const start = cursor.at;
    skip(cursor);
    return start;
  };
}

/** For the types whose values take much longer to work out than to pass. */
const SKIPPERS: Partial<Record<DataType['kind'], (cursor: Cursor) => void>> = {
  decimal(cursor) {
    cursor.vint();
    cursor.skip(cursor.vint());
  },
  timestamp(cursor) {
    if (cursor.int() < 0 && cursor.vint() < 0) cursor.vint();
  },
};
