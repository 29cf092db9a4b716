import { and, type Expr } from '../../expr/expr';
import type { KeyPair } from '../join-keys';
import type { JoinKind } from '../plan';
import { selectivity } from './selectivity';
import { type Estimate, type KeyEstimate, keysOf, type ValueEstimate } from './values';

export interface JoinCondition {
  readonly keys: readonly Pick<KeyPair, 'left' | 'right'>[];
  readonly residual: readonly Expr[];
}

/** Even if every key is expected to have a match, a query that looks for those without one expects some. */
const LEAST_UNMATCHED_SHARE = 0.25;

function sidesOf(left: Estimate, right: Estimate, keys: JoinCondition['keys']): KeyEstimate[] {
  return [left, right].map((side, index) =>
    keysOf(
      keys.map((key) => (index === 0 ? key.left : key.right)),
      side,
    ),
  );
}

/** The side that the other refers to: of those whose keys may be unique, the one with fewer. */
function referencedSide(sides: readonly KeyEstimate[]): KeyEstimate | undefined {
  return sides.filter(({ mayBeUnique }) => mayBeUnique).sort((a, b) => a.domain - b.domain)[0];
}

/**
 * Among how many values the keys of both sides are spread. Both are taken to draw on the smaller domain. Sales may cover
 * five years of a calendar of two hundred, and then the one year that a query picks is a fifth of them.
 */
function sharedValues(sides: readonly KeyEstimate[]): number {
  const referenced = referencedSide(sides);
  const least = Math.min(sides[0].domain, sides[1].domain);
  // A side that is known to have far more values than that cannot refer to the other, which only picks a few of them.
  const counted = sides.filter((side) => !referenced || side === referenced || isFarWider(side, least));
  return Math.max(least, ...counted.map(({ distinct }) => distinct));
}

/** A count may be too high by this much, if it comes from the range of keys that have gaps. */
const COUNTING_ERROR = 8;

const isFarWider = ({ isMeasured, mayBeUnique, domain }: KeyEstimate, than: number): boolean =>
  isMeasured && !mayBeUnique && domain > COUNTING_ERROR * than;

/** How many different keys the two sides had before any filter. A side that has far fewer left is worth filtering by. */
export function unfilteredKeyCount(left: Estimate, right: Estimate, keys: JoinCondition['keys']): number {
  const sides = sidesOf(left, right, keys);
  return Math.max(sharedValues(sides), referencedSide(sides)?.domain ?? Math.max(sides[0].domain, sides[1].domain));
}

export function joinEstimate(
  kind: JoinKind,
  left: Estimate,
  right: Estimate,
  { keys, residual }: JoinCondition,
): Estimate {
  const sides = sidesOf(left, right, keys);
  const values = sharedValues(sides);
  const both: Estimate = { rows: left.rows * right.rows, column: (id) => left.column(id) ?? right.column(id) };
  const passing = residual.length === 0 ? 1 : selectivity(and(residual), both);
  const pairs = (both.rows / values) * passing;
  const matchedShare = Math.min(1, sides[1].distinct / values, pairs / left.rows);
  const rowsByKind = {
    inner: pairs,
    left: Math.max(pairs, left.rows),
    right: Math.max(pairs, right.rows),
    full: Math.max(pairs, left.rows + right.rows),
    semi: left.rows * matchedShare,
    anti: left.rows * Math.max(LEAST_UNMATCHED_SHARE, 1 - matchedShare),
    mark: left.rows,
  };
  const rows = Math.max(1, rowsByKind[kind]);
  const keepsOnlyMatches = keys.length === 1 && (kind === 'inner' || kind === 'semi');
  const keyIds = keepsOnlyMatches ? [keys[0].left, keys[0].right].map((key) => key.kind === 'column' && key.id) : [];
  return {
    rows,
    column(id): ValueEstimate | undefined {
      const column = both.column(id);
      const most = keyIds.includes(id) ? Math.min(rows, sides[0].distinct, sides[1].distinct) : rows;
      return column && column.distinct > most ? { ...column, distinct: most } : column;
    },
  };
}
