import { daysOf, nanosOf, secondsOf, timestampOf, timestampOfDays, timestampOfMillis } from './datetime';
import { decimalToDouble, doubleToDecimal, fitDecimal, parseDecimal, rescale } from './decimal';
import { bitsOf, doubleToInt, doubleToLong, rangeCheck, wrapperFor } from './exact';
import { formatFloat } from './number-text';
import { textFormatter, textParser } from './text-forms';
import { toInstant, toWallClock } from './time-zone';
import {
  type DataType,
  type DecimalType,
  decimal,
  isComplex,
  isFloating,
  isInteger,
  isNumeric,
  isText,
  MAX_PRECISION,
  sameType,
} from './types';
import { type Exact, exact, fromNanoseconds, type Nanos, toNanoseconds, type Value } from './values';

/** Converts a value that is not NULL. One that does not convert becomes NULL. */
export type Cast = (value: never) => Value;

const unchanged = (value: Value): Value => value;
const alwaysNull = (): null => null;
const FRACTIONAL_SECONDS = decimal(MAX_PRECISION, 9);
/** As far from 1970 as a JavaScript date reaches: about 273,000 years. */
const MAX_MILLIS = 8.64e15;

/** The code of `CAST(from AS to)`, or `undefined` where Hive refuses it. */
export function castFunction(from: DataType, to: DataType): Cast | undefined {
  if (from.kind === 'void') return alwaysNull;
  if (sameType(from, to)) return unchanged;
  if (isComplex(from) || isComplex(to)) return complexCast(from, to);
  if (to.kind === 'void') return undefined;
  if (isText(from)) return textParser(to);
  if (isText(to)) return toText(from, to);
  if (to.kind === 'date') return from.kind === 'timestamp' ? daysOf : undefined;
  if (to.kind === 'timestamp') return toTimestamp(from);
  if (!isNumeric(to) && to.kind !== 'boolean') return undefined;
  if (from.kind === 'date') return alwaysNull;
  if (!isNumeric(from) && from.kind !== 'boolean' && from.kind !== 'timestamp') return undefined;
  if (to.kind === 'boolean') return from.kind === 'timestamp' ? (time: Nanos) => toInstant(time) !== 0 : isNotZero;
  if (to.kind === 'decimal') return toDecimal(from, to);
  return isInteger(to) ? toInteger(from, to) : toFloating(from, to);
}

function isNotZero(value: Exact): boolean {
  return value !== 0;
}

function toText(from: DataType, to: DataType): Cast {
  const format = textFormatter(from);
  if (to.kind === 'string') return format;
  const shorten = textParser(to);
  return (value: Value) => shorten(format(value));
}

/** Integers wrap around and doubles stop at the end of the range, as in Java. A DECIMAL that does not fit is NULL. */
function toInteger(from: DataType, to: DataType): Cast {
  const wrap = wrapperFor(to);
  if (from.kind === 'boolean') return Number;
  if (from.kind === 'timestamp') return (time: Nanos) => wrap(secondsOf(toInstant(time)));
  if (from.kind === 'decimal') {
    const inRange = rangeCheck(to);
    return (value: Exact) => inRange(rescale(value, from.scale, 0, 'down'));
  }
  if (isFloating(from)) return to.kind === 'bigint' ? doubleToLong : (value: number) => wrap(doubleToInt(value));
  return bitsOf(from) < bitsOf(to) ? unchanged : wrap;
}

function toFloating(from: DataType, to: DataType): Cast {
  const convert = toDouble(from);
  return to.kind === 'double' ? convert : (value: never) => Math.fround(convert(value));
}

function toDouble(from: DataType): (value: never) => number {
  if (from.kind === 'decimal') {
    const { scale } = from;
    return (value: Exact) => decimalToDouble(value, scale);
  }
  if (from.kind === 'timestamp') return (time: Nanos) => secondsOf(toInstant(time)) + nanosOf(time) / 1e9;
  return (value: Exact | boolean) => (typeof value === 'number' ? value : Number(value));
}

function toDecimal(from: DataType, to: DecimalType): Cast {
  switch (from.kind) {
    case 'boolean':
      return (value: boolean) => fitDecimal(Number(value), 0, to);
    case 'float':
      return (value: number) => parseDecimal(formatFloat(value), to);
    case 'double':
      return (value: number) => doubleToDecimal(value, to);
    case 'timestamp':
      return (time: Nanos) => fitDecimal(exact(toNanoseconds(toInstant(time))), FRACTIONAL_SECONDS.scale, to);
    default: {
      const scale = from.kind === 'decimal' ? from.scale : 0;
      return (value: Exact) => fitDecimal(value, scale, to);
    }
  }
}

/** Hive reads an integer as milliseconds since the epoch, but any other number as seconds. */
function toTimestamp(from: DataType): Cast | undefined {
  if (from.kind === 'date') return timestampOfDays;
  if (from.kind === 'boolean' || isInteger(from)) {
    return (value: Exact | boolean) => {
      const millis = Number(value);
      return Math.abs(millis) > MAX_MILLIS ? null : toWallClock(timestampOfMillis(millis));
    };
  }
  if (isFloating(from)) return doubleToTimestamp;
  if (from.kind !== 'decimal') return undefined;
  return (value: Exact) => {
    if (Math.abs(decimalToDouble(value, from.scale)) * 1000 > MAX_MILLIS) return null;
    return toWallClock(fromNanoseconds(BigInt(rescale(value, from.scale, FRACTIONAL_SECONDS.scale, 'down'))));
  };
}

function doubleToTimestamp(seconds: number): Nanos | null {
  if (!(Math.abs(seconds) * 1000 <= MAX_MILLIS)) return null;
  if (Number.isInteger(seconds)) return toWallClock(timestampOf(seconds));
  const digits = parseDecimal(String(seconds), decimal(MAX_PRECISION, 25)) ?? 0;
  return toWallClock(fromNanoseconds(BigInt(rescale(digits, 25, FRACTIONAL_SECONDS.scale, 'down'))));
}

function complexCast(from: DataType, to: DataType): Cast | undefined {
  if (from.kind === 'array' && to.kind === 'array') {
    const element = nullableCast(from.element, to.element);
    return element && ((elements: Value[]) => elements.map(element));
  }
  if (from.kind === 'map' && to.kind === 'map') {
    const key = nullableCast(from.key, to.key);
    const value = nullableCast(from.value, to.value);
    return key && value && ((map: Map<Value, Value>) => new Map(Array.from(map, ([k, v]) => [key(k), value(v)])));
  }
  if (from.kind === 'struct' && to.kind === 'struct' && from.fields.length === to.fields.length) {
    const fields = from.fields.flatMap((field, i) => nullableCast(field.type, to.fields[i].type) ?? []);
    if (fields.length === to.fields.length) return (values: Value[]) => fields.map((cast, i) => cast(values[i]));
  }
  return undefined;
}

function nullableCast(from: DataType, to: DataType): ((value: Value) => Value) | undefined {
  const cast = castFunction(from, to);
  return cast && ((value) => (value === null ? null : cast(value as never)));
}
