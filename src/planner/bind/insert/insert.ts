// An INSERT is a query with a target. Binding it matches the query's columns to the table's, by position or by a list of
// names, casts each to its column's type, and works out which partitions are named and which come from the rows.

import { fullName, kindOf, type Table } from '../../../catalog';
import { refuse } from '../../../errors';
import { substitute } from '../../../expr/walk';
import { checkStorable, writtenSpec } from '../../../formats/declared';
import type { DirectoryTarget, Insert, QualifiedName, Query, TableTarget } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import type { Output } from '../../plan';
import { directoryDeclaration } from '../../storage';
import { tableNamed } from '../../table-name';
import { outputOf } from '../../tree';
import { type Binder, type BoundQuery, type BoundRelation, located } from '../binder';
import { bindRows } from '../query';
import { share, withCommonTables } from '../relations/common-tables';
import { bindRelation, withHints } from '../relations/from';
import { Scope } from '../scope';
import { bindSelect } from '../select/select';
import { bindInsertedValues, listedColumns, rowOf } from './columns';
import { constrainedRows } from './constraints';
import { staticValues } from './partition-clause';
import { tableOutput } from './table-output';

/** Where one output of an insert goes. */
export type Destination = TableDestination | DirectoryDestination;

export interface TableDestination extends Pick<TableTarget, 'kind' | 'overwrite' | 'ifNotExists' | 'span'> {
  readonly table: Table;
  /** The values of the leading partition columns, as text. The other partition columns are dynamic. */
  readonly staticPartition: readonly string[];
}

export type DirectoryDestination = Pick<DirectoryTarget, 'kind' | 'path' | 'local' | 'span'>;

interface BoundBranch {
  readonly output: Output;
  readonly destination: Destination;
}

export function bindBranches(insert: Insert, outside: Binder): BoundBranch[] {
  const binder = withCommonTables(insert.ctes, insert, outside);
  const readFrom = bindCommonFrom(insert, binder);
  const bind = (query: Query): BoundQuery =>
    readFrom && query.kind === 'select' ? bindSelect(query, binder, undefined, readFrom()) : bindRows(query, binder);
  return insert.branches.map(({ target, query }) =>
    target.kind === 'table' ? intoTable(target, query, bind, binder) : intoDirectory(target, bind(query), binder),
  );
}

/** The FROM of a multi-insert is computed once, for all branches. */
function bindCommonFrom({ from, branches }: Insert, binder: Binder): (() => BoundRelation) | undefined {
  if (!from) return undefined;
  const hints = branches.flatMap(({ query }) => (query.kind === 'select' ? query.hints : []));
  const relation = bindRelation(from, withHints(hints, binder));
  if (branches.length === 1) return () => relation;
  const read = share(relation.plan, binder);
  return () => {
    const { plan, copyOf } = read();
    const copies = new Map(outputOf(relation.plan).map((column) => [column.id, copyOf(column)]));
    const entries = relation.scope.entries.map((entry) => ({ ...entry, expr: substitute(entry.expr, copies) }));
    return { plan, scope: new Scope(entries) };
  };
}

export function writableTable(name: QualifiedName, { environment, database }: Binder): Table {
  const view = name.database ? undefined : environment.temporaryView(lower(name.name));
  const table = view ?? environment.catalog.get(tableNamed(name, database), name.span);
  if (table.kind === 'table' && !table.definition) return table;
  return refuse(`${fullName(table)} is a ${kindOf(table)}, which cannot be written`, name.span);
}

function intoTable(target: TableTarget, query: Query, bind: (query: Query) => BoundQuery, binder: Binder): BoundBranch {
  const { kind, overwrite, ifNotExists, span } = target;
  const table = writableTable(target.table, binder);
  const staticPartition = staticValues(target, table);
  const written = [...table.columns, ...table.partitionColumns.slice(staticPartition.length)];
  const listed = listedColumns(target, written, table);
  const rows = query.kind === 'values' ? bindInsertedValues(query, listed, binder) : bind(query);
  const row = rowOf(rows.columns, listed, written, target, binder);
  return {
    output: located(span, () => tableOutput(constrainedRows(rows.plan, row, table, span, binder), table, binder)),
    destination: { kind, table, staticPartition, overwrite, ifNotExists, span },
  };
}

function intoDirectory(target: DirectoryTarget, { plan, columns }: BoundQuery, binder: Binder): BoundBranch {
  const { kind, path, local, span } = target;
  const fields = columns.map(({ type }, i) => ({ name: `_col${i}`, type }));
  const format = located(span, () => {
    const declaration = directoryDeclaration(target, fields, binder.context);
    checkStorable(declaration);
    return writtenSpec(declaration);
  });
  return {
    output: { input: plan, columns, target: { name: path, format, dynamicPartitions: 0 } },
    destination: { kind, path, local, span },
  };
}
