import type { Allocator } from '../memory';
import { inputAddress, outputAddress, zeroed } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import { type DataType, type DecimalType, DOUBLE, decimal, MAX_PRECISION } from '../types';
import { asDecimal } from '../types/coercion';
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

const digitsOf = ({ type }: FixedVector): number => asDecimal(type).precision;
const unscaledType = (digits: number): DataType => decimal(Math.min(digits, MAX_PRECISION), 0);

/**
 * The steps of one DECIMAL operation on whole columns of unscaled integers. A step's result has a type with as many digits
 * as it can need, so it takes 128 bits only when 64 might not do. A row that any step is unsure of is settled at the end.
 */
export class DecimalSteps {
  private readonly length: number;
  private readonly unsure: Uint8Array;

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
    const isProduct = operator === ArithmeticOperator.Multiply;
    const isQuotient = operator === ArithmeticOperator.Divide;
    const digits = isProduct ? digitsOf(a) + digitsOf(b) : Math.max(digitsOf(a), digitsOf(b)) + 1;
    const result = allocateFixed(unscaledType(isQuotient ? MAX_PRECISION : digits), length, allocator);
    const output = [length, outputAddress(result.words), outputAddress(this.unsure)] as const;
    if (layoutOf(result.type) === 'int64') {
      const [left, right] = [a, b].map((operand) => resized(operand, result.type, allocator).words);
      kernel.combineNumbers(operator, result.kernelLayout, inputAddress(left), inputAddress(right), ...output);
      return result;
    }
    const operands = [a.kernelLayout, inputAddress(a.words), b.kernelLayout, inputAddress(b.words)] as const;
    if (isProduct) kernel.multiplyWide(...operands, ...output);
    else if (isQuotient) kernel.divideWide(...operands, ...output);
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
    // The power has one digit more than this type says, but adds only that many to a product.
    const power = new ConstantVector(unscaledType(zeros), powerOfTen(zeros), this.length, this.allocator);
    return this.combine(
      places > 0 ? ArithmeticOperator.Multiply : ArithmeticOperator.Divide,
      integers,
      power.flat() as FixedVector,
    );
  }

  /** The integers as values of a type of their scale. Those with too many digits are left to the plain definition. */
  fit(integers: FixedVector, type: DecimalType): FixedVector {
    const { length, allocator, unsure } = this;
    if (digitsOf(integers) > type.precision) flagTooLarge(integers, type.precision, unsure);
    const fitted = resized(integers, type, allocator);
    // Settling writes to the result, which therefore must not be an argument's own memory.
    const isShared = this.args.includes(integers) && layoutOf(type) === layoutOf(integers.type);
    return isShared ? fitted.gather(rowRange(0, length, allocator), allocator) : fitted;
  }

  /** Only rounding half up can keep decimals. */
  fromDoubles({ words }: FixedVector, rounding: DoubleRounding, scale = 0): FixedVector {
    const { length, unsure } = this;
    const integers = allocateFixed(unscaledType(18), length, this.allocator);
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

  settle(result: FixedVector, call: (...values: never[]) => Value): FixedVector {
    return settle(result, this.unsure, this.args, call, this.allocator);
  }
}
