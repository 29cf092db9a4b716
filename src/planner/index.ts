import { type QueryContext, setting } from '../settings';
import { isFetchTask } from './fetch-task';
import { lower } from './lower/lower';
import type { PhysicalPlan } from './physical';
import type { LogicalPlan } from './plan';
import { requiredRules, rules } from './rules';

/** Rewrites a bound statement by each rule in turn, and builds its operator DAG. */
export function planStatement(bound: LogicalPlan, context: QueryContext): PhysicalPlan {
  const mode = isFetchTask(bound, context) ? 'fetch' : 'staged';
  const chosen = setting(context, 'hivelet.optimize') ? rules : requiredRules;
  const optimised = chosen.reduce((plan, rule) => rule(plan, context), bound);
  return { mode, operators: lower(optimised, context) };
}
