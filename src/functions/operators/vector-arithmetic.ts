// The kernels of the arithmetic operators.
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { DecimalType } from '../../types';
import { allocateFixed, type FixedVector } from '../../vectors';
import { ArithmeticOperator, DecimalSteps } from '../../vectors/decimal-steps';
import { settle } from '../../vectors/kernels';
import type { ScalarBinding } from '../definition';

/** Adds a kernel to an operator's binding, if there is one for its types. */
export function withKernel(operator: ArithmeticOperator, binding: ScalarBinding): ScalarBinding {
  const { kind } = binding.result;
  if (operator === ArithmeticOperator.Remainder && kind !== 'int' && kind !== 'bigint') return binding;
  if (kind === 'decimal') return { ...binding, vectorized: onDecimals(operator, binding) };
  return kind === 'int' || kind === 'bigint' || kind === 'double'
    ? { ...binding, vectorized: onMachineNumbers(operator, binding) }
    : binding;
}

function onMachineNumbers(operator: ArithmeticOperator, { result, call }: ScalarBinding): ScalarBinding['vectorized'] {
  return (args, allocator) => {
    const [{ words: a, length }, { words: b }] = args as readonly FixedVector[];
    const [output, unsure] = [allocateFixed(result, length, allocator), zeroed(allocator.bytes(length))];
    kernel.combineNumbers(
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
