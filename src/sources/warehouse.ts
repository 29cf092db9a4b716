import { textParser } from '../casts/text-forms';
import {
  type Catalog,
  DEFAULT_PARTITION,
  dataFiles,
  fullName,
  type Layout,
  type Table,
  type TablePartition,
} from '../catalog';
import { HiveletError } from '../errors';
import { declaredFiles, declaredFormat } from '../formats/declared';
import { isTrue } from '../formats/describing';
import type { TableDeclaration } from '../formats/format';
import { measureFooter } from '../formats/row-estimate';
import type { InputFile } from '../formats/spec';
import type { QueryContext } from '../settings';
import { refuseTransactional } from '../storage/listing';
import type { Paths } from '../storage/paths';
import type { DataType } from '../types';
import type { Measurement } from '../types/statistics';
import type { Value } from '../types/values';
import { propertiesOf, readSchema } from './own-schema';
import { TableMeasurements } from './statistics';
import type { Partition, TableSource } from './table-source';

/** A table that the catalog declares. */
export function warehouseSource(
  catalog: Catalog,
  table: Table,
  context: QueryContext,
  measurements = new TableMeasurements(),
): TableSource {
  const stored = new Map<Partition, TablePartition>(
    table.partitions.map((partition) => [{ values: partitionValues(table, partition) }, partition]),
  );
  const all = table.partitionColumns.length > 0 ? [...stored.keys()] : [{ values: [] }];
  return {
    name: fullName(table),
    fields: table.columns,
    partitionFields: table.partitionColumns,
    partitions: (filter) => filter?.(all) ?? all,
    files(partitions): InputFile[][] {
      if (partitions.length === 0) return [];
      const chosen = partitions.flatMap((partition) => stored.get(partition) ?? []);
      return filesOf(catalog, table, chosen, context);
    },
    statistics: (files) => measurements.statistics(table.columns, files),
  };
}

/**
 * What the footer of one file says. A columnar file's size alone says little, since a row may take one
 * byte or hundreds. Partitions have not been pruned yet, so only the last one is listed.
 */
export async function measureTable(catalog: Catalog, table: Table): Promise<Measurement | undefined> {
  const partition = table.partitions.at(-1);
  const { bareSpec, standIn } = declaredFormat((partition?.layout ?? table).storage);
  if (!catalog.warehouse.listsFiles || !(bareSpec || standIn)) return undefined;
  try {
    const [largest] = dataFiles(catalog.folderOf(table, partition), catalog.paths).sort((a, b) => b.size - a.size);
    return largest && (await measureFooter({ ...largest, name: largest.path }));
  } catch (error) {
    // If the statement reads this file, its scan will report what is wrong.
    if (error instanceof HiveletError) return undefined;
    throw error;
  }
}

/** What a table says of its new files or, given a partition's layout, of that partition's. */
export function declarationOf(
  table: Table,
  { settings }: Pick<QueryContext, 'settings'>,
  layout: Layout = table,
  paths?: Paths,
): TableDeclaration {
  const { serde, inputFormat } = layout.storage;
  const properties = propertiesOf(table, layout);
  const declaration = { serde, inputFormat, properties, fields: layout.columns, settings };
  return paths ? { ...declaration, readSchema: (url) => readSchema(url, paths) } : declaration;
}

/** The values that a partition's rows have in the partition columns. */
function partitionValues(table: Table, { values }: TablePartition): Value[] {
  return table.partitionColumns.map(({ type }, i) => parsePartitionValue(type, values[i]));
}

/** As in Hive, a STRING column shows the default partition by its name, and any other shows NULL. */
export function parsePartitionValue(type: DataType, text: string): Value {
  if (text === DEFAULT_PARTITION && type.kind !== 'string') return null;
  if (type.kind === 'boolean') return /^(true|false)$/i.test(text) ? isTrue(text) : null;
  return textParser(type)(text);
}

/** A table without partition columns gives one list. */
function filesOf(
  catalog: Catalog,
  table: Table,
  partitions: readonly TablePartition[],
  context: QueryContext,
): InputFile[][] {
  const isTransactional = isTrue(table.properties.get('transactional'));
  const describers = new Map<Layout, ReturnType<typeof declaredFiles>>();
  return catalog.listFiles(table, partitions).map((files, i) => {
    if (files.length === 0) return [];
    const partition = table.partitionColumns.length === 0 ? undefined : partitions[i];
    const folder = catalog.folderOf(table, partition);
    for (const { path } of files) refuseTransactional(folder, path, isTransactional);
    const layout = partition?.layout ?? table;
    const describe = describers.get(layout) ?? declaredFiles(declarationOf(table, context, layout, catalog.paths));
    describers.set(layout, describe);
    return files.map(describe);
  });
}
