import type { View } from '../../catalog';
import { parseQuery } from '../../parser';
import type { Call, Expression, Node, Query, Relation, Select } from '../../parser/ast';

type Tagged = Expression | Relation | Select;

/** Every expression, relation or SELECT of these kinds, anywhere inside a piece of syntax. */
export function findAll<Kind extends 'column' | 'member' | 'table' | 'file' | 'call' | 'select'>(
  root: Node,
  ...kinds: Kind[]
): Extract<Tagged, { kind: Kind }>[] {
  const found: Extract<Tagged, { kind: Kind }>[] = [];
  const pending: object[] = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    // `for … in` is many times slower on an array.
    if (Array.isArray(node)) {
      for (const item of node) if (typeof item === 'object' && item !== null) pending.push(item);
      continue;
    }
    if ('kind' in node && kinds.includes(node.kind as Kind)) found.push(node as Extract<Tagged, { kind: Kind }>);
    for (const key in node) {
      const child: unknown = node[key as keyof object];
      // An insert's target is tagged `table` too, and is not read.
      if (typeof child === 'object' && child !== null && key !== 'span' && key !== 'target') pending.push(child);
    }
  }
  return found.reverse();
}

/** The calls in an expression, but not those of its subqueries. */
export function callsIn(node: object): Call[] {
  const inner = Object.entries(node).flatMap(([key, child]) =>
    typeof child === 'object' && child !== null && key !== 'query' ? callsIn(child) : [],
  );
  return 'kind' in node && node.kind === 'call' ? [node as Call, ...inner] : inner;
}

const names = new WeakMap<Node, ReadonlySet<string>>();

/** Every word that the syntax uses as the name of a column or a field, in lower case. */
export function namesIn(root: Node): ReadonlySet<string> {
  const found =
    names.get(root) ?? new Set(findAll(root, 'column', 'member').map(({ name }) => name.text.toLowerCase()));
  names.set(root, found);
  return found;
}

const viewQueries = new WeakMap<View, Query>();

/** A view is parsed once, however many statements read it. */
export function queryOfView(view: View): Query {
  const query = viewQueries.get(view) ?? parseQuery(view.text);
  viewQueries.set(view, query);
  return query;
}
