import { expect, test } from 'vitest';
import { endsStatement, splitScript } from '../../src/parser';

const texts = (script) => splitScript(script).map(({ text }) => text);

test('each statement knows where it starts', () => {
  expect(splitScript('\ufeff-- one\r\nselect 1 ;;\n\n  /* two */ select\n2; -- end')).toEqual([
    { text: 'select 1', offset: 9, line: 2 },
    { text: 'select\n2', offset: 34, line: 4 },
  ]);
});

test.each([
  "select 'a;b', \"c;\", 'it\\'s;', `x;``;`",
  "select 1 -- don't; stop\n+ 2",
  'select /* ; " */ 1',
  "set note=it's",
  "set quoted='a;b'",
  'set escaped=a\\;b',
  'dfs -ls /data/*',
  '!echo --flag 5" disk',
])('%s is one statement', (text) => expect(texts(`${text};\nselect 'last'`)).toEqual([text, "select 'last'"]));

test('a quote that is never closed takes the rest', () => {
  expect(texts("select 1; select 'a; select 2;")).toEqual(['select 1', "select 'a; select 2;"]);
});

test.each([
  ['select 1;', true],
  ['select 1; -- done', true],
  ['select 1', false],
  ["select ';", false],
  ['select 1 -- ;', false],
  ['select 1; select', false],
  ['select 1; /* ;', false],
])('whether %s is complete', (text, complete) => expect(endsStatement(text)).toBe(complete));
