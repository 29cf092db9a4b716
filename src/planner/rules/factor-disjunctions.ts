import { and, conjuncts, type Expr, or } from '../../expr/expr';
import { isVolatile } from '../../expr/rebind';
import { fingerprint } from '../../expr/walk';
import { rewriteUp } from '../tree';
import { mapTrees, type Rule } from './rule';

/** `(a and b) or (a and c)` becomes `a and (b or c)`, so that `a` can become a join key or a filter on one table. */
export const factorDisjunctions: Rule = (plan) =>
  mapTrees(plan, (tree) =>
    rewriteUp(tree, (node) =>
      node.kind === 'filter' || node.kind === 'join'
        ? { ...node, condition: and(conjuncts(node.condition).map(factor)) }
        : node,
    ),
  );

function factor(term: Expr): Expr {
  if (term.kind !== 'or' || !term.args.some((arg) => arg.kind === 'and') || isVolatile(term)) return term;
  const branches = term.args.map((branch) => new Map(conjuncts(branch).map((part) => [fingerprint(part), part])));
  const common = new Map([...branches[0]].filter(([key]) => branches.every((branch) => branch.has(key))));
  if (common.size === 0) return term;
  const rests = branches.map((branch) => [...branch].flatMap(([key, part]) => (common.has(key) ? [] : [part])));
  return and([...common.values(), ...(rests.some((rest) => rest.length === 0) ? [] : [or(rests.map(and))])]);
}
