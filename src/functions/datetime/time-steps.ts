// The date functions on whole columns. Each reads its argument as `Times`, perhaps moves those to another zone, and then
// takes a part of them or prints them. A row that any step is unsure of is settled at the end by the plain definition.
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { SLACK } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import type { TimeZone } from '../../time/zone';
import { DATE, type DataType, DOUBLE, INT, TIMESTAMP } from '../../types';
import type { Value } from '../../types/values';
import {
  allocateFixed,
  DictionaryVector,
  type FixedVector,
  Float64Vector,
  type NullMask,
  TextVector,
  type Vector,
} from '../../vectors';
import type { DistinctRows } from '../../vectors/combinations';
import { ArithmeticOperator } from '../../vectors/decimal-steps';
import { flatten } from '../../vectors/encoded';
import { flagTooLarge, setFlags, settle } from '../../vectors/kernels';
import { vectorFromReader } from '../../vectors/row-values';
import { allocateSlices, isMostlyUnsure, settleText, sliceAddresses } from '../../vectors/text-results';
import type { ScalarBinding } from '../definition';
import { type KernelPattern, LEADING_DATE, TimePart } from './kernel-patterns';
import { offsetsOf } from './zone-offsets';

/** Whole seconds since 1970, and the nanoseconds beyond them. */
export interface Times {
  readonly seconds: Float64Array;
  readonly nanos: Int32Array;
}

/** A move by fewer days than have this many digits cannot leave the calendar. */
const MAX_MOVE_DIGITS = 7;

/** Days that lie less than some 20 years apart take different slots, as do the hours of 11 months. */
const PERIOD_SLOTS = 1 << 13;

export class TimeSteps {
  readonly unsure: Uint8Array;

  constructor(
    private readonly length: number,
    private readonly allocator: Allocator,
  ) {
    this.unsure = zeroed(allocator.bytes(length));
  }

  /** Takes DATEs, TIMESTAMPs, BIGINTs that count seconds, or text that is wholly a date or a timestamp. */
  split(vector: Vector): Times {
    const { length, allocator, unsure } = this;
    const { kernelLayout, words } = vector instanceof TextVector ? this.convert(vector) : (vector as FixedVector);
    const [seconds, nanos] = [allocator.float64s(length), allocator.int32s(length)];
    const output = [outputAddress(seconds), outputAddress(nanos), outputAddress(unsure)] as const;
    kernel.splitTimes(kernelLayout, inputAddress(words), length, ...output);
    return { seconds, nanos };
  }

  /** As `split`, but text need only start with the pattern. */
  read(vector: Vector, { steps, stepCount }: KernelPattern = LEADING_DATE): Times {
    if (!(vector instanceof TextVector)) return this.split(vector);
    const { length, allocator, unsure } = this;
    const seconds = allocator.float64s(length);
    const output = [outputAddress(seconds), outputAddress(unsure)] as const;
    kernel.readTimes(...vector.addresses(), length, inputAddress(steps), stepCount, ...output);
    return { seconds, nanos: zeroed(allocator.int32s(length)) };
  }

  toWallClock(times: Times, zone: TimeZone): Times {
    offsetsOf(zone).toWallClock(times.seconds);
    return times;
  }

  toInstant(times: Times, zone: TimeZone): Times {
    offsetsOf(zone).toInstant(times.seconds);
    return times;
  }

  part({ seconds }: Times, part: TimePart, type: DataType = INT): FixedVector {
    const parts = allocateFixed(type, this.length, this.allocator);
    kernel.partsOfTimes(part, inputAddress(seconds), this.length, outputAddress(parts.words));
    return parts;
  }

  dates(vector: Vector): FixedVector {
    return this.part(this.read(vector), TimePart.EpochDay, DATE);
  }

  /** Adds or subtracts counts of days. */
  move(days: FixedVector, operator: ArithmeticOperator, counts: FixedVector, type: DataType): FixedVector {
    const { length, allocator, unsure } = this;
    flagTooLarge(counts, MAX_MOVE_DIGITS, unsure);
    const moved = allocateFixed(type, length, allocator);
    const operands = [inputAddress(days.words), inputAddress(counts.words)] as const;
    kernel.combineNumbers(operator, moved.kernelLayout, ...operands, length, outputAddress(moved.words), 0);
    return moved;
  }

  /** Gives TIMESTAMPs, or BIGINTs that count whole seconds. */
  join({ seconds, nanos }: Times, type: DataType): FixedVector {
    const joined = allocateFixed(type, this.length, this.allocator);
    const { kernelLayout, words, length } = joined;
    kernel.joinTimes(kernelLayout, inputAddress(seconds), inputAddress(nanos), length, outputAddress(words));
    return joined;
  }

  /** A pattern with no minutes prints the same for a whole hour or day, which is then printed once. */
  print({ seconds, nanos }: Times, pattern: KernelPattern): TextVector | DictionaryVector {
    const { length, allocator } = this;
    if (pattern.period === undefined) return this.printEach({ seconds, nanos }, pattern);
    const periods = allocator.int32s(length);
    kernel.periodsOfTimes(inputAddress(seconds), length, pattern.period, outputAddress(periods));
    const { firstRows, codes } = this.distinct(periods, null);
    const firsts = new Float64Vector(DOUBLE, seconds).gather(firstRows, allocator);
    return new DictionaryVector(this.printEach({ seconds: firsts.values, nanos }, pattern), codes, allocator);
  }

  /** Tells which rows are of one day, or other period. A row that is unsure is like no other. */
  distinct(periods: Int32Array, nulls: NullMask): DistinctRows {
    const { length, allocator, unsure } = this;
    const latest = [outputAddress(zeroed(allocator.int32s(PERIOD_SLOTS))), PERIOD_SLOTS - 1] as const;
    const [firstRows, codes] = [allocator.int32s(length), allocator.int32s(length)];
    const input = [inputAddress(periods), inputAddress(nulls), inputAddress(unsure), length] as const;
    const count = kernel.numberPeriods(...input, ...latest, outputAddress(firstRows), outputAddress(codes));
    return { firstRows: firstRows.subarray(0, count), codes };
  }

  private printEach({ seconds, nanos }: Times, { steps, stepCount, longest }: KernelPattern): TextVector {
    const { allocator } = this;
    const { length } = seconds;
    const text = allocateSlices(allocator.bytes(length * longest + SLACK), length, allocator);
    const output = [outputAddress(text.bytes), ...sliceAddresses(text)] as const;
    kernel.printTimes(inputAddress(seconds), inputAddress(nanos), length, inputAddress(steps), stepCount, ...output);
    return text;
  }

  /** A column holds dates or timestamps, and seldom both, so its mean length says which to expect. */
  private convert(text: TextVector): FixedVector {
    const { length, allocator, unsure } = this;
    const hasDates = text.byteCount() <= 'yyyy-MM-dd'.length * length;
    const values = allocateFixed(hasDates ? DATE : TIMESTAMP, length, allocator);
    const leftovers = allocator.int32s(length);
    const convert = hasDates ? kernel.convertDates : kernel.convertTimestamps;
    const count = convert(...text.addresses(), length, 0, outputAddress(values.words), outputAddress(leftovers));
    setFlags(unsure, leftovers.subarray(0, count));
    return values;
  }
}

export type TimeKernel = (steps: TimeSteps, ...args: Vector[]) => FixedVector | TextVector | DictionaryVector;

/** The vectorized form of a function whose plain definition is `call`. */
export function inTimeSteps(call: ScalarBinding['call'], run: TimeKernel): ScalarBinding['vectorized'] {
  return (args, allocator) => {
    const steps = new TimeSteps(args[0].length, allocator);
    const computed = run(steps, ...args);
    const isSettled =
      !args.some(({ nulls }) => nulls) && !kernel.hasAnyFlag(inputAddress(steps.unsure), computed.length);
    if (isSettled) return computed;
    if (isMostlyUnsure(steps.unsure, args, allocator)) return undefined;
    const output = flatten(computed) as FixedVector | TextVector;
    return output instanceof TextVector
      ? settleText(output, steps.unsure, args, call, allocator)
      : settle(output, steps.unsure, args, call, allocator);
  };
}

export function withTimeSteps(binding: ScalarBinding, run: TimeKernel): ScalarBinding {
  return { ...binding, vectorized: inTimeSteps(binding.call, run) };
}

/**
 * For a function that depends only on the day of its first argument, and whose other arguments are constants. A column
 * has few days, so the plain definition is called once for each.
 */
export function oncePerDay(result: DataType, call: ScalarBinding['call']): ScalarBinding['vectorized'] {
  return (args, allocator) => {
    const [{ length, nulls }] = args;
    const steps = new TimeSteps(length, allocator);
    const { firstRows, codes } = steps.distinct(steps.dates(args[0]).words, nulls);
    const resultOf = (code: number): Value => {
      const values = args.map((arg) => arg.get(firstRows[code]));
      return values.includes(null) ? null : call(...(values as never[]));
    };
    return new DictionaryVector(vectorFromReader(result, firstRows.length, resultOf, allocator), codes, allocator);
  };
}

/** `date_add` or `date_sub`. */
export const movingBy =
  (operator: ArithmeticOperator): TimeKernel =>
  (steps, dates, counts) =>
    steps.move(steps.dates(dates), operator, counts as FixedVector, DATE);

export const daysBetween: TimeKernel = (steps, ends, starts) =>
  steps.move(steps.dates(ends), ArithmeticOperator.Subtract, steps.dates(starts), INT);
