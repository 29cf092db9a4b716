// Real Hive and Spark fill a real metastore. Their files are then moved to MinIO, where hivelet reads them.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openMetastore } from '../../src/metastore';
import { site } from '../server/harness';
import { startCluster } from './cluster';
import { REALM, realm } from './kdc';
import { startMinio } from './minio';

const HIVE_TABLES = `
  create database shop;
  create table shop.orders (id int, customer int, total decimal(10,2), tags array<string>)
    partitioned by (day string) stored as orc;
  create table shop.visits (customer int, page string) partitioned by (month int, source string)
    row format delimited fields terminated by '|';
  create table shop.customers (id int, name string, address struct<city:string,\`date\`:date>) stored as parquet;
  create table shop.ledger (id int) clustered by (id) into 2 buckets stored as orc tblproperties ('transactional' = 'true');
  create view shop.large_orders (id, who, amount, day) as
    select o.id, upper(c.name), o.total, o.day from shop.orders o join shop.customers c on c.id = o.customer where total > 20;
  create view shop.tagged as select * from shop.orders lateral view explode(tags) t as tag;
  create function shop.shout as 'org.apache.hadoop.hive.ql.udf.generic.GenericUDFUpper';
  insert into shop.orders partition (day = '2024-03-04') select 1, 1, 10.5, array('new') union all select 2, 2, 99.99, array('a', 'b');
  analyze table shop.orders partition (day = '2024-03-04') compute statistics for columns id, total;
  create table shop.days (day date, name string);
  insert into shop.days select date '2024-03-04', 'Monday';
  analyze table shop.days compute statistics for columns`;

const SPARK_TABLES = `
  use shop;
  insert into orders partition (day) values
    (3, 1, 30, array('b'), '2024-03-05'), (4, 2, 45.25, null, '2024-03-05'), (5, 1, 5, array(), '2024-03-05'), (6, 3, 70, null, null);
  insert into customers values (1, 'Ann', named_struct('city', 'Oslo', 'date', date '2020-01-02')), (2, 'Zoë', null);
  insert into visits partition (month, source) values (1, '/', 9, 'a b/c'), (2, '/cart', 10, 'x+y%'), (1, null, 10, 'web');
  create table refunds (OrderId int, Amount double, At timestamp, Day date) using parquet partitioned by (Day);
  insert into refunds values (3, 2.5, timestamp '2024-03-05 10:00:00', date '2024-03-05'), (2, 9.0, null, date '2024-03-04');
  create table rates (Code string, Rate double, Region string) using csv options (header 'true', sep '|') partitioned by (Region);
  insert into rates values ('a|b', 1.5, 'north'), ('c', null, 'south');
  create table parcels (Id int, Box struct<Width:int,Label:varchar(5)>) using orc;
  insert into parcels values (1, named_struct('Width', 3, 'Label', 'up'));
  create table notes (Id bigint, Body map<string,int>) using json;
  insert into notes values (1, map('Key', 2));
  create view recent as select * from orders where day >= '2024-03-05';
  create table daily (customer int, orders bigint, total decimal(20,2)) partitioned by (day string) stored as parquet;
  insert into daily partition (day = '2024-03-04') values (1, 1, 10.5), (2, 1, 99.99)`;

const jobFor = (day) => `
  insert overwrite table shop.daily partition (day = '${day}')
  select customer, count(*), sum(total) from shop.recent where day = '${day}' group by customer`;

const DAILY = 'select * from daily order by day, customer';

const QUERIES = {
  'partitioned ORC': 'select id, total, tags[0] from orders order by id',
  'a range of days': "select id, day from orders where day between '2024-03-05' and '2024-03-31' order by id",
  Parquet: 'select id, name, address.city, address.`date` from customers order by id',
  'text in folders with odd names': 'select * from visits order by month, source',
  'an integer partition column': 'select * from visits where month > 9 order by source',
  'a partition value that is escaped': "select * from visits where source in ('a b/c', 'x+y%') order by source",
  "Hive's view": 'select id, tag from tagged order by id, tag',
  "Spark's view": "select id, total from recent where day < '3' order by id",
  "Spark's Parquet": "select orderid, amount, cast(at as string), day from refunds where day = date '2024-03-05'",
  "Spark's ORC": 'select id, box.width, box.label from parcels',
  "Spark's CSV": 'select * from rates order by region',
  "Spark's JSON": "select id, body['Key'] from notes",
};

const here = site(afterAll);
const { kerberos, ticketOf, startKdc } = realm(here);
const sparkRows = new Map<string, string[]>();
let cluster: Awaited<ReturnType<typeof startCluster>>;
let minio: Awaited<ReturnType<typeof startMinio>>;
let before: Awaited<ReturnType<typeof production>>;

const production = async () => ({ metastore: await cluster.dump(), bucket: await minio.inventory('lake') });

beforeAll(async () => {
  await startKdc(['ann']);
  minio = await startMinio();
  cluster = await startCluster(here, { 'java.security.krb5.conf': kerberos.KRB5_CONFIG });
  await cluster.hive(HIVE_TABLES);
  await cluster.spark(`${SPARK_TABLES}; ${jobFor('2024-03-05')}`);
  for (const query of [...Object.values(QUERIES), DAILY]) sparkRows.set(query, await cluster.spark(query));
  await minio.upload(cluster.tables, 'lake/warehouse');
  await cluster.relocate('s3a://lake/warehouse');
  before = await production();
});
afterAll(() => minio?.stop());

const AS_HIVE = ['-S', '--format', 'hive', '-e'];
const hivelet = (...args) => here.start([...args, '--metastore', cluster.uri], minio.env).ended;

async function rows(script, warehouse = 'untouched') {
  const { stdout, stderr, status } = await hivelet('--warehouse', warehouse, ...AS_HIVE, `use shop; ${script}`);
  expect(status, stderr).toBe(0);
  return stdout.replaceAll('NULL', 'null').split('\n').slice(0, -1);
}

test.each(Object.entries(QUERIES))("%s gives Spark's rows", async (_, query) => {
  expect(sparkRows.get(query).length).toBeGreaterThan(0);
  expect(await rows(query)).toEqual(sparkRows.get(query));
});

test("a view in which Hive has named a column `_c1`, which Spark cannot read, gives its query's rows", async () => {
  expect(await rows('select id, who from large_orders order by id')).toEqual(['2\tZOË', '3\tANN', '4\tZOË']);
});

test("a job gives Spark's rows, and diff finds a change that is planted in it", async () => {
  const diff = () => hivelet('diff', 'shop.daily', '--key', 'customer', '--warehouse', 'trial', '--format', 'json');
  expect(await rows(`${jobFor('2024-03-05')}; ${DAILY}`, 'trial')).toEqual(sparkRows.get(DAILY));
  expect(await diff()).toMatchObject({ status: 0 });

  await rows(jobFor('2024-03-05').replace('sum(total)', 'max(total)'), 'trial');
  const { stdout, status } = await diff();
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ rows: { added: 0, removed: 0, changed: 1 } });
});

test('a transactional table is described, and refused when it is read', async () => {
  expect((await rows('describe ledger'))[0]).toMatch(/^id\s+int/);
  const { stderr } = await hivelet('--temp', 'select * from shop.ledger');
  expect(stderr).toContain('it is transactional');
  expect(stderr).toContain('--connect');
});

test("the functions and the statistics are Hive's", () => {
  const catalog = openMetastore(new Map([['hive.metastore.uris', cluster.uri]]));
  onTestFinished(() => catalog.close());
  const [orders, days] = ['orders', 'days'].map((name) => catalog.table({ database: 'shop', name }).table);
  const analysed = catalog.partitionsWithValues(orders, [['2024-03-04']]);
  expect(catalog.database('shop').functions.get('shout')).toMatch(/GenericUDFUpper$/);
  expect(catalog.columnStatistics(orders, analysed).get('id')).toMatchObject({ min: 1, max: 2, nulls: 0 });
  expect(catalog.columnStatistics(days).get('day')).toMatchObject({ min: Date.UTC(2024, 2, 4) / 86_400_000 });
});

test('a secure metastore is read with a ticket, and not without one', async () => {
  const port = await cluster.serveWithKerberos(here.path('hive.keytab'), `hive/localhost@${REALM}`);
  const settings = {
    uris: `thrift://localhost:${port}`,
    'sasl.enabled': true,
    'kerberos.principal': `hive/_HOST@${REALM}`,
  };
  const properties = Object.entries(settings).map(
    ([name, value]) => `<property name="hive.metastore.${name}" value="${value}"/>`,
  );
  here.write('secure.xml', `<configuration>${properties.join('')}</configuration>`);
  const run = (user, ...flags) =>
    here.start([...flags, '--temp', ...AS_HIVE, 'select name from shop.days'], { ...minio.env, ...ticketOf(user) })
      .ended;
  expect(await run('ann', '--hive-site', 'secure.xml')).toEqual({ stdout: 'Monday\n', stderr: '', status: 0 });
  expect((await run('ticketless', '--hive-site', 'secure.xml')).stderr).toContain('Kerberos failed');
  expect((await run('ann', '--metastore', settings.uris)).stderr).toContain('hive.metastore.sasl.enabled');
});

test('the metastore and the bucket are as they were, even after statements that would destroy them', async () => {
  const statements = `truncate table customers; alter table orders drop partition (day = '2024-03-04');
    insert overwrite directory 's3a://lake/warehouse/shop.db/days' select 1; drop table visits; show tables`;
  expect(await rows(statements, 'wrecked')).not.toContain('visits');
  expect(before.metastore.join()).toContain('location:s3a://lake/warehouse/shop.db/orders/day=2024-03-04');
  expect(await production()).toEqual(before);
});
