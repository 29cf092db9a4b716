// Planning has three steps. `bind` turns syntax into a logical plan, with every name and type resolved. `rules` rewrites
// that into a cheaper plan with the same result. `lower` chooses how each part runs, as a DAG of Hive's operators.
import { type QueryContext, setting } from '../settings';
import { outlineOf } from './explain';
import { isFetchTask } from './fetch-task';
import { lowerPlan } from './lower/lower';
import type { PhysicalPlan } from './physical';
import type { LogicalPlan } from './plan';
import { rules } from './rules';
import type { NamedRule } from './rules/rule';

/** Rewrites a bound statement by each rule in turn, and builds its operator DAG. A plan that `isShown` carries estimates. */
export function planStatement(bound: LogicalPlan, context: QueryContext, isShown = false): PhysicalPlan {
  const mode = isFetchTask(bound, context) ? 'fetch' : 'staged';
  const chosen = rules.filter(({ isRequired }) => isRequired || setting(context, 'hivelet.optimize'));
  if (setting(context, 'hivelet.explain.rules')) return { mode, ...traceRules(bound, chosen, context, isShown) };
  const optimised = chosen.reduce((plan, { rewrite }) => rewrite(plan, context), bound);
  return { mode, operators: lowerPlan(optimised, context, isShown) };
}

/** A rule may rebuild a plan to no effect, so it counts as a change only if the operators would differ. */
function traceRules(
  bound: LogicalPlan,
  chosen: readonly NamedRule[],
  context: QueryContext,
  isShown: boolean,
): Omit<PhysicalPlan, 'mode'> {
  let plan = bound;
  let operators = lowerPlan(plan, context);
  const changedBy: string[] = [];
  for (const { name, rewrite } of chosen) {
    const before = outlineOf(operators);
    plan = rewrite(plan, context);
    operators = lowerPlan(plan, context);
    if (outlineOf(operators) !== before) changedBy.push(name);
  }
  return { operators: lowerPlan(plan, context, isShown), rules: changedBy };
}
