import { fullName } from '../../catalog';
import type { Span } from '../../errors';
import { parseQuery } from '../../parser';
import type { Insert, Query } from '../../parser/ast';
import type { BareName } from '../../sources/bare-tables';
import { tableNamed } from '../table-name';
import { lower } from './binder';
import type { Environment } from './environment';
import { findAll } from './syntax';

/** Every path and unqualified table name that a statement reads, also through its views. Some may repeat. */
export function sourcesOf(
  statement: Query | Insert,
  { catalog, context }: Pick<Environment, 'catalog' | 'context'>,
): (BareName & { readonly span: Span })[] {
  const sources: (BareName & { readonly span: Span })[] = [];
  const visited = new Set<string>();
  const visit = (root: Query | Insert, database: string, viewSpan?: Span): void => {
    for (const node of findAll(root, 'table', 'file')) {
      const span = viewSpan ?? node.span;
      if (node.kind === 'file') {
        sources.push({ kind: 'path', path: node.path, span });
        continue;
      }
      if (!node.name.database) sources.push({ kind: 'name', name: lower(node.name.name), span });
      const found = catalog.find(tableNamed(node.name, database));
      if (found?.kind !== 'view' || visited.has(fullName(found))) continue;
      visited.add(fullName(found));
      visit(parseQuery(found.text), found.textDatabase, span);
    }
  };
  visit(statement, context.database);
  return sources;
}
