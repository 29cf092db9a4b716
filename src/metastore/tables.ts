// From the metastore's tables and partitions to the catalog's.
import type { Layout, Properties, Table, TableName, TableOrView } from '../catalog';
import { partitionLayoutOf } from '../catalog/model';
import type { RemotePartition, RemoteTable } from '../catalog/remote';
import { HiveletError } from '../errors';
import { declaredFormat, LAZY_SIMPLE_SERDE, serdeTraits, TEXT_FILE } from '../formats/declared';
import { isTrue } from '../formats/describing';
import { columnsFrom, type Objections } from './columns';
import { storedProperties, withoutSecrets } from './properties';
import type { HivePartition, HiveStorage, HiveTable } from './protocol';
import { providerOf, restateSparkTable, sparkViewDefinition } from './spark';

/** Tables whose folders hold ordinary files, of which a log says which count. Reading them all would give wrong rows. */
const LOGGED_TABLES: readonly (readonly [mark: RegExp, reason: string])[] = [
  [/iceberg/i, 'it is an Iceberg table'],
  [/\bdelta\b/i, 'it is a Delta Lake table'],
  [/hudi|hoodie/i, 'it is a Hudi table'],
  [/paimon/i, 'it is a Paimon table'],
];

export function tableFromHive({ database, name }: TableName, stored: HiveTable): RemoteTable {
  const objections = objectionsToKind(stored);
  const { sd = {}, partitionKeys = [], tableType, ...hive } = restateSparkTable(stored, objections);
  const properties = storedProperties(hive.parameters);
  const described = {
    database,
    name,
    partitionColumns: columnsFrom(partitionKeys, objections),
    partitions: [],
    properties,
    owner: hive.owner ?? '',
    created: hive.createTime ?? 0,
  };
  // In the expanded text, Hive has qualified every name and spelled out every `*`.
  const { text, textDatabase = database } = sparkViewDefinition(
    hive.viewExpandedText || hive.viewOriginalText || '',
    properties,
  );
  // A view that cannot be run passes for a table without files: it has columns, and is refused when it is read.
  if (tableType === 'VIRTUAL_VIEW' && objections.length === 0) {
    const columns = columnsFrom(sd.cols ?? [], objections);
    return { table: { kind: 'view', ...described, columns, text, textDatabase }, unreadable: objections[0] };
  }
  const { skewedColNames = [], skewedColValues: values = [] } = sd.skewedInfo ?? {};
  const table: Table = {
    kind: 'table',
    ...described,
    ...layoutFromHive(sd, properties, objections),
    external: tableType === 'EXTERNAL_TABLE',
    temporary: false,
    location: sd.location ?? '',
    constraints: [],
    ...(skewedColNames.length > 0 && {
      skew: { columns: skewedColNames, values, storedAsDirectories: sd.storedAsSubDirectories ?? false },
    }),
    ...(tableType === 'MATERIALIZED_VIEW' && { definition: { text, textDatabase } }),
  };
  if (!sd.location) objections.push('it has no location');
  return { table, unreadable: objections[0] };
}

function objectionsToKind({ parameters = new Map<string, string>(), sd }: HiveTable): Objections {
  const handler = parameters.get('storage_handler');
  const marks = [
    parameters.get('table_type'),
    handler,
    parameters.get('spark.sql.sources.provider'),
    sd?.inputFormat,
  ].join(' ');
  const logged = LOGGED_TABLES.find(([mark]) => mark.test(marks));
  if (logged) return [logged[1]];
  if (handler) return [`its rows are kept by the storage handler ${handler}`];
  if (isTrue(parameters.get('transactional'))) return ['it is transactional'];
  if (isTrue(parameters.get('presto_view'))) return ["it is a view in Trino's SQL"];
  return [];
}

function layoutFromHive(sd: HiveStorage, tableProperties: Properties, objections: Objections): Layout {
  const { numBuckets: count = 0, bucketCols = [], sortCols = [] } = sd;
  const storage = {
    serde: sd.serdeInfo?.serializationLib || LAZY_SIMPLE_SERDE,
    serdeProperties: withoutSecrets(sd.serdeInfo?.parameters),
    inputFormat: sd.inputFormat || TEXT_FILE.inputFormat,
    outputFormat: sd.outputFormat || TEXT_FILE.outputFormat,
  };
  const sortedBy = sortCols.map(({ col = '', order }) => ({ column: col.toLowerCase(), descending: order === 0 }));
  const columns = bucketCols.map((column) => column.toLowerCase());
  const bucketing = count > 0 && columns.length > 0 ? { count, columns, sortedBy } : undefined;
  const layout = { columns: columnsFrom(sd.cols ?? [], objections), storage, bucketing };
  try {
    declaredFormat(storage);
    return { ...layout, columns: serdeColumns(layout, tableProperties) };
  } catch (error) {
    if (!(error instanceof HiveletError)) throw error;
    objections.push(error.message);
    return layout;
  }
}

/** Some SerDes overrule the columns that the metastore holds, with a schema of their own or with one type for all. */
function serdeColumns({ columns, storage }: Layout, tableProperties: Properties): Layout['columns'] {
  const { ownSchema, columnType } = serdeTraits(storage.serde);
  const source = ownSchema?.sourceOf(new Map([...storage.serdeProperties, ...tableProperties]));
  if (ownSchema && source && 'text' in source) return ownSchema.columnsOf(source.text);
  return columnType ? columns.map((column) => ({ ...column, type: columnType(column.type) })) : columns;
}

/** Makes the partitions of one table. Those that are stored alike share a `Layout`, by which readers group them. */
export function partitionMaker(table: TableOrView): (stored: HivePartition) => RemotePartition {
  const layouts = new Map<string, Layout>();
  // Spark reads every partition of its own tables as it reads the table, whatever the partition says.
  const fixed = table.kind === 'table' && providerOf(table.properties) ? partitionLayoutOf(table) : undefined;
  const layoutOf = (sd: HiveStorage): Layout => {
    const key = JSON.stringify([{ ...sd, location: undefined }, [...(sd.serdeInfo?.parameters ?? [])]]);
    const known = layouts.get(key);
    if (known) return known;
    // A partition in a format that is not supported says so if it is read.
    const own = layoutFromHive(sd, table.properties, []);
    const layout = own.columns.length > 0 ? own : { ...own, columns: table.columns };
    layouts.set(key, layout);
    return layout;
  };
  return ({ values = [], sd = {}, parameters }) => ({
    values,
    location: sd.location ?? '',
    layout: fixed ?? layoutOf(sd),
    properties: storedProperties(parameters),
  });
}
