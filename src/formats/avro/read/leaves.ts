// From values as they are stored, which are only numbers and bytes, to the type that a column has.
import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { DATE, type DataType, type DecimalType, isComplex, isInteger, isText, STRING, TIMESTAMP } from '../../../types';
import { implicitlyConvertible } from '../../../types/coercion';
import { fitDecimal, formatDecimal } from '../../../types/decimal';
import { type Exact, exact } from '../../../types/values';
import { allocateFixed, type FixedVector, type Int32Vector, type TextVector, type Vector } from '../../../vectors';
import { changeCalendar, daysFromHybrid, FIRST_GREGORIAN_DAY } from '../../columnar/calendar';
import { type Conversion, conversionOf, rowByRow } from '../../columnar/conversion';
import { damaged } from '../../columnar/errors';
import { extremesOf } from '../../columnar/extremes';
import { shiftTimes } from '../../columnar/time-shifts';
import type { Clock } from '../clock';
import { type LeafSchema, leafTypeOf, storedTypeOf } from '../schema/columns';
import { logicalTypeOf, TIMESTAMP_MILLIS, type TimestampType } from '../schema/model';

export interface LeafRules {
  readonly clock: Clock;
  /** Any CAST may be made, as `--types` asks. For a table, as in Hive, a type that does not suit a file is an error. */
  readonly castsFreely: boolean;
}

/** Gives nothing if the schema's values cannot be read as that type. */
export function leafConversion(schema: LeafSchema, wanted: DataType, rules: LeafRules): Conversion | undefined {
  if (isComplex(wanted)) return undefined;
  const [type, interpret] = interpretation(schema, wanted, rules.clock);
  const isBytes = (each: DataType): boolean => isText(each) || each.kind === 'binary';
  const suits =
    rules.castsFreely ||
    type.kind === wanted.kind ||
    (type.kind === 'int' && isInteger(wanted)) ||
    (isBytes(type) && isBytes(wanted)) ||
    implicitlyConvertible(type, wanted);
  const convert = suits ? conversionOf(type, wanted) : undefined;
  return convert && interpret ? (vector, allocator) => convert(interpret(vector, allocator), allocator) : convert;
}

/** As in Hive, a time that is declared as a number is the stored number, and a number may be declared as a time. */
function interpretation(schema: LeafSchema, wanted: DataType, clock: Clock): [type: DataType, interpret?: Conversion] {
  const logical = logicalTypeOf(schema);
  const stored = storedTypeOf(schema);
  if (wanted.kind === stored.kind || (wanted.kind === 'bigint' && schema.kind === 'int')) return [stored];
  if (logical?.kind === 'timestamp') return [TIMESTAMP, timestamps(logical, clock)];
  if (wanted.kind === 'timestamp' && schema.kind === 'long') return [TIMESTAMP, timestamps(TIMESTAMP_MILLIS, clock)];
  if (logical?.kind === 'date' || (wanted.kind === 'date' && schema.kind === 'int')) return [DATE, dates(clock)];
  if (logical?.kind === 'uuid') return [STRING, rowByRow(STRING, uuidText)];
  if (logical?.kind !== 'decimal') return [stored];
  if (wanted.kind === 'decimal') return [wanted, decimals(logical.scale, wanted)];
  const type = leafTypeOf(schema);
  if (type.kind === 'decimal') return [type, decimals(logical.scale, type)];
  return [STRING, rowByRow(STRING, (bytes: Uint8Array) => formatDecimal(integerOf(bytes), logical.scale))];
}

const hexOf = ({ buffer, byteOffset, length }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, length).toString('hex');

const uuidText = (bytes: Uint8Array): string => hexOf(bytes).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

/** Two's complement, with the highest byte first. */
function integerOf(bytes: Uint8Array): Exact {
  return exact(BigInt.asIntN(8 * bytes.length, BigInt(`0x0${hexOf(bytes)}`)));
}

/** A value with more digits than the type has is NULL. */
function decimals(scale: number, type: DecimalType): Conversion {
  const oneByOne = rowByRow(type, (bytes: Uint8Array) => fitDecimal(integerOf(bytes), scale, type));
  if (scale !== type.scale) return oneByOne;
  return (vector, allocator) => {
    const { length, nulls } = vector;
    if (length === 0) return oneByOne(vector, allocator);
    const values = allocateFixed(type, length, allocator, nulls);
    const addresses = (vector as TextVector).addresses();
    if (kernel.readBigEndian(...addresses, length, 4 * values.stride, outputAddress(values.words))) {
      const extremes = extremesOf(values.relabelled(type, null), allocator);
      if ([0, 1].every((row) => fitDecimal(extremes.get(row) as Exact, scale, type) !== null)) return values;
    }
    return oneByOne(vector, allocator);
  };
}

function dates({ isHybrid }: Clock): Conversion {
  return (vector, allocator) => {
    const days = vector as Int32Vector;
    const isJulian = isHybrid && days.length > 0 && extremesOf(days, allocator).values[0] < FIRST_GREGORIAN_DAY;
    return isJulian ? rowByRow(DATE, daysFromHybrid)(days, allocator) : days.relabelled(DATE);
  };
}

function timestamps({ unitNanos, isLocal }: TimestampType, { zone, isHybrid }: Clock): Conversion {
  const shift = (seconds: number): number => {
    const offset = zone?.(seconds) ?? 0;
    return isHybrid ? changeCalendar(seconds + offset, daysFromHybrid) - seconds : offset;
  };
  return (vector: Vector, allocator: Allocator) => {
    const { words, length, nulls } = vector as FixedVector;
    const stored = allocateFixed(TIMESTAMP, length, allocator);
    if (!kernel.readTimestamps(inputAddress(words), unitNanos, length, outputAddress(stored.words))) {
      throw damaged('a timestamp is more than 290,000 years from 1970');
    }
    const times = isLocal || !(zone || isHybrid) ? stored : shiftTimes(stored, shift, allocator);
    // The zero under a NULL has been shifted too.
    if (nulls && times !== stored) for (let row = 0; row < length; row++) if (nulls[row]) times.set(row, 0);
    return times.relabelled(TIMESTAMP, nulls);
  };
}
