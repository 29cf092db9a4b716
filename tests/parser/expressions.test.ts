import { describe, expect, test } from 'vitest';
import { parseExpression, parseType, quoteIdentifier } from '../../src/parser';
import { typeName } from '../../src/types';
import { plain, shape } from './support';

const { raw } = String;

test.each([
  ['a + b * c - d', '(- (+ a (* b c)) d)'],
  ['a + b || c & d | e ^ f', '(| (& (|| (+ a b) c) d) (^ e f))'],
  ['-a.b[1] div 2', '(div (- ([] (.b a) 1)) 2)'],
  ['a or b or c and d and not e = f', '(or a b (and c d (not (= e f))))'],
  ['!a == b', '(not (= a b))'],
  ['a = b < c', '(= a (< b c))'],
  ['a != b in (1)', '(<> a (in b 1))'],
  ['a = b is not null', '(= a (not-is-null b))'],
  ['-a is null', '(is-null (- a))'],
  ['a not between 1 and 2 and b', '(and (not-between a 1 2) b)'],
  ["a regexp 'x' = b not like 'y'", '(= (rlike a "x") (not-like b "y"))'],
  ['a + 1 is distinct from b', '(not (<=> (+ a 1) b))'],
  ['a is not distinct from b', '(<=> a b)'],
])('%s binds as in Hive', (text, expected) => expect(shape(text)).toBe(expected));

test.each([
  ['(a, b) in ((1, 2), (3, 4))', '(in (struct a b) (struct 1 2) (struct 3 4))'],
  ['a in ((select 1) union (select 2))', '(in-query a)'],
  ['a in ((select 1), 2)', '(in a subquery 2)'],
  ['((select 1) + 2)', '(+ subquery 2)'],
  ['not exists (select 1)', '(not exists)'],
  ['count(distinct a, b) + count(*) + db.f(t.*, db.t.*)', '(+ (+ (count-distinct a b) (count *)) (db.f t.* db.t.*))'],
  ['extract(week from d)', '(weekofyear d)'],
  ['floor(d to quarter) = floor(d)', '(= (floor_quarter d) (floor d))'],
  ['current_date = current_date()', '(= (current_date) (current_date))'],
  ['int(a) + cast(b as double precision)', '(+ (cast-int a) (cast-double b))'],
  ["date > date '2020-01-01'", '(> date date:2020-01-01)'],
  ["interval '1-2' year to month + 3 days", '(+ (interval-year_month "1-2") (interval-day 3))'],
  ['interval (n + 1) hour - interval - 1', '(- (- (interval-hour (+ n 1)) interval) 1)'],
  ['(map(1, 2))[1]', '([] (map 1 2) 1)'],
  ['t.order + größe + 1st + `a``b`', '(+ (+ (+ (.order t) größe) 1st) a`b)'],
])('%s is read', (text, expected) => expect(shape(text)).toBe(expected));

describe('literals', () => {
  test.each([
    ['1.50', { text: '1.50' }],
    ['1e-3', { text: '1e-3' }],
    ['.5', { text: '.5' }],
    ['7l', { text: '7', suffix: 'L' }],
    ['1.5bd', { text: '1.5', suffix: 'BD' }],
    ['2D', { text: '2', suffix: 'D' }],
  ])('the number %s', (text, parts) => expect(plain(parseExpression(text))).toEqual({ kind: 'number', ...parts }));

  test.each([
    [raw`'it\'s' " two"`, "it's two"],
    [raw`'\t\n\\\001\u00e9\0\Z'`, '\t\n\\\x01é\0\x1a'],
    [raw`'\d\%\_\;\200'`, raw`d\%\_;200`],
    ["'-- no /* comment */'", '-- no /* comment */'],
    ['_UTF-8 0xC3A9', 'é'],
  ])('the string %s', (text, value) => expect(parseExpression(text)).toMatchObject({ value }));
});

test('both forms of CASE', () => {
  expect(plain(parseExpression('case a when b then c when d then e end'))).toEqual({
    kind: 'case',
    operand: 'a',
    branches: [
      { when: 'b', result: 'c' },
      { when: 'd', result: 'e' },
    ],
  });
  expect(plain(parseExpression('case when a then b else c end'))).toMatchObject({ otherwise: 'c' });
});

test('windows', () => {
  const over = (text) => plain(parseExpression(`f() over ${text}`)).over;
  expect(over('w')).toEqual({ base: 'w', partitionBy: [], orderBy: [] });
  expect(over('(cluster by a)')).toMatchObject({ partitionBy: ['a'], orderBy: [{ expression: 'a' }] });
  expect(over('(distribute by (a, b) sort by c desc)')).toMatchObject({
    partitionBy: ['a', 'b'],
    orderBy: [{ descending: true }],
  });
  expect(over('(w range 2 preceding)').frame).toEqual({
    unit: 'range',
    start: { kind: 'preceding', offset: 2 },
    end: { kind: 'current' },
  });
  expect(over('(rows between current row and unbounded following)').frame.end).toEqual({
    kind: 'following',
    offset: 'unbounded',
  });
});

test('a span covers its expression', () => {
  expect(parseExpression(' (a + b) * c -- note')).toMatchObject({
    span: { start: 1, end: 12 },
    left: { span: { start: 2, end: 7 } },
  });
});

test.each([
  ['INTEGER', 'int'],
  ['decimal', 'decimal(10,0)'],
  ['numeric(5)', 'decimal(5,0)'],
  [
    "MAP<char(2), ARRAY<STRUCT<from: date COMMENT 'x', B: varchar(9)>>>",
    'map<char(2),array<struct<from:date,B:varchar(9)>>>',
  ],
])('the type %s', (text, name) => expect(typeName(parseType(text))).toBe(name));

test('a name is quoted only if it has to be', () => {
  expect(['date', 'order', 'a b', 'a`b', '1e3'].map(quoteIdentifier)).toEqual([
    'date',
    '`order`',
    '`a b`',
    '`a``b`',
    '`1e3`',
  ]);
});
