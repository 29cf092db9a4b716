// A cast is a function from one single value to another, chosen once for a pair of types. These functions define what
// Hive's conversions mean. The evaluator has kernels for the common ones, which must give the same results.
import { formatFloat } from '../text/numbers';
import { daysOf, isCalendarDay, nanosOf, secondsOf, timestampOfDays } from '../time';
import { firstInstant } from '../time/instants';
import { toInstant, toWallClock } from '../time/zone';
import {
  type DataType,
  type DecimalType,
  decimal,
  isComplex,
  isFloating,
  isInteger,
  isNumeric,
  isText,
  isUnion,
  MAX_PRECISION,
  sameType,
} from '../types';
import { asDecimal, isInstant } from '../types/coercion';
import { decimalToDouble, doubleToDecimal, fitDecimal, parseDecimal, rescale } from '../types/decimal';
import { bitsOf, doubleToInt, doubleToLong, rangeCheck, wrapperFor } from '../types/exact';
import { type Exact, fromNanoseconds, type Nanos, type Value } from '../types/values';
import { textFormatter, textParser } from './text-forms';

/** Converts a value that is not NULL. One that does not convert becomes NULL. */
export type ValueCast = (value: never) => Value;

const unchanged = (value: Value): Value => value;
const alwaysNull = (): null => null;
const PRECISE_SECONDS = decimal(MAX_PRECISION, 25);

/** The code of `CAST(from AS to)`, or `undefined` where Hive refuses it. */
export function castFunction(from: DataType, to: DataType): ValueCast | undefined {
  if (from.kind === 'void') return alwaysNull;
  if (sameType(from, to)) return unchanged;
  if (isComplex(from) || isComplex(to)) return complexCast(from, to);
  if (to.kind === 'void') return undefined;
  if (isText(from)) return textParser(to);
  if (isText(to)) return toText(from, to);
  if (isInstant(from) || isInstant(to)) return instantCast(from, to);
  if (to.kind === 'date') return from.kind === 'timestamp' ? daysOf : undefined;
  if (to.kind === 'timestamp') return toTimestamp(from);
  if (!isNumeric(to) && to.kind !== 'boolean') return undefined;
  if (from.kind === 'date') return alwaysNull;
  if (!isNumeric(from) && from.kind !== 'boolean' && from.kind !== 'timestamp') return undefined;
  if (to.kind === 'boolean') return from.kind === 'timestamp' ? (time: Nanos) => toInstant(time) !== 0 : isNotZero;
  if (to.kind === 'decimal') return toDecimal(from, to);
  return isInteger(to) ? toInteger(from, to) : toFloating(from, to);
}

/** A date or a timestamp is taken to be on the local clocks. As a BIGINT, an instant is its seconds since 1970. */
function instantCast(from: DataType, to: DataType): ValueCast | undefined {
  if (from.kind === 'timestamp') return (time: Nanos) => firstInstant(time);
  if (from.kind === 'date') return (days: number) => firstInstant(timestampOfDays(days));
  if (to.kind === 'timestamp') return (instant: Nanos) => toWallClock(instant);
  if (to.kind === 'date') return (instant: Nanos) => daysOf(toWallClock(instant));
  return to.kind === 'bigint' ? secondsOf : undefined;
}

function isNotZero(value: Exact): boolean {
  return value !== 0;
}

function toText(from: DataType, to: DataType): ValueCast {
  const format = textFormatter(from);
  if (to.kind === 'string') return format;
  const shorten = textParser(to);
  return (value: Value) => shorten(format(value));
}

/** Integers wrap around and doubles stop at the end of the range, as in Java. A DECIMAL that does not fit is NULL. */
function toInteger(from: DataType, to: DataType): ValueCast {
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

function toFloating(from: DataType, to: DataType): ValueCast {
  const convert = toDouble(from);
  return to.kind === 'double' ? convert : (value: never) => Math.fround(convert(value));
}

function toDouble(from: DataType): (value: never) => number {
  if (from.kind === 'decimal') {
    const { scale } = from;
    return (value: Exact) => decimalToDouble(value, scale);
  }
  if (from.kind === 'timestamp') return epochSeconds;
  return (value: Exact | boolean) => (typeof value === 'number' ? value : Number(value));
}

function toDecimal(from: DataType, to: DecimalType): ValueCast {
  if (from.kind === 'boolean') return (value: boolean) => fitDecimal(Number(value), 0, to);
  if (from.kind === 'float') return (value: number) => parseDecimal(formatFloat(value), to);
  if (from.kind === 'double') return (value: number) => doubleToDecimal(value, to);
  if (from.kind === 'timestamp') return (time: Nanos) => doubleToDecimal(epochSeconds(time), to);
  const { precision, scale } = asDecimal(from);
  return scale === to.scale && precision <= to.precision ? unchanged : (value: Exact) => fitDecimal(value, scale, to);
}

function epochSeconds(time: Nanos): number {
  return secondsOf(toInstant(time)) + nanosOf(time) / 1e9;
}

/** Hive reads an integer as milliseconds since the epoch, but any other number as seconds. */
function toTimestamp(from: DataType): ValueCast | undefined {
  if (from.kind === 'date') return timestampOfDays;
  if (from.kind === 'decimal') return (value: Exact) => fromEpochSeconds(value, from.scale);
  if (from.kind === 'boolean') return (value: boolean) => fromEpochSeconds(Number(value), 3);
  if (isInteger(from)) return (value: Exact) => fromEpochSeconds(value, 3);
  if (!isFloating(from)) return undefined;
  return (value: number) => {
    const seconds = doubleToDecimal(value, PRECISE_SECONDS);
    return seconds === null ? null : fromEpochSeconds(seconds, PRECISE_SECONDS.scale);
  };
}

function fromEpochSeconds(value: Exact, scale: number): Nanos | null {
  const micros = scale <= 6 ? rescale(value, scale, 6) : undefined;
  const instant = typeof micros === 'number' ? micros : fromNanoseconds(BigInt(rescale(value, scale, 9, 'down')));
  return isCalendarDay(daysOf(instant)) ? toWallClock(instant) : null;
}

/** Reads a stored value as its column's newer type. Unlike a CAST, it lets a struct have gained or lost its last fields. */
export function evolutionCast(from: DataType, to: DataType): ValueCast | undefined {
  return isComplex(from) && !sameType(from, to) ? complexCast(from, to, true) : castFunction(from, to);
}

function complexCast(from: DataType, to: DataType, evolves = false): ValueCast | undefined {
  const nullableCast = (part: DataType, wanted: DataType): ((value: Value) => Value) | undefined => {
    const cast = (evolves ? evolutionCast : castFunction)(part, wanted);
    return cast && ((value) => (value === null ? null : cast(value as never)));
  };
  if (from.kind === 'array' && to.kind === 'array') {
    const element = nullableCast(from.element, to.element);
    return element && ((elements: Value[]) => elements.map(element));
  }
  if (from.kind === 'map' && to.kind === 'map') {
    const key = nullableCast(from.key, to.key);
    const value = nullableCast(from.value, to.value);
    return key && value && ((map: Map<Value, Value>) => new Map(Array.from(map, ([k, v]) => [key(k), value(v)])));
  }
  if (isUnion(from) !== isUnion(to)) return undefined;
  if (from.kind === 'struct' && to.kind === 'struct' && (evolves || from.fields.length === to.fields.length)) {
    const fields = to.fields.flatMap(
      ({ type }, i) => (i < from.fields.length ? nullableCast(from.fields[i].type, type) : alwaysNull) ?? [],
    );
    if (fields.length === to.fields.length) return (values: Value[]) => fields.map((cast, i) => cast(values[i]));
  }
  return undefined;
}
