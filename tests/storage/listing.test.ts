import { rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { open } from '../../src';
import { HiveletError } from '../../src/errors';
import { localFileSystem, openFile, readRange } from '../../src/storage';
import { matchGlob } from '../../src/storage/glob';
import { failureOf, folderOf } from '../formats/files';

async function sessionIn(cwd) {
  const session = await open({ cwd, warehouse: join(cwd, 'warehouse') });
  onTestFinished(() => session.close());
  return session;
}

describe('a glob', () => {
  const names = ['a/x.csv', 'a/deep/y.csv', 'b/x.csv', 'b/x (1).csv', 'c.csv', '!d.csv', '.e.csv'];
  const root = folderOf(Object.fromEntries(names.map((name) => [name, ''])));
  const found = async (pattern, files = localFileSystem) =>
    (await matchGlob(files, root, pattern)).map((path) => relative(root, path));

  test.each([
    ['*/x.csv', ['a/x.csv', 'b/x.csv']],
    ['**/?.csv', ['a/deep/y.csv', 'a/x.csv', 'b/x.csv', 'c.csv']],
    ['{a/deep,b}/?.csv', ['a/deep/y.csv', 'b/x.csv']],
    ['{a,b}/x.*', ['a/x.csv', 'b/x.csv']],
    ['[!a]/x.csv', ['b/x.csv']],
    ['[^b]/x.csv', ['a/x.csv']],
    ['b/* (1).csv', ['b/x (1).csv']],
    ['!*', ['!d.csv']],
    ['*.csv', ['!d.csv', 'c.csv']],
  ])('%s', async (pattern, expected) => {
    expect(await found(pattern)).toEqual(expected);
  });

  test('fails on a folder that cannot be listed, but only if it has to look there', async () => {
    // The superuser can list any real folder.
    const files = {
      stat: (path) => localFileSystem.stat(path),
      list(folder) {
        if (folder === join(root, 'b')) throw new HiveletError('io', 'cannot list b');
        return localFileSystem.list(folder);
      },
    };
    await expect(found('*/*.csv', files)).rejects.toThrow('cannot list b');
    await expect(found('**/*.csv', files)).rejects.toThrow('cannot list b');
    expect(await found('a*/*.csv', files)).toEqual(['a/x.csv']);
  });
});

test.each([
  ['leads back to itself', 'b'],
  ['leads nowhere', '../unmounted'],
])('a folder whose link %s is named', async (_, target) => {
  const cwd = folderOf({ 'logs/a/x.csv': '1\n' });
  symlinkSync(target, join(cwd, 'logs/b'));
  const session = await sessionIn(cwd);
  await session.run("create external table e (n int) location 'logs'; create table t (n int)");
  for (const sql of [
    "select * from 'logs/*/*.csv'",
    "select * from 'logs/**/*.csv'",
    "select * from 'logs'",
    'select * from e',
    "load data local inpath 'logs/*/*.csv' into table t",
    'dfs -cat logs/*/*.csv',
  ]) {
    await expect(session.run(sql), sql).rejects.toThrow(/cannot read .*logs\/b/);
  }
});

describe('a transactional layout', () => {
  test.each([
    'base_0000002/000000_0',
    'base_0000002_v0000007/bucket_00000',
    'delta_0000003_0000003_0000/bucket_00000',
    'delete_delta_0000004_0000004_0000/bucket_00000',
    'delta_12345678_12345678/bucket_00001',
  ])('with %s is refused', async (file) => {
    const session = await sessionIn(folderOf({ [`d/k=1/${file}`]: 'n\n1\n', 'd/k=2/000000_0': 'n\n2\n' }));
    await session.run(`create external table whole (s string) location 'd/k=1';
      create external table parts (s string) partitioned by (k int) location 'd'; msck repair table parts`);
    for (const from of ['whole', 'parts', "'d'", "'d/*/*'"]) {
      expect(await failureOf(session.run(`select * from ${from}`))).toMatch(
        /k=1 holds a transactional table.*--connect/,
      );
    }
    expect(await (await session.query("select s from parts where k = 2 and s <> 'n'")).toArray()).toEqual([{ s: '2' }]);
  });

  test('is not overwritten', async () => {
    const session = await sessionIn(folderOf({ 'd/base_0000001/000000_0': '1\n' }));
    await session.run("create external table t (n int) location 'd'");
    await expect(session.run('insert overwrite table t select 2')).rejects.toThrow('transactional table');
  });

  test('is not seen in folders named by dates, nor in one version that is named', async () => {
    const session = await sessionIn(folderOf({ 'd/base_20240101/a': 's\nx\n', 'e/base_0000001/a': 's\nx\n' }));
    for (const path of ['d', 'e/base_0000001'])
      expect(await (await session.query(`select s from '${path}'`)).toArray()).toEqual([{ s: 'x' }]);
  });
});

describe('a read that a change overtakes', () => {
  test('says that the table was overwritten', async () => {
    const cwd = folderOf({});
    const [reader, writer] = [await sessionIn(cwd), await sessionIn(cwd)];
    await writer.run(`create table t (n int); ${'insert into t values (1);'.repeat(20)}`);
    const read = async () => {
      for await (const _ of await reader.query('select * from t'))
        await writer.run('insert overwrite table t select 2');
    };
    expect(await failureOf(read())).toMatch(/was removed while this statement was reading.*overwritten/);
  });

  test.each([
    ['removed', rmSync],
    ['cut short', (path) => truncateSync(path, 2)],
  ])('says that the file was %s', async (how, change) => {
    const path = join(folderOf({ a: 'abcd' }), 'a');
    const file = openFile({ path, name: 'a', size: 4 });
    onTestFinished(() => file.close());
    change(path);
    await expect(readRange(file, 0, 4)).rejects.toThrow(`a was ${how}`);
  });
});
