import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { typeName } from '../../src/types';
import { catalogAt, tableName } from './harness';
import { type MockTable, mockMetastore } from './mock';

let server: Awaited<ReturnType<typeof mockMetastore>>;
beforeAll(async () => {
  server = await mockMetastore(
    {},
    { functions: { shop: { Shout: 'com.example.Shout' }, other: { f: 'F' } } },
    () => undefined,
  );
});
afterAll(() => server.stop());

async function described(stored: MockTable) {
  await server.hold({ 'shop.t': { columns: 'id int', location: 's3a://lake/t', ...stored } });
  const catalog = catalogAt(server.uri);
  return { catalog, ...catalog.table(tableName('shop.t')) };
}

const spelled = (columns) => columns.map(({ name, type }) => `${name} ${typeName(type)}`);

test('a database has its functions, and a missing one has no tables', async () => {
  const { catalog } = await described({});
  expect(catalog.database('shop')).toMatchObject({
    owner: 'etl',
    functions: new Map([['shout', 'com.example.Shout']]),
  });
  expect(catalog.database('none')).toBeUndefined();
  expect(catalog.tableNames('none')).toEqual([]);
});

test("a table has Hive's columns, storage and buckets", async () => {
  const nested = 'array<struct<from:decimal(9,2),user-id:map<string,int>,$ref:char(2)>>';
  const { table, unreadable } = await described({
    columns: [
      ['ID', 'bigint', 'the key'],
      ['n', nested],
      ['at', "timestamp with local time zone('UTC')"],
    ],
    partitionedBy: 'day date',
    serdeProperties: { 'field.delim': '|' },
    buckets: { count: 4, columns: ['id'] },
  });
  expect(unreadable).toBeUndefined();
  expect(spelled([...table.columns, ...table.partitionColumns])).toEqual([
    'id bigint',
    `n ${nested}`,
    'at timestamp with local time zone',
    'day date',
  ]);
  expect(table).toMatchObject({
    external: true,
    location: 's3a://lake/t',
    storage: { serdeProperties: new Map([['field.delim', '|']]) },
    bucketing: { count: 4, columns: ['id'] },
  });
  expect(table.columns[0].comment).toBe('the key');
});

test('a partition keeps its own format, columns and folder', async () => {
  const old = { values: ['1'], storedAs: 'textfile', columns: 'id smallint', location: 's3a://old/t' };
  const { catalog, table } = await described({ storedAs: 'orc', partitionedBy: 'n int', partitions: [old, ['2']] });
  const stored = catalog
    .partitions(table)
    .map(({ location, layout }) => [location, ...spelled(layout.columns), layout.storage.serde]);
  expect(stored).toEqual([
    ['s3a://old/t', 'id smallint', expect.stringContaining('LazySimpleSerDe')],
    ['s3a://lake/t/n=2', 'id int', expect.stringContaining('OrcSerde')],
  ]);
});

test.each([
  ['OpenCSVSerde', { serde: 'org.apache.hadoop.hive.serde2.OpenCSVSerde' }, 'id string'],
  [
    'a literal Avro schema',
    {
      storedAs: 'avro',
      properties: { 'avro.schema.literal': '{"type":"record","name":"r","fields":[{"name":"a","type":"long"}]}' },
    },
    'a bigint',
  ],
  [
    'an Avro schema on the cluster',
    {
      storedAs: 'avro',
      columns: [],
      serdeColumns: [['b', 'double']],
      properties: { 'avro.schema.url': 'hdfs://cluster/s' },
    },
    'b double',
  ],
])('%s decides the columns', async (_, stored, column) => {
  expect(spelled((await described(stored)).table.columns)).toEqual([column]);
});

test.each([
  [{ properties: { transactional: 'TRUE' } }, 'it is transactional'],
  [{ properties: { transactional: 'true', transactional_properties: 'insert_only' } }, 'it is transactional'],
  [
    { properties: { table_type: 'ICEBERG' }, inputFormat: 'org.apache.hadoop.mapred.FileInputFormat' },
    'it is an Iceberg table',
  ],
  [{ properties: { 'spark.sql.sources.provider': 'delta' } }, 'it is a Delta Lake table'],
  [{ storedAs: 'parquet', inputFormat: 'org.apache.hudi.hadoop.HoodieParquetInputFormat' }, 'it is a Hudi table'],
  [
    { properties: { storage_handler: 'a.HBaseStorageHandler' }, inputFormat: undefined },
    'storage handler a.HBaseStorageHandler',
  ],
  [{ serde: 'com.example.LogSerDe' }, 'the SerDe com.example.LogSerDe is not supported'],
  [{ inputFormat: 'org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat' }, 'SymlinkTextInputFormat is not supported'],
  [{ columns: 'id geometry' }, 'its column id has the type geometry'],
  [{ view: '/* Presto View */', properties: { presto_view: 'true' } }, "it is a view in Trino's SQL"],
])('%j is described, with the reason why it cannot be read', async (stored, reason) => {
  const { table, unreadable } = await described(stored);
  expect(table.columns[0].name).toBe('id');
  expect(unreadable).toContain(reason);
});

test('secrets are dropped on arrival', async () => {
  const secrets = {
    'hive.sql.dbcp.password': 's3cret',
    'fs.s3a.secret.key': 's3cret',
    'kafka.consumer.sasl.jaas.config': 'Module required password="s3cret";',
    url: 'jdbc:mysql://ann:s3cret@db.test/shop?password=s3cret&ssl=true',
  };
  const { table } = await described({ properties: secrets, serdeProperties: { ...secrets, 'mapping.token': 'Token' } });
  expect([...table.properties.values(), ...table.storage.serdeProperties.values()].join()).not.toContain('s3cret');
  expect(table.properties.get('url')).toBe('jdbc:mysql://ann:***@db.test/shop?password=***&ssl=true');
  expect(table.storage.serdeProperties.get('mapping.token')).toBe('Token');
});

test.each([
  [{ numRows: '7', totalSize: '70' }, '7'],
  [{ numRows: '-1' }, undefined],
  [{ numRows: '0', totalSize: '70' }, undefined],
  [{ numRows: '-1', 'spark.sql.statistics.numRows': '9' }, '9'],
])('the count of rows in %j is %s', async (properties, count) => {
  expect((await described({ properties })).table.properties.get('numRows')).toBe(count);
});

test('columns have the statistics that the server holds', async () => {
  const id = { min: -5, max: 2 ** 40, nulls: 0, distinct: 12 };
  const { catalog, table } = await described({ statistics: { id } });
  expect(catalog.columnStatistics(table)).toEqual(new Map([['id', id]]));
});

test('the statistics of many partitions are asked of one batch of them', async () => {
  const partitions = Array.from({ length: 900 }, (_, day) => [String(day)]);
  const statistics = { id: { min: 1, max: 2, nulls: 10, distinct: 2 } };
  const { catalog, table } = await described({ statistics, partitionedBy: 'day int', partitions });
  expect(catalog.columnStatistics(table, catalog.partitions(table)).get('id').nulls).toBe(30);
  expect((await server.calls()).at(-1).parameters[1][4]).toHaveLength(300);
});

describe("Spark's", () => {
  const field = (name, type, metadata = {}) => ({ name, type, nullable: true, metadata });
  const schemaOf = (...fields) => JSON.stringify({ type: 'struct', fields });
  const point = { type: 'struct', fields: [field('a b', 'short')] };
  const schema = schemaOf(
    field('Id', 'long'),
    field('Code', 'string', { __CHAR_VARCHAR_TYPE_STRING: 'varchar(3)' }),
    field('Points', { type: 'map', keyType: 'string', valueType: { type: 'array', elementType: point } }),
    field('Day', 'date'),
  );
  const sparkTable = (provider, properties = {}, options = {}) => ({
    columns: 'col array<string>',
    storedAs: 'sequencefile',
    location: 's3a://lake/t-__PLACEHOLDER__',
    serdeProperties: { path: 's3a://lake/real', 'serialization.format': '1', ...options },
    partitionedBy: 'day date',
    partitions: [{ values: ['2024-03-05'], location: 's3a://lake/real/Day=2024-03-05' }],
    properties: {
      'spark.sql.sources.provider': provider,
      'spark.sql.sources.schema.numParts': '2',
      'spark.sql.sources.schema.part.0': schema.slice(0, 50),
      'spark.sql.sources.schema.part.1': schema.slice(50),
      'spark.sql.sources.schema.partCol.0': 'Day',
      'spark.sql.partitionProvider': 'catalog',
      ...properties,
    },
  });

  test.each([
    ['PARQUET', 'ParquetHiveSerDe'],
    ['org.apache.spark.sql.execution.datasources.orc.OrcFileFormat', 'OrcSerde'],
    ['json', 'JsonSerDe'],
  ])('table USING %s takes its columns, format and folder from its properties', async (provider, serde) => {
    const { catalog, table, unreadable } = await described(sparkTable(provider));
    expect(unreadable).toBeUndefined();
    expect(spelled(table.columns)).toEqual([
      'id bigint',
      'code varchar(3)',
      'points map<string,array<struct<a b:smallint>>>',
    ]);
    expect(spelled(table.partitionColumns)).toEqual(['day date']);
    expect(table).toMatchObject({ location: 's3a://lake/real', storage: { serde: expect.stringContaining(serde) } });
    const [{ layout, location }] = catalog.partitions(table);
    expect(layout).toMatchObject({ columns: table.columns, storage: table.storage });
    expect(location).toBe('s3a://lake/real/Day=2024-03-05');
  });

  test.each([
    [sparkTable('orc', { 'spark.sql.sources.schema': schemaOf(field('a', 'timestamp_ntz')) }), 'TIMESTAMP_NTZ'],
    [sparkTable('jdbc'), 'USING jdbc is not supported'],
    [sparkTable('csv', {}, { multiLine: 'true' }), "the option multiLine = 'true' of USING csv is not supported"],
    [sparkTable('orc', { 'spark.sql.partitionProvider': 'filesystem' }), 'does not list its partitions'],
    [sparkTable('orc', { 'spark.sql.sources.schema.part.1': '' }), 'is damaged'],
    [
      sparkTable('orc', { 'spark.sql.sources.schema': schemaOf(field('a', 'long', { EXISTS_DEFAULT: '1' })) }),
      'a default',
    ],
  ])('table that would be misread is refused (%#)', async (stored, reason) => {
    expect((await described(stored)).unreadable).toContain(reason);
  });

  test('view keeps the database and the columns that it was made with', async () => {
    const properties = {
      'view.catalogAndNamespace.part.0': 'spark_catalog',
      'view.catalogAndNamespace.part.1': 'Raw',
      'view.query.out.col.0': 'Id',
    };
    expect((await described({ view: 'select * from t -- all', properties })).table).toMatchObject({
      kind: 'view',
      text: 'SELECT `id` FROM (\nselect * from t -- all\n) spark_view',
      textDatabase: 'raw',
    });
  });
});
