import { textParser } from '../casts/text-forms';
import {
  type Catalog,
  DEFAULT_PARTITION,
  fullName,
  type Layout,
  type PartitionChoice,
  type PartitionPredicate,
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
import { RecordedStatistics } from './recorded-statistics';
import { TableMeasurements } from './statistics';
import type { Partition, PartitionFilter, TableSource } from './table-source';

/** A table that the catalog declares. */
export function warehouseSource(
  catalog: Catalog,
  table: Table,
  context: QueryContext,
  measurements = new TableMeasurements(),
): TableSource {
  const recorded = new RecordedStatistics(catalog, table);
  return {
    name: fullName(table),
    fields: table.columns,
    partitionFields: table.partitionColumns,
    partitionCount: table.origin || table.partitionColumns.length === 0 ? undefined : table.partitions.length,
    partitions: (filter, predicate) => matchingPartitions(catalog, table, filter, predicate),
    files(partitions): InputFile[][] {
      if (partitions.length === 0) return [];
      const chosen = partitions.flatMap((partition) => (partition as DeclaredPartition).stored ?? []);
      const listings = filesOf(catalog, table, chosen, context);
      recorded.note(chosen, listings);
      return listings;
    },
    statistics: (files) => measurements.statistics(table.columns, files, recorded.of(files)),
  };
}

/**
 * What the footer of one file of a local table says. A columnar file's size alone says little, since a row may take one
 * byte or hundreds. Partitions have not been pruned yet, so only the last one is listed.
 */
export async function measureTable(catalog: Catalog, table: Table): Promise<Measurement | undefined> {
  if (!catalog.warehouse.listsFiles) return undefined;
  const partition = table.partitions.at(-1);
  if (!partition && table.partitionColumns.length > 0) return undefined;
  const { bareSpec, standIn } = declaredFormat((partition?.layout ?? table).storage);
  if (!(bareSpec || standIn)) return undefined;
  try {
    const [largest] = catalog.filesOf(table, partition).sort((a, b) => b.size - a.size);
    return largest && (await measureFooter({ ...largest, name: largest.path }));
  } catch (error) {
    // If the statement reads this file, its scan will report what is wrong.
    if (error instanceof HiveletError) return undefined;
    throw error;
  }
}

export interface DeclaredPartition extends Partition {
  /** Absent if the table has no partition columns. */
  readonly stored?: TablePartition;
}

function matchingPartitions(
  catalog: Catalog,
  table: Table,
  filter?: PartitionFilter,
  predicate?: PartitionPredicate,
): readonly Partition[] {
  const keep = (partitions: readonly DeclaredPartition[]): readonly Partition[] => filter?.(partitions) ?? partitions;
  if (table.partitionColumns.length === 0) return keep([{ values: [] }]);
  // A filter that a metastore cannot test is tried on the partitions' values, and only those that pass are fetched.
  const byValues = (): PartitionChoice => {
    const named = catalog.partitionValuesOf(table).map((texts) => ({ texts, values: partitionValues(table, texts) }));
    return { kind: 'values', values: (keep(named) as typeof named).map(({ texts }) => texts) };
  };
  // A check lists no files, and so has no use for production's partitions.
  const fetches = table.origin && catalog.warehouse.listsFiles;
  if (fetches) catalog.shadows.refuseUnlisted(table);
  const candidates = fetches ? catalog.partitionsOf(table, predicate ?? (filter && byValues())) : table.partitions;
  return keep(candidates.map((stored) => ({ values: partitionValues(table, stored.values), stored })));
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
function partitionValues(table: Table, values: readonly string[]): Value[] {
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
    for (const { path } of files) if (path.startsWith(folder)) refuseTransactional(folder, path, isTransactional);
    const layout = partition?.layout ?? table;
    const describe = describers.get(layout) ?? declaredFiles(declarationOf(table, context, layout, catalog.paths));
    describers.set(layout, describe);
    return files.map(describe);
  });
}
