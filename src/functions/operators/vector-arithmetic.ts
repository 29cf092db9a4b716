// The kernels of the operators on numbers.
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { DataType, DecimalType } from '../../types';
import { allocateFixed, type FixedVector, isFixedWidth } from '../../vectors';
import { ArithmeticOperator, DecimalSteps } from '../../vectors/decimal-steps';
import { combinedNulls, settle, withNulls } from '../../vectors/kernels';
import type { ScalarBinding } from '../definition';

type Code = Pick<ScalarBinding, 'result' | 'call'>;

/** As `kernel/functions/numbers.ts` numbers them. */
export enum IntegerOperation {
  And,
  Or,
  Xor,
  Quotient,
  PositiveRemainder,
}

/** Adds a kernel to an operator's binding, if there is one for its types. */
export function withKernel(operator: ArithmeticOperator, binding: ScalarBinding): ScalarBinding {
  const { kind } = binding.result;
  if (operator === ArithmeticOperator.Remainder && kind !== 'int' && kind !== 'bigint') return binding;
  if (kind === 'decimal') return { ...binding, vectorized: onDecimals(operator, binding) };
  return kind === 'int' || kind === 'bigint' || kind === 'double'
    ? { ...binding, vectorized: onMachineNumbers('combineNumbers', operator, binding) }
    : binding;
}

/** The kernel of an operation whose operands have the type of its result, if that is INT or BIGINT. */
export function integerKernel(operation: IntegerOperation, code: Code): ScalarBinding['vectorized'] {
  const { kind } = code.result;
  return kind === 'int' || kind === 'bigint' ? onMachineNumbers('combineIntegers', operation, code) : undefined;
}

/** `greatest` or `least`, of any type of fixed width. */
export function extremeKernel(type: DataType, direction: 1 | -1): ScalarBinding['vectorized'] {
  if (!isFixedWidth(type)) return undefined;
  return (args, allocator) => {
    const best = allocateFixed(type, args[0].length, allocator);
    let held = args[0] as FixedVector;
    for (const { kernelLayout, words, length } of args.slice(1) as FixedVector[]) {
      const operands = [inputAddress(held.words), inputAddress(words)] as const;
      kernel.chooseExtremes(kernelLayout, direction, ...operands, length, outputAddress(best.words));
      held = best;
    }
    return withNulls(best, combinedNulls(args, allocator));
  };
}

function onMachineNumbers(
  combine: 'combineNumbers' | 'combineIntegers',
  operator: number,
  { result, call }: Code,
): ScalarBinding['vectorized'] {
  return (args, allocator) => {
    const [{ words: a, length }, { words: b }] = args as readonly FixedVector[];
    const [output, unsure] = [allocateFixed(result, length, allocator), zeroed(allocator.bytes(length))];
    kernel[combine](
      operator,
      output.kernelLayout,
      inputAddress(a),
      inputAddress(b),
      length,
      outputAddress(output.words),
      outputAddress(unsure),
    );
    return settle(output, unsure, args, call, allocator);
  };
}

/** By how many places each operand is shifted before the operation, and the scale of what comes out. */
function planShifts(
  operator: ArithmeticOperator,
  left: number,
  right: number,
  wanted: number,
): { shifts: [number, number]; scale: number } {
  if (operator === ArithmeticOperator.Multiply) return { shifts: [0, 0], scale: left + right };
  if (operator === ArithmeticOperator.Divide) {
    const places = wanted + right - left;
    return { shifts: [Math.max(places, 0), Math.max(-places, 0)], scale: wanted };
  }
  const scale = Math.max(left, right);
  return { shifts: [scale - left, scale - right], scale };
}

function onDecimals(
  operator: ArithmeticOperator,
  { parameters, result, call }: ScalarBinding,
): ScalarBinding['vectorized'] {
  const [left, right, type] = [...parameters, result] as DecimalType[];
  const { shifts, scale } = planShifts(operator, left.scale, right.scale, type.scale);
  return (args, allocator) => {
    const steps = new DecimalSteps(args, allocator);
    const [a, b] = args.map((arg, index) => steps.shift(arg as FixedVector, shifts[index]));
    // A result whose type was cut to 38 digits loses decimals.
    const rounded = steps.shift(steps.combine(operator, a, b), type.scale - scale);
    return steps.settle(steps.fit(rounded, type), call);
  };
}
