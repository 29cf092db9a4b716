import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { StatementRecord } from '../../src';
import { filesUnder, linesOf, scratchFolder, sessionIn } from './support';

const changed = async (session, sql) => (await session.query(sql)).written;
const identities = (folder) => filesUnder(folder).map((name) => `${name} ${statSync(join(folder, name)).ino}`);

test('only the files that hold a changed row are replaced, and the rows are counted', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  await session.run(`create table t (id int, v string) partitioned by (k int);
    insert into t partition (k) values (1, 'a', 1), (2, 'b', 1), (3, 'c', 2);
    insert into t partition (k) values (4, 'd', 1)`);
  const folder = join(cwd, 'warehouse/t');
  const before = identities(folder);
  const gone = () => before.filter((file) => !identities(folder).includes(file));

  expect(await changed(session, 'delete from t where id = 9')).toBe(0);
  expect(identities(folder)).toEqual(before);
  const merge = `merge into t using (values (1), (5)) s (id) on t.id = s.id
    when matched then update set v = 'z' when not matched then insert values (s.id, 'e', 1)`;
  expect(await changed(session, merge)).toBe(2);
  expect(gone()).toEqual([before[1]]);
  expect(await linesOf(session, 'select * from t order by id')).toEqual(['1 z 1', '2 b 1', '3 c 2', '4 d 1', '5 e 1']);
});

test('a partition keeps its own spelling and location, and one that the condition rules out is not read', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  for (const folder of ['data/m=01', 'elsewhere', 'data/m=3/delta_0000001_0000001_0000']) {
    mkdirSync(join(cwd, folder), { recursive: true });
    writeFileSync(join(cwd, folder, 'rows'), '1\n2\n');
  }
  await session.run(`create external table t (n int) partitioned by (m int) location 'data';
    msck repair table t;
    alter table t add partition (m=2) location '${cwd}/elsewhere'`);
  const partitions = await linesOf(session, 'show partitions t');
  expect(await changed(session, 'update t set n = 10 where n = 1 and m < 3')).toBe(2);
  expect(await linesOf(session, 'show partitions t')).toEqual(partitions);
  expect(await linesOf(session, 'select * from t where m < 3 order by m, n')).toEqual(['2 1', '10 1', '2 2', '10 2']);
  expect(readdirSync(join(cwd, 'data')).sort()).toEqual(['m=01', 'm=3']);

  await session.run(`alter table t add partition (m=0) location '${cwd}/elsewhere'`);
  await expect(session.run('delete from t where n = 2 and m < 3')).rejects.toThrow('two partitions share');
});

test('a bucket that loses its rows keeps a file', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  await session.run(`create table t (id int) clustered by (id) into 3 buckets;
    insert into t values (0), (1), (2);
    delete from t where id = 1`);
  const folder = join(cwd, 'warehouse/t');
  const sizes = filesUnder(folder).map((name) => `${name.slice(0, 6)} ${statSync(join(folder, name)).size}`);
  expect(sizes).toEqual(['000000 2', '000001 0', '000002 2']);
});

test.each(['textfile', 'parquet', 'orc'])('rows of %s are told apart across many splits', async (format) => {
  const settings = { 'hivelet.piece.bytes': '512', 'hivelet.batch.rows': '100', 'parquet.block.size': '2048' };
  const session = await sessionIn(scratchFolder(), { settings });
  await session.run(
    `create table t stored as ${format} as select n, n % 7 as r from (select posexplode(split(space(4999), ' ')) as (n, x)) s`,
  );
  expect(await changed(session, 'delete from t where n >= 4000 and r = 0')).toBe(143);
  expect(await changed(session, 'update t set r = -1 where r = 0')).toBe(572);
  const summary = 'select count(*), count(distinct n), sum(if(r = if(n % 7 = 0, -1, n % 7), 0, 1)) from t';
  expect(await linesOf(session, summary)).toEqual(['4857 4857 0']);
});

test('of two changes that run together, neither undoes the other', async () => {
  const cwd = scratchFolder();
  const [a, b] = [await sessionIn(cwd), await sessionIn(cwd)];
  await a.run('create table t (n int); insert into t values (0)');
  const outcomes = await Promise.allSettled([a, b].map((session) => session.run('update t set n = n + 1')));
  const succeeded = outcomes.filter(({ status }) => status === 'fulfilled').length;
  expect(succeeded).toBeGreaterThan(0);
  expect(await linesOf(a, 'select * from t')).toEqual([String(succeeded)]);
});

test('lineage tells what each action writes, and nothing of the rows that are copied', async () => {
  const records: StatementRecord[] = [];
  const session = await sessionIn(scratchFolder(), { hooks: [(record) => void records.push(record)] });
  await session.run(`create table t (id int, v string); create table s (id int, w string);
    merge into t using s on t.id = s.id when matched and w <> '' then update set v = upper(w)
      when not matched then insert values (s.id, w)`);
  const { inputs, outputs, predicates } = records[records.length - 1];
  expect(inputs).toEqual(['default.t', 'default.s']);
  expect(outputs.map(({ columns }) => columns.map(({ name, expression }) => `${name}: ${expression}`))).toEqual([
    ['v: upper(s.w)'],
    ['id: s.id', 'v: s.w'],
  ]);
  expect(predicates.map(({ expression }) => expression)).toEqual(['t.id = s.id', "s.w <> ''"]);
});

test('a row keeps its address where the keys of a join would let row groups be skipped', async () => {
  const settings = { 'hivelet.batch.rows': '100', 'parquet.block.size': '1024' };
  const session = await sessionIn(scratchFolder(), { settings });
  await session.run(`create table t stored as parquet as select n from (select posexplode(split(space(4999), ' ')) as (n, x)) s;
    create table s as select 4990 as n;
    merge into t using s on t.n = s.n when matched then delete`);
  expect(await linesOf(session, 'select count(*), sum(if(n = 4990, 1, 0)) from t')).toEqual(['4999 0']);
});
