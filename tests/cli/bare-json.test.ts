import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { printed, until, workspace } from './harness';

describe('numbers in quotes', () => {
  const files = { 'a.jsonl': '{"v":"8","name":"Ada"}\n{"v":"100","name":"Bo"}\n' };

  test('are said to be ordered as text, with the option that changes it', () => {
    const { stdout, stderr } = workspace(files).run("select max(v) as v from 'a.jsonl'");
    expect(stdout).toBe('v\n8\n');
    expect(stderr).toMatch(/column v is ordered as text, since it holds '"8"'; --types/);
  });

  test('are numbers with that option, and words need no note', () => {
    const query = "select max(v) as v, max(name) as name from 'a.jsonl'";
    expect(workspace(files).run('--types', 'v=int', query)).toEqual(printed('v,name\n100,Bo\n'));
  });
});

test('--null and --comment apply to JSON Lines', () => {
  const folder = workspace({ 'a.jsonl': '// export\n{"v":8,"s":"n/a"}\n{"v":"n/a","s":"x"}\n// more\n{"v":100}\n' });
  const query = "select max(v) as v, count(s) as s, count(*) as n from 'a.jsonl'";
  expect(folder.run('--null', 'n/a', '--comment', '//', query)).toEqual(printed('v,s,n\n100,1,3\n'));
  expect(folder.run(query).stderr).toMatch(/:1: error: the line is not valid JSON\s+hint: it is \/\/ export/);
});

test('a time with an offset has an hour, and is found as the file spells it', () => {
  const folder = workspace({ 'a.jsonl': '{"at":"2024-03-25T14:30:00Z"}\n{"at":"2024-03-25T23:30:00+02:00"}\n' });
  const query = "select hour(at) as h from 'a.jsonl' where at > '2024-03-25T14:30:00Z'";
  expect(folder.shell(`TZ=UTC hivelet "${query}"`)).toEqual(printed('h\n21\n'));
});

describe('a JSON document', () => {
  const records = [
    { n: 1, s: '}],"\\', tags: [{ k: 'é' }] },
    { n: 2, s: '{\n', tags: [] },
  ];
  const asLines = printed(records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  const query = (table) => ['--format', 'jsonl', `select * from ${table}`];

  test.each([
    ['an array on one line', JSON.stringify(records)],
    ['an indented array from Windows', `\ufeff${JSON.stringify(records, null, '\t').replaceAll('\n', '\r\n')}`],
    ['indented objects', records.map((record) => JSON.stringify(record, null, 2)).join('\n')],
    ['objects with nothing between them', records.map((record) => JSON.stringify(record)).join('')],
    ['a compressed array', gzipSync(JSON.stringify(records))],
  ])('that is %s is read from a file and from a pipe', (_, contents) => {
    const folder = workspace({ data: contents });
    expect(folder.run(...query("'data'"))).toEqual(asLines);
    expect(folder.pipe(contents, ...query('stdin'))).toEqual(asLines);
  });

  test('may lie beside JSON Lines and an empty array', () => {
    const files = { 'd/a.json': '[]\n', 'd/b.json': '{"n":1}\n', 'd/c.json': '{\n"n":2\n}', 'd/d.json': '[{"n":4}]' };
    expect(workspace(files).run("select sum(n) as n from 'd'")).toEqual(printed('n\n7\n'));
  });

  test('that hivelet printed is read back, past the sample', () => {
    const rows = "select i as n, repeat('x', 50) as s from (select posexplode(split(space(29999), ' ')) as (i, e)) t";
    const line = `hivelet --format json "${rows}" | hivelet "select count(*) as c, max(n) as n from stdin"`;
    expect(workspace().shell(line)).toEqual(printed('c,n\n30000,29999\n'));
  });

  test('gives its first rows before its end has come', async () => {
    const child = workspace().start('select n from stdin');
    child.stdin.write('[\n  {"n":41},\n');
    await until(child.stdout, '41');
    child.stdin.end('  {"n":42}\n]\n');
    expect(await until(child.stdout, '42')).toBe('42\n');
  });

  test.each([
    ['[\n{"n":1},\n{"n":2}', /:3.*array is never closed/],
    ['[\n{"n":1},\n{\n"n":', /:3.*object that opens here is never closed/],
    ['[\n{"n":1},\n2]', /:3.*must be a JSON object/],
    ['[\n{\n"n":1\n},\n{\n"n" 2\n}]', /:5.*not valid JSON/],
  ])('%j is refused at the right line', (contents, message) => {
    expect(workspace({ 'a.json': contents }).run("select * from 'a.json'").stderr).toMatch(message);
  });
});
