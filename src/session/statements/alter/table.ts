// Each form of ALTER TABLE makes a changed copy of the table's record, which is committed with any folders that must move.

import {
  fullName,
  kindOf,
  locationOf,
  type Properties,
  type Table,
  type TableOrView,
  type Transaction,
} from '../../../catalog';
import { refuse } from '../../../errors';
import type { AlterAction, AlterTable, QualifiedName } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { withSchemaColumns } from '../../../sources/own-schema';
import type { StatementContext } from '../../context';
import { withoutExternal } from '../create-table';
import { columnIndex, newTableName, notView, type Of, tableOrView, temporaryView } from '../lookup';
import { existingPartitions, onePartition, withNamedPartitions } from '../partition-spec';
import { checkDefaults, checkedTable, declaredColumn, declaredSkew, withConstraint } from '../schema';
import { renaming } from '../write/targets';
import type { Alteration } from './alteration';
import { alterLayout } from './layout';
import { addPartitions, dropPartitions, exchangePartitions, renamePartition } from './partitions';

export async function alterTable(statement: AlterTable, context: StatementContext): Promise<undefined> {
  const { action, name, object } = statement;
  await checkDefaults('columns' in action ? action.columns : 'column' in action ? [action.column] : [], context);
  if (temporaryView(name, context))
    refuse(`${name.name.text} is a temporary view`, name.span, 'use CREATE OR REPLACE TEMPORARY VIEW');
  const environment = await context.environment();
  const build = (transaction: Transaction): void => {
    const found = tableOrView(name, context);
    const reachesPartitions = statement.partition.length > 0 || ('cascade' in action && action.cascade);
    const table = reachesPartitions ? withNamedPartitions(found, statement.partition, context) : found;
    const kind = kindOf(table);
    if (kind !== object) refuse(`${fullName(table)} is a ${kind}`, name.span, `use ALTER ${kind.toUpperCase()}`);
    const altered = alter(action, { table, statement, transaction, context, environment });
    transaction.put(
      altered.kind === 'table' ? checkedTable(withSchemaColumns(altered, context.catalog.paths), name.span) : altered,
    );
  };
  if (action.kind === 'dropPartitions') context.catalog.reclaim(build);
  else context.catalog.change(build);
}

const ON_PARTITIONS: ReadonlySet<AlterAction['kind']> = new Set([
  ...(['addColumns', 'replaceColumns', 'changeColumn', 'setSerde', 'setSerdeProperties', 'setFileFormat'] as const),
  ...(['setBucketing', 'setBucketCount', 'notSorted', 'setLocation', 'renamePartition', 'upkeep'] as const),
]);

function alter(action: AlterAction, alteration: Alteration): TableOrView {
  const { table, statement } = alteration;
  if (statement.partition.length > 0 && !ON_PARTITIONS.has(action.kind)) {
    refuse('this change applies to a whole table, not to a partition', statement.partition[0].span);
  }
  switch (action.kind) {
    case 'rename':
      return rename(action.to, alteration);
    case 'setOwner':
      return { ...table, owner: action.owner.text };
    case 'setProperties':
      return withProperties(table, new Map([...table.properties, ...action.properties]));
    case 'unsetProperties':
      return unsetProperties(action, alteration);
    case 'addPartitions':
      return addPartitions(action, alteration);
    case 'dropPartitions':
      return dropPartitions(action, alteration);
    default:
      return alterStored(action, { ...alteration, table: notView(table, 'this change', statement.name.span) });
  }
}

type StoredAction = Exclude<
  AlterAction,
  { kind: 'rename' | 'setOwner' | 'setProperties' | 'unsetProperties' | 'addPartitions' | 'dropPartitions' }
>;

function alterStored(action: StoredAction, alteration: Alteration<Table>): Table {
  const { table, statement, context } = alteration;
  switch (action.kind) {
    case 'setLocation': {
      const location = context.catalog.locate(action.location);
      const moved = onePartition(table, statement.partition, context);
      if (!moved) return relocate(table, location);
      return {
        ...table,
        partitions: table.partitions.map((other) => (other === moved ? { ...moved, location } : other)),
      };
    }
    case 'renamePartition':
      return renamePartition(action.to, alteration);
    case 'exchangePartition':
      return exchangePartitions(action, alteration);
    case 'changePartitionColumn': {
      const index = columnIndex(table.partitionColumns, action.column.name, 'partition column');
      return { ...table, partitionColumns: table.partitionColumns.with(index, declaredColumn(action.column)) };
    }
    case 'addConstraint':
      return withConstraint(table, action.constraint, context, alteration.environment);
    case 'dropConstraint': {
      const constraints = table.constraints.filter(({ name }) => name !== lower(action.name));
      if (constraints.length === table.constraints.length)
        refuse(`no constraint named ${action.name.text}`, action.name.span);
      return { ...table, constraints };
    }
    case 'setSkew':
      return { ...table, skew: action.skew && declaredSkew(action.skew, table.columns) };
    case 'upkeep':
      existingPartitions(table, statement.partition, context);
      return table;
    default:
      return alterLayout(action, alteration);
  }
}

/** No file moves, and the partitions that exist stay where they are. */
function relocate(table: Table, location: string): Table {
  const partitions = table.partitions.map((partition) => ({ ...partition, location: locationOf(table, partition) }));
  return { ...table, location, partitions };
}

function withProperties(table: TableOrView, properties: Properties): TableOrView {
  return table.kind === 'view'
    ? { ...table, properties }
    : { ...table, ...withoutExternal(properties, table.external) };
}

function unsetProperties(
  { keys, ifExists }: Of<AlterAction, 'unsetProperties'>,
  { table, statement }: Alteration,
): TableOrView {
  const properties = new Map(table.properties);
  for (const key of keys) {
    if (key === 'EXTERNAL' && table.kind === 'table' && table.external) properties.set(key, 'FALSE');
    else if (!properties.delete(key) && !ifExists)
      refuse(`${fullName(table)} has no property '${key}'`, statement.span);
  }
  return withProperties(table, properties);
}

/** A managed table that is in its default folder takes its files along. */
function rename(to: QualifiedName, { table, transaction, context }: Alteration): TableOrView {
  const { catalog } = context;
  const name = newTableName(to, context);
  const temporary = table.kind === 'table' && table.temporary;
  const other = temporary ? catalog.find(name) : catalog.findPermanent(name);
  if (other && (!temporary || (other.kind === 'table' && other.temporary))) {
    refuse(`the ${other.kind} ${fullName(name)} already exists`, to.span);
  }
  transaction.drop(table);
  context.note(renaming(table, name));
  if (table.kind === 'view' || table.external || table.location !== catalog.defaultLocation(table, false)) {
    return { ...table, ...name };
  }
  const location = catalog.defaultLocation(name, false);
  transaction.move(catalog.folderOf(table), catalog.pathOf(location));
  const partitions = table.partitions.map((partition) =>
    partition.location?.startsWith(`${table.location}/`)
      ? { ...partition, location: location + partition.location.slice(table.location.length) }
      : partition,
  );
  return { ...table, ...name, location, partitions };
}
