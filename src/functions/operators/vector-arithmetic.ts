// `+`, `-` and `*` on whole columns, in the kernel: there is no code to generate and warm up.

import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { DOUBLE } from '../../types';
import { Float64Vector, type Vector } from '../../vectors';
import type { ScalarBinding } from '../definition';
import { combinedNulls, rowByRow, zeroUnderNulls } from '../kernels';

export enum VectorOperator {
  Add,
  Subtract,
  Multiply,
}

type Vectorized = NonNullable<ScalarBinding['vectorized']>;

function combine(operator: VectorOperator, a: Float64Array, b: Float64Array, allocator: Allocator): Float64Array {
  const out = allocator.float64s(a.length);
  kernel.combineFloats(operator, inputAddress(a), inputAddress(b), a.length, outputAddress(out));
  return out;
}

/** Gives nothing if a result is too large for a double to hold exactly. */
function scaled(values: Float64Array, factor: number, allocator: Allocator): Float64Array | undefined {
  const out = allocator.float64s(values.length);
  return kernel.scaleIntegers(inputAddress(values), factor, values.length, outputAddress(out)) ? out : undefined;
}

const valuesOf = (args: readonly Vector[]): Float64Array[] => args.map((arg) => (arg as Float64Vector).values);

export function onDoubles(operator: VectorOperator): Vectorized {
  return (args, allocator) => {
    const [a, b] = valuesOf(args);
    const nulls = combinedNulls(args, allocator);
    return new Float64Vector(DOUBLE, zeroUnderNulls(combine(operator, a, b, allocator), nulls), nulls);
  };
}

/** For BIGINT and DECIMAL. Each operand is first multiplied by its factor. A batch with a wide value goes to `call`. */
export function onExacts(operator: VectorOperator, factors: readonly number[], binding: ScalarBinding): Vectorized {
  return (args, allocator) => {
    const [a, b] = valuesOf(args).map((values, i) =>
      factors[i] === 1 ? values : scaled(values, factors[i], allocator),
    );
    const values = a && b && scaled(combine(operator, a, b, allocator), 1, allocator);
    if (!values) return rowByRow(binding, args, allocator);
    const nulls = combinedNulls(args, allocator);
    return new Float64Vector(binding.result, zeroUnderNulls(values, nulls), nulls);
  };
}
