import type { Expr } from '../../../expr/expr';
import type { Exists, Expression, InSubquery } from '../../../parser/ast';
import { applySteps, type Clause, type ClauseStep } from '../clause';
import { bindCondition } from '../expressions/expression';
import { filter } from '../nodes';
import { bindSubqueryFilter } from './subquery';

/** A WHERE or a HAVING. The conditions without a subquery come first, so that fewer rows reach the joins. */
export function bindPredicate(node: Expression, clause: Clause): ClauseStep {
  const plain: Expr[] = [];
  const later: ClauseStep[] = [];
  for (const term of conjunctsOf(node)) {
    const steps: ClauseStep[] = [];
    const inside = { ...clause, steps };
    const test = asSubqueryTest(term, false);
    if (test) {
      const joins = bindSubqueryFilter(test.node, test.negated, inside);
      later.push(...steps, ...joins);
      continue;
    }
    const condition = bindCondition(term, inside);
    if (steps.length === 0) plain.push(condition);
    else later.push(...steps, (input, regroup) => filter(input, [regroup(condition)]));
  }
  return (input, regroup) => applySteps(filter(input, plain.map(regroup)), later, regroup);
}

function conjunctsOf(node: Expression): readonly Expression[] {
  return node.kind === 'and' ? node.operands.flatMap(conjunctsOf) : [node];
}

function asSubqueryTest(
  node: Expression,
  negated: boolean,
): { readonly node: Exists | InSubquery; readonly negated: boolean } | undefined {
  if (node.kind === 'unary' && node.operator === 'not') return asSubqueryTest(node.operand, !negated);
  if (node.kind === 'inSubquery') return { node, negated: negated !== node.negated };
  return node.kind === 'exists' ? { node, negated } : undefined;
}
