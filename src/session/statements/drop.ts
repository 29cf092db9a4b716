import { fullName, kindOf } from '../../catalog';
import { refuse } from '../../errors';
import type { DropTable, TruncateTable } from '../../parser/ast';
import { lower } from '../../parser/names';
import { setting } from '../../settings';
import type { StatementContext } from '../context';
import { baseTable, tableName, temporaryView } from './lookup';
import { existingPartitions, withNamedPartitions } from './partition-spec';

/** Whether a DROP of something that is not there is no error. */
export function ignoresMissing(ifExists: boolean, { query }: StatementContext): boolean {
  return ifExists || setting(query, 'hive.exec.drop.ignorenonexistent');
}

export function dropTable({ object, name, ifExists }: DropTable, context: StatementContext): undefined {
  const { catalog } = context;
  // As in Spark, DROP TABLE takes a temporary view too, and leaves the table that it hides.
  if (object !== 'materialized view' && temporaryView(name, context)) {
    context.state.temporaryViews.delete(lower(name.name));
    return;
  }
  catalog.reclaim((transaction) => {
    if (ignoresMissing(ifExists, context) && !catalog.find(tableName(name, context))) return;
    const table = catalog.get(tableName(name, context), name.span);
    if (kindOf(table) === object) {
      catalog.removeTable(table, transaction);
      context.note({ kind: 'drop', table: fullName(table) });
    } else if (!ifExists) {
      refuse(`${fullName(table)} is a ${kindOf(table)}`, name.span, `use DROP ${kindOf(table).toUpperCase()}`);
    }
  });
}

export function truncateTable({ name, partition }: TruncateTable, context: StatementContext): undefined {
  const { catalog } = context;
  catalog.reclaim((transaction) => {
    const table = withNamedPartitions(baseTable(name, context, 'TRUNCATE'), partition, context);
    if (table.external) refuse(`${fullName(table)} is external, so it cannot be truncated`, name.span);
    const whole = table.partitionColumns.length === 0 && partition.length === 0;
    const emptied = new Set(whole ? [undefined] : existingPartitions(table, partition, context));
    for (const part of emptied) transaction.empty(catalog.folderOf(table, part));
    // A shadow keeps only the partitions that are not production's own objects.
    transaction.put({ ...table, partitions: table.partitions.map((part) => (emptied.has(part) ? { ...part } : part)) });
  });
}
