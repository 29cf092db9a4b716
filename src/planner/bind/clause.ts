import type { Expr } from '../../expr/expr';
import { isVolatile } from '../../expr/rebind';
import { readsOnly } from '../../expr/walk';
import type { SelectItem } from '../../parser/ast';
import type { Plan } from '../plan';
import type { Binder } from './binder';
import { extend } from './nodes';
import type { Scope } from './scope';
import type { Aggregation } from './select/aggregation';
import type { Windows } from './select/windows';

/**
 * Where an expression stands. An aggregate, a window function or a subquery cannot be computed in place: it is handed to
 * the collector for its kind, and a column stands for it. Where there is no such collector, it is not allowed.
 */
export interface Clause {
  readonly binder: Binder;
  /** For messages, such as `WHERE`. */
  readonly name: string;
  readonly input: Scope;
  /** Names from the select list, which hide those of the input. */
  readonly aliases?: Scope;
  /** The select list, whose aliases this clause may be too early to see. */
  readonly items?: readonly SelectItem[];
  /** In a subquery, the clause that holds it. */
  readonly outer?: Clause;
  readonly aggregation?: Aggregation;
  /** In a PIVOT, the condition on the rows that its aggregates take. */
  readonly onlyWhere?: Expr;
  /** The parameters of the lambdas that it is inside, which hide all other names. */
  readonly parameters?: Scope;
  readonly windows?: Windows;
  readonly steps?: ClauseStep[];
}

/** Restates an expression over the rows of the FROM as one over their groups. */
export type Regroup = (expr: Expr) => Expr;

/**
 * Operators that a clause needs beneath it. They can be built only when the whole query has been bound. `start` is the
 * input as it was before the clause's first step.
 */
export type ClauseStep = (input: Plan, regroup: Regroup, start?: Plan) => Plan;

export const ungrouped: Regroup = (expr) => expr;

export function applySteps(input: Plan, steps: readonly ClauseStep[], regroup: Regroup = ungrouped): Plan {
  return steps.reduce((plan, step) => step(plan, regroup, input), input);
}

/** An operand that is about to be repeated, made safe for that: `CASE floor(rand() * 3) WHEN ...` draws one number. */
export function once(operand: Expr, { binder, input, aggregation, steps }: Clause): Expr {
  if (!steps || aggregation?.hasKeys || !isVolatile(operand) || !readsOnly(operand, input.columnIds)) return operand;
  const column = binder.ids.create('operand', operand.type);
  steps.push((plan, regroup) => extend(plan, [{ column, expr: regroup(operand) }]));
  return column;
}
