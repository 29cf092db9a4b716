import { refuse } from '../../../errors';
import type { Expr } from '../../../expr/expr';
import { fingerprint } from '../../../expr/walk';
import type { Expression, Node, Ordering, SortKey as SortKeyNode } from '../../../parser/ast';
import { setting } from '../../../settings';
import type { Plan, SortKey } from '../../plan';
import type { Binder, BoundQuery } from '../binder';
import type { Clause } from '../clause';
import { bindExpression } from '../expressions/expression';
import { type Entry, Scope } from '../scope';
import { checkOrdering } from '../strict';
import { itemAt } from './positions';

type Direction = Pick<SortKeyNode, 'descending' | 'nulls'>;

export function sortKey(expr: Expr, { descending, nulls }: Direction, { context }: Binder): SortKey {
  const nullsAreHighest = setting(context, 'hive.default.nulls.last');
  return { expr, descending, nullsFirst: nulls ? nulls === 'first' : descending === nullsAreHighest };
}

/**
 * The order that a query asks for. All rows reach one reducer, so SORT BY and CLUSTER BY order them all, and DISTRIBUTE
 * BY has nothing to do. Unless the query groups, those three see only the selected items; ORDER BY always sees all
 * that `clause` does.
 */
export function bindOrdering(node: Ordering & Node, items: readonly Entry[], clause: Clause): SortKey[] {
  const { binder } = clause;
  const { orderBy, sortBy, clusterBy, distributeBy } = node;
  if (orderBy.length + sortBy.length + clusterBy.length + distributeBy.length === 0) return [];
  checkCombination(node);
  checkOrdering(node, binder.context);
  const aliases = aliasScope(items);
  const byPosition =
    setting(binder.context, 'hive.orderby.position.alias') ||
    setting(binder.context, 'hive.groupby.orderby.position.alias');
  const bindKey = (node: Expression, within: Clause): Expr =>
    (byPosition ? itemAt(node, items, within.name)?.expr : undefined) ?? bindExpression(node, within);
  const selected = (name: string): Clause =>
    clause.aggregation?.hasKeys ? { ...clause, name, aliases } : { binder, name, input: aliases };
  for (const key of distributeBy) bindExpression(key, selected('DISTRIBUTE BY'));
  return [
    ...orderBy.map((key) => sortKey(bindKey(key.expression, { ...clause, name: 'ORDER BY', aliases }), key, binder)),
    ...sortBy.map((key) => sortKey(bindKey(key.expression, selected('SORT BY')), key, binder)),
    ...clusterBy.map((key) => sortKey(bindKey(key, selected('CLUSTER BY')), { descending: false }, binder)),
  ];
}

/** An item that is selected twice under one name is not ambiguous. */
export function aliasScope(items: readonly Entry[]): Scope {
  return new Scope([...new Map(items.map((item) => [`${fingerprint(item.expr)} ${item.name}`, item])).values()]);
}

function checkCombination({ orderBy, sortBy, clusterBy, distributeBy, span }: Ordering & Node): void {
  if (orderBy.length > 0 && sortBy.length > 0) refuse('a query cannot have both ORDER BY and SORT BY', span);
  if (clusterBy.length > 0 && orderBy.length + sortBy.length + distributeBy.length > 0) {
    refuse('a query with CLUSTER BY cannot also have ORDER BY, SORT BY or DISTRIBUTE BY', clusterBy[0].span);
  }
}

export function arrange(input: Plan, keys: readonly SortKey[], { limit }: Ordering): Plan {
  const sorted: Plan = keys.length > 0 ? { kind: 'sort', input, keys } : input;
  return limit ? { kind: 'limit', input: sorted, offset: limit.offset, count: limit.count } : sorted;
}

/** Orders and cuts a result that has nothing but its own columns to go by. */
export function arrangeResult({ plan, columns }: BoundQuery, node: Ordering & Node, binder: Binder): BoundQuery {
  const keys = bindOrdering(node, Scope.of(columns).entries, { binder, name: 'ORDER BY', input: new Scope([]) });
  return { plan: arrange(plan, keys, node), columns };
}
