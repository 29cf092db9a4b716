import { fullName, type Table } from '../../../catalog';
import { refuse } from '../../../errors';
import type { Column } from '../../../expr/expr';
import type { Change } from '../../../parser/ast';
import type { ChangedTable } from '../../../sources/changed-table';
import { declarationOf } from '../../../sources/warehouse';
import { BIGINT, INT } from '../../../types';
import type { Scan, ScanColumn } from '../../plan';
import { columnOf } from '../../tree';
import type { Binder, BoundRelation } from '../binder';
import { writableTable } from '../insert/insert';
import { scan } from '../relations/tables';
import type { Qualifier } from '../scope';

/** Where a row is stored. The numbers are those of a `ChangedTable`. */
export interface RowAddress {
  readonly unit: Column;
  readonly file: Column;
  readonly position: Column;
}

export interface TargetScan extends BoundRelation, RowAddress {
  readonly plan: Scan;
  /** The table's columns, and then its partition columns. */
  readonly row: readonly Column[];
}

export function changeableTable({ target: { table: name } }: Change, binder: Binder): Table {
  const table = writableTable(name, binder);
  const { properties } = declarationOf(table, binder.context);
  if (properties.get('immutable')?.toLowerCase() === 'true') refuse(`${fullName(table)} is immutable`, name.span);
  for (const key of ['skip.header.line.count', 'skip.footer.line.count']) {
    if (!(Number(properties.get(key)) > 0)) continue;
    const message = `${fullName(table)} has ${key}, and would skip rows of the files that were written again`;
    refuse(message, name.span, 'copy it with CREATE TABLE AS, and change the copy');
  }
  return table;
}

/** Reads the table with the address of each row, which no name in the statement can reach. */
export function scanTarget({ source }: ChangedTable, qualifier: Qualifier, binder: Binder): TargetScan {
  const { plan, scope } = scan(source, qualifier, binder);
  const [unit, file] = [binder.ids.create('unit', INT), binder.ids.create('file', INT)];
  const position = binder.ids.create('position', BIGINT);
  const address: ScanColumn[] = [
    { column: unit, source: { kind: 'number', of: 'unit' } },
    { column: file, source: { kind: 'number', of: 'file' } },
    { column: position, source: { kind: 'position' } },
  ];
  const row = plan.columns.slice(0, source.fields.length + source.partitionFields.length).map(columnOf);
  return { plan: { ...plan, columns: [...plan.columns, ...address] }, scope, row, unit, file, position };
}
