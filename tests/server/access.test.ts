import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Client, connect, DO_AS, type Server, site, types } from './harness';

describe('a client', () => {
  const here = site(afterAll);
  let server: Server;
  let client: Client;
  beforeAll(async () => {
    mkdirSync(here.path('outside'));
    here.write('outside/secret.csv', 'a\nsecret\n');
    mkdirSync(here.path('data/links'));
    symlinkSync(here.path('outside'), here.path('data/way-out'));
    symlinkSync(here.path('outside/secret.csv'), here.path('data/links/file.csv'));
    server = await here.serve();
    client = await connect(server);
    await client.query('create table t (a string) partitioned by (p int)');
    await client.query(`create external table linked (a string) location '${here.path('data/links')}'`);
  });

  test.each([
    "select * from 'outside/secret.csv'",
    "select * from 'data/../outside/secret.csv'",
    "select * from 'data/way-out/secret.csv'",
    "select * from 'data/links/*.csv'",
    'select * from linked',
    "select in_file('secret', 'outside/secret.csv')",
    "create external table e (a string) location 'OUTSIDE'",
    "create database e location 'OUTSIDE'",
    "alter table t add partition (p = 1) location 'OUTSIDE'",
    "load data local inpath 'outside/secret.csv' into table t partition (p = 1)",
    "load data local inpath 'data/links' into table t partition (p = 1)",
    "insert overwrite local directory 'data/way-out/new' select 1",
    'dfs -cat data/links/file.csv',
    'dfs -cp data/links/file.csv data/copy',
    'dfs -rm outside/secret.csv',
    "select transform(1) using 'cat'",
    "select (select transform(1) using 'cat' as x)",
    '!echo hello',
    "select '${env:PATH}'",
    'set env:PATH',
    'set hivelet.piece.bytes=99999999999',
    'set hiveconf:hivelet.optimize=false',
    'set hive.exec.max.dynamic.partitions=100001',
  ])('may not %s', async (sql) => {
    await expect(client.query(sql.replace('OUTSIDE', here.path('outside')))).rejects.toThrow(/^42501/);
    expect(readdirSync(here.path('outside'))).toEqual(['secret.csv']);
  });

  test("has none of the server's input, scripts, resources or folders", async () => {
    await expect(client.query('select * from stdin')).rejects.toThrow('no standard input');
    await expect(client.query('source outside/secret.csv')).rejects.toThrow('SOURCE');
    await client.query('add file outside/secret.csv');
    expect(await client.query('list files')).toEqual([]);
    expect(await client.query("select '${system:user.dir}'")).toEqual([['${system:user.dir}']]);
  });

  test('may lower a limit, but raise it by no route', async () => {
    const raised = { 'hive.join.cache.size': '99999999' };
    await client.query('set hive.join.cache.size=10');
    await expect(client.query('select 1', { confOverlay: raised })).rejects.toThrow('may not raise');
    await expect(connect(server, { open: { configuration: raised } })).rejects.toThrow('may not raise');
    const proxy = { 'hive.server2.proxy.user': 'bob' };
    await expect(connect(server, { open: { configuration: proxy } })).rejects.toThrow('not supported');
  });

  test("has no use for another user's handles", async () => {
    const operation = await client.start('select 1');
    const other = await connect(server, { username: 'bob' });
    const stolen = {
      ...operation,
      sessionHandle: client.opened.sessionHandle,
      statement: 'select 1',
      orientation: 0,
      maxRows: 1,
    };
    for (const call of [
      'ExecuteStatement',
      'GetTables',
      'FetchResults',
      'CancelOperation',
      'CloseOperation',
      'CloseSession',
    ]) {
      expect((await other.call(call, stolen)).status.statusCode, call).toBe(types.TStatusCode.INVALID_HANDLE_STATUS);
    }
    expect(await client.read(operation)).toEqual([[1]]);
  });

  test('cannot be a web page', async () => {
    const request = { method: 'POST', body: 'x', headers: { origin: 'null' } };
    expect((await fetch(`http://127.0.0.1:${server.port}/`, request)).status).toBe(403);
  });
});

test('the operator can allow programs, the environment and tuning', async () => {
  const flags = ['programs', 'env', 'tuning'].flatMap((what) => ['--allow', what]);
  const client = await connect(await site().serve(flags, { COLOUR: 'red' }));
  await client.query('set hivelet.batch.rows=3');
  expect(await client.query("select transform('${env:COLOUR}') using 'cat' as c")).toEqual([['red']]);
});

test('passwords are salted hashes, and decide who gets in', async () => {
  const here = site();
  for (const user of ['ann', 'bob']) here.addUser(user, 'pässword:1');
  const lines = readFileSync(here.path('users'), 'utf8').trim().split('\n');
  expect(new Set(lines.map((line) => /^\w+:scrypt:15:.+:(.+)$/.exec(line)[1])).size).toBe(2);
  expect(statSync(here.path('users')).mode & 0o777).toBe(0o600);
  const server = await here.serve(['--passwords', 'users']);
  for (const over of ['plain', 'http']) {
    const client = await connect(server, { over, password: 'pässword:1', open: { username: 'bob' } });
    expect(await client.query('select current_user()')).toEqual([['ann']]);
    await expect(connect(server, { over, password: 'wrong' })).rejects.toThrow(/wrong|bad HTTP status/);
    await expect(connect(server, { over, username: 'eve', password: 'pässword:1' })).rejects.toThrow(
      /wrong|bad HTTP status/,
    );
  }
  await expect(connect(server, { over: 'noSasl' })).rejects.toThrow('needs a password');
  here.addUser('ann', 'new');
  await expect(connect(server, { password: 'pässword:1' })).rejects.toThrow('wrong');
  expect(await (await connect(server, { password: 'new' })).query('select 1')).toEqual([[1]]);
});

test.each([
  [['--bind', '0.0.0.0'], 'needs authentication'],
  [DO_AS, 'needs authentication'],
  [['--passwords', 'data/users', '--allow-path', 'data'], 'clients could read it'],
  [['--tls-cert', 'cert.pem'], 'needs both'],
  [['--hiveconf', 'hive.server2.enable.doAs=yes'], 'true or false'],
])('the server does not start with %j', async (flags, message) => {
  expect(await site().run('serve', '--port', '0', ...flags)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test.skipIf(existsSync('node_modules/koffi') || existsSync('node_modules/kerberos'))(
  'Kerberos names the package that it lacks',
  async () => {
    const here = site();
    here.write('keytab', '');
    const { stderr, status } = await here.start(['serve', '--port', '0', '--keytab', 'keytab'], { NODE_PATH: '' })
      .ended;
    expect([status, stderr]).toEqual([1, expect.stringContaining('koffi, which is not installed')]);
  },
);
