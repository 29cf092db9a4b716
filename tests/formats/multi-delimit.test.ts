import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { randomNumbers, sessionWith } from './containers';

const format = (delimiter, place = 'serde2') =>
  `row format serde 'org.apache.hadoop.hive.${place}.MultiDelimitSerDe'
   with serdeproperties ('field.delim'='${delimiter}', 'collection.delim'=':', 'mapkey.delim'='@')`;

test.each(['||', '|a|', 'a|', '§', '1'])('rows are cut at %s as a plain split cuts them', async (delimiter) => {
  const random = randomNumbers(7);
  const pieces = ['|', 'a', '\x01', '§', '1', delimiter];
  const lines = Array.from({ length: 500 }, () => Array.from({ length: random(12) }, () => pieces[random(6)]).join(''));
  const { run, rows } = await sessionWith({
    't/a': `${lines.join('\r\n')}\n`,
    't/b.gz': gzipSync(`${lines.join('\n')}\n`),
  });
  await run(
    `set hivelet.piece.bytes=300; create external table t (a string, b string, c string) ${format(delimiter)} location 't'`,
  );
  const expected = lines.map((line) => [...line.split(delimiter), null, null].slice(0, 3));
  expect(await rows('select * from t')).toEqual([...expected, ...expected]);
});

test.each(['serde2', 'contrib.serde2'])('the SerDe in %s writes what it reads', async (place) => {
  const { cwd, run, rows } = await sessionWith();
  await run(`insert overwrite directory 't' ${format('[,]', place)} select 7, array('a', ','), map('k', 1), string(null);
    create external table t (n int, a array<string>, m map<string,int>, s string) ${format('[,]', place)} location 't'`);
  expect(readFileSync(join(cwd, 't/000000_0'), 'utf8')).toBe('7[,]a:,[,]k@1[,]\\N\n');
  expect(await rows("select n, a[1], m['k'], s from t")).toEqual([[7, ',', 1, null]]);
});

test('a value that would move a cut is refused, as is a table with no delimiter', async () => {
  const { run, rows } = await sessionWith();
  await run(`create table t (a string, b string) ${format('||')}; insert into t values ('|x', '|')`);
  expect(await rows('select * from t')).toEqual([['|x', '|']]);
  await expect(run("insert into t values ('x|', 'y')")).rejects.toThrow('a value of a holds or runs into');
  await expect(run("insert into t values ('x', 'y||')")).rejects.toThrow('a value of b holds');
  await expect(run(`create table u (a string) ${format('')}`)).rejects.toThrow('needs the SerDe property field.delim');
});
