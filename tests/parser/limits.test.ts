import { expect, test } from 'vitest';
import { LIMITS } from '../../src/errors/limits';
import { parseExpression, parseQuery, parseStatement } from '../../src/parser';
import { failure } from './support';

const chain = (count, item, separator) => Array.from({ length: count }, (_, i) => item(i)).join(separator);

test.each([
  ['select ', '(', '1', ')'],
  ['select ', '1 + f(', '1', ')'],
  ['select ', 'a or (', 'b', ')'],
  ['select ', 'not ', 'a', ''],
  ['select ', 'case when a then ', '1', ' end'],
  ['', 'select (', 'select 1', ')'],
  ['', 'select * from a join (', 'select 1', ') t'],
  ['', 'select a from t where a in (', 'select 1', ')'],
  ['', 'with c as (', 'select 1', ') select 1'],
  ['alter table t change a a ', 'array<', 'int', '>'],
])('%s%s%s%s nests 100 deep, and is refused past the limit', (head, open, core, close) => {
  const nested = (depth) => head + open.repeat(depth) + core + close.repeat(depth);
  // How many levels the call stack holds depends on Node's version, and on how much of the parser V8 has compiled.
  expect(parseStatement(nested(100)).span.start).toBe(0);
  for (const depth of [LIMITS.nesting + 1, 50_000]) {
    expect(failure(nested(depth))).toMatchObject({ kind: 'limit', message: expect.stringContaining('200') });
  }
});

test('flat chains stay flat', () => {
  expect(parseExpression(chain(10_000, (i) => `a = ${i}`, ' or ')).operands).toHaveLength(10_000);
  expect(parseExpression(`a in (${chain(100_000, String, ',')})`).values).toHaveLength(100_000);
  expect(parseQuery(chain(1000, (i) => `select ${i}`, ' union all ')).inputs).toHaveLength(1000);
});

test('a chain that makes a deep tree has a limit', () => {
  expect(parseStatement(`select f(${chain(1024, String, ' + ')})`).kind).toBe('query');
  expect(failure(`select ${chain(1025, String, ' + ')}`).message).toContain('limit of 1,024 terms');
  expect(failure(`select 1 from ${chain(2000, (i) => `t${i}`, ', ')}`).kind).toBe('limit');
});

test('the size of a statement is counted in bytes', () => {
  const text = `select '${'a'.repeat(LIMITS.statementBytes - 9)}'`;
  expect(parseStatement(text).kind).toBe('query');
  expect(failure(text.replace('a', 'é'))).toMatchObject({ kind: 'limit', message: expect.stringContaining('16 MiB') });
});
