import { readdirSync, statSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { lines } from '../cli/harness';
import { mockMetastore } from '../metastore/mock';
import { site } from '../server/harness';
import { awsEnvironment, startMinio, startProxy } from './minio';

const here = site(afterAll);
const FORMATS = ['parquet', 'orc', 'textfile', 'avro', 'sequencefile', 'rcfile'];
const ODD_KEYS = ['a b', 'a+b', 'a%20b', '100%', "é&<'>?#=~*"];
const minio = await startMinio({ region: 'eu-west-1' });
const proxy = await startProxy(minio.port);
afterAll(() => {
  proxy.stop();
  minio.stop();
});

const declare = (format, root) => `create external table t_${format} (id bigint, small int, text string)
  partitioned by (day int) stored as ${format} location '${root}/${format}'; msck repair table t_${format};`;
const summary = (format) =>
  `select day, count(*), sum(id), max(text) from t_${format} where small < 5 group by day order by day;`;
const summaries = (formats, root) => formats.map((format) => declare(format, root) + summary(format)).join('\n');

function start(script, { env, flags = [] } = {}) {
  const args = ['--temp', '-S', '--format', 'hive', '--threads', '2', ...flags, '-e', script];
  return here.start(args, { ...awsEnvironment(proxy.endpoint), ...env });
}

async function rowsOf(script, options) {
  const { stdout, stderr, status } = await start(script, options).ended;
  expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
  return stdout.replace(/^(Partitions not in|Repair:).*\n/gm, '');
}

const errorOf = async (script, options) => (await start(script, options).ended).stderr;

beforeAll(async () => {
  here.write('ids.csv', `id\n${lines(60_000, String)}`);
  const fill = (format) => `${declare(format, 'data')} insert into t_${format} partition (day)
    select id, id % 10, concat(md5(string(id)), md5(string(-id))), id % 3 from 'ids.csv';`;
  await rowsOf(FORMATS.map(fill).join('\n'));
  await minio.upload(here.path('data'), 'lake/tables');
});

afterEach(() => {
  expect(proxy.requests.filter(({ method }) => method !== 'GET' && method !== 'HEAD')).toEqual([]);
  proxy.reset();
});

test('every format gives its local rows, also through a proxy that drops, delays, throttles and truncates', async () => {
  const expected = await rowsOf(summaries(FORMATS, 'data'));
  expect(expected.split('\n')).toHaveLength(3 * FORMATS.length + 1);
  const remote = summaries(FORMATS, 's3a://lake/tables');
  expect(await rowsOf(remote)).toBe(expected);

  const faults = [
    { drop: true },
    { status: 503, code: 'SlowDown' },
    { cutAfter: 9000 },
    { delay: 30 },
    { cutAfter: 600 },
    { status: 500 },
  ];
  let count = 0;
  proxy.reset(() => (++count % 3 === 0 ? faults[(count / 3) % faults.length] : undefined));
  expect(await rowsOf(remote, { flags: ['--memory', '64m', '--hiveconf', 'hivelet.piece.bytes=65536'] })).toBe(
    expected,
  );
  expect(count).toBeGreaterThan(9 * faults.length);
});

test.each(['parquet', 'orc'])(
  'of %s, only the partitions and columns that a query needs are fetched',
  async (format) => {
    const script = `${declare(format, 's3://lake/tables')} explain analyze select sum(small) from t_${format} where day = 1`;
    const plan = await rowsOf(script);
    const folder = here.path('data', format, 'day=1');
    const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(`${folder}/${name}`).size, 0);
    expect(plan).toMatch(/S3: \d+ requests, [\d.]+ KiB/);
    expect(proxy.requests.filter(({ path }) => /day%3D[02]/.test(path))).toEqual([]);
    expect(proxy.bytes).toBeLessThan(bytes / 4);
  },
);

test('2,500 objects under one prefix, with odd keys among them', async () => {
  const keys = Array.from({ length: 2500 }, (_, index) => `${ODD_KEYS[index % ODD_KEYS.length]}${index}`);
  await minio.putAll([
    ...keys.map((key, index) => [`lake/many/${key}`, `${index}\n`]),
    ['lake/many/_SUCCESS', '-1\n'],
    ['lake/many/empty/', ''],
  ]);
  const script = `create external table many (n int) location 's3://lake/many';
    select count(*), sum(n), max(if(n = 2, input__file__name, '')) from many;
    select count(*) from 's3://lake/many/a+b1?'`;
  expect(await rowsOf(script, { flags: ['--no-header'] })).toBe('2500\t3123750\ts3://lake/many/a%20b2\n2\n');
  expect(proxy.requests.length).toBeLessThan(2550);
});

test("of a metastore's 20,000 partitions, a join of one day fetches, lists and reads one", async () => {
  const days = Array.from({ length: 20_000 }, (_, day) => [String(day)]);
  const columns = 'id bigint, small int, text string';
  const stored = { columns, storedAs: 'orc', location: 's3a://lake/tables/orc' };
  const metastore = await mockMetastore({ 'shop.t': { ...stored, partitionedBy: 'day int', partitions: days } });
  const join = "select count(*) from shop.t join 'ids.csv' ids on ids.id = t.id where day = 1";
  expect(await rowsOf(join, { flags: ['--metastore', metastore.uri] })).toBe('20000\n');
  const calls = (await metastore.calls()).filter(({ name }) => name.includes('partition'));
  expect(calls).toMatchObject([{ name: 'get_partitions_by_filter', partitions: 1 }]);
  expect([...new Set(proxy.requests.map(({ path }) => /day%3D(\d+)/.exec(path)?.[1]))]).toEqual(['1']);
});

test('a file that changes during the read is an error', async () => {
  const text = (word) => lines(300_000, () => word);
  await minio.put('lake/changing/0', text('old'));
  proxy.reset(async ({ range }) => {
    if (range && range[1] - range[0] > 100_000) await minio.put('lake/changing/0', text('new'));
  });
  const script = "create external table t (word string) location 's3://lake/changing'; select distinct word from t";
  expect(await errorOf(script)).toContain('s3://lake/changing/0 was changed while this statement was reading it');
});

test('each failure names its cause and the path', async () => {
  const anonymous = 'set fs.s3a.aws.credentials.provider=org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider;';
  const from = (uri) => `select count(*) from '${uri}'`;
  const orc = from('s3://lake/tables/orc');
  const errors = await Promise.all([
    errorOf(orc, { env: { AWS_SECRET_ACCESS_KEY: 'wrong' } }),
    errorOf(anonymous + orc),
    errorOf(`set fs.s3a.endpoint.region=us-west-2; ${orc}`),
    errorOf(from('s3://pond/x')),
  ]);
  expect(errors.map((error) => /error: (.*)/.exec(error)?.[1])).toEqual([
    'cannot list s3://lake/tables/orc: access is denied, since the secret key does not match',
    'cannot list s3://lake/tables/orc: access is denied',
    'cannot list s3://lake/tables/orc: the bucket is in the region eu-west-1, not us-west-2',
    'cannot list s3://pond/x: there is no such bucket',
  ]);
  proxy.reset(({ range }) => range && { drop: true });
  expect(await errorOf(`set fs.s3a.retry.limit=2; ${orc}`)).toMatch(
    /cannot read s3:.*failed, in 3 attempts: it was dropped/,
  );
});

test('Ctrl-C ends a run that waits for a listing', async () => {
  const { child, ended } = start("create table local (n int); select * from 's3://lake/tables/orc'");
  proxy.reset(() => ({ stall: true }));
  // It is pressed again and again, since the thread that hears it for a busy run may still be starting.
  const pressing = setInterval(() => proxy.requests.length > 0 && child.kill('SIGINT'), 100);
  onTestFinished(() => clearInterval(pressing));
  expect((await ended).status).toBe(130);
  expect(proxy.requests.length).toBeLessThanOrEqual(2);
});
