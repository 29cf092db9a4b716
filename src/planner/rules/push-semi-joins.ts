import { isVolatile } from '../../expr/rebind';
import { readsOnly } from '../../expr/walk';
import { Estimator } from '../estimate';
import type { Join, Plan } from '../plan';
import { idsOf, mapInputs, outputOf, rewriteUp } from '../tree';
import { mapTrees, type Rule } from './rule';

/** A test that is expected to keep more of a table's rows than this is not worth making early. */
const MOST_ROWS = 0.5;

/**
 * Moves an IN or an EXISTS out of the way of a run of inner joins, so that those can be ordered as a whole. If it tests
 * one table and drops most of its rows, it goes down onto that table. Otherwise, or if that table is the largest, it
 * goes above the joins, which thin the rows first.
 */
export const pushSemiJoins: Rule = (plan) => {
  const estimator = new Estimator(plan.shared);
  // An inner join above a semi join changes places with it, and so joins the run of inner joins below.
  const move = (node: Plan): Plan => {
    if (isSemi(node)) return pushed(node, estimator);
    if (!isInner(node) || !isSemi(node.left) || !isInner(node.left.left)) return node;
    return pushed({ ...node.left, left: move({ ...node, left: node.left.left }) }, estimator);
  };
  return mapTrees(plan, (tree) => rewriteUp(tree, move));
};

const isSemi = (node: Plan): node is Join & { join: 'semi' } =>
  node.kind === 'join' && node.join === 'semi' && !isVolatile(node.condition);

const isInner = (node: Plan): node is Join & { join: 'inner' } =>
  node.kind === 'join' && node.join === 'inner' && !isVolatile(node.condition);

const tablesOf = (node: Plan): Plan[] => (isInner(node) ? [...tablesOf(node.left), ...tablesOf(node.right)] : [node]);

/** Puts the semi join on the one table that it tests, if that pays. Otherwise it stays above the joins. */
function pushed(semi: Join, estimator: Estimator): Plan {
  if (!isInner(semi.left)) return semi;
  const tables = tablesOf(semi.left);
  const tested = tables.find((table) =>
    readsOnly(semi.condition, idsOf([...outputOf(table), ...outputOf(semi.right)])),
  );
  if (!tested || tables.every((table) => estimator.rows(table) <= estimator.rows(tested))) return semi;
  const moved = { ...semi, left: tested };
  if (estimator.rows(moved) > MOST_ROWS * estimator.rows(tested)) return semi;
  const place = (node: Plan): Plan => {
    if (node === tested) return moved;
    return isInner(node) ? mapInputs(node, place) : node;
  };
  return place(semi.left);
}
