import { foldConstants } from '../../expr/fold';
import { mapExprs, rewriteUp } from '../tree';
import { mapTrees, type Rule } from './rule';

/** Computes once what would otherwise be computed for every row. */
export const foldPlanConstants: Rule = (plan, context) =>
  mapTrees(plan, (tree) => rewriteUp(tree, (node) => mapExprs(node, (expr) => foldConstants(expr, context))));
