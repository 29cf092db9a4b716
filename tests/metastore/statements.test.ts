// What statements make of the metastore's tables, from the command line.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { site } from '../server/harness';
import { type MockTable, mockMetastore } from './mock';

const UNREADABLE: Record<string, [stored: MockTable, reason: string]> = {
  acid: [{ storedAs: 'orc', properties: { transactional: 'true' } }, 'it is transactional'],
  iceberg: [
    {
      serde: 'org.apache.iceberg.mr.hive.HiveIcebergSerDe',
      inputFormat: 'org.apache.iceberg.mr.hive.HiveIcebergInputFormat',
      properties: { table_type: 'ICEBERG' },
    },
    'it is an Iceberg table',
  ],
  hbase: [
    {
      serde: 'org.apache.hadoop.hive.hbase.HBaseSerDe',
      inputFormat: undefined,
      location: undefined,
      properties: { storage_handler: 'a.HBaseStorageHandler', 'hbase.password': 's3cret' },
    },
    'storage handler a.HBaseStorageHandler',
  ],
  // No partition is listed, and yet it is not empty.
  delta: [{ partitionedBy: 'day string', properties: { 'spark.sql.sources.provider': 'delta' } }, 'Delta Lake'],
  trino: [{ view: '/* Presto View */', properties: { presto_view: 'true' } }, "a view in Trino's SQL"],
  far: [{ location: 'hdfs://cluster/far' }, 'no --mount'],
};

const here = site(afterAll);
let server: Awaited<ReturnType<typeof mockMetastore>>;
const hivelet = (...args) => here.run(...args, '--metastore', server.uri);

beforeAll(async () => {
  const days = Array.from({ length: 20_000 }, (_, day) => [new Date(day * 86_400_000).toISOString().slice(0, 10)]);
  const plain = { columns: 'id int', location: here.path('data') };
  const unreadable = Object.entries(UNREADABLE).map(([name, [stored]]) => [`shop.${name}`, { ...plain, ...stored }]);
  const partitions = days.map((values) => ({ values, location: plain.location }));
  const events = { ...plain, partitionedBy: 'day string', partitions };
  const statistics = { id: { min: 1, max: 1000, nulls: 0, distinct: 50 } };
  const properties = { numRows: '5000', totalSize: '2' };
  const analysed = {
    'shop.whole': { ...plain, properties, statistics },
    'shop.parts': { ...events, statistics, partitions: [{ ...partitions[0], properties }] },
    'shop.spark': { ...plain, properties: { ...properties, 'spark.sql.statistics.colStats.Id.distinctCount': '50' } },
    'shop.packed': {
      ...events,
      storedAs: 'orc',
      partitions: days.map((values) => ({ values })),
      location: here.path(),
    },
  };
  const tables = { ...Object.fromEntries(unreadable), ...analysed, 'shop.events': events };
  server = await mockMetastore(tables, {}, () => undefined);
  here.write('data/rows', '7\n');
});
afterAll(() => server.stop());

test('a query of one day fetches one of 20,000 partitions, and does not list the others', async () => {
  await server.calls();
  const result = await hivelet('--temp', '-S', '-e', "select * from shop.events where day = '2024-03-05'");
  expect(result).toEqual({ stdout: 'id,day\n7,2024-03-05\n', stderr: '', status: 0 });
  const calls = (await server.calls()).filter(({ name }) => name.includes('partition'));
  expect(calls).toMatchObject([{ name: 'get_partitions_by_filter', partitions: 1 }]);
});

test('the planning of a join reads a footer of the partition that matches, and fetches no other', async () => {
  const ids = "select posexplode(split(space(779), ' ')) as (id, blank)";
  await here.run('--temp', `insert overwrite local directory 'day=2024-03-05' stored as orc select id from (${ids}) t`);
  await server.calls();
  const join = "explain select * from shop.packed p join shop.whole w on p.id = w.id where day = '2024-03-05'";
  expect((await hivelet('--temp', join)).stdout).toMatch(/shop\.packed.*~780 rows/);
  const calls = (await server.calls()).filter(({ name }) => name.includes('partition'));
  expect(calls).toMatchObject([{ name: 'get_partitions_by_filter', partitions: 1 }]);
});

test.each(['whole', 'parts', 'spark'])('the estimates for %s are from what ANALYZE recorded', async (name) => {
  const { stdout } = await hivelet('--temp', `explain select id, count(*) from shop.${name} group by id`);
  expect(stdout).toMatch(/~50 rows[\s\S]*~5,000 rows/);
});

test.each(['shop.whole id', "shop.parts partition (day = '1970-01-01') id"])(
  'describe formatted %s',
  async (column) => {
    expect((await hivelet('--temp', `describe formatted ${column}`)).stdout).toContain('id,int,1,1000,0,50,');
  },
);

test('no SET makes a session ask another metastore', async () => {
  const other = await mockMetastore({ 'shop.whole': { columns: 'id int' } });
  const script = `set hive.metastore.uris=${other.uri}; set metastore.thrift.uris=${other.uri}; select * from shop.whole`;
  const { stdout, stderr } = await hivelet('--temp', script);
  expect([stdout, await other.calls()]).toEqual(['id\n7\n', []]);
  expect(stderr).toContain('SET does not choose the metastore');
});

test('tables that cannot be read are described without their secrets, and jobs on them are checked', async () => {
  const names = Object.keys(UNREADABLE);
  const script = names.map((name) => `describe formatted shop.${name}; show create table shop.${name};`).join('\n');
  const { stdout, stderr } = await hivelet('--temp', '-S', '-e', script);
  expect(stderr).toBe('');
  expect(stdout).toContain('hbase.password');
  expect(stdout).not.toContain('s3cret');

  here.write('job.hql', names.map((name) => `select id from shop.${name};\n`).join(''));
  const checked = await hivelet('check', 'job.hql');
  expect(checked.status, checked.stdout + checked.stderr).toBe(0);
});

test.each(Object.entries(UNREADABLE))('reading %s is refused, with the way to run it', async (name, [, reason]) => {
  const { stdout, stderr } = await hivelet('--temp', `select count(*) from shop.${name}`);
  expect(stdout).toBe('');
  expect(stderr).toContain(reason);
  expect(stderr).toContain('--connect jdbc:hive2://');
});
