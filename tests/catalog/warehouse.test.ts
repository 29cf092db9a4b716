import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { partitionLayoutOf } from '../../src/catalog';
import { catalogIn, filesUnder, hivelet, linesOf, scratchFolder, sessionIn } from './support';

test('nothing is created until the first write', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  await session.run('show tables; drop table if exists t; drop database if exists d; select 1');
  await expect(session.run('create table d.t (n int)')).rejects.toThrow('no database named d');
  expect(readdirSync(cwd)).toEqual([]);
});

test('at rest the folders are laid out as Hive lays them out', async () => {
  const cwd = scratchFolder();
  await (await sessionIn(cwd)).run(`create database d; create table d.t (n int, s string) partitioned by (k string);
    insert into d.t partition (k) values (1, null, '../a b')`);
  const folder = join(cwd, 'warehouse/d.db/t/k=..%2Fa b');
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(['1\x01\\N\n']);
  expect(readdirSync(join(cwd, 'warehouse/.hivelet/staging'))).toEqual([]);
});

test('a version 1 warehouse opens, wherever it is', async () => {
  const cwd = scratchFolder();
  cpSync('fixtures/warehouse-v1', join(cwd, 'warehouse'), { recursive: true });
  const session = await sessionIn(cwd);
  expect(await linesOf(session, 'select * from shop.totals order by day')).toEqual([
    '2024-03-01 12.50',
    '2024-03-02 4.00',
  ]);
  await session.run("insert into shop.sales partition (day='2024-03-03') (id) values (4)");
  expect(await linesOf(session, 'select id, amount, note from shop.sales where id > 2 order by id')).toEqual([
    '3 4.00 late',
    '4 0.00 ',
  ]);
});

test('a warehouse can be moved', async () => {
  const cwd = scratchFolder();
  await (await sessionIn(cwd)).run("create table t (n int) location 'warehouse/elsewhere'; insert into t values (1)");
  renameSync(join(cwd, 'warehouse'), join(cwd, 'moved'));
  expect(await linesOf(await sessionIn(cwd, { warehouse: join(cwd, 'moved') }), 'select * from t')).toEqual(['1']);
});

test.each([
  ['newer', (text) => text.replace('"version":1', '"version":99'), 't.json has format version 99'],
  ['cut short', (text) => text.slice(0, 40), 't.json is damaged'],
  ['empty', () => '', 't.json is damaged'],
  ['of the wrong shape', (text) => text.replace('"int"', '7'), 't.json is damaged: kind is not one of'],
  ["another table's", (text) => text.replace('"name":"t"', '"name":"u"'), 't.json is damaged: it describes u'],
])('a catalog file that is %s is refused, and left as it is', async (_, damage, message) => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  await session.run('create table t (n int); create table other (n int); insert into t values (1)');
  const file = join(cwd, 'warehouse/.hivelet/tables/default/t.json');
  const text = damage(readFileSync(file, 'utf8'));
  writeFileSync(file, text);
  const files = filesUnder(cwd);
  for (const sql of [
    'select * from t',
    'drop table t',
    'create table t (n int)',
    'insert overwrite table t select 2',
  ]) {
    await expect(session.run(sql)).rejects.toThrow(message);
  }
  expect([readFileSync(file, 'utf8'), filesUnder(cwd)]).toEqual([text, files]);
  expect(await linesOf(session, 'select count(*) from other')).toEqual(['0']);
});

test('a damaged journal is refused by name', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  await session.run('create table t (n int)');
  writeFileSync(join(cwd, 'warehouse/.hivelet/journal.json'), '{"version":1,"moves":3}');
  await expect(session.run('select * from t')).rejects.toThrow('journal.json is damaged');
});

describe('what nobody could mean to delete is not deleted', () => {
  test.each([
    ["insert overwrite directory '.' select 1", 'is the working folder'],
    ["insert overwrite directory '..' select 1", 'holds the home folder'],
    ["insert overwrite local directory '../home' select 1", 'is the home folder'],
    ["insert overwrite directory 'link' select 1", 'is the home folder'],
    ["insert overwrite directory 'warehouse' select 1", 'is the warehouse'],
    ["insert overwrite directory 'warehouse/.hivelet/tables' select 1", "the warehouse's catalog"],
    ["create external table e (n int) location '.'; insert overwrite table e select 1", 'is the working folder'],
    ["create table m (n int) location '../home'; drop table m", 'is the home folder'],
    ["create table m (n int) location 'warehouse'; truncate table m", 'is the warehouse'],
    ['dfs -rm -r ../home', 'is the home folder'],
    ['dfs -mv warehouse elsewhere', 'is the warehouse'],
  ])('%s', async (sql, message) => {
    const root = scratchFolder();
    const [cwd, home] = [join(root, 'work'), join(root, 'home')];
    for (const folder of [cwd, home]) {
      mkdirSync(folder);
      writeFileSync(join(folder, 'keep'), '');
    }
    symlinkSync(home, join(cwd, 'link'));
    const run = await hivelet(cwd, `create table t as select 1; ${sql}`, { HOME: home });
    expect([run.code, run.stderr]).toEqual([1, expect.stringContaining(message)]);
    for (const kept of ['work/keep', 'home/keep', 'work/warehouse/t']) expect(existsSync(join(root, kept))).toBe(true);
  });
});

test.each([
  ["create table t (n int) tblproperties ('skip.header.line.count'='1'); insert into t values (1)", 'will skip some'],
  [
    'create external table t (n int); insert into t values (1); drop table t; create table t (n int)',
    'will delete them',
  ],
])('%s earns a notice', async (sql, text) => {
  const notices = [];
  await (await sessionIn(scratchFolder(), { onNotice: (notice) => notices.push(notice) })).run(sql);
  expect(notices).toEqual([expect.stringContaining(text)]);
});

test('checking a script touches no file and needs no mount', async () => {
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, 'a.hql'),
    `create external table e (a int) partitioned by (k int) location 'hdfs://x/e';
    alter table e add partition (k=1); create table m as select * from e; alter table m rename to n;
    insert overwrite directory 'out' select a from n; dfs -rm a.hql; drop table n`,
  );
  execFileSync(resolve('bin/hivelet'), ['check', 'a.hql'], { cwd });
  expect(readdirSync(cwd)).toEqual(['a.hql']);
});

test('temporary tables go with their session', async () => {
  const cwd = scratchFolder();
  const [first, second] = [await sessionIn(cwd), await sessionIn(cwd)];
  await first.run('create temporary table t as select 1 as n');
  expect(await linesOf(second, 'show tables')).toEqual([]);
  await first.close();
  expect(readdirSync(join(cwd, 'warehouse/.hivelet/staging'))).toEqual([]);
});

test('a table reads gzip and skips hidden files, and names what it cannot read', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  const files = {
    'text/a.gz': gzipSync('1\n'),
    'text/union/b': '2\n',
    'text/_SUCCESS': '3\n',
    'text/.a.crc': '4\n',
    'orc/000000_0': 'ORC\x11\x00\x00\x0a\x06',
    'packed/a.lzo': 'LZO',
  };
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(join(cwd, name, '..'), { recursive: true });
    writeFileSync(join(cwd, name), bytes);
  }
  await session.run(`create external table text (n int) location 'text';
    create external table orc (n int) stored as orc location 'orc';
    create external table packed (n int) location 'packed'`);
  expect(await linesOf(session, 'select * from text')).toEqual(['1', '2']);
  await expect(session.run('select * from orc')).rejects.toThrow('may have been cut short');
  await expect(session.run('select * from packed')).rejects.toThrow('compressed with lzo');
});

test('SHOW CREATE TABLE prints a statement that makes the same table', async () => {
  const session = await sessionIn(scratchFolder());
  await session.run(String.raw`create external table t (
      id int not null comment 'it\'s; here', s struct<${'`from`'}:string> , d decimal(5,2) default 1.5, primary key (id) disable)
    comment 'two\nlines' partitioned by (k string) clustered by (id) sorted by (d desc) into 2 buckets skewed by (id) on (1, 2)
    row format delimited fields terminated by '\001' escaped by '\\' location 'data' tblproperties ('__proto__'='x')`);
  const first = await linesOf(session, 'show create table default.t');
  await session.run(`drop table t; ${first.join('\n')}`);
  expect(await linesOf(session, 'show create table default.t')).toEqual(first);
  expect(first).toContain("  '__proto__'='x', ");
});

test('a table takes 50,000 partitions', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  await session.run('create table t (n int) partitioned by (k int)');
  // They are declared without folders, which a slow disk would take minutes to make.
  const catalog = catalogIn(cwd);
  const table = catalog.get({ database: 'default', name: 't' });
  const layout = partitionLayoutOf(table);
  const partitions = Array.from({ length: 50_000 }, (_, k) => ({ values: [String(k)], layout }));
  catalog.change((transaction) => transaction.put({ ...table, partitions }));
  await session.run(
    'insert into t partition (k) values (1, 49999), (2, 50000); alter table t drop partition (k < 10000)',
  );
  expect(await linesOf(session, 'show partitions t')).toHaveLength(40_001);
  expect(await linesOf(session, 'select sum(n) from t')).toEqual(['3']);
});

test('only a table that version 1 cannot describe is stored as version 2', async () => {
  const cwd = scratchFolder();
  const session = await sessionIn(cwd);
  await session.run(`create table plain (a int not null, primary key (a)) using parquet;
    insert into plain values (1); update plain set a = 2;
    create table checked (a int check (a > 0));
    create materialized view stored as select a from plain`);
  const versionOf = (name) =>
    JSON.parse(readFileSync(join(cwd, `warehouse/.hivelet/tables/default/${name}.json`), 'utf8')).version;
  expect(['plain', 'checked', 'stored'].map(versionOf)).toEqual([1, 2, 2]);

  const later = await sessionIn(cwd);
  await expect(later.run('insert into checked values (0)')).rejects.toThrow('CHECK (a > 0)');
  await later.run(
    'update plain set a = 3; alter materialized view stored rebuild; alter table checked drop constraint checked_check_1',
  );
  expect(await linesOf(later, 'select * from stored')).toEqual(['3']);
  expect(versionOf('checked')).toBe(1);
});

test.each([
  'table t (a int check (a > 0), constraint off check (a < 9) disable)',
  'materialized view t partitioned on (b) as select 1 as a, 2 as b',
])('SHOW CREATE TABLE can make %s again', async (definition) => {
  const session = await sessionIn(scratchFolder());
  await session.run(`create ${definition}`);
  const text = (await linesOf(session, 'show create table t')).join('\n');
  await session.run(`drop ${definition.split(' t ')[0]} t; ${text}`);
  expect((await linesOf(session, 'show create table t')).join('\n')).toBe(text);
  expect(text).toMatch(/\(a > 0\) ENABLE.*\(a < 9\) DISABLE|PARTITIONED ON.*AS select/s);
});
