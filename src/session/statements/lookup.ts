import { checkName, fullName, kindOf, type Table, type TableName, type TableOrView, type View } from '../../catalog';
import { didYouMean, refuse, type Span } from '../../errors';
import type { Identifier, QualifiedName } from '../../parser/ast';
import { lower } from '../../parser/names';
import { tableNamed } from '../../planner/table-name';
import { type Field, STRING } from '../../types';
import type { Listing, StatementContext } from '../context';

/** The members of a union that can have this `kind`. */
export type Of<Union, Kind> = Union extends { readonly kind: infer Kinds }
  ? Kind extends Kinds
    ? Union
    : never
  : never;

export const tableName = (name: QualifiedName, { state }: StatementContext): TableName =>
  tableNamed(name, state.database);

/** The name for a table that is about to be made, in a database that exists. */
export function newTableName(written: QualifiedName, context: StatementContext): TableName {
  const { database, name } = tableName(written, context);
  context.catalog.database(database, written.span);
  return { database, name: checkName(name, 'table', written.name.span) };
}

export function temporaryView({ database, name }: QualifiedName, { state }: StatementContext): View | undefined {
  return database ? undefined : state.temporaryViews.get(lower(name));
}

export function tableOrView(name: QualifiedName, context: StatementContext): TableOrView {
  return temporaryView(name, context) ?? context.catalog.get(tableName(name, context), name.span);
}

/** `action` is what a view cannot take, such as `TRUNCATE`. */
export function baseTable(name: QualifiedName, context: StatementContext, action: string): Table {
  return notView(tableOrView(name, context), action, name.span);
}

export function notView(table: TableOrView, action: string, span: Span): Table {
  if (table.kind === 'table' && !table.definition) return table;
  return refuse(`${action} needs a table, and ${fullName(table)} is a ${kindOf(table)}`, span);
}

/** The place of a column. `what` is what the message calls such a column. */
export function columnIndex(columns: readonly Field[], name: Identifier, what = 'column'): number {
  const names = columns.map((column) => column.name.toLowerCase());
  const index = names.indexOf(lower(name));
  return index >= 0 ? index : refuse(`no ${what} named ${name.text}`, name.span, didYouMean(name.text, names));
}

export function listing(names: readonly string[], rows: readonly (readonly string[])[]): Listing {
  return { kind: 'listing', fields: names.map((name) => ({ name, type: STRING })), rows };
}

export function singleColumn(name: string, lines: readonly string[]): Listing {
  return listing(
    [name],
    lines.map((line) => [line]),
  );
}

export const epochSecondsOf = ({ query }: StatementContext): number => Math.floor(query.now / 1000);
