import { fullName, type Table } from '../../catalog';
import type { Span } from '../../errors';
import type { Reader } from '../../parser/ast';
import { lower } from '../../parser/names';
import type { BareName } from '../../sources/bare-tables';
import { tableNamed } from '../table-name';
import { type Environment, temporaryViewsIn } from './environment';
import { findAll, queryOfView } from './syntax';

interface Sources {
  /** Each name that could be a bare table's. */
  readonly names: readonly (BareName & { readonly span: Span })[];
  readonly tables: readonly Table[];
  /** Whether it has grouping sets or a window with no order, whose plans depend on how many values their keys have. */
  readonly countsKeys: boolean;
}

/** What a statement reads, also through its views. */
export function sourcesOf(
  statement: Reader,
  environment: Pick<Environment, 'catalog' | 'context' | 'temporaryView'>,
): Sources {
  const { catalog, context } = environment;
  const tables: Table[] = [];
  const names: (BareName & { readonly span: Span })[] = [];
  let countsKeys = false;
  const visited = new Set<string>();
  const visit = (
    root: Reader,
    database: string,
    temporaryView: Environment['temporaryView'],
    viewSpan?: Span,
  ): void => {
    for (const node of findAll(root, 'table', 'file', 'call', 'select')) {
      if (node.kind === 'call' || node.kind === 'select') {
        countsKeys ||= node.kind === 'call' ? node.over?.orderBy.length === 0 : node.groupBy?.grouping !== undefined;
        continue;
      }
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
  return { names, tables, countsKeys };
}
