import type { Column } from '../../../expr/expr';
import type { CommonTable, Node } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import type { Plan } from '../../plan';
import { nodesOf, outputOf } from '../../tree';
import { type Binder, type BoundQuery, refuseRepeats } from '../binder';
import { bindRows, renamed } from '../query';
import { findAll } from '../syntax';

/**
 * Makes the tables of a WITH known, also to each other. Each use is planned on its own, so that its filters reach the
 * scans, unless that would repeat an aggregate or a join. `statement` is all the text that can use them.
 */
export function withCommonTables(ctes: readonly CommonTable[], statement: Node, outside: Binder): Binder {
  if (ctes.length === 0) return outside;
  refuseRepeats(
    ctes.map((cte) => cte.name),
    'common table',
  );
  const commonTables = new Map(outside.commonTables);
  const binder = { ...outside, commonTables };
  const uses = new Map<string, number>();
  for (const { name } of findAll(statement, 'table')) uses.set(lower(name.name), (uses.get(lower(name.name)) ?? 0) + 1);

  for (const { name, query, columns } of ctes) {
    let isBinding = false;
    let read: (() => BoundQuery) | undefined;
    commonTables.set(lower(name), () => {
      if (read) return read();
      if (isBinding) return outside.commonTables.get(lower(name))?.();
      isBinding = true;
      const bound = renamed(bindRows(query, binder), columns);
      isBinding = false;
      if (uses.get(lower(name)) === 1 || !isCostly(bound.plan)) return bound;
      const reader = share(bound.plan, binder);
      read = () => {
        const { plan, copyOf } = reader();
        return { plan, columns: bound.columns.map(copyOf) };
      };
      return read();
    });
  }
  return binder;
}

/** In a chain where each table reads the one before it twice, copies would double the plan at each link. */
const MAX_COPIED_NODES = 200;

function isCostly(plan: Plan): boolean {
  const nodes = nodesOf(plan);
  return nodes.length > MAX_COPIED_NODES || nodes.some(({ kind }) => kind === 'aggregate' || kind === 'join');
}

/** Has the plan computed once. Each call of the result reads it, under new columns. */
export function share(
  source: Plan,
  { shared, ids, bareText }: Binder,
): () => { readonly plan: Plan; copyOf(column: Column): Column } {
  const index = shared.push(source) - 1;
  return () => {
    const assignments = outputOf(source).map((expr) => ({ column: ids.create(expr.name, expr.type), expr }));
    for (const { column, expr } of assignments) {
      const text = bareText.get(expr.id);
      if (text) bareText.set(column.id, text);
    }
    const copies = new Map(assignments.map(({ column, expr }) => [expr.id, column.id]));
    const copyOf = (column: Column): Column => ({ ...column, id: copies.get(column.id) ?? column.id });
    return { plan: { kind: 'reference', shared: index, assignments }, copyOf };
  };
}
