import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  arrayOf,
  BIGINT,
  BINARY,
  BOOLEAN,
  DOUBLE,
  decimal,
  INT,
  STRING,
  structOf,
  TIMESTAMP,
  typeName,
} from '../../src/types';
import { exact, fromNanoseconds } from '../../src/types/values';
import { vectorOf } from '../../src/vectors/builder';
import { bind, dirtyMemory, valuesOf } from './support';

const integers = (limit) =>
  fc.oneof(
    fc.integer({ min: -5, max: 5 }),
    fc.bigInt(2n ** 52n, 2n ** 53n + 2n).map(exact),
    fc.bigInt(-limit, limit).map(exact),
  );
// Halves add up exactly, in any order.
const doubles = fc.oneof(
  fc.integer({ min: -99, max: 99 }).map((n) => n / 2),
  fc.constantFrom(Number.NaN, Infinity, -Infinity),
);
const numbers = [
  [BIGINT, integers(2n ** 63n - 1n)],
  [decimal(38, 2), integers(10n ** 38n - 1n)],
  [decimal(20, 3), integers(10n ** 20n - 1n)],
  [DOUBLE, doubles],
];
const others = [
  [INT, fc.integer()],
  [BOOLEAN, fc.boolean()],
  [STRING, fc.string({ unit: 'binary', maxLength: 12 })],
  [BINARY, fc.uint8Array()],
  [TIMESTAMP, fc.bigInt(-3000n, 3000n).map((n) => fromNanoseconds(n * 250n))],
];
const few = fc.option(fc.nat(2), { freq: 3 });
const structs = [
  [
    structOf([
      { name: 'n', type: INT },
      { name: 'x', type: DOUBLE },
      { name: 's', type: STRING },
    ]),
    fc.tuple(few, fc.constantFrom(null, 0, -0, 1, Number.NaN), fc.option(fc.string({ unit: 'binary', maxLength: 2 }))),
  ],
];
const cases = (names, types) => names.flatMap((name) => types.map((type) => [name, typeName(type[0]), ...type]));
const GROUPS = Int32Array.of(0, 1, 2, 3);

describe('an accumulator, merged from parts, agrees with the fold', () => {
  test.each([
    ...cases(['sum'], numbers),
    ...cases(['avg'], numbers.slice(1)),
    ...cases(['count', 'min', 'max'], [...numbers, ...others]),
    ...cases(['min', 'max'], structs),
  ])('%s of %s', (name, _, type, values) => {
    const { fold, vectorized } = bind(name, [{ type }]);
    const part = fc.array(fc.tuple(fc.nat(GROUPS.length - 1), fc.option(values)));
    const agrees = fc.property(fc.array(part), (parts) => {
      const total = vectorized.create(dirtyMemory);
      total.grow(GROUPS.length);
      for (const rows of parts) {
        const partial = vectorized.create(dirtyMemory);
        partial.grow(1);
        partial.grow(GROUPS.length);
        const column = rows.map(([, value]) => value);
        partial.update(
          Int32Array.from(rows, ([group]) => group),
          [vectorOf(type, column)],
        );
        total.merge(GROUPS, partial.state(GROUPS, dirtyMemory));
      }
      const expected = Array.from(GROUPS, (group) => {
        const rows = parts.flat().filter((row) => row[0] === group);
        return fold.finish(rows.reduce((state, [, value]) => fold.add(state, [value]), fold.start()));
      });
      expect(valuesOf(total.result(GROUPS, dirtyMemory))).toEqual(expected);
    });
    fc.assert(agrees, { seed: 1, numRuns: 60 });
  });
});

describe('an accumulator gives, to the last digit, what the fold gives from the same parts', () => {
  const spread = fc.oneof(
    fc.double({ min: -1e6, max: 1e6 }),
    fc.integer().map((n) => n / 7),
  );
  test.each([
    ['variance', [{ type: DOUBLE }], spread],
    ['stddev_samp', [{ type: DOUBLE }], fc.oneof(spread, spread, spread, doubles)],
    ['percentile', [{ type: BIGINT }, { type: DOUBLE, constant: 0.5 }], numbers[0][1]],
    ['percentile', [{ type: BIGINT }, { type: arrayOf(DOUBLE), constant: [1, 0.99, 0, 0.3] }], numbers[0][1]],
  ])('%s', (name, args, values) => {
    const { fold, vectorized } = bind(name, args);
    const part = fc.array(fc.tuple(fc.nat(GROUPS.length - 1), fc.option(values)), { maxLength: 80, size: 'max' });
    const agrees = fc.property(fc.array(part, { maxLength: 4 }), (parts) => {
      const total = vectorized.create(dirtyMemory);
      total.grow(GROUPS.length);
      let states = Array.from(GROUPS, () => fold.start());
      for (const rows of parts) {
        const partial = vectorized.create(dirtyMemory);
        partial.grow(GROUPS.length);
        for (const batch of [rows.slice(0, 9), rows.slice(9)])
          partial.update(
            Int32Array.from(batch, ([group]) => group),
            [
              vectorOf(
                args[0].type,
                batch.map(([, value]) => value),
              ),
            ],
          );
        total.merge(GROUPS, partial.state(GROUPS, dirtyMemory));
        const foldOf = (group) =>
          rows.reduce((state, row) => (row[0] === group ? fold.add(state, [row[1]]) : state), fold.start());
        states = states.map((state, group) => fold.merge(state, foldOf(group)));
      }
      expect(valuesOf(total.result(GROUPS, dirtyMemory))).toEqual(states.map((state) => fold.finish(state)));
    });
    fc.assert(agrees, { seed: 1, numRuns: 60 });
  });
});

test('the greatest structs survive the dropping of beaten ones', () => {
  const [type] = structs[0];
  const accumulator = bind('max', [{ type }]).vectorized.create(dirtyMemory);
  accumulator.grow(GROUPS.length);
  accumulator.update(Int32Array.of(2), [vectorOf(type, [[7, 0, 'early']])]);
  for (let first = 0; first < 3000; first += 600) {
    const rising = Array.from({ length: 600 }, (_, row) => [first + row, 0, `row ${first + row}`]);
    accumulator.update(
      Int32Array.from(rising, ([n]) => n % 2),
      [vectorOf(type, rising)],
    );
  }
  expect(valuesOf(accumulator.result(GROUPS, dirtyMemory))).toEqual([
    [2998, 0, 'row 2998'],
    [2999, 0, 'row 2999'],
    [7, 0, 'early'],
    null,
  ]);
});

test('percentiles are the same from the grid of small integers as from the fold', () => {
  const { fold, vectorized } = bind('percentile', [{ type: BIGINT }, { type: arrayOf(DOUBLE), constant: [0, 0.3, 1] }]);
  const accumulator = vectorized.create(dirtyMemory);
  const states = Array.from(GROUPS, () => fold.start());
  // The first batch sizes the grid, and the later ones have groups and values outside it.
  for (const [groupCount, min, max] of [
    [1, 0, 500],
    [4, -9, 900],
    [4, 0, 2 ** 31 - 1],
  ]) {
    const column = fc.sample(fc.option(fc.integer({ min, max })), { seed: 1, numRuns: 1100 });
    const groups = Int32Array.from(column, (_, row) => row % groupCount);
    accumulator.grow(groupCount);
    accumulator.update(groups, [vectorOf(BIGINT, column)]);
    for (const [row, group] of groups.entries()) fold.add(states[group], [column[row]]);
    const results = accumulator.result(GROUPS.subarray(0, groupCount), dirtyMemory);
    expect(valuesOf(results)).toEqual(states.slice(0, groupCount).map(fold.finish));
  }
});

describe('a histogram of many bins is the same in the heap as in the fold', () => {
  const ROWS = 9000;
  const many = fc.noBias(fc.integer()).map((n) => n / 7);
  const rarely = (...odd) =>
    fc.oneof({ weight: 1500, arbitrary: many }, { weight: 1, arbitrary: fc.constantFrom(...odd) });
  test.each([
    ['scattered values', many],
    ['repeated values and equal gaps', fc.noBias(fc.integer({ min: -900, max: 900 }))],
    ['neighbouring doubles', fc.noBias(fc.nat(4000)).map((n) => 1 + n * Number.EPSILON)],
    ['both zeros', rarely(0, -0)],
    ['values that are not finite', rarely(Number.NaN, Infinity, -Infinity)],
  ])('of %s', (_, values) => {
    const { fold, vectorized } = bind('histogram_numeric', [{ type: DOUBLE }, { type: INT, constant: 1001 }]);
    const groups = Int32Array.from({ length: ROWS }, (_, row) => (row % 100 === 0 ? 2 : row % 2));
    const [earlier, later] = [1, 2].map((seed) => {
      const column = fc.sample(fc.option(values, { freq: 30 }), { seed, numRuns: ROWS });
      const accumulator = vectorized.create(dirtyMemory);
      accumulator.grow(GROUPS.length);
      accumulator.update(groups, [vectorOf(DOUBLE, column)]);
      const states = Array.from(GROUPS, () => fold.start());
      for (const [row, group] of groups.entries()) fold.add(states[group], [column[row]]);
      return { accumulator, states };
    });
    const results = () => valuesOf(earlier.accumulator.result(GROUPS, dirtyMemory));
    expect(results()).toEqual(earlier.states.map(fold.finish));
    earlier.accumulator.merge(GROUPS, later.accumulator.state(GROUPS, dirtyMemory));
    expect(results()).toEqual(
      earlier.states.map((state, group) => fold.finish(fold.merge(state, later.states[group]))),
    );
  });
});

describe('folds give the same from merged halves as from all rows', () => {
  const rows = Array.from({ length: 40 }, (_, i) => [(i * 37) % 11, (i * i) % 23]);
  const foldOf = (fold, some) => some.reduce((state, row) => fold.add(state, row), fold.start());
  const [x, half] = [{ type: DOUBLE }, { type: DOUBLE, constant: 0.5 }];

  test.each([
    ['var_samp', [x]],
    ['covar_pop', [x, x]],
    ['corr', [x, x]],
    ['regr_intercept', [x, x]],
    ['regr_syy', [x, x]],
    ['percentile', [{ type: BIGINT }, half]],
    ['percentile_approx', [x, half]],
  ])('%s', (name, args) => {
    const { fold } = bind(name, args);
    const whole = fold.finish(foldOf(fold, rows));
    for (const cut of [0, 1, 17, 40]) {
      const later = foldOf(fold, rows.slice(cut));
      const copy = structuredClone(later);
      expect(fold.finish(fold.merge(foldOf(fold, rows.slice(0, cut)), later))).toBeCloseTo(whole, 10);
      expect(later).toEqual(copy);
    }
  });

  test('percentile_approx stays close when values far outnumber its bins', () => {
    const { fold } = bind('percentile_approx', [x, half]);
    const shuffled = Array.from({ length: 100_003 }, (_, i) => [(i * 7919) % 100_003]);
    expect(Math.abs(fold.finish(foldOf(fold, shuffled)) - 50_001)).toBeLessThan(50);
  });
});
