import { fullName, type Table } from '../../catalog';
import type { Span } from '../../errors';
import type { Reader } from '../../parser/ast';
import { lower } from '../../parser/names';
import type { BareName } from '../../sources/bare-tables';
import { tableNamed } from '../table-name';
import { type Environment, temporaryViewsIn } from './environment';
import { findAll, queryOfView } from './syntax';

/** What a statement reads, also through its views: each name that could be a bare table's, and the declared tables. */
export function sourcesOf(
  statement: Reader,
  environment: Pick<Environment, 'catalog' | 'context' | 'temporaryView'>,
): { names: (BareName & { readonly span: Span })[]; tables: Table[] } {
  const { catalog, context } = environment;
  const tables: Table[] = [];
  const names: (BareName & { readonly span: Span })[] = [];
  const visited = new Set<string>();
  const visit = (
    root: Reader,
    database: string,
    temporaryView: Environment['temporaryView'],
    viewSpan?: Span,
  ): void => {
    for (const node of findAll(root, 'table', 'file')) {
      const span = viewSpan ?? node.span;
      if (node.kind === 'file') {
        names.push({ kind: 'path', path: node.path, span });
        continue;
      }
      if (!node.name.database) names.push({ kind: 'name', name: lower(node.name.name), span });
      const view = node.name.database ? undefined : temporaryView(lower(node.name.name));
      const found = view ?? catalog.find(tableNamed(node.name, database));
      if (found?.kind === 'table') tables.push(found);
      if (found?.kind !== 'view' || visited.has(fullName(found))) continue;
      visited.add(fullName(found));
      visit(queryOfView(found), found.textDatabase, temporaryViewsIn(found, environment), span);
    }
  };
  visit(statement, context.database, environment.temporaryView);
  return { names, tables };
}
