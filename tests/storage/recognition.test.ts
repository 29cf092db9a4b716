import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { open } from '../../src';
import { folderOf } from '../formats/files';

async function sessionWith(files) {
  const cwd = folderOf(files);
  const session = await open({ cwd, warehouse: join(cwd, 'warehouse') });
  onTestFinished(() => session.close());
  return { run: (sql) => session.run(sql), rows: async (sql) => (await session.query(sql)).toArray() };
}

test.each(['ORCL', 'ORC', 'PAR1', 'Obj', 'SEQ', 'RCF', 'ORCé'])('text that starts with %s is text', async (word) => {
  const { run, rows } = await sessionWith({
    'usual/a': `${word}\x011`,
    'unusual/a': `${word}\x1f1\n`,
    'bare.txt': `${word}\x01n\nx\x011\n`,
  });
  await run(`create external table usual (s string, n int) location 'usual';
    create external table unusual (s string, n int) row format delimited fields terminated by '\\037' location 'unusual';
    create table loaded like usual; load data local inpath 'usual/a' into table loaded`);
  for (const table of ['usual', 'unusual', 'loaded'])
    expect(await rows(`select * from ${table}`)).toEqual([{ s: word, n: 1 }]);
  expect(await rows("select count(*) = 1 as ok from 'bare.txt'")).toEqual([{ ok: true }]);
});

test("a table's file is known by its bytes, whatever its name", async () => {
  const { run, rows } = await sessionWith({ 'text/000000_0': '1\n' });
  await run("insert overwrite directory 'columns' stored as parquet select 7 as n");
  for (const format of ['orc', 'avro', 'rcfile', 'sequencefile', 'parquet']) {
    await run(`create external table t_${format} (n int) stored as ${format} location 'columns'`);
    expect(await rows(`select n from t_${format}`), format).toEqual([{ n: 7 }]);
  }
  await run(`create external table a (n int) location 'columns';
    create external table b (n int) stored as parquet location 'text'`);
  await expect(rows('select * from a')).rejects.toThrow('holds Parquet, but the table is stored as text');
  await expect(rows('select * from b')).rejects.toThrow('holds text, but the table is stored as Parquet');
});

test('a join is planned by the rows that footers count, and not by the sizes of files', async () => {
  const { run, rows } = await sessionWith({});
  await run(`create table many stored as parquet as select 1 as k from (select explode(split(space(50000), ' '))) t;
    create table few stored as parquet as
      select pos as k, sha2(string(pos), 512) as s from (select posexplode(split(space(2000), ' '))) t`);
  const plan = async (from) =>
    (await rows(`explain select count(*) from ${from} on many.k = few.k`)).flatMap(Object.values).join('\n');
  for (const from of ['many join few', 'few join many']) expect(await plan(from)).toMatch(/holding few/);
});
