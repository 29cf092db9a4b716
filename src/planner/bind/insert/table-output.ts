import { fullName, type Table } from '../../../catalog';
import { refuse } from '../../../errors';
import { declaredEncoding, writtenSpec } from '../../../formats/declared';
import { declarationOf } from '../../../sources/warehouse';
import type { Output } from '../../plan';
import type { Binder } from '../binder';
import { sortKey } from '../select/ordering';
import type { CheckedRows } from './constraints';

export function tableOutput({ input: rows, columns }: CheckedRows, table: Table, binder: Binder): Output {
  const { bucketing } = table;
  const name = fullName(table);
  const dynamicPartitions = columns.length - table.columns.length;
  const positionOf = (column: string): number => {
    const position = table.columns.findIndex((field) => field.name === column);
    return position >= 0
      ? position
      : refuse(`${name} is bucketed or sorted by ${column}, which it no longer has`, undefined);
  };
  const keys = bucketing?.sortedBy.map((key) => sortKey(columns[positionOf(key.column)], key, binder)) ?? [];
  const buckets = bucketing && { count: bucketing.count, columns: bucketing.columns.map(positionOf) };
  const declaration = declarationOf(table, binder.context, table, binder.environment.catalog.paths);
  return {
    input: keys.length > 0 ? { kind: 'sort', input: rows, keys } : rows,
    columns,
    target: {
      name,
      format: writtenSpec(declaration),
      encoding: declaredEncoding(declaration),
      dynamicPartitions,
      buckets,
    },
  };
}
