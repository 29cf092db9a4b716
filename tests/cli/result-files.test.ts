import { expect, test } from 'vitest';
import { lines, printed, until, workspace } from './harness';

test.each(['parquet', 'orc', 'avro'])('a result goes to a file of %s, and through a pipe', (format) => {
  const { shell } = workspace();
  const query = "select 1 id, 'a' id, null nothing, array() none, timestamp '1969-12-31 23:59:58.123456' t";
  const { stdout, stderr } = shell(`set -e; hivelet -o x.${format} "set a=1; ${query}"
    hivelet --format ${format} "set b=2; set b; select * from 'x.${format}'" | hivelet "select * from stdin"`);
  expect(stdout).toBe('id,id_2,nothing,none,t\n1,a,,[],1969-12-31 23:59:58.123456\n');
  expect(stderr).toMatch(/another is written as id_2\nb=2\n$/);
});

test('a column that widens late has its final type in the file, even from a pipe', () => {
  const { shell } = workspace({ 'in.csv': `n\n${lines(200_000, String)}late\n` });
  const check = `hivelet "select count(*) c, max(n) m from 'x.avro'"`;
  const run = shell(`cat in.csv | hivelet -S -o x.avro "select * from stdin" && ${check}`);
  expect(run).toMatchObject({ stdout: 'c,m\n200001,late\n', status: 0 });
});

test('text goes by the extension, or by --format, and may be compressed', () => {
  const { shell } = workspace();
  const run = shell(`hivelet -o a.JSONL.gz "select 1 a" && gunzip -c a.JSONL.gz
    hivelet -o b.txt --format hive "select 2; select 3" && cat b.txt`);
  expect(run).toEqual(printed('{"a":1}\n2\n3\n'));
});

test('a query may replace its own input, through a link, and the mode stays', () => {
  const { shell, files } = workspace({ 'a.csv': 'n\n1\n2\n' });
  const run = shell(`chmod 600 a.csv; ln -s a.csv link.csv
    hivelet -o link.csv "select n + 1 n from 'a.csv'" && cat a.csv && stat -c %a a.csv`);
  expect(run).toEqual(printed('n\n2\n3\n600\n'));
  expect(files()).toEqual(['a.csv', 'link.csv']);
});

test.each([
  ['old.csv', 'select 1; select 2', 'a second result, and old.csv holds only one'],
  ['old.csv', 'select 1; drop view 1', 'error'],
  ['old.csv', 'set a=1', 'no statement gave rows'],
  ['new.xlsx', 'select 1', 'does not tell a format'],
  ['new.orc.gz', 'select 1', 'ORC compresses its own data'],
  ['new.avro', 'select 1 `a b`', "Avro cannot hold the name 'a b'"],
  ['absent/new.csv', 'select 1', 'cannot write absent/new.csv'],
])('-o %s with %s fails, and leaves the folder as it was', (file, sql, message) => {
  const { run, files, read } = workspace({ 'old.csv': 'old' });
  const { stderr, status } = run('-o', file, sql);
  expect(stderr).toContain(message);
  expect(status).not.toBe(0);
  expect([files(), read('old.csv')]).toEqual([['old.csv'], 'old']);
});

test('a binary format is not shown on a terminal', async () => {
  const child = workspace().onTerminal('hivelet --format parquet "select 1"');
  expect(await until(child.stdout, 'redirect')).toContain('Parquet cannot be shown on a terminal');
});
