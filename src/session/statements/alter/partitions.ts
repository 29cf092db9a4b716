import { dirname } from 'node:path';
import {
  DEFAULT_PARTITION,
  fullName,
  type Layout,
  locationOf,
  PartitionSet,
  partitionLayoutOf,
  partitionName,
  type Table,
  type TableOrView,
  type TablePartition,
} from '../../../catalog';
import { refuse } from '../../../errors';
import type { AlterAction, PartitionCondition, PartitionSpec } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { declaredStorage } from '../../../planner/storage';
import { setting } from '../../../settings';
import { parsePartitionValue } from '../../../sources/warehouse';
import { contains } from '../../../storage/paths';
import { type Field, sameType } from '../../../types';
import { comparatorFor } from '../../../types/compare';
import type { StatementContext } from '../../context';
import { ignoresMissing } from '../drop';
import { baseTable, columnIndex, type Of } from '../lookup';
import {
  canonicalValue,
  checkPartitioned,
  existingPartitions,
  fullValues,
  onePartition,
  partialValues,
  partitionText,
  withNamedPartitions,
} from '../partition-spec';
import type { Alteration } from './alteration';

export function addPartitions(
  action: Of<AlterAction, 'addPartitions'>,
  { table: found, statement, transaction, context }: Alteration,
): TableOrView {
  const { catalog } = context;
  const named = action.partitions.map(({ spec }) => fullValues(found, spec, statement.span, context));
  const table = catalog.withPartitions(found, { kind: 'values', values: named });
  const partitions = new PartitionSet(table);
  const layout: Layout =
    table.kind === 'table'
      ? partitionLayoutOf(table)
      : { columns: table.columns, storage: declaredStorage(undefined, undefined) };
  for (const [index, { spec, location }] of action.partitions.entries()) {
    const values = named[index];
    const name = partitionName(table.partitionColumns, values);
    if (partitions.has(name)) {
      if (action.ifNotExists) continue;
      refuse(`${fullName(table)} already has the partition ${name}`, spec[0].span);
    }
    const reserved = setting(context.query, 'hive.exec.default.partition.name');
    if (values.includes(reserved)) refuse(`${reserved} is reserved for the partition of NULLs`, spec[0].span);
    if (table.kind === 'view' && location !== undefined) refuse("a view's partition has no location", spec[0].span);
    const partition = {
      values,
      layout,
      location: location === undefined ? undefined : partitionLocation(table, location, context),
    };
    partitions.set(name, partition);
    if (table.kind === 'table') transaction.makeFolder(catalog.folderOf(table, partition));
  }
  return { ...table, partitions: partitions.toList() };
}

/** Hive takes a partition's relative location to be under its table's. */
function partitionLocation(table: TableOrView, text: string, { catalog }: StatementContext): string {
  const isRelative = !/^(\/|file:|$)/i.test(text) && !catalog.paths.isRemote(text);
  return catalog.locate(isRelative && table.kind === 'table' ? `${catalog.uriOf(table.location)}/${text}` : text);
}

export function dropPartitions(action: Of<AlterAction, 'dropPartitions'>, alteration: Alteration): TableOrView {
  const { statement, transaction, context } = alteration;
  checkPartitioned(alteration.table, statement.name.span);
  const table = withDroppedPartitions(action, alteration);
  const partitions = new PartitionSet(table);
  const isCanonical = hasCanonicalValues(table, context);
  const dropped = new Set(
    action.partitions.flatMap((conditions) => {
      const tests = conditions.map((condition) => partitionTest(table, condition, context));
      const name = isCanonical ? nameSpelledBy(conditions, table, context) : undefined;
      const candidates = name === undefined ? table.partitions : [partitions.get(name) ?? []].flat();
      const found = candidates.filter((partition) => tests.every((test) => test(partition)));
      if (found.length > 0 || ignoresMissing(action.ifExists, context)) return found;
      return refuse(`${fullName(table)} has no such partition`, conditions[0].span);
    }),
  );
  if (table.kind === 'table' && !table.external) {
    const folders = [...dropped].map((partition) => context.catalog.folderOf(table, partition));
    for (const folder of folders) transaction.remove(folder);
    removeEmptiedParents(table, folders, alteration);
  }
  for (const partition of dropped) partitions.delete(partition);
  const remaining = partitions.toList();
  if (isCanonical) canonicalLists.set(remaining, table.partitionColumns);
  return { ...table, partitions: remaining };
}

/** Fetches those of production's partitions that the statement drops. */
function withDroppedPartitions(action: Of<AlterAction, 'dropPartitions'>, { table, context }: Alteration): TableOrView {
  if (!table.origin) return table;
  const all = context.catalog.partitionValuesOf(table);
  const values = action.partitions.flatMap((conditions) => {
    const tests = conditions.map((condition) => partitionTest(table, condition, context));
    return all.filter((own) => tests.every((test) => test({ values: own })));
  });
  return context.catalog.withPartitions(table, { kind: 'values', values });
}

/** What a DROP leaves of a canonical list is canonical too, for as long as the columns stay the same. */
const canonicalLists = new WeakMap<readonly TablePartition[], readonly Field[]>();

/** Whether equal values are spelled alike. They may not be once a column has changed its type: `01` and `1` as INT. */
function hasCanonicalValues({ partitions, partitionColumns }: TableOrView, context: StatementContext): boolean {
  if (canonicalLists.get(partitions) === partitionColumns) return true;
  return partitionColumns.every((column, index) =>
    partitions.every(({ values }) => {
      const value = parsePartitionValue(column.type, values[index]);
      return value === null || partitionText(column, value, context) === values[index];
    }),
  );
}

/** The name of the one partition that the conditions can match, if they give every column a value. */
function nameSpelledBy(
  conditions: readonly PartitionCondition[],
  { partitionColumns }: TableOrView,
  context: StatementContext,
): string | undefined {
  const values = partitionColumns.flatMap((field) => {
    const given = conditions.find(({ column, operator }) => operator === '=' && lower(column) === field.name);
    return given?.value ? [canonicalValue(field, given.value, given.span, context)] : [];
  });
  return values.length === partitionColumns.length ? partitionName(partitionColumns, values) : undefined;
}

const HOLDS: Record<PartitionCondition['operator'], (order: number) => boolean> = {
  '=': (order) => order === 0,
  '<>': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

function partitionTest(
  table: TableOrView,
  { column, operator, value, span }: PartitionCondition,
  context: StatementContext,
): (partition: Pick<TablePartition, 'values'>) => boolean {
  const index = columnIndex(table.partitionColumns, column, 'partition column');
  const field = table.partitionColumns[index];
  if (value === DEFAULT_PARTITION) {
    if (operator !== '=' && operator !== '<>')
      refuse('the default partition is neither less nor more than another', span);
    return ({ values }) => HOLDS[operator](values[index] === value ? 0 : 1);
  }
  const bound = parsePartitionValue(field.type, value === '' ? value : canonicalValue(field, value, span, context));
  const compare = comparatorFor(field.type);
  return ({ values }) => {
    const own = parsePartitionValue(field.type, values[index]);
    if (own === null || bound === null) return operator === '=' && values[index] === value;
    return HOLDS[operator](compare(own, bound));
  };
}

/** Without this, dropping `ds=1/hr=2` would leave an empty `ds=1` behind. */
function removeEmptiedParents(
  table: Table,
  folders: readonly string[],
  { transaction, context }: Pick<Alteration, 'transaction' | 'context'>,
): void {
  const top = context.catalog.folderOf(table);
  const parents = [...new Set(folders.map(dirname))].filter((parent) => parent !== top && contains(top, parent));
  for (const parent of parents) transaction.removeIfEmptied(parent);
  if (parents.length > 0) removeEmptiedParents(table, parents, { transaction, context });
}

export function renamePartition(to: PartitionSpec, alteration: Alteration<Table>): Table {
  const { table, statement, transaction, context } = alteration;
  const { catalog } = context;
  const old =
    onePartition(table, statement.partition, context) ?? refuse('name the partition to rename', statement.span);
  const values = fullValues(table, to, statement.span, context);
  const name = partitionName(table.partitionColumns, values);
  const present = new PartitionSet(catalog.withPartitions(table, { kind: 'values', values: [values] }));
  if (present.has(name)) refuse(`${fullName(table)} already has the partition ${name}`, to[0].span);
  const renamed = { ...old, values, location: table.external ? locationOf(table, old) : undefined };
  if (!table.external) transaction.move(catalog.folderOf(table, old), catalog.folderOf(table, renamed));
  return { ...table, partitions: table.partitions.map((partition) => (partition === old ? renamed : partition)) };
}

/** Moves partitions, with their files, from the source to the table that is being altered. */
export function exchangePartitions(
  action: Of<AlterAction, 'exchangePartition'>,
  { table, transaction, context }: Alteration<Table>,
): Table {
  const { catalog } = context;
  const { span } = action.source;
  const source = withNamedPartitions(
    baseTable(action.source, context, 'EXCHANGE PARTITION'),
    action.partition,
    context,
  );
  if (!sameFields(source.columns, table.columns) || !sameFields(source.partitionColumns, table.partitionColumns)) {
    refuse(`${fullName(source)} and ${fullName(table)} do not have the same columns`, span);
  }
  const given = partialValues(source, action.partition, context);
  if (given.some((value, i) => i > 0 && value !== undefined && given[i - 1] === undefined)) {
    refuse('the partition columns that are given must be the first ones', action.partition[0].span);
  }
  const leaving = new Set(existingPartitions(source, action.partition, context));
  const values = [...leaving].map((partition) => partition.values);
  const present = new PartitionSet(catalog.withPartitions(table, { kind: 'values', values }));
  const arriving = [...leaving].map((partition) => {
    const name = partitionName(table.partitionColumns, partition.values);
    if (present.has(name)) refuse(`${fullName(table)} already has the partition ${name}`, span);
    const arrived = { ...partition, location: undefined };
    transaction.move(catalog.folderOf(source, partition), catalog.folderOf(table, arrived));
    return arrived;
  });
  transaction.put({ ...source, partitions: source.partitions.filter((partition) => !leaving.has(partition)) });
  return { ...table, partitions: [...table.partitions, ...arriving] };
}

function sameFields(a: readonly Field[], b: readonly Field[]): boolean {
  return a.length === b.length && a.every(({ name, type }, i) => name === b[i].name && sameType(type, b[i].type));
}
