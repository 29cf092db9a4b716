// The date functions on whole columns. Each reads its argument as `Times`, perhaps moves those to another zone, and then
// takes a part of them or prints them. A row that any step is unsure of is settled at the end by the plain definition.
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { SLACK } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import type { TimeZone } from '../../time/zone';
import { DATE, type DataType, INT, TIMESTAMP } from '../../types';
import { allocateFixed, type FixedVector, TextVector, type Vector } from '../../vectors';
import { ArithmeticOperator } from '../../vectors/decimal-steps';
import { flagTooLarge, setFlags, settle } from '../../vectors/kernels';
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

  print({ seconds, nanos }: Times, { steps, stepCount, longest }: KernelPattern): TextVector {
    const { length, allocator } = this;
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

export type TimeKernel = (steps: TimeSteps, ...args: Vector[]) => FixedVector | TextVector;

/** The vectorized form of a function whose plain definition is `call`. */
export function inTimeSteps(call: ScalarBinding['call'], run: TimeKernel): ScalarBinding['vectorized'] {
  return (args, allocator) => {
    const steps = new TimeSteps(args[0].length, allocator);
    const output = run(steps, ...args);
    if (isMostlyUnsure(steps.unsure, args, allocator)) return undefined;
    return output instanceof TextVector
      ? settleText(output, steps.unsure, args, call, allocator)
      : settle(output, steps.unsure, args, call, allocator);
  };
}

export function withTimeSteps(binding: ScalarBinding, run: TimeKernel): ScalarBinding {
  return { ...binding, vectorized: inTimeSteps(binding.call, run) };
}

/** `date_add` or `date_sub`. */
export const movingBy =
  (operator: ArithmeticOperator): TimeKernel =>
  (steps, dates, counts) =>
    steps.move(steps.dates(dates), operator, counts as FixedVector, DATE);

export const daysBetween: TimeKernel = (steps, ends, starts) =>
  steps.move(steps.dates(ends), ArithmeticOperator.Subtract, steps.dates(starts), INT);
