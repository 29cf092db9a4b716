import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAbandoned, ownedName } from '../../src/catalog/commit/owner';
import { catalogIn, hivelet, linesOf, scratchFolder, sessionIn } from './support';

const repeated = (count, statement) => Array.from({ length: count }, (_, i) => statement(i)).join(';');
const T = { database: 'default', name: 't' };

test('processes that create and fill one table at once all land', async () => {
  const cwd = scratchFolder();
  const script = (who) =>
    `create table if not exists t (who int) partitioned by (k int);
    ${repeated(12, (i) => `insert into t partition (k=${i % 6}) values (${who})`)}`;
  const runs = await Promise.all([1, 2, 3].map((who) => hivelet(cwd, script(who))));
  expect(runs.map((run) => run.stderr)).toEqual(['', '', '']);
  const sql = 'select who, count(*), count(distinct k) from t group by who order by who';
  expect(await linesOf(await sessionIn(cwd), sql)).toEqual(['1 12 6', '2 12 6', '3 12 6']);
});

test('a reader sees all of a write or none, or is told why not', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  const fill = (n) => `insert overwrite table t partition (k) select ${n}, k from keys`;
  await session.run(`create table keys as select explode(array(1, 2, 3, 4, 5, 6)) as k;
    create table t (n int) partitioned by (k int); ${fill(0)}`);
  let writer = null;
  hivelet(cwd, repeated(30, fill)).then((run) => {
    writer = run;
  });
  const seen = new Set();
  while (writer === null) {
    const sql = 'select count(*), count(distinct n) from t';
    seen.add(await linesOf(session, sql).then(String, (error) => `${error.name} ${error.kind}`));
    await new Promise(setImmediate);
  }
  expect(writer.stderr).toBe('');
  seen.delete('HiveletError io');
  expect([...seen]).toEqual(['6 1']);
});

test('a table that changes between its look-up and its listing is looked up again', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  await session.run('create table t (n int) partitioned by (k int); insert into t partition (k=1) values (1)');
  const catalog = catalogIn(cwd);
  let attempts = 0;
  const files = await catalog.withSnapshot(async () => {
    const table = catalog.get(T);
    if (attempts++ === 0) await session.run('insert into t partition (k) values (2, 1), (3, 2)');
    return catalog.listFiles(table, table.partitions);
  });
  expect(files.map((list) => list.length)).toEqual([2, 1]);
});

test('a file that took the name of a listed one is found out', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  writeFileSync(join(cwd, 'a.txt'), '1\n');
  const load = "load data local inpath 'a.txt' overwrite into table t";
  await session.run(`create table t (n int); ${load}`);
  const catalog = catalogIn(cwd);
  catalog.listFiles(catalog.get(T), []);
  await session.run(load);
  expect(() => catalog.checkReads()).toThrow('was changed by another statement');
});

test('a table is not overwritten from itself over rows that came in between', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  await session.run('create table t (n int); insert into t values (1)');
  const catalog = catalogIn(cwd);
  const table = catalog.get(T);
  catalog.listFiles(table, []);
  catalog.checkUnchanged(catalog.folderOf(table));
  await session.run('insert into t values (2)');
  expect(() => catalog.checkUnchanged(catalog.folderOf(table))).toThrow('was changed by another statement');
});

test('an owner is gone only if its process is, on this machine', () => {
  const own = ownedName();
  expect(isAbandoned(own)).toBe(false);
  expect(isAbandoned(own.replace(/^\d+/, '99999999'))).toBe(true);
  expect(isAbandoned(own.replace(/^\d+/, '99999999').replace(/@.*/, '@elsewhere'))).toBe(false);
});

test.runIf(process.platform === 'linux')('a lock frees itself even if its process id is in use again', async () => {
  const cwd = scratchFolder();
  const lock = join(cwd, 'warehouse/.hivelet/lock');
  mkdirSync(join(lock, ownedName().replace(/-\d+-/, '-1-')), { recursive: true });
  await (await sessionIn(cwd)).run('create table t (n int)');
  expect(readdirSync(lock)).toEqual([]);
});
