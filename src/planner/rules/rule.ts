import type { QueryContext } from '../../settings';
import type { LogicalPlan, Plan } from '../plan';
import { rewriteUp } from '../tree';

/** A rewrite that keeps the result the same. */
export type Rule = (plan: LogicalPlan, context: QueryContext) => LogicalPlan;

export interface NamedRule {
  readonly name: string;
  readonly rewrite: Rule;
  /** Whether the rule runs even with the optimiser off, because the executor depends on it. */
  readonly isRequired?: boolean;
}

/** Rewrites each tree of a statement on its own. */
export function mapTrees(plan: LogicalPlan, rewrite: (tree: Plan) => Plan): LogicalPlan {
  const shared = plan.shared.map((tree) => rewrite(tree));
  return { ...plan, shared, outputs: plan.outputs.map((output) => ({ ...output, input: rewrite(output.input) })) };
}

/** Rewrites a shared tree only after all its readers, so that a rule can first learn what they want of it. */
export function mapSharedLastFirst(shared: readonly Plan[], rewrite: (tree: Plan, index: number) => Plan): Plan[] {
  return shared
    .toReversed()
    .map((tree, index) => rewrite(tree, shared.length - 1 - index))
    .reverse();
}

/** Numbers the shared results anew, so that each refers only to earlier ones. */
export function inReadingOrder(plan: LogicalPlan): LogicalPlan {
  const shared: Plan[] = [];
  const places = new Map<number, number>();
  const renumber = (tree: Plan): Plan =>
    rewriteUp(tree, (node) => {
      if (node.kind !== 'reference') return node;
      const place = places.get(node.shared) ?? shared.push(renumber(plan.shared[node.shared])) - 1;
      places.set(node.shared, place);
      return { ...node, shared: place };
    });
  const outputs = plan.outputs.map((output) => ({ ...output, input: renumber(output.input) }));
  return { ...plan, shared, outputs };
}
