// The kernels of signs and rounding.
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type DataType, type DecimalType, isFloating } from '../../types';
import type { Value } from '../../types/values';
import { allocateFixed, type FixedVector } from '../../vectors';
import { DecimalSteps, type DoubleRounding } from '../../vectors/decimal-steps';
import { resized, withNulls } from '../../vectors/kernels';
import type { ScalarBinding } from '../definition';

/** Beyond this the plain definition of `round` takes another path, which no query is likely to need in bulk. */
const MAX_PLACES = 15;

/** Adds a kernel to `abs` or to the minus sign, for the types that wrap around as their layouts do. */
export function withSignKernel(change: 'abs' | 'negate', binding: ScalarBinding): ScalarBinding {
  const { result } = binding;
  if (!isFloating(result) && !['int', 'bigint', 'decimal'].includes(result.kind)) return binding;
  const vectorized: ScalarBinding['vectorized'] = ([argument], allocator) => {
    const { kernelLayout, words, length, nulls } = argument as FixedVector;
    const output = allocateFixed(result, length, allocator);
    kernel.changeSigns(kernelLayout, inputAddress(words), length, change === 'abs', outputAddress(output.words));
    return withNulls(output, nulls);
  };
  return { ...binding, vectorized };
}

/** Adds a kernel to `round`, for a constant count of decimals. */
export function withRoundKernel(places: Value | undefined, binding: ScalarBinding): ScalarBinding {
  const { parameters, result, call } = binding;
  if (typeof places !== 'number' || places < 0 || places > MAX_PLACES) return binding;
  if (result.kind !== 'double' && result.kind !== 'decimal') return binding;
  const vectorized: ScalarBinding['vectorized'] = (args, allocator) => {
    const [steps, numbers] = [new DecimalSteps(args, allocator), args[0] as FixedVector];
    const rounded =
      result.kind === 'decimal'
        ? steps.fit(steps.shift(numbers, places - (parameters[0] as DecimalType).scale), result)
        : steps.toDoubles(steps.fromDoubles(numbers, 'half-up', places), places);
    return steps.settle(rounded, call);
  };
  return { ...binding, vectorized };
}

/** For each type of integer, a count of digits that always fits it. */
const SURE_DIGITS: Partial<Record<DataType['kind'], number>> = { tinyint: 2, smallint: 4, int: 9, bigint: 18 };

/** Rounds doubles to a type of integer. */
export function wholeKernel(
  rounding: DoubleRounding,
  type: DataType,
  call: ScalarBinding['call'],
): ScalarBinding['vectorized'] {
  const precision = SURE_DIGITS[type.kind] as number;
  return (args, allocator) => {
    const steps = new DecimalSteps(args, allocator);
    const integers = steps.fit(steps.fromDoubles(args[0] as FixedVector, rounding), {
      kind: 'decimal',
      precision,
      scale: 0,
    });
    return steps.settle(resized(integers, type, allocator), call);
  };
}
