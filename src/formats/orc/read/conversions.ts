// When a table declares another type than a file holds, Hive 2.3 leaves the conversion to ORC's reader, which does not
// quite follow CAST: a number that does not fit is NULL, text must be spelt strictly, and a FLOAT goes by its digits.
import { castFunction } from '../../../casts';
import { parseInteger, shortestFloat } from '../../../text/numbers';
import { secondsOf } from '../../../time';
import { toInstant } from '../../../time/zone';
import { BIGINT, type DataType, isFloating, isInteger, isText, STRING, sameType } from '../../../types';
import { rescale } from '../../../types/decimal';
import { doubleToLong, rangeCheck } from '../../../types/exact';
import type { Exact, Nanos, Value } from '../../../types/values';
import { type Conversion, conversionOf, onlyWidens, rowByRow } from '../../columnar/conversion';

type Convert = (value: never) => Value;

/** For types that are not nested. Gives nothing where ORC has no conversion. */
export function orcConversionOf(from: DataType, to: DataType): Conversion | undefined {
  if (from.kind === 'float' && to.kind === 'double') return rowByRow(to, shortestFloat);
  if (sameType(from, to) || onlyWidens(from, to)) return conversionOf(from, to);
  if (isText(from) && isText(to)) return conversionOf(from, to);
  const convert = converterOf(from, to);
  return convert && rowByRow(to, convert);
}

function converterOf(from: DataType, to: DataType): Convert | undefined {
  if (isText(to)) return chained(textOf(from), castFunction(STRING, to));
  if (from.kind === 'binary') return undefined;
  if (to.kind === 'binary') return isText(from) ? chained(storedTextOf(from), castFunction(STRING, to)) : undefined;
  if (from.kind === 'date') return to.kind === 'timestamp' ? castFunction(from, to) : undefined;
  if (to.kind === 'timestamp' && isText(from)) return chained(matching(/\d[ T]\d/), castFunction(STRING, to));
  if (to.kind === 'date' && isText(from)) return chained(matching(/^\s*\S+\s*$/), castFunction(STRING, to));
  if (to.kind === 'boolean' && from.kind !== 'decimal') return chained(longOf(from), (value: Exact) => value !== 0);
  return isInteger(to) ? chained(longOf(from), rangeCheck(to)) : castFunction(from, to);
}

function chained(first: Convert | undefined, second: Convert | undefined): Convert | undefined {
  if (!first || !second) return undefined;
  return (value) => {
    const converted = first(value);
    return converted === null ? null : second(converted as never);
  };
}

const matching =
  (pattern: RegExp): Convert =>
  (text: string) =>
    pattern.test(text) ? text : null;

/** A CHAR is stored with its padding. */
function storedTextOf(from: DataType): Convert {
  const length = from.kind === 'char' ? from.length : 0;
  return (text: string) => text + ' '.repeat(Math.max(0, length - [...text].length));
}

function textOf(from: DataType): Convert | undefined {
  if (from.kind === 'boolean') return (value: boolean) => (value ? 'TRUE' : 'FALSE');
  if (from.kind === 'binary') {
    return (bytes: Uint8Array) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(' ');
  }
  if (from.kind === 'timestamp') {
    // Java's Timestamp always prints a fraction.
    return chained(castFunction(from, STRING), (text: string) => (text.includes('.') ? text : `${text}.0`));
  }
  if (!isFloating(from)) return castFunction(from, STRING);
  return chained((value: number) => (Number.isNaN(value) ? null : value), castFunction(from, STRING));
}

/** The whole part of a value, or NULL if that is no BIGINT. */
function longOf(from: DataType): Convert | undefined {
  if (isText(from)) return chained(chained(matching(/^[+-]?\d+$/), parseInteger), rangeCheck(BIGINT));
  if (isFloating(from)) return (value: number) => (Math.abs(value) <= 2 ** 63 ? doubleToLong(value) : null);
  if (from.kind === 'decimal') return (value: Exact) => rescale(value, from.scale, 0, 'down');
  if (from.kind === 'timestamp') return (time: Nanos) => secondsOf(toInstant(time));
  return from.kind === 'boolean' ? Number : (value: Exact) => value;
}
