import { fullName, type Table } from '../../../catalog';
import { callOf } from '../../../expr/bind-call';
import { type Expr, literal } from '../../../expr/expr';
import { declaredEncoding, writtenSpec } from '../../../formats/declared';
import { declarationOf } from '../../../sources/warehouse';
import { STRING } from '../../../types';
import type { Output, Plan } from '../../plan';
import { idsOf, outputOf } from '../../tree';
import { type Binder, refuse } from '../binder';
import { assign, project } from '../nodes';
import { sortKey } from '../select/ordering';

/** Writes `row`, which has the types of the table's columns and then of its dynamic partition columns. */
export function tableOutput(source: Plan, row: readonly Expr[], table: Table, binder: Binder): Output {
  const { bucketing } = table;
  const name = fullName(table);
  const dynamicPartitions = row.length - table.columns.length;
  const fields = [...table.columns, ...table.partitionColumns.slice(table.partitionColumns.length - dynamicPartitions)];
  const available = idsOf(outputOf(source));
  const assignments = fields.map((field, i) => {
    const expr = field.notNull
      ? callOf('not_null', [row[i], literal(`${name}.${field.name}`, STRING)], binder.context)
      : row[i];
    return assign(expr, field.name, available, binder.ids);
  });
  const columns = assignments.map(({ column }, i) => ({ ...column, name: fields[i].name }));
  const rows = assignments.every(({ column }) => available.has(column.id)) ? source : project(source, assignments);

  const positionOf = (column: string): number => {
    const position = fields.findIndex((field) => field.name === column);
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
