// The share of rows that a condition keeps. Values are taken to be spread evenly between their bounds, and the terms of
// a condition to be independent. Where nothing is known of a column, a fixed guess stands in.
import { type Comparison, conjuncts, type Expr } from '../../expr/expr';
import { isInteger } from '../../types';
import { magnitudeOf } from '../../types/statistics';
import { type Estimate, type ValueEstimate, valuesOf, withoutWidening } from './values';

const EQUALITY = 0.05;
const RANGE = 0.4;
const UNKNOWN = 0.5;

const ANY_ROWS: Estimate = { rows: 1, column: () => undefined };

export function selectivity(condition: Expr, input: Estimate = ANY_ROWS): number {
  switch (condition.kind) {
    case 'literal':
      return condition.value ? 1 : 0;
    case 'and':
      return shareOfAll(conjuncts(condition), input);
    case 'or':
      return 1 - condition.args.reduce((share, term) => share * (1 - selectivity(term, input)), 1);
    case 'comparison':
      if (condition.operator === '<>') return 1 - equalShare(condition, input);
      return isRange(condition) ? shareOfAll([condition], input) : equalShare(condition, input);
    case 'in': {
      const { isMeasured, distinct } = valuesOf(condition.args[0], input);
      const count = condition.values.length;
      return isMeasured ? Math.min(1, count / distinct) : Math.min(UNKNOWN, EQUALITY * count);
    }
    case 'call': {
      const { name, args } = condition;
      if (name === 'not') return 1 - selectivity(args[0], input);
      if (name === 'isnotnull') return 1 - (valuesOf(args[0], input).nullShare ?? EQUALITY);
      // An outer join adds NULLs that no statistics count, so a column that has none is no proof.
      if (name === 'isnull') return valuesOf(args[0], input).nullShare || 2 * EQUALITY;
      return name === 'like' || name === 'rlike' ? 2 * EQUALITY : UNKNOWN;
    }
    default:
      return UNKNOWN;
  }
}

const isRange = ({ operator }: Comparison): boolean => ['<', '<=', '>', '>='].includes(operator);

function equalShare({ args }: Comparison, input: Estimate): number {
  const sides = args.filter(({ kind }) => kind !== 'literal').map((side) => valuesOf(side, input));
  const isMeasured = sides.length > 0 && sides.every((side) => side.isMeasured);
  return isMeasured ? 1 / Math.max(...sides.map(({ distinct }) => distinct)) : EQUALITY;
}

/** The limits that a condition puts on one column. */
interface Interval {
  readonly values: ValueEstimate;
  /** The distance between neighbouring values, which is 0 unless they are whole numbers or dates. */
  readonly step: number;
  low: number;
  high: number;
}

/** The two ends of a BETWEEN are far from independent, so the limits on each column are gathered first. */
function shareOfAll(terms: readonly Expr[], input: Estimate): number {
  const intervals = new Map<number, Interval>();
  let share = 1;
  for (const term of terms) {
    if (term.kind !== 'comparison' || !isRange(term)) share *= selectivity(term, input);
    else if (!narrow(intervals, term, input)) share *= RANGE;
  }
  for (const interval of intervals.values()) share *= shareWithin(interval);
  return share;
}

/** Adds a comparison to its column's interval, unless it is not between a column and a constant. */
function narrow(intervals: Map<number, Interval>, { operator, args }: Comparison, input: Estimate): boolean {
  const isReversed = args[0].kind === 'literal';
  const [column, constant] = isReversed ? [withoutWidening(args[1]), args[0]] : [withoutWidening(args[0]), args[1]];
  const limit = constant.kind === 'literal' ? magnitudeOf(constant.value, constant.type) : undefined;
  if (column.kind !== 'column' || limit === undefined) return false;
  const interval = intervals.get(column.id) ?? {
    values: valuesOf(column, input),
    step: Number(isInteger(column.type) || column.type.kind === 'date'),
    low: Number.NEGATIVE_INFINITY,
    high: Number.POSITIVE_INFINITY,
  };
  intervals.set(column.id, interval);
  const margin = operator.endsWith('=') ? 0 : interval.step;
  if (operator.startsWith('<') !== isReversed) interval.high = Math.min(interval.high, limit - margin);
  else interval.low = Math.max(interval.low, limit + margin);
  return true;
}

function shareWithin({ values: { min, max, nullShare = 0 }, step, low, high }: Interval): number {
  if (min === undefined || max === undefined) return RANGE ** [low, high].filter(Number.isFinite).length;
  // The bounds may be those of one file among many, so an interval that misses them is not known to be empty.
  if (low > max || high < min || low > high) return EQUALITY;
  const share = min === max ? 1 : (Math.min(high, max) - Math.max(low, min) + step) / (max - min + step);
  return Math.min(1, share) * (1 - nullShare);
}
