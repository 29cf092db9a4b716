import { layoutOf } from '../vectors';
import type { ComparisonOperator, Expr } from './expr';

const MIRRORED: Partial<Record<ComparisonOperator, ComparisonOperator>> = {
  '<': '>',
  '<=': '>=',
  '>': '<',
  '>=': '<=',
};

/** A comparison with a constant, turned so that the constant is on the right. */
export function withConstant(term: Expr): { operand: Expr; operator: ComparisonOperator; value: unknown } | undefined {
  if (term.kind !== 'comparison') return undefined;
  const {
    operator,
    args: [a, b],
  } = term;
  if (b.kind === 'literal') return { operand: a, operator, value: b.value };
  return a.kind === 'literal' ? { operand: b, operator: MIRRORED[operator] ?? operator, value: a.value } : undefined;
}

/** The bounds are inclusive. */
export interface Range {
  readonly operand: Expr;
  readonly low: number;
  readonly high: number;
}

/** The numbers for which a term is TRUE, if they are one range. A BOOLEAN counts as 0 or 1. */
export function rangeOf(term: Expr): Range | undefined {
  if (term.kind === 'call' && term.name === 'not') return { operand: term.args[0], low: 0, high: 0 };
  if (term.kind === 'call' || term.kind === 'column') return { operand: term, low: 1, high: 1 };
  const { operand, operator, value } = withConstant(term) ?? {};
  if (!operand || typeof value !== 'number' || !Number.isFinite(value) || operator === '<>') return undefined;
  const beside = (direction: number): number => {
    if (layoutOf(operand.type) === 'float64') return nextDouble(value, direction);
    // A time's number counts microseconds, and nanoseconds lie between them, so its range errs on the wide side.
    return /^timestamp|^interval_day_time/.test(operand.type.kind) ? value : value + direction;
  };
  const low = operator === '>' ? beside(1) : operator === '<' || operator === '<=' ? Number.NEGATIVE_INFINITY : value;
  const high = operator === '<' ? beside(-1) : operator === '>' || operator === '>=' ? Number.POSITIVE_INFINITY : value;
  return { operand, low, high };
}

function nextDouble(value: number, direction: number): number {
  if (value === 0) return direction * Number.MIN_VALUE;
  const float = Float64Array.of(value);
  new BigInt64Array(float.buffer)[0] += BigInt(direction * Math.sign(value));
  return float[0];
}
