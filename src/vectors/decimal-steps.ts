import type { Allocator } from '../memory';
import { inputAddress, outputAddress, zeroed } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import { type DecimalType, DOUBLE, decimal, MAX_PRECISION } from '../types';
import { powerOfTen } from '../types/decimal';
import type { Value } from '../types/values';
import type { Vector } from '.';
import { rowRange } from './batch';
import { ConstantVector } from './encoded';
import { allocateFixed, type FixedVector } from './fixed';
import { flagTooLarge, resized, settle } from './kernels';
import { layoutOf } from './layout';

/** Up to here a power of ten is an exact double. */
export const MAX_EXACT_POWER = 22;

/** As `../kernel/arithmetic.ts` numbers them. */
export enum ArithmeticOperator {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
}

/** In the order of `../kernel/functions/numbers.ts`. */
const DOUBLE_ROUNDINGS = ['half-up', 'down', 'floor', 'ceiling'] as const;
export type DoubleRounding = (typeof DOUBLE_ROUNDINGS)[number];

/** An integer of this many bits still has room in one word for the half that rounds a quotient. */
const NARROW_BITS = 62;
const [NARROW, WIDE] = [decimal(18, 0), decimal(MAX_PRECISION, 0)];

function bitsOfResult(operator: ArithmeticOperator, a: number, b: number): number {
  if (operator === ArithmeticOperator.Multiply) return a + b;
  return operator === ArithmeticOperator.Divide ? a : Math.max(a, b) + 1;
}

/**
 * The steps of one DECIMAL operation on whole columns of unscaled integers. Values are mostly far smaller than their types
 * allow, so each operand is measured, and a step takes 128 bits, or looks for overflow, only if this batch might need it.
 * A row that any step is unsure of is settled at the end.
 */
export class DecimalSteps {
  private readonly length: number;
  private readonly unsure: Uint8Array;
  /** No integer of a vector is larger than two to this power, but in a row that is unsure. */
  private readonly bits = new Map<FixedVector, number>();

  constructor(
    private readonly args: readonly Vector[],
    private readonly allocator: Allocator,
  ) {
    this.length = args[0].length;
    this.unsure = zeroed(allocator.bytes(this.length));
  }

  /** Any operator but the remainder. A quotient is rounded half up. */
  combine(operator: ArithmeticOperator, a: FixedVector, b: FixedVector): FixedVector {
    const { length, allocator } = this;
    const bits = bitsOfResult(operator, this.bitsOf(a), this.bitsOf(b));
    const isNarrow = Math.max(bits, this.bitsOf(b)) <= NARROW_BITS;
    const result = allocateFixed(isNarrow ? NARROW : WIDE, length, allocator);
    this.bits.set(result, bits);
    const output = [length, outputAddress(result.words), outputAddress(this.unsure)] as const;
    if (isNarrow) {
      const [left, right] = [a, b].map((operand) => inputAddress(resized(operand, NARROW, allocator).words));
      if (operator === ArithmeticOperator.Divide) kernel.divideNarrow(left, right, ...output);
      else kernel.combineNumbers(operator, result.kernelLayout, left, right, ...output);
      return result;
    }
    const operands = [a.kernelLayout, inputAddress(a.words), b.kernelLayout, inputAddress(b.words)] as const;
    if (operator === ArithmeticOperator.Multiply) kernel.multiplyWide(...operands, ...output);
    else if (operator === ArithmeticOperator.Divide) kernel.divideWide(...operands, ...output);
    else kernel.addWide(operator === ArithmeticOperator.Subtract, ...operands, ...output);
    return result;
  }

  /** Multiplies by ten to the power of `places`, which may be negative. */
  shift(integers: FixedVector, places: number): FixedVector {
    if (places === 0) return integers;
    const zeros = Math.abs(places);
    if (zeros >= MAX_PRECISION) {
      this.unsure.fill(1);
      return integers;
    }
    const power = new ConstantVector(decimal(zeros + 1, 0), powerOfTen(zeros), this.length, this.allocator);
    const powers = power.flat() as FixedVector;
    this.bits.set(powers, zeros * Math.log2(10));
    return this.combine(places > 0 ? ArithmeticOperator.Multiply : ArithmeticOperator.Divide, integers, powers);
  }

  /** Leaves the rows whose integers have more digits than that to the plain definition. */
  limit(integers: FixedVector, digits: number): void {
    if (this.bitsOf(integers) >= Math.floor(digits * Math.log2(10))) flagTooLarge(integers, digits, this.unsure);
  }

  /** The integers as values of a type of their scale. Those with too many digits are left to the plain definition. */
  fit(integers: FixedVector, type: DecimalType): FixedVector {
    const { length, allocator } = this;
    this.limit(integers, type.precision);
    const fitted = resized(integers, type, allocator);
    // Settling writes to the result, which therefore must not be an argument's own memory.
    const isShared = this.args.includes(integers) && layoutOf(type) === layoutOf(integers.type);
    return isShared ? fitted.gather(rowRange(0, length, allocator), allocator) : fitted;
  }

  /** Only rounding half up can keep decimals. */
  fromDoubles({ words }: FixedVector, rounding: DoubleRounding, scale = 0): FixedVector {
    const { length, unsure } = this;
    const integers = allocateFixed(NARROW, length, this.allocator);
    const output = [outputAddress(integers.words), outputAddress(unsure)] as const;
    kernel.doublesToIntegers(
      inputAddress(words),
      length,
      DOUBLE_ROUNDINGS.indexOf(rounding),
      Number(`1e${scale}`),
      ...output,
    );
    return integers;
  }

  toDoubles({ kernelLayout, words }: FixedVector, scale: number): FixedVector {
    const { length, unsure } = this;
    const doubles = allocateFixed(DOUBLE, length, this.allocator);
    const output = [outputAddress(doubles.words), outputAddress(unsure)] as const;
    kernel.integersToDoubles(kernelLayout, inputAddress(words), length, Number(`1e${scale}`), ...output);
    return doubles;
  }

  divideDoubles(a: FixedVector, b: FixedVector): FixedVector {
    const quotients = allocateFixed(DOUBLE, this.length, this.allocator);
    const operands = [quotients.kernelLayout, inputAddress(a.words), inputAddress(b.words), this.length] as const;
    kernel.combineNumbers(
      ArithmeticOperator.Divide,
      ...operands,
      outputAddress(quotients.words),
      outputAddress(this.unsure),
    );
    return quotients;
  }

  settle(result: FixedVector, call: (...values: never[]) => Value): FixedVector {
    return settle(result, this.unsure, this.args, call, this.allocator);
  }

  private bitsOf(integers: FixedVector): number {
    const { kernelLayout, words, length } = integers;
    const bits = this.bits.get(integers) ?? kernel.magnitudeBits(kernelLayout, inputAddress(words), length);
    this.bits.set(integers, bits);
    return bits;
  }
}
