// What comparisons and IN mean, and their kernels.
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { BOOLEAN, type DataType, isComplex } from '../../types';
import { comparatorFor } from '../../types/compare';
import type { Value } from '../../types/values';
import { type FixedVector, Int32Vector, TextVector } from '../../vectors';
import { combinedNulls, withNulls } from '../../vectors/kernels';
import { memberMarker } from '../../vectors/members';
import type { Comparison, ComparisonOperator, InList } from '../expr';
import type { ScalarOperation } from './operation';

/** The outcomes that each operator accepts, as bits: 1 for less, 2 for equal and 4 for greater. */
const OUTCOMES: Record<ComparisonOperator, number> = { '<': 1, '=': 2, '<=>': 2, '<=': 3, '>': 4, '<>': 5, '>=': 6 };

export function comparisonOperation({ operator, args: [left, right] }: Comparison): ScalarOperation {
  const compare = comparatorFor(left.type);
  const outcomes = OUTCOMES[operator];
  const call = (a: Value, b: Value): boolean => ((outcomes >> (1 + Math.sign(compare(a, b)))) & 1) === 1;
  const plain = { result: BOOLEAN, call, acceptsNulls: operator === '<=>' };
  if (operator === '<=>' || isComplex(left.type)) return plain;
  const equalsConstant =
    operator === '=' && right.kind === 'literal' && right.value !== null && membershipKernel(left.type, [right.value]);
  return { ...plain, vectorized: equalsConstant || comparisonKernel(outcomes) };
}

function comparisonKernel(outcomes: number): ScalarOperation['vectorized'] {
  return ([a, b], allocator) => {
    const holds = allocator.int32s(a.length);
    const output = [a.length, outcomes, outputAddress(holds)] as const;
    if (a instanceof TextVector) kernel.compareText(...a.addresses(), ...(b as TextVector).addresses(), ...output);
    else {
      const [left, right] = [a, b] as FixedVector[];
      kernel.compareNumbers(left.kernelLayout, inputAddress(left.words), inputAddress(right.words), ...output);
    }
    return withNulls(new Int32Vector(BOOLEAN, holds), combinedNulls([a, b], allocator));
  };
}

export function membershipOperation({ args: [{ type }], values }: InList): ScalarOperation {
  const isMember = membershipTest(type, values);
  // A value that is not found might yet be the NULL in the list.
  if (values.includes(null)) return { result: BOOLEAN, call: (value: Value) => isMember(value) || null };
  return { result: BOOLEAN, call: isMember, vectorized: membershipKernel(type, values) };
}

function membershipTest(type: DataType, values: readonly Value[]): (value: Value) => boolean {
  // A Set would tell arrays and bytes apart by identity.
  if (isComplex(type) || type.kind === 'binary') {
    const compare = comparatorFor(type);
    return (value) => values.some((member) => compare(value, member) === 0);
  }
  const members = new Set(values);
  return (value) => members.has(value);
}

function membershipKernel(type: DataType, values: readonly Value[]): ScalarOperation['vectorized'] {
  const mark = memberMarker(type, values);
  return mark && (([vector], allocator) => new Int32Vector(BOOLEAN, mark(vector, allocator), vector.nulls));
}
