import { expect, test } from 'vitest';
import { failure } from './support';

test.each([
  ['select a +', 'expected an expression, found the end of the statement', ''],
  ['select a from t group a', 'expected BY, found a', 'a'],
  ['select f(a b)', "expected ',' or ')', found b", 'b'],
  ['create table t (a, b)', "expected a type, found ','", ','],
  ["select 'abc", 'this string is never closed', "'"],
  ['select /* a', 'this comment is never closed', '/*'],
  ['select a # b', 'unexpected character "#"', '#'],
  ['select 1 limit 1.5', 'a number of rows must be a whole number', '1.5'],
  ['select cast(a as decimal(39))', 'from 1 to 38', '39'],
  ['select cast(a as decimal(3, 4))', 'from 0 to 3', '4'],
  ['select cast(a as varchar(0))', 'from 1 to 65535', '0'],
  ['select 1 limit 1 union select 2', 'cannot come before UNION', 'union'],
  ['select a < b < c', "found '<'", '<'],
  ['select 1 from a, b on c', 'found on', 'on'],
  ['select 1; select 2', "found ';'", ';'],
  ['add thing x', 'expected FILE, JAR or ARCHIVE after ADD', 'add thing x'],
])('%s', (text, message, at) => {
  expect(failure(text)).toMatchObject({ kind: 'syntax', message: expect.stringContaining(message), at });
});

test.each([
  ['selct 1', 'selct', 'did you mean SELECT?'],
  ['select a form t', 'form', 'did you mean FROM?'],
  ['select * form t', 'form', 'did you mean FROM?'],
  ['select a from t wher a > 1', 'wher', 'did you mean WHERE?'],
  ['select a from t gruop by a', 'gruop', 'did you mean GROUP?'],
  ['insert into t valus (1)', 'valus', 'did you mean VALUES?'],
  ['create table t (a strng)', 'strng', 'did you mean string?'],
  ['select order from t', 'order', 'ORDER is a reserved word: as a name, write `order`'],
  ['select a, from t', 'from', 'remove the comma before FROM, or write `from` if it is a name'],
  ['select ‘a’', '‘', 'use straight quotes'],
  [`select \${day}`, `\${day}`, 'give it a value with --hivevar, --hiveconf or SET'],
])('%s has a hint', (text, at, hint) => expect(failure(text)).toMatchObject({ at, hint }));

test.each([
  ['merge into t using u on a when not matched by source then delete', 'WHEN NOT MATCHED BY SOURCE'],
  ['grant select on t to user u', 'GRANT'],
  ["create index i on table t (a) as 'compact'", 'CREATE INDEX'],
  ["create table t (a int) stored by 'H'", 'a storage handler (STORED BY)'],
  ['select 1 from noop(on t)', 'a partitioned table function'],
  ['set role admin', 'SET ROLE'],
])('%s is refused by name', (text, feature) => {
  expect(failure(text)).toMatchObject({ kind: 'unsupported', message: `${feature} is not supported` });
});
