import { fullName, type Table } from '../../../catalog';
import { refuse } from '../../../errors';
import type { TableTarget } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { refuseRepeats } from '../binder';
import { suggest } from '../expressions/names';

/** The values that a PARTITION clause gives, in the table's order. The columns after them are dynamic. */
export function staticValues({ partition, ifNotExists, span }: TableTarget, table: Table): string[] {
  const names = table.partitionColumns.map((column) => column.name);
  const name = fullName(table);
  refuseRepeats(
    partition.map((item) => item.column),
    'partition column',
  );
  for (const { column } of partition) {
    if (names.length === 0) refuse(`${name} is not partitioned`, column.span);
    if (!names.includes(lower(column))) {
      refuse(
        `${name} has no partition column named ${column.text}`,
        column.span,
        suggest(column, names, 'partition columns'),
      );
    }
  }
  if (ifNotExists && names.length === 0) refuse('IF NOT EXISTS is only for a partition', span);
  // As in Hive 3 and Spark, with no PARTITION clause every partition column is dynamic.
  if (partition.length === 0 && !ifNotExists) return [];
  const items = names.map(
    (wanted) =>
      partition.find((item) => lower(item.column) === wanted) ??
      refuse(
        `${name} is partitioned by ${wanted}, which the insert leaves out`,
        span,
        `write PARTITION (${names.join(', ')})`,
      ),
  );
  const values = items.flatMap((item) => item.value ?? []);
  const dynamic = items.findIndex((item) => item.value === undefined);
  if (dynamic < 0) return values;

  const { column } = items[dynamic];
  if (dynamic < values.length)
    refuse(`${column.text} needs a value, because a partition column below it has one`, column.span);
  if (ifNotExists) refuse('IF NOT EXISTS needs a value for every partition column', column.span);
  return values;
}
