// What is expected of the values of a column, of an expression, and of several keys together.
import type { Expr } from '../../expr/expr';
import { columnsIn } from '../../expr/walk';
import { isInteger, isNumeric } from '../../types';
import type { ColumnStatistics } from '../../types/statistics';

/** The table or operator that makes a column. Columns of one origin have no more combinations than it has rows. */
export interface ColumnOrigin {
  readonly rows: number;
}

export interface ValueEstimate {
  readonly origin: ColumnOrigin;
  /** How many different values there were at the origin. Without statistics it is the origin's count of rows. */
  readonly domain: number;
  /** How many of those are left. */
  readonly distinct: number;
  /** Whether `domain` comes from statistics, and is more than an upper bound. */
  readonly isMeasured: boolean;
  readonly nullShare?: number;
  readonly min?: number;
  readonly max?: number;
}

/** The rows of a plan. */
export interface Estimate {
  readonly rows: number;
  /** It gives nothing for a column that the plan does not have. */
  column(id: number): ValueEstimate | undefined;
}

export function unknownValues(origin: ColumnOrigin): ValueEstimate {
  return { origin, domain: origin.rows, distinct: origin.rows, isMeasured: false };
}

/** Whole numbers and dates can have no more values than their range holds. */
export function measuredValues(origin: ColumnOrigin, { type }: Expr, statistics: ColumnStatistics = {}): ValueEstimate {
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY, nulls } = statistics;
  const range = isInteger(type) || type.kind === 'date' ? max - min + 1 : Number.POSITIVE_INFINITY;
  const counted = Math.min(type.kind === 'boolean' ? 2 : range, statistics.distinct ?? Number.POSITIVE_INFINITY);
  const domain = Math.max(1, Math.min(counted, origin.rows));
  return {
    origin,
    domain,
    distinct: domain,
    isMeasured: statistics.distinct !== undefined || counted <= origin.rows,
    nullShare: nulls === undefined ? undefined : Math.min(1, nulls / origin.rows),
    min: statistics.min,
    max: statistics.max,
  };
}

const CONSTANT: ValueEstimate = { origin: { rows: 1 }, domain: 1, distinct: 1, isMeasured: true };

const isTime = ({ type }: Expr): boolean => type.kind === 'date' || type.kind === 'timestamp';

/** The expression without the casts that leave its magnitude as it is. */
export function withoutWidening(expr: Expr): Expr {
  if (expr.kind !== 'cast') return expr;
  const [operand] = expr.args;
  const keepsMagnitude = (isNumeric(expr.type) && isNumeric(operand.type)) || (isTime(expr) && isTime(operand));
  return keepsMagnitude ? withoutWidening(operand) : expr;
}

/** A function has at most as many values as its arguments, and nothing is known of its bounds. */
export function valuesOf(expr: Expr, input: Estimate): ValueEstimate {
  const plain = withoutWidening(expr);
  if (plain.kind === 'column') return input.column(plain.id) ?? unknownValues({ rows: input.rows });
  const read = columnsIn([plain]).map((column) => valuesOf(column, input));
  if (read.length === 0) return CONSTANT;
  const { origin, domain, distinct } = read.reduce((a, b) => (b.domain > a.domain ? b : a));
  return { origin, domain, distinct, isMeasured: false };
}

export interface KeyEstimate extends Pick<ValueEstimate, 'domain' | 'distinct' | 'isMeasured'> {
  /** Whether no two rows of the keys' origin need have the same values, as in a primary key. */
  readonly mayBeUnique: boolean;
}

const NEARLY_ALL = 0.9;

/** The combinations of values that several keys have together. */
export function keysOf(keys: readonly Expr[], input: Estimate): KeyEstimate {
  const byOrigin = new Map<ColumnOrigin, Pick<KeyEstimate, 'domain' | 'distinct'>>();
  for (const key of keys) {
    const { origin, domain, distinct } = valuesOf(key, input);
    const others = byOrigin.get(origin) ?? { domain: 1, distinct: 1 };
    byOrigin.set(origin, { domain: others.domain * domain, distinct: others.distinct * distinct });
  }
  let [domain, distinct, mayBeUnique] = [1, 1, true];
  for (const [{ rows }, combined] of byOrigin) {
    domain *= Math.min(rows, combined.domain);
    distinct *= Math.min(rows, combined.distinct);
    mayBeUnique &&= combined.domain >= NEARLY_ALL * rows;
  }
  // The product of several keys' counts is only an upper bound.
  const isMeasured = keys.length === 1 && valuesOf(keys[0], input).isMeasured;
  return { domain, distinct: Math.min(distinct, input.rows), isMeasured, mayBeUnique };
}
