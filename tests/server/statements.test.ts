import { chmodSync, mkdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect, DO_AS, isRoot, osUser, type Server, site } from './harness';

// Each statement, and the rows that it gives or a text that they hold.
const STATEMENTS = [
  ['drop database if exists d cascade', []],
  ['create database d', []],
  ['use d', []],
  ['create table t (x int) partitioned by (p string)', []],
  ["insert into t partition (p = 'a') values (1), (2)", []],
  ['create table copy as select x from t', []],
  ['create view v as select x + 1 as y from t', []],
  [
    'select * from t',
    [
      [1, 'a'],
      [2, 'a'],
    ],
  ],
  ["select * from t where p = 'a' limit 1", [[1, 'a']]],
  ['select y from v where y > 2', [[3]]],
  ['select p, sum(x) from t group by p', [['a', 3n]]],
  ['select t.x from t join copy c on t.x = c.x order by x desc', [[2], [1]]],
  ['select * from t where x > 9', []],
  ["select * from 'data/bare.csv'", [['b']]],
  ['select current_user()', [[osUser]]],
  ['create temporary view big as select x from t where x > 1', []],
  ['merge into copy c using big b on c.x = b.x when matched then update set x = 20', []],
  ['select x from copy order by x', [[1], [20]]],
  ['update copy set x = 2 where x = 20', []],
  ['drop view big', []],
  ['show tables', [['copy'], ['t'], ['v']]],
  ['show partitions t', [['p=a']]],
  ['show create table t', 'PARTITIONED BY'],
  ['show functions', 'concat'],
  ['describe t', 'x,int'],
  ['explain select * from t', 'TS_0'],
  ['set hive.mapred.mode', [['hive.mapred.mode=']]],
  ['dfs -ls data', 'bare.csv'],
];

describe.each([false, true])('with doAs %s', (doAs) => {
  const here = site(afterAll);
  let server: Server;
  const logIn = (username, more) => connect(server, { username, password: 'pw', ...more });
  beforeAll(async () => {
    here.write('data/bare.csv', 'a\nb\n');
    for (const user of new Set([osUser, 'root', 'no-such-user'])) here.addUser(user, 'pw');
    server = await here.serve(['--passwords', 'users', ...(doAs ? DO_AS : [])]);
  });

  test.each(['none', 'minimal', 'more'])('each kind of statement gives its rows in fetch mode %s', async (mode) => {
    const client = await logIn(osUser, { over: mode === 'minimal' ? 'http' : 'plain' });
    await client.query(`set hive.fetch.task.conversion=${mode}`);
    for (const [sql, expected] of STATEMENTS) {
      const rows = await client.query(sql);
      if (typeof expected === 'string') expect(rows.join('\n'), sql).toContain(expected);
      else expect(rows, sql).toEqual(expected);
    }
    expect(await client.list('GetTables', { schemaName: 'd' })).toHaveLength(3);
    const { numModifiedRows } = await client.finish(await client.start('delete from copy where x = 2'));
    expect(Number(numModifiedRows)).toBe(1);
  });

  test.runIf(doAs)('root and unknown users are refused', async () => {
    await expect(logIn('root')).rejects.toThrow('never run as root');
    await expect(logIn('no-such-user')).rejects.toThrow('no such user');
  });

  test.runIf(doAs).each(['none', 'more'])('what the user may not read is an error in mode %s', async (mode) => {
    const folder = `data/private-${mode}`;
    mkdirSync(here.path(folder));
    here.write(`${folder}/rows`, 'secret\n');
    const client = await logIn(osUser);
    await client.query(`set hive.fetch.task.conversion=${mode}`);
    await client.query(`create external table private_${mode} (s string) location '${here.path(folder)}'`);
    for (const [path, usual] of [
      [folder, 0o755],
      [`${folder}/rows`, 0o644],
    ]) {
      chmodSync(here.path(path), isRoot ? 0o770 : 0);
      await expect(client.query(`select * from private_${mode}`)).rejects.toThrow('permission denied');
      chmodSync(here.path(path), usual);
    }
    expect(await client.query(`select * from private_${mode}`)).toEqual([['secret']]);
  });
});

test.runIf(isRoot)('a user gives up their place to another once their sessions are closed', async () => {
  const here = site();
  for (const user of ['nobody', 'daemon']) here.addUser(user, 'pw');
  const server = await here.serve(['--passwords', 'users', '--max-users', '1', '--allow', 'programs', ...DO_AS]);
  const first = await connect(server, { username: 'nobody', password: 'pw' });
  await expect(connect(server, { username: 'daemon', password: 'pw' })).rejects.toThrow('the limit');
  await first.call('CloseSession');
  const second = await connect(server, { username: 'daemon', password: 'pw' });
  expect(await second.query('!id -un')).toEqual([['daemon']]);
  expect(await second.query('!id -Gn')).toEqual([['daemon']]);
});
