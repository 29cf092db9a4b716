import { substitute } from '../../expr/walk';
import type { Plan, Project, Reference } from '../plan';
import { rewriteUp } from '../tree';
import { mapTrees, type Rule } from './rule';

/** Makes one projection of two, where either only renames and so nothing comes to be computed twice. */
export const mergeProjects: Rule = (plan) => mapTrees(plan, (tree) => rewriteUp(tree, merge));

const onlyRenames = ({ assignments }: Project | Reference): boolean =>
  assignments.every(({ expr }) => expr.kind === 'column');

function merge(outer: Plan): Plan {
  if (outer.kind !== 'project' || (outer.input.kind !== 'project' && outer.input.kind !== 'reference')) return outer;
  const inner = outer.input;
  const usesEachOnce =
    new Set(outer.assignments.map(({ expr }) => expr.kind === 'column' && expr.id)).size === outer.assignments.length;
  if (!onlyRenames(inner) && !(onlyRenames(outer) && usesEachOnce)) return outer;
  const definitions = new Map(inner.assignments.map(({ column, expr }) => [column.id, expr]));
  const assignments = outer.assignments.map(({ column, expr }) => ({ column, expr: substitute(expr, definitions) }));
  return { ...inner, assignments };
}
