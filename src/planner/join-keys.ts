import { type Comparison, conjuncts, type Expr } from '../expr/expr';
import { isVolatile } from '../expr/rebind';
import { columnsIn, readsOnly } from '../expr/walk';
import type { Join } from './plan';
import { idsOf, outputOf } from './tree';

export interface KeyPair {
  readonly left: Expr;
  readonly right: Expr;
  readonly nullSafe: boolean;
}

export const isEquation = (term: Expr): term is Comparison =>
  term.kind === 'comparison' && (term.operator === '=' || term.operator === '<=>');

/** Splits a join's condition into the equalities between its sides, which can be hashed or sorted on, and the rest. */
export function splitCondition({ left, right, condition }: Join): { keys: KeyPair[]; residual: Expr[] } {
  const [leftIds, rightIds] = [idsOf(outputOf(left)), idsOf(outputOf(right))];
  const belongs = (expr: Expr, ids: ReadonlySet<number>): boolean =>
    columnsIn([expr]).length > 0 && readsOnly(expr, ids);
  const keys: KeyPair[] = [];
  const residual: Expr[] = [];
  for (const term of conjuncts(condition)) {
    const sides = isEquation(term) && !isVolatile(term) ? [term.args, term.args.toReversed()] : [];
    const pair = sides.find(([a, b]) => belongs(a, leftIds) && belongs(b, rightIds));
    if (pair) keys.push({ left: pair[0], right: pair[1], nullSafe: (term as Comparison).operator === '<=>' });
    else residual.push(term);
  }
  return { keys, residual };
}
