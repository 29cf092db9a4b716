import {
  type Catalog,
  type Layout,
  locationOf,
  type Properties,
  type Table,
  type TableColumn,
  type TableOrView,
  type TablePartition,
} from '../../../catalog';
import { substitution, TEXT_FILE } from '../../../formats/declared';
import { declarationOf } from '../../../sources/warehouse';
import { typeName } from '../../../types';
import { analysisProperties, currentAnalyses } from './analyses';
import { shownProperties, sorted } from './show';
import { escaped, keyText } from './show-create';

// What DESCRIBE FORMATTED and DESCRIBE EXTENDED add, under Hive's labels, since scripts search for those.

export type DetailRow = readonly [string, string, string];

export const BLANK: DetailRow = ['', '', ''];

export const section = (title: string, rows: readonly DetailRow[]): DetailRow[] => [
  BLANK,
  [`# ${title}`, '', ''],
  ...rows,
];

const javaList = (items: readonly string[]): string => `[${items.join(', ')}]`;

export const javaMap = (properties: Properties): string =>
  `{${sorted(properties)
    .map(([key, value]) => `${key}=${value}`)
    .join(', ')}}`;

/** A row for each label that has a value. */
function labelled(values: Record<string, string | undefined>): DetailRow[] {
  return Object.entries(values).flatMap(([label, value]): DetailRow[] =>
    value === undefined ? [] : [[`${label}:`, value, '']],
  );
}

function parameters(label: string, properties: Properties): DetailRow[] {
  return [[`${label}:`, '', ''], ...sorted(properties).map(([key, value]): DetailRow => ['', key, escaped(value)])];
}

export function formattedDetails(
  table: TableOrView,
  partition: TablePartition | undefined,
  catalog: Catalog,
): DetailRow[] {
  const location = table.kind === 'table' ? catalog.uriOf(locationOf(table, partition)) : undefined;
  const analyses = currentAnalyses(table, partition, catalog);
  const general = partition
    ? section('Detailed Partition Information', [
        ...labelled({
          'Partition Value': javaList(partition.values),
          Database: table.database,
          Table: table.name,
          Location: location,
        }),
        ...(analyses.length > 0 ? parameters('Partition Parameters', analysisProperties(analyses)) : []),
      ])
    : section('Detailed Table Information', [
        ...labelled({
          Database: table.database,
          Owner: table.owner,
          CreateTime: javaDate(table.created),
          LastAccessTime: 'UNKNOWN',
          Retention: '0',
          Location: location,
          'Table Type': tableType(table),
        }),
        ...parameters('Table Parameters', shownProperties(table, analyses)),
      ]);
  const query = table.kind === 'view' ? table.text : table.definition?.text;
  const text = labelled({ 'View Original Text': query, 'View Expanded Text': query, 'View Rewrite Enabled': 'No' });
  const view = query === undefined ? [] : section('View Information', text);
  if (table.kind === 'view') return [...general, ...view];
  const constraints = constraintRows(table);
  return [
    ...general,
    ...section('Storage Information', storageRows(table, partition?.layout ?? table)),
    ...(constraints.length > 0 ? section('Constraints', constraints) : []),
    ...view,
  ];
}

function storageRows(table: Table, layout: Layout): DetailRow[] {
  const { storage, bucketing } = layout;
  const { skew } = table;
  // Production's files are what they are declared to be, which may be a format that hivelet lacks.
  const formats = table.origin ? undefined : substitution(declarationOf(table, { settings: new Map() }, layout));
  return [
    ...labelled({
      'SerDe Library': storage.serde,
      InputFormat: storage.inputFormat,
      OutputFormat: storage.outputFormat,
      'Stored As': formats && `${formats.written}, in place of ${formats.declared}`,
      Compressed: 'No',
      'Num Buckets': String(bucketing?.count ?? -1),
      'Bucket Columns': javaList(bucketing?.columns ?? []),
      'Sort Columns': sortColumns(layout),
      'Skewed Columns': skew && javaList(skew.columns),
      'Skewed Values': skew && javaList(skew.values.map(javaList)),
    }),
    ...parameters('Storage Desc Params', serdeParameters(layout)),
  ];
}

function constraintRows({ columns, constraints }: Table): DetailRow[] {
  return [
    ...constraints.map((constraint): DetailRow => [constraint.name, keyText(constraint), '']),
    ...columns.filter((column) => column.notNull).map(({ name }): DetailRow => [name, 'NOT NULL', '']),
    ...columns.flatMap((column): DetailRow[] =>
      column.default === undefined ? [] : [[column.name, `DEFAULT ${column.default}`, '']],
    ),
  ];
}

export function extendedDetails(
  table: TableOrView,
  partition: TablePartition | undefined,
  catalog: Catalog,
): DetailRow[] {
  const layout = partition?.layout ?? (table.kind === 'table' ? table : undefined);
  const sd = thrift('StorageDescriptor', {
    cols: schemas([...(layout ?? table).columns, ...table.partitionColumns]),
    location: table.kind === 'table' ? catalog.uriOf(locationOf(table, partition)) : null,
    inputFormat: (layout?.storage ?? TEXT_FILE).inputFormat,
    outputFormat: (layout?.storage ?? TEXT_FILE).outputFormat,
    compressed: 'false',
    numBuckets: layout?.bucketing?.count ?? -1,
    serdeInfo: thrift('SerDeInfo', {
      name: null,
      serializationLib: layout?.storage.serde ?? null,
      parameters: layout ? javaMap(serdeParameters(layout)) : '{}',
    }),
    bucketCols: javaList(layout?.bucketing?.columns ?? []),
    sortCols: layout ? sortColumns(layout) : '[]',
  });
  const names = { tableName: table.name, dbName: table.database };
  if (partition) {
    return [
      BLANK,
      ['Detailed Partition Information', thrift('Partition', { values: javaList(partition.values), ...names, sd }), ''],
    ];
  }
  const text = table.kind === 'view' ? table.text : (table.definition?.text ?? null);
  const details = thrift('Table', {
    ...names,
    owner: table.owner,
    createTime: table.created,
    lastAccessTime: 0,
    retention: 0,
    sd,
    partitionKeys: schemas(table.partitionColumns),
    parameters: javaMap(shownProperties(table, currentAnalyses(table, undefined, catalog))),
    viewOriginalText: text,
    viewExpandedText: text,
    tableType: tableType(table),
  });
  return [BLANK, ['Detailed Table Information', details, '']];
}

/** As Java prints one of the metastore's Thrift structures. */
function thrift(name: string, fields: Record<string, string | number | null>): string {
  const pairs = Object.entries(fields).map(([key, value]) => `${key}:${value}`);
  return `${name}(${pairs.join(', ')})`;
}

function schemas(columns: readonly TableColumn[]): string {
  return javaList(
    columns.map(({ name, type, comment = null }) => thrift('FieldSchema', { name, type: typeName(type), comment })),
  );
}

function sortColumns({ bucketing }: Layout): string {
  return javaList(
    bucketing?.sortedBy.map(({ column, descending }) => thrift('Order', { col: column, order: descending ? 0 : 1 })) ??
      [],
  );
}

function serdeParameters({ storage }: Layout): Properties {
  return new Map([['serialization.format', '1'], ...storage.serdeProperties]);
}

function tableType(table: TableOrView): string {
  if (table.kind === 'view') return 'VIRTUAL_VIEW';
  return table.definition ? 'MATERIALIZED_VIEW' : table.external ? 'EXTERNAL_TABLE' : 'MANAGED_TABLE';
}

/** Such as `Tue Mar 05 14:30:00 UTC 2024`. */
function javaDate(seconds: number): string {
  const [weekday, day, month, year, time] = new Date(seconds * 1000).toUTCString().split(/,? /);
  return `${weekday} ${month} ${day} ${time} UTC ${year}`;
}
