import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, numbers, type Server, site } from '../server/harness';
import { beeline, java, jdk } from './java';

const MILLION = 1_000_000;
const here = site(afterAll);
let open: Server;
let secure: Server;

beforeAll(async () => {
  await here.run(
    `create table million as select cast(i as bigint) as id, concat('r', i) as name from ${numbers(MILLION)}`,
  );
  here.addUser('ann', 'sesame');
  open = await here.serve();
  secure = await here.serve(['--passwords', 'users', ...here.makeCertificate()]);
  execFileSync(jdk('javac'), ['-d', here.path(), 'tests/interop/JdbcCheck.java']);
  const store = ['-keystore', 'trusted.jks', '-storepass', 'changeit'];
  execFileSync(jdk('keytool'), ['-importcert', '-noprompt', '-file', 'cert.pem', ...store], {
    cwd: here.path(),
    stdio: 'ignore',
  });
});

const overTls = () => `${secure.url};ssl=true;sslTrustStore=trusted.jks;trustStorePassword=changeit`;

test('hive-driver lists tables and pages through a million rows', async () => {
  const client = await connect(open);
  expect(await client.query('show tables')).toEqual([['million']]);
  const rows = await client.query('select * from million');
  expect(new Set(rows.flatMap(([id, name]) => (name === `r${id}` ? name : []))).size).toBe(MILLION);
  expect(rows.length).toBe(MILLION);
});

test('beeline lists tables and pages through a million rows', async () => {
  const { stdout, stderr, status } = await beeline(here, open.url, [
    '-e',
    '!tables',
    '-e',
    'show tables',
    '-e',
    'select * from million',
  ]);
  expect(status, stderr).toBe(0);
  const [listed, shown, ...rows] = stdout.trim().split('\n');
  expect([listed, shown]).toEqual([expect.stringContaining('default,million,TABLE'), 'million']);
  expect([rows.length, new Set(rows.filter((row) => /^(\d+),r\1$/.test(row))).size]).toEqual([MILLION, MILLION]);
});

test.each([
  ['no SASL', () => `${open.url};auth=noSasl`],
  ['a password over TLS', overTls],
  ['a password over HTTPS', () => `${overTls()};transportMode=http;httpPath=cliservice`],
])('the JDBC driver makes the metadata calls and reads a million rows, with %s', async (_, url) => {
  const { stdout, stderr } = await java(here, ['JdbcCheck', url(), 'ann', 'sesame']);
  expect(stdout.trim().split('\n'), stderr).toEqual([
    'Apache Hive 2.3.9',
    'catalogs:',
    'schemas: default',
    'tables: million TABLE',
    'table types: TABLE VIEW',
    'columns: id -5 BIGINT name 12 STRING',
    'keys:',
    'functions: upper',
    expect.stringMatching(/^types: BOOLEAN TINYINT/),
    'values: 9223372036854775807 1.50 2024-02-29 [1] null',
    'has rows: false',
    'error: 42000',
    `rows: ${MILLION} ${(MILLION * (MILLION - 1)) / 2}`,
  ]);
});

test('beeline is refused with a wrong password', async () => {
  const { stdout, stderr } = await beeline(here, overTls(), ['-n', 'ann', '-p', 'wrong', '-e', 'show tables']);
  expect(stderr).toContain('the user or the password is wrong');
  expect(stdout).not.toContain('million');
});
