import { expect, test } from 'vitest';
import { lines, workspace } from './harness';

test('each kind of bad row is set aside as it is, and counted', () => {
  const bad = ['2,3,4', '"x"y,5', '6,"oops', 'seven,7', '8,"never closed'];
  const { run, read, litter } = workspace({ 'a.csv': `a,b\n1,"two\nlines"\n${bad.join('\n9,"ok"\n')}\n9,ok` });
  const { stdout, stderr } = run('--rejects', 'bad.txt', '--types', 'a=int', "select count(*) as n from 'a.csv'");
  expect([stdout, read('bad.txt'), litter()]).toEqual(['n\n6\n', `${bad.join('\n')}\n`, []]);
  expect(stderr).toMatch(/a.csv:4: the row has 3 cells.*set 5 bad rows aside in bad.txt/s);
});

test.each([
  [`hivelet $OPTIONS "select count(b) as n from 'a.csv'"`],
  [`cat a.csv | hivelet $OPTIONS "select count(b) as n from stdin"`],
  [`hivelet $OPTIONS "select count(y.b) as n from 'a.csv' x join 'a.csv' y on x.a = y.a"`],
  [`echo n; hivelet $OPTIONS --no-out-header "select b from 'a.csv'" | wc -l`],
])('a bad row is set aside once, with threads and a type that widens late: %s', (line) => {
  const row = (i) => (i % 1000 === 0 ? `${i},"x"y` : i % 1000 === 500 ? `${i},x,y` : `${i},${i === 19_999 ? 'z' : i}`);
  const { shell, read } = workspace({ 'a.csv': `a,b\n${lines(20_000, row)}` });
  const { stdout, stderr } = shell(`OPTIONS='--rejects bad --threads 3 --hiveconf hivelet.piece.bytes=2000'; ${line}`);
  expect([stdout, read('bad')]).toEqual(['n\n19960\n', lines(40, (i) => row(500 * i))]);
  expect(stderr).toMatch('set 40 bad rows aside');
});

test('the rows below a quote that is never closed are read, and typed', () => {
  const { run, read } = workspace({ 'a.csv': 'a,b\n"x,1\n3,4\n10,6\n' });
  const { stdout } = run('--rejects', 'bad', "select max(a) as a from 'a.csv'");
  expect([stdout, read('bad')]).toEqual(['a\n10\n', '"x,1\n']);
});

test.each(["'a.jsonl'", 'stdin'])('bad lines of JSON are set aside, whichever columns are read: %s', (table) => {
  const bad = { 2: '{"a":2,"b":', 9000: '[1]', 15000: '{"a":1,"b":"x"}', 19000: '{"a":1,"c":tru}' };
  const { shell, read } = workspace({ 'a.jsonl': lines(20_000, (n) => bad[n] ?? `{"a":1,"b":${n}}`) });
  const options = '--rejects bad --types b=int --threads 2 --hiveconf hivelet.piece.bytes=20000';
  const { stdout, stderr } = shell(`cat a.jsonl | hivelet ${options} "select sum(a) as n from ${table}"`);
  expect([stdout, read('bad')]).toEqual(['n\n19996\n', `${Object.values(bad).join('\n')}\n`]);
  expect(stderr).toMatch(/:2: the line is not valid JSON.*set 4 bad rows aside/s);
});

test.each([
  ['-f', 'a.hql'],
  ['-i', './a.hql', 'select 1'],
])('a script is never overwritten: %s', (...args) => {
  const script = "select * from 'a.csv'";
  const { run, read } = workspace({ 'a.csv': 'a\n1\n', 'a.hql': script });
  expect([run('--rejects', 'a.hql', ...args).stderr, read('a.hql')]).toEqual([
    expect.stringMatching(/also an input/),
    script,
  ]);
});

test('a run without bad rows empties the file of an earlier run', () => {
  const { run, read } = workspace({ 'a.csv': 'a\n1\n', bad: 'old\n' });
  expect([run('--rejects', 'bad', "select * from 'a.csv'").stderr, read('bad')]).toEqual(['', '']);
});

test.each([
  `hivelet --rejects d/b.csv "select * from 'd'"`,
  `ln -s d/b.csv link; hivelet --rejects link "select * from 'd/b.csv'"`,
  `hivelet --rejects d/b.csv "select * from stdin" <d/b.csv`,
  `hivelet --rejects d/b.csv -t b=d/b.csv "select * from 'd/a.csv'; select * from b"`,
  `hivelet --rejects d/b.csv "select * from 'd/a.csv'; select * from 'd/b.csv'"`,
])('an input is never overwritten: %s', (line) => {
  const { shell, read } = workspace({ 'd/a.csv': 'a\n1\n', 'd/b.csv': 'a\n2\n' });
  expect([shell(line).stderr, read('d/b.csv')]).toEqual([expect.stringMatching(/also an input/), 'a\n2\n']);
});
