import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { castFunction } from '../../src/casts';
import { hiveHasher } from '../../src/casts/hive-hash';
import { displayFormatter } from '../../src/casts/text-forms';
import { parseType } from '../../src/parser';
import { typeName } from '../../src/types';
import { commonType, comparisonType, implicitlyConvertible, unionType } from '../../src/types/coercion';
import { comparatorFor } from '../../src/types/compare';
import type { Value } from '../../src/types/values';

const TYPES = [
  ...'boolean tinyint int bigint float double decimal(5,2) decimal(38,0) string char(3) varchar(9)'.split(' '),
  ...'binary date timestamp array<int> array<string> map<int,date> struct<a:int> struct<a:double>'.split(' '),
].map((name) => parseType(name));
const PAIRS = TYPES.flatMap((a) => TYPES.map((b) => [a, b] as const));

describe('coercion', () => {
  test.each([
    ['int', 'decimal(5,2)', 'decimal(12,2)', 'decimal(12,2)', 'decimal(12,2)'],
    ['decimal(38,0)', 'decimal(5,2)', 'decimal(38,0)', 'decimal(38,0)', 'decimal(38,0)'],
    ['decimal(5,2)', 'float', 'float', 'float', 'float'],
    ['int', 'string', 'string', 'double', undefined],
    ['date', 'string', 'string', 'date', undefined],
    ['char(3)', 'char(5)', 'char(5)', 'char(5)', 'char(5)'],
    ['char(3)', 'varchar(5)', 'string', 'string', 'string'],
    ['boolean', 'int', undefined, 'double', undefined],
    ['binary', 'string', undefined, undefined, undefined],
  ])('%s and %s', (a, b, ...expected) => {
    const found = [commonType, comparisonType, unionType].map((rule) => rule(parseType(a), parseType(b)));
    expect(found.map((type) => type && typeName(type))).toEqual(expected);
  });

  test('is symmetric, and asks only for casts that exist', () => {
    for (const [a, b] of PAIRS) {
      if (implicitlyConvertible(a, b)) expect(castFunction(a, b)).toBeDefined();
      for (const rule of [commonType, comparisonType, unionType]) {
        const type = rule(a, b);
        expect(rule(b, a)).toEqual(type);
        if (type) expect(castFunction(a, type)).toBeDefined();
      }
    }
  });
});

test('a cast reaches inside complex values, and keeps their NULLs', () => {
  const to = parseType('map<int,struct<Day:date,tags:array<char(2)>>>');
  const cast = castFunction(parseType('map<string,struct<day:string,tags:array<int>>>'), to);
  const value = cast?.(new Map([['1', ['2020-1-2', [123, null, 4]]]]) as never) ?? null;
  expect(displayFormatter(to)(value)).toBe('{1:{"day":"2020-01-02","tags":["12",null,"4 "]}}');
});

describe('order', () => {
  const sorted = (type: string, values: Value[]) => values.toReversed().sort(comparatorFor(parseType(type)));

  test.each<[string, Value[]]>([
    ['double', [null, -Infinity, 0, Infinity, Number.NaN]],
    ['bigint', [null, -(2n ** 60n), -1, 2n ** 60n, 2n ** 60n + 1n]],
    ['timestamp', [1n, 1, 1001n, 2]],
    ['array<int>', [null, [], [null], [1], [1, 0], [2]]],
  ])('of %s', (type, values) => {
    expect(sorted(type, values)).toEqual(values);
  });

  test('of strings is that of their UTF-8', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'é', '\uffee', '😀', '😁', '𐀀'), maxLength: 3 });
    const compare = comparatorFor(parseType('string'));
    fc.assert(
      fc.property(text, text, (a, b) => Math.sign(compare(a, b)) === Buffer.compare(Buffer.from(a), Buffer.from(b))),
      { seed: 3, numRuns: 1000 },
    );
  });

  test('of maps ignores the order of their entries', () => {
    const entries: [Value, Value][] = [
      [1, 2],
      [3, 4],
    ];
    expect(comparatorFor(parseType('map<int,int>'))(new Map(entries), new Map(entries.toReversed()))).toBe(0);
  });
});

test.each<[string, Value, number]>([
  ['bigint', -5_000_000_000, 705_032_702],
  ['double', 1.5, 1_073_217_536],
  ['float', 1.5, 1_069_547_520],
  ['decimal(5,2)', 150, 466],
  ['decimal(23,3)', -12_345_678_901_234_567_890_123n, -647_166_411],
  ['string', 'abc', 96_354],
  ['varchar(5)', 'abc', 126_145],
  ['array<int>', [1, 2], 33],
  ['map<string,int>', new Map([['a', 1]]), 96],
])("the hash of a %s is Hive's", (type, value, expected) => {
  expect(hiveHasher(parseType(type))(value)).toBe(expected);
});
