// What a statement's names refer to, from its syntax. Lineage leaves out a name that only groups or sorts rows, or that
// no output needs, yet the statement fails without that column.
import type { Identifier, Query, Statement } from '../../../parser/ast';
import type { BaseColumn } from '../model';
import { sketchEffect } from '.';
import { QuerySketch, type SketchContext } from './query';
import { isWildcard } from './scope';

export interface References {
  /** The columns of tables and views that it names. */
  readonly used: readonly BaseColumn[];
  /** The names that none of its tables or subqueries has, or could have. */
  readonly strays: readonly Identifier[];
}

export function referencesOf(statement: Statement, given: SketchContext): References {
  const used: BaseColumn[] = [];
  const strays: Identifier[] = [];
  const context: SketchContext = {
    ...given,
    onUse: (sources) => used.push(...sources),
    onStray: (name) => strays.push(name),
  };
  if (statement.kind === 'query') new QuerySketch(context).query(statement.query);
  else sketchEffect(statement, context);
  return { used, strays };
}

/** The names of a query's columns, unless a `*` hides some. */
export function resultNamesOf(query: Query, context: SketchContext): string[] | undefined {
  const columns = new QuerySketch(context).query(query);
  return columns.some(isWildcard) ? undefined : columns.map(({ name }) => name);
}
