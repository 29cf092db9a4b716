import { cpSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { site } from '../server/harness';
import { freePort, sparkSubmit } from './java';

const here = site(afterAll);
let url: string;
let sparkLog: { stderr: string };

beforeAll(async () => {
  const port = await freePort();
  url = `jdbc:hive2://127.0.0.1:${port}/default`;
  const spark = ['spark.ui.enabled=false', 'spark.sql.shuffle.partitions=2', `spark.local.dir=${here.path('scratch')}`];
  const hive = [
    'hive.server2.thrift.bind.host=127.0.0.1',
    `hive.server2.thrift.port=${port}`,
    'hive.server2.enable.doAs=false',
    `hive.exec.scratchdir=${here.path('hive')}`,
    'javax.jdo.option.ConnectionURL=jdbc:derby:memory:metastore;create=true',
  ];
  const args = [
    ...['--master', 'local[2]', '--class', 'org.apache.spark.sql.hive.thriftserver.HiveThriftServer2'],
    ...['--driver-java-options', `-XX:TieredStopAtLevel=1 -XX:-UsePerfData -Djava.io.tmpdir=${here.path()}`],
    ...spark.flatMap((setting) => ['--conf', setting]),
    'spark-internal',
    ...hive.flatMap((setting) => ['--hiveconf', setting]),
  ];
  sparkLog = here.launch(sparkSubmit, args, { SPARK_LOCAL_IP: '127.0.0.1' }).output;
  await vi.waitFor(() => expect(sparkLog.stderr).toContain('Starting ThriftBinaryCLIService'), 200_000);
  await vi.waitFor(async () => expect((await here.run('--connect', url, 'select 1')).stderr).toBe(''), 60_000);
});

async function expectSameRows(script) {
  const local = await here.run('--temp', '-e', script);
  expect(local).toMatchObject({ stderr: '', status: 0 });
  expect(await here.run('--connect', url, '-e', script)).toEqual(local);
  return local.stdout;
}

test("the shop's ETL gives the same rows here and on Spark", async () => {
  cpSync('fixtures/shop/data', here.path('data'), { recursive: true });
  // Spark has no --mount.
  here.write(
    'schema.hql',
    readFileSync('fixtures/shop/etl/schema.hql', 'utf8').replaceAll('hdfs://prod/shop', `file://${here.path('data')}`),
  );
  const days = ['2024-03-04', '2024-03-05'].map(
    (day) => `set hivevar:day=${day}; source ${resolve('fixtures/shop/etl/daily.hql')};`,
  );
  const rows = await expectSameRows(`source schema.hql; ${days.join(' ')}
    select * from mart.revenue order by ds, country;
    select order_id, reason, ds from mart.rejects order by ds, order_id`);
  expect(rows).toMatch(/^country,orders,revenue,ds\n\w+,.*unknown customer/s);
});

test('values from Spark stay exact', async () => {
  const rows =
    await expectSameRows(`select 9223372036854775807L as b, cast('12345678901234567890.10' as decimal(38,2)) as d,
    cast(0.00000001 as decimal(10,9)) as tiny, cast(0.1 as float) as f, '' as s, cast(null as int) as n, null as v,
    date '2024-02-29' as day, timestamp '2024-02-29 01:02:03.123456' as ts, array(1, 2) as a, unhex('41') as bytes`);
  expect(rows).toContain('9223372036854775807,12345678901234567890.10,');
});

test("Ctrl-C cancels Spark's job", async () => {
  const from = sparkLog.stderr.length;
  const news = () => sparkLog.stderr.slice(from);
  const { child, ended } = here.start(['--connect', url, 'select max(hash(id)) from range(1000000000000)']);
  await expect.poll(news, { timeout: 60_000 }).toContain('Running task');
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
  await expect.poll(news, { timeout: 60_000 }).toMatch(/cancelled/i);
});
