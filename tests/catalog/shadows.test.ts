import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { discardShadows, listShadows, shadowNamed } from '../../src/catalog';
import { production, tablesAt } from './production';
import { catalogIn, linesOf, scratchFolder, sessionIn } from './support';

const OVERWRITE = "insert overwrite table daily partition (day = 2) values (9, 'x')";

const shadowsIn = (cwd) => listShadows(catalogIn(cwd).shadows).map(({ name, state }) => `${name} ${state}`);
const discard = (cwd, name) =>
  discardShadows(catalogIn(cwd), (all) => [shadowNamed(all, name, 'mart')]).map((shadow) => shadow.name);

describe('shadows', () => {
  const site = production('mount');
  const { root, session } = site;

  test("ANALYZE of production's table says that it stores nothing", async () => {
    const { cwd, run, notices } = await session();
    await run('analyze table daily partition (day) compute statistics');
    expect([notices, shadowsIn(cwd)]).toEqual([[expect.stringContaining('ANALYZE stores nothing')], []]);
  });

  test('reading makes none, and no warehouse', async () => {
    const { cwd, rows, notices } = await session();
    expect(await rows('select name from first order by id')).toEqual(['a', 'b']);
    expect([notices, readdirSync(cwd)]).toEqual([[], []]);
  });

  test.each([
    [OVERWRITE, 'mart.daily now has a local shadow', 'mart.daily changed'],
    ["alter table shops set tblproperties ('a' = 'b')", 'mart.shops now has a local shadow', 'mart.shops changed'],
    ['create or replace view first as select 1', 'mart.first now has a local shadow', 'mart.first replaced'],
    ['drop table if exists shops', 'mart.shops is now hidden here', 'mart.shops dropped'],
    ['create table if not exists made as select 1', 'mart.made is made only here', 'mart.made new'],
    ["alter database mart set dbproperties ('a' = 'b')", 'the database mart now has a local shadow', 'mart changed'],
  ])('%s is told once, and listed', async (sql, notice, listed) => {
    const first = await session();
    await first.run(`${sql}; ${sql}`);
    expect(first.notices).toEqual([expect.stringContaining(notice)]);
    const second = await session(first.cwd);
    await second.run(sql);
    expect(second.notices).toEqual([]);
    expect(shadowsIn(first.cwd)).toEqual([listed]);
  });

  test("the partitions that were not written stay production's, even those that it adds later", async () => {
    const { run, rows } = await session();
    await run(OVERWRITE);
    const tables = tablesAt(root);
    tables['mart.daily'].partitions = [['2'], { values: ['4'], location: `${root}/landing` }];
    await site.metastore.hold(tables);
    expect(await rows('select * from daily order by day')).toEqual(['9 x 2', '6 h 4']);
  });

  test('a discard takes what was written in the folders of its table too, and leaves the rest', async () => {
    const { cwd, run, rows } = await session();
    await run(`${OVERWRITE}; dfs -rm -r ${root}/daily/day=1; truncate table shops; alter table logs rename to moved`);
    expect(discard(cwd, 'daily')).toEqual(['mart.daily', `${root}/daily/day=1`]);
    expect(discard(cwd, 'mart.logs')).toEqual(['mart.moved']);
    expect(shadowsIn(cwd)).toEqual(['mart.shops changed']);
    expect(await rows('select name from daily order by name')).toEqual([...'abcde']);
    expect(await rows('select * from shops')).toEqual([]);
    expect(() => discard(cwd, 'shop')).toThrow('no shadow named shop');
  });

  test("a table of the user's own is no shadow, even when it is renamed", async () => {
    const cwd = scratchFolder();
    await (await sessionIn(cwd)).run('create table mine as select 1');
    const { run } = await session(cwd);
    await run(
      'alter table default.mine rename to default.ours; create database scratch; create table scratch.t (a int)',
    );
    await run('create table made (a int); alter table made rename to scratch.made');
    expect(shadowsIn(cwd)).toEqual(['scratch.made new']);
  });

  test.each([
    [{ columns: 'id bigint, name string' }, 'lost the columns (id int) and gained the columns (id bigint)'],
    [{ storedAs: 'orc' }, 'changed its format'],
    [{ location: `${root}/landing` }, `moved to ${root}/landing`],
  ])('a change in production is reported: %j', async (change, report) => {
    const { run, rows, notices } = await session();
    await run("insert overwrite table shops values (7, 'x')");
    const tables = tablesAt(root);
    await site.metastore.hold({ ...tables, 'mart.shops': { ...tables['mart.shops'], ...change } });
    await run('describe shops');
    expect(await rows('select * from shops')).toEqual(['7 x']);
    expect(notices.slice(1)).toEqual([
      `the shadow mart.shops is out of date: production's mart.shops has since ${report}`,
    ]);
  });

  test('a shadow is not read once production has partitioned its table otherwise', async () => {
    const { run, rows } = await session();
    await run(OVERWRITE);
    const tables = tablesAt(root);
    await site.metastore.hold({ ...tables, 'mart.daily': { ...tables['mart.daily'], partitionedBy: 'month int' } });
    await expect(rows('select * from daily')).rejects.toThrow('the partitions of the shadow mart.daily cannot be read');
  });

  test('without the metastore a table is whole or refused, and production is still kept from writes', async () => {
    const { cwd, run } = await session();
    await run(`${OVERWRITE}; insert into shops values (3, 'east')`);
    const alone = await session(cwd, { metastore: undefined });
    expect(await alone.rows('select id from shops order by id')).toEqual(['1', '2', '3']);
    expect(alone.notices).toEqual([expect.stringContaining(`do not show without --metastore ${site.metastore.uri}`)]);
    for (const sql of ['select count(*) from daily', 'show partitions daily', OVERWRITE]) {
      await expect(alone.run(sql)).rejects.toThrow(
        'mart.daily is a shadow, and its other partitions are in production',
      );
    }
    await alone.run(`drop table shops; drop table daily; insert overwrite directory '${root}/logs' select 1`);
    const unmounted = await session(cwd, { mounts: {} });
    await expect(unmounted.rows('select * from first')).rejects.toThrow('no table named mart.daily');
  });

  test("they are not laid over another metastore's tables", async () => {
    const { cwd, run } = await session();
    await run(OVERWRITE);
    const metastore = site.metastore.uri.replace('127.0.0.1', 'localhost');
    await expect(session(cwd, { metastore })).rejects.toThrow('holds shadows of another metastore');
  });

  test('a job can replace a partition whose files are out of reach', async () => {
    const { run, rows } = await session(undefined, { mounts: {} });
    await run(`dfs -rm -r -f ${root}/daily/day=2; ${OVERWRITE}; dfs -touchz ${root}/daily/day=2/_SUCCESS`);
    expect(await rows('select * from daily where day = 2')).toEqual(['9 x 2']);
    await expect(rows('select * from daily')).rejects.toThrow('no --mount stands for that');
  });
});

describe.each(['mount', 'file'] as const)('files of production that are on this disk, by %s', (placement) => {
  const { root, folder, session } = production(placement);

  // No statement has named a table before these run.
  test.each([
    `insert overwrite local directory '${folder}/shops' select 1`,
    `insert overwrite local directory '${folder}/daily/day=9' select 1`,
    `insert overwrite local directory '${dirname(folder)}' select 1`,
    "insert overwrite local directory 'link' select 1",
    "insert overwrite directory 'warehouse/link' select 1",
    "create table t (a int) location 'warehouse/link'; drop table t",
    `dfs -get -f mine.txt ${folder}/shops/000000_0`,
    `dfs -getmerge mine.txt ${folder}/shops/000000_0`,
    `dfs -moveFromLocal ${folder}/shops/000000_0 taken`,
    'dfs -rm warehouse/link/000000_0',
    "load data inpath 'warehouse/link/000000_0' into table logs partition (day = 1)",
  ])('are not reached by %s', async (sql) => {
    const { cwd, run } = await session();
    mkdirSync(join(cwd, 'warehouse'));
    for (const link of ['link', 'warehouse/link']) symlinkSync(join(folder, 'shops'), join(cwd, link));
    writeFileSync(join(cwd, 'mine.txt'), 'mine');
    await expect(run(sql)).rejects.toThrow(/refusing to change .*production/);
  });

  test('are not reached without the metastore, if their table has a shadow', async () => {
    const { cwd, run } = await session();
    await run(OVERWRITE);
    const alone = await session(cwd, { metastore: undefined });
    const sql = `insert overwrite local directory '${folder}/daily/day=1' select 1`;
    await expect(alone.run(sql)).rejects.toThrow(/refusing to change .*production/);
  });

  test('are only hidden by a statement that names their path', async () => {
    const { cwd, run, rows } = await session();
    await run(`create table t (a int) location '${folder}'; drop table t; dfs -rm -r -f ${folder}/shops`);
    await run("insert overwrite local directory 'out' select 1");
    expect(readFileSync(join(cwd, 'out/000000_0'), 'utf8')).toBe('1\n');
    await expect(rows(`select * from '${folder}/landing/new.txt'`)).rejects.toThrow(/no such file|no files/);
  });

  test('are not replaced by dfs unless it is told to', async () => {
    const { cwd, run } = await session();
    await expect(run(`dfs -touchz ${root}/shops/000000_0`)).rejects.toThrow('is not an empty file');
    await expect(run(`dfs -cp ${root}/landing/new.txt ${root}/shops/000000_0`)).rejects.toThrow('already exists');
    await expect(run(`dfs -mkdir ${root}/shops`)).rejects.toThrow('already exists');
    await expect(run(`dfs -rm ${root}/shops`)).rejects.toThrow('is a folder');
    expect(shadowsIn(cwd)).toEqual([]);
  });
});

describe('a folder in S3', () => {
  const { session } = production('s3');

  test('is written to a local one that is named, with or without a metastore', async () => {
    const { cwd, run, rows, notices } = await session(undefined, { metastore: undefined, database: undefined });
    await run("insert overwrite directory 's3://lake/landing' stored as parquet select 7 n");
    const local = join(cwd, 'warehouse/shadow.files/s3/lake/landing');
    expect(notices).toEqual([`what is written to s3://lake/landing is kept in ${local}; the original is not changed`]);
    expect(await linesOf(await sessionIn(scratchFolder()), `select * from '${local}'`)).toEqual(['7']);
    expect(await rows("select * from 's3a://lake/landing/'")).toEqual(['7']);

    expect(discard(cwd, 's3n://lake/landing')).toEqual(['s3://lake/landing']);
    expect(existsSync(local)).toBe(false);
    expect(await rows('dfs -cat s3://lake/landing/*')).toEqual(['6,h']);
  });

  test('does not lead to other local files by `..`', async () => {
    const { cwd, run } = await session();
    writeFileSync(join(cwd, 'mine.txt'), 'mine');
    await run('dfs -rm -f hdfs://nn/x; dfs -rm -f hdfs://nn/x/*/../../../../../../mine.txt');
    expect(existsSync(join(cwd, 'mine.txt'))).toBe(true);
  });

  test("shows dfs the local files among production's", async () => {
    const { cwd, run, rows } = await session();
    await run('dfs -mv s3://lake/landing/new.txt s3://lake/daily/day=2; dfs -rm s3://lake/daily/day=2/000000_0');
    const listed = await rows('dfs -ls s3://lake/daily/day=2');
    expect(listed).toEqual([
      'Found 2 items',
      expect.stringMatching(/ 4 .* s3:.*000001_0$/),
      expect.stringMatching(/new.txt$/),
    ]);
    await run('dfs -getmerge s3://lake/daily all.txt');
    expect(readFileSync(join(cwd, 'all.txt'), 'utf8')).toBe('1,a\n2,b\n2,d\n6,h\n');
  });
});
