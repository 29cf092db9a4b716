import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect as connectTo } from 'node:net';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer as createTlsServer } from 'node:tls';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { awsEnvironment } from '../../scripts/s3/minio.mjs';
import { open } from '../../src';
import { addressOf } from '../../src/storage/s3/service/configuration';
import { lines } from '../cli/harness';
import { connect, site } from '../server/harness';

const here = site(afterAll);
const objects = {
  'one.csv': 'id\n1\n',
  'odd/a b+c%20é?.csv': 'id\n2\n',
  'big.csv': `id,text\n${lines(30_000, (id) => `${id},${'x'.repeat(100)}`)}`,
  'days/day=1/a.csv': 'id\n1\n',
  'days/day=1/_SUCCESS': 'done',
  'days/day=1_$folder$': '',
  'days/day=2∕': '',
  'days/day=2/b.csv': 'id\n2\n',
  'days/day=2/_temporary/c.csv': 'id\n99\n',
  'days/day=3_$folder$': '',
  'days-old/d.csv': 'id\n99\n',
  'doubled/a∕∕b.csv': 'id\n1\n',
  'sales/day=1/000000_0': '1\n2\n',
  'sales/day=2/union/000000_0': '3\n',
  'sales/day=3_$folder$': '',
  'extra/000000_0': '4\n',
};
let endpoint = '';

beforeAll(async () => {
  for (const [key, text] of Object.entries(objects)) {
    mkdirSync(dirname(here.path('data', key)), { recursive: true });
    writeFileSync(here.path('data', key), text);
  }
  const mock = fork('tests/storage/s3-mock.mjs', [here.path('data'), here.path('requests')], { execArgv: [] });
  endpoint = `http://127.0.0.1:${(await once(mock, 'message'))[0]}`;
  for (const [name, value] of Object.entries(awsEnvironment(endpoint))) vi.stubEnv(name, value);
  return () => mock.disconnect();
});
beforeEach(() => here.write('requests', ''));

const requests = () =>
  readFileSync(here.path('requests'), 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const seen = (field) => [...new Set(requests().map((request) => request[field]))];

async function session(options = {}) {
  const hivelet = await open({ cwd: here.path(), ...options });
  onTestFinished(() => hivelet.close());
  const rows = async (sql, how) =>
    (await (await hivelet.query(sql, how)).toArray()).map((row) => Object.values(row).join());
  return { rows, run: (sql) => hivelet.run(sql) };
}
const query = async (sql, options) => (await session(options)).rows(sql);

describe('a bare table', () => {
  test.each([
    ['s3://lake/one.csv', ['1']],
    ['S3N://lake//odd/./a b+c%20é?.csv', ['2']],
    ['s3a://lake/days/', ['1,1', '2,2']],
    ['s3://lake/days/day=*/b.csv', ['2,2']],
    ['s3://lake/days/**/*.csv', ['1,1', '2,2']],
    ['s3://lake/o*.csv', ['1']],
  ])('at %s', async (uri, rows) => {
    expect(await query(`select * from '${uri}'`)).toEqual(rows);
    expect(['GET', 'HEAD']).toEqual(expect.arrayContaining(seen('method')));
  });

  test.each(['lake', 'flaky', 'rangeless', 'irish'])('is read whole from the bucket %s', async (bucket) => {
    const sql = `select count(*), sum(id) from 's3://${bucket}/big.csv'`;
    expect(await query(sql, { threads: 2, settings: { 'hivelet.piece.bytes': '100000' } })).toEqual([
      '30000,450015000',
    ]);
  });

  test('comes from a mount if there is one', async () => {
    expect(await query("select * from 's3://lake/d.csv'", { mounts: { 's3://lake': 'data/days-old' } })).toEqual([
      '99',
    ]);
    expect(requests()).toEqual([]);
  });
});

describe('a declared table', () => {
  const sales = "create external table sales (n int) partitioned by (day int) location 's3a://lake/sales';";

  test('lists only the partitions that match', async () => {
    const { run, rows } = await session();
    await run(
      `${sales} alter table sales add partition (day=1) partition (day=2) partition (day=4) location 's3://lake/extra'`,
    );
    expect(await rows('select * from sales where day > 1')).toEqual(['3,2', '4,4']);
    expect(seen('prefix').filter(Boolean).sort()).toEqual(['extra/', 'sales/day=2/']);
  });

  test('finds its partitions by MSCK', async () => {
    const { run, rows } = await session();
    await run(`${sales} alter table sales add partition (day=9); msck repair table sales sync partitions`);
    expect(await rows('show partitions sales')).toEqual(['day=1', 'day=2', 'day=3']);
    expect(await rows('select sum(n) from sales')).toEqual(['6']);
  });

  test('is never changed in the bucket', async () => {
    const { run, rows } = await session();
    await run("create table extra (n int) location 's3://lake/extra'; insert into extra values (5)");
    expect(await rows('select sum(n) from extra')).toEqual(['9']);
    await expect(run('source s3://lake/one.csv')).rejects.toThrow('is in S3, where hivelet only reads');
    await run('drop table extra');
    expect(seen('method')).toEqual(['GET']);
  });
});

test.each([
  ['s3://lake/none.csv', 'cannot read s3://lake/none.csv: no such file or folder'],
  ['s3://absent/one.csv', 's3://absent/one.csv: there is no such bucket'],
  ['s3://denied/one.csv', 's3://denied/one.csv: access is denied'],
  ['s3://irish/one.csv', 's3://irish/one.csv: the bucket is in the region eu-west-1, not us-west-2'],
  ['s3://throttled/one.csv', /throttled the request with HTTP 503 SlowDown, in 2 attempts/],
  ['s3://rewritten/one.csv', 's3://rewritten/one.csv was changed while this statement was reading it'],
  ['s3://silent/one.csv', /cannot read s3:..silent.one.csv: .* in 2 attempts: no answer for 0.5 s/],
  ['s3://website/', 'cannot list s3://website: the server did not answer with a listing'],
  ['s3://lake/doubled', 's3://lake/doubled/a//b.csv: it has two slashes in a row'],
  ['s3://127.0.0.1#/x', 'does not start with the name of a bucket'],
])('%s fails clearly', async (uri, message) => {
  const settings = {
    'fs.s3a.endpoint.region': 'us-west-2',
    'fs.s3a.retry.limit': '1',
    'fs.s3a.bucket.silent.connection.timeout': '500ms',
  };
  await expect(query(`select * from '${uri}'`, { settings })).rejects.toThrow(message);
});

test('a statement that waits for a silent server can be cancelled', async () => {
  const { run, rows } = await session();
  await run("create external table t (n int) location 's3://silent/extra'");
  const stop = new AbortController();
  const outcome = rows('select sum(n) from t', { signal: stop.signal }).catch((error) => error.kind);
  await vi.waitUntil(() => seen('key').includes('extra/000000_0'), 30_000);
  stop.abort();
  expect(await outcome).toBe('cancelled');
  expect(requests().filter(({ key }) => key !== '')).toHaveLength(1);
});

test('TLS needs a certificate that is trusted', async () => {
  here.makeCertificate();
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(here.path(name)));
  const front = createTlsServer({ key, cert }, (client) => {
    const mock = connectTo(Number(new URL(endpoint).port), '127.0.0.1');
    pipeline(client, mock, client, () => undefined);
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void front.close());
  const env = { AWS_ENDPOINT_URL: `https://localhost:${front.address().port}` };
  const run = (more) => here.start(['--temp', "select sum(id) n from 's3://lake/big.csv'"], { ...env, ...more }).ended;
  expect((await run({ AWS_CA_BUNDLE: here.path('cert.pem') })).stdout).toBe('n\n450015000\n');
  expect((await run()).stderr).toMatch(/s3:..lake.big.csv: the connection to .* failed: self.signed certificate/);
});

describe('credentials', () => {
  const keys = {
    'fs.s3a.access.key': 'AKIAMINE',
    'fs.s3a.secret.key': 'hush/hush',
    'fs.s3a.session.token': 'hushtoken',
  };
  const one = "select * from 's3://lake/one.csv'";

  test.each([
    [{}, 'hivelet', undefined],
    [keys, 'AKIAMINE', 'hushtoken'],
    [
      { ...keys, 'fs.s3a.bucket.lake.access.key': 'LAKE', 'fs.s3a.bucket.pond.access.key': 'POND' },
      'LAKE',
      'hushtoken',
    ],
    [
      { 'fs.s3a.aws.credentials.provider': 'org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider' },
      undefined,
      undefined,
    ],
  ])('come from %j', async (settings, accessKey, token) => {
    await query(one, { settings });
    expect([seen('accessKey'), seen('token')]).toEqual([[accessKey], [token]]);
  });

  test('come from a profile, as does the region', async () => {
    here.write('config', `[profile work]\nregion = ap-south-1\ncredential_process = cat keys.json\n`);
    here.write('keys.json', JSON.stringify({ Version: 1, AccessKeyId: 'WORK', SecretAccessKey: 'hush' }));
    const env = { AWS_ACCESS_KEY_ID: '', AWS_CONFIG_FILE: here.path('config') };
    expect((await here.start(['--temp', one], { ...env, AWS_PROFILE: 'work' }).ended).stdout).toBe('id\n1\n');
    expect([seen('accessKey'), seen('region')]).toEqual([['WORK'], ['ap-south-1']]);
    expect((await here.start(['--temp', one], env).ended).stderr).toContain('no AWS credentials were found');
  });

  test('are never shown', async () => {
    const sets = Object.entries(keys)
      .map(([name, value]) => `set ${name}=${value};`)
      .join(' ');
    const shown = `${sets} set; set fs.s3a.secret.key; explain analyze ${one}; select * from 's3://denied/x'`;
    const inUri = "create external table t (n int) location 's3n://AKIAMINE:hush/hush@lake/t'";
    const runs = await Promise.all([here.run('--temp', shown), here.run('--temp', inUri)]);
    expect(runs[0].stdout).toMatch(/fs.s3a.secret.key=\*\*\*[\s\S]*S3: 3 requests, \d+ B/);
    expect(runs.map(({ stderr }) => stderr).join()).toMatch(/access is denied[\s\S]*cannot hold credentials/);
    expect(JSON.stringify(runs)).not.toMatch(/hush|AKIAMINE/);
  });

  test("of a server are used only for its operator's buckets and endpoint", async () => {
    const settings = Object.entries(keys).flatMap((pair) => ['--hiveconf', pair.join('=')]);
    const server = await here.serve(['--temp', '--allow-path', 's3a://lake/days', '--allow', 'tuning', ...settings]);
    const client = await connect(server);
    expect(await client.query("select count(*) from 's3://lake/days'")).toEqual([[2n]]);
    for (const uri of ['s3://lake/days-old', 's3://lake/days/../one.csv', 's3://pond/days']) {
      await expect(client.query(`select * from '${uri}'`)).rejects.toThrow('outside the folders');
    }
    for (const name of ['fs.s3a.endpoint', 'hiveconf:fs.s3a.bucket.lake.endpoint']) {
      await expect(client.query(`set ${name}=${endpoint}`)).rejects.toThrow('may not change');
    }
    const moved = { 'fs.s3a.endpoint': endpoint };
    await expect(client.query('select 1', { confOverlay: moved })).rejects.toThrow('may not change');
    await expect(connect(server, { open: { configuration: moved } })).rejects.toThrow('may not change');
    expect(await client.query("select '${hiveconf:fs.s3a.secret.key}'")).toEqual([['***']]);
    expect(server.log()).not.toContain('hush');
    client.drop();
  });
});

test.each([
  [{ bucket: 'lake' }, undefined, 'https://lake.s3.eu-west-1.amazonaws.com'],
  [{ bucket: 'my.lake' }, undefined, 'https://s3.eu-west-1.amazonaws.com/my.lake'],
  [{ bucket: 'lake', isPathStyle: true }, undefined, 'https://s3.eu-west-1.amazonaws.com/lake'],
  [{ bucket: 'lake' }, 'http://store.test:9000/s3/', 'http://store.test:9000/s3/lake'],
  [{ bucket: 'lake', isPathStyle: false }, 'http://store.test:9000', 'http://lake.store.test:9000'],
])('the address of %j at %s', (options, url, address) => {
  const { origin, root } = addressOf(options, 'eu-west-1', url && new URL(url));
  expect(origin.origin + root).toBe(address);
});
