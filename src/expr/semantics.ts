import { castFunction } from '../casts';
import { type DataType, isFloating, isText } from '../types';
import { comparatorFor } from '../types/compare';
import type { Value } from '../types/values';
import { layoutOf } from '../vectors';
import type { Cast, ComparisonOperator, InList } from './expr';

// What casts, comparisons and IN mean for values that are not NULL. Folding and compiled code share these.

const equals = (a: number, b: number): boolean => a === b || (Number.isNaN(a) && Number.isNaN(b));

type Test = (a: never, b: never) => boolean;

/** For the types that JavaScript's own operators order rightly. As in Hive, NaN is above all else and equal to itself. */
const nativeTests: Record<ComparisonOperator, (a: number, b: number) => boolean> = {
  '=': equals,
  '<=>': equals,
  '<>': (a, b) => !equals(a, b),
  '<': (a, b) => a < b || (Number.isNaN(b) && !Number.isNaN(a)),
  '<=': (a, b) => a <= b || Number.isNaN(b),
  '>': (a, b) => a > b || (Number.isNaN(a) && !Number.isNaN(b)),
  '>=': (a, b) => a >= b || Number.isNaN(a),
};

export const isEquality = (operator: ComparisonOperator): boolean =>
  operator === '=' || operator === '<=>' || operator === '<>';

function hasIdentity(type: DataType): boolean {
  return layoutOf(type) !== 'object' && type.kind !== 'binary';
}

export function comparisonTest(operator: ComparisonOperator, type: DataType): Test {
  const test = nativeTests[operator];
  const isNumber = isFloating(type) || layoutOf(type) === 'int32' || type.kind === 'bigint' || type.kind === 'decimal';
  if (isNumber || (isEquality(operator) && hasIdentity(type))) return test;
  const compare = comparatorFor(type);
  return (a, b) => test(compare(a, b), 0);
}

export function membershipTest({ args: [{ type }], values }: InList): (value: Value) => boolean {
  if (hasIdentity(type)) {
    const members = new Set(values);
    return (value) => members.has(value);
  }
  const compare = comparatorFor(type);
  return (value) => values.some((member) => compare(value, member) === 0);
}

export function converterOf({ args: [operand], type }: Cast): (value: never) => Value {
  const convert = castFunction(operand.type, type);
  if (!convert) throw new Error(`the plan casts ${operand.type.kind} to ${type.kind}`);
  return convert;
}

/** The cast changes the type but not the bytes. */
export const isRelabelling = ({ args: [operand], type }: Cast): boolean =>
  isText(operand.type) && type.kind === 'string';
