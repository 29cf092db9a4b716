// Holds the diff to a plain definition, which compares every row with every other.
import { afterAll, expect, test } from 'vitest';
import { findDifference } from '../../src/diff';
import { operandOf } from '../../src/diff/operands';
import { NearPairing } from '../../src/diff/pairing';
import { nearnessTest, positionOf, reachOf } from '../../src/functions/diff/nearness';
import { Host } from '../../src/session/host';
import { Session } from '../../src/session/session';
import { arrayOf, DOUBLE, mapOf, STRING } from '../../src/types';
import { Random } from '../differential/random';

const host = await Host.open({ threads: 1, memory: 2 ** 26 });
afterAll(() => host.close());

// Under a tolerance of 1%, neighbours in 100 to 102.4 are near, and the others are not.
const DOUBLES = [null, Number.NaN, Infinity, 0, -0, 0.004, -0.004, 100, 100.8, 101.6, 102.4, -100];
const doubleSql = (value) =>
  `cast(${value === null ? 'null' : `'${Object.is(value, -0) ? '-0.0' : value}'`} as double)`;
const doubleOf = (random) => random.pick(random.oneIn(3) ? DOUBLES : DOUBLES.slice(7, 11));

const KINDS = {
  double: { make: doubleOf, sql: doubleSql },
  text: {
    make: (random) => random.pick([null, '', 'null', 'a']),
    sql: (value) => `cast(${JSON.stringify(value)} as string)`,
  },
  id: {
    make: (random) => random.pick([null, '9007199254740992', '9007199254740993']),
    sql: (value, _, side) => `cast(${JSON.stringify(value)} as ${side === 'a' ? 'bigint' : 'string'})`,
  },
  array: {
    make: (random) => random.several(1, 2, () => doubleOf(random)),
    sql: (values) => `array(${values.map(doubleSql)})`,
  },
  map: {
    make: (random) => [doubleOf(random), 1],
    sql: ([x, y], random) => {
      const entries = [`'x', named_struct('v', ${doubleSql(x)})`, `'y', named_struct('v', ${doubleSql(y)})`];
      return `map(${random.oneIn(2) ? entries : entries.reverse()})`;
    },
  },
};

function areNear(a, b, tolerance) {
  if (Array.isArray(a)) return a.length === b.length && a.every((part, i) => areNear(part, b[i], tolerance));
  if (!Number.isFinite(a) || !Number.isFinite(b)) return Object.is(a, b);
  return Math.abs(a - b) <= Math.max(tolerance.absolute, tolerance.relative * Math.max(Math.abs(a), Math.abs(b)));
}

/** The rows of each side that are left when as many as possible are paired. */
function unpaired(as, bs, match) {
  const partners = new Map();
  const place = (a, seen) =>
    bs.some((row, b) => {
      if (seen.has(b) || !match(as[a], row)) return false;
      seen.add(b);
      return (!partners.has(b) || place(partners.get(b), seen)) && partners.set(b, a);
    });
  return [as.filter((_, a) => !place(a, new Set())), bs.filter((_, b) => !partners.has(b))];
}

function defined(as, bs, keyed, tolerance) {
  const unequal = unpaired(as, bs, (a, b) => areNear(a, b, { relative: 0, absolute: 0 }));
  const [removed, added] = unpaired(...unequal, (a, b) => areNear(a, b, tolerance));
  const countOf = (rows, key) => rows.filter((row) => row[0] === key).length;
  const changed = keyed
    ? removed.filter(([key]) => countOf(removed, key) === 1 && countOf(added, key) === 1).length
    : 0;
  return {
    totals: { a: as.length, b: bs.length },
    only: { a: removed.length - changed, b: added.length - changed },
    changed,
  };
}

test('counts agree with the plain definition', async () => {
  const outcomes = new Set();
  for (let seed = 0; seed < 100; seed++) {
    const random = new Random(`diff ${seed}`);
    const kinds = [
      KINDS[random.pick(['text', 'id'])],
      ...random.several(1, 2, () => random.pick(Object.values(KINDS))),
    ];
    const newRow = () => kinds.map(({ make }) => make(random));
    const as = random.several(1, 12, newRow);
    const edited = as.map((row) => row.map((value, i) => (i > 0 && random.oneIn(4) ? kinds[i].make(random) : value)));
    const bs = [...edited.slice(random.oneIn(4) && as.length > 1 ? 1 : 0), ...random.several(0, 1, newRow)].reverse();
    const [a, b] = [as, bs].map((rows, index) => {
      const tuples = rows.map((row) => `(${row.map((value, i) => kinds[i].sql(value, random, 'ab'[index]))})`);
      return `select * from (values ${tuples}) t`;
    });
    const keyed = random.oneIn(2);
    const tolerance = { relative: random.pick([0, 0.01, 0.01]), absolute: random.pick([0, 0.005]) };
    const session = new Session(host, { settings: [['hivelet.spill.force', String(random.oneIn(4))]] });
    const operands = { a: operandOf(a, 'a', session), b: operandOf(b, 'b', session) };
    const options = { key: keyed ? ['col1'] : [], ignore: [], tolerance, examples: 0 };
    const { totals, only, changed } = await findDifference(session, operands, options);
    await session.close();
    expect({ totals, only, changed }, `seed ${seed}`).toEqual(defined(as, bs, keyed, tolerance));
    outcomes.add(changed > 0 ? 'changed' : only.a + only.b > 0 ? 'unpaired' : 'same');
  }
  expect(outcomes.size).toBe(3);
});

test('near rows lie within reach of each other, at every size and tolerance', () => {
  const random = new Random('reach');
  const types = [DOUBLE, arrayOf(DOUBLE), mapOf(STRING, DOUBLE)];
  let near = 0;
  for (let round = 0; round < 3000; round++) {
    const tolerance = {
      relative: random.pick([0, 1e-15, 1e-9, 0.01, 0.9]),
      absolute: random.pick([0, 1e-12, 5, 1e99]),
    };
    const size = 10 ** random.pick([-320, -300, -12, 0, 3, 100, 300]);
    const values = random.several(4, 4, () => size * (1 + random.below(9)) * random.pick([1, -1]));
    const moved = values.map((x) => x - 0.999 * Math.max(tolerance.absolute, tolerance.relative * Math.abs(x)));
    const a = [values[0], [values[1]], new Map(Object.entries({ x: values[2], y: values[3] }))];
    const b = [moved[0], [moved[1]], new Map(Object.entries({ y: moved[3], x: moved[2] }))];
    if (!types.every((type, i) => nearnessTest(type, tolerance)(a[i], b[i]))) continue;
    near++;
    const position = positionOf(types, tolerance);
    expect(Math.abs(position(a) - position(b))).toBeLessThan(reachOf(tolerance));
  }
  expect(near).toBeGreaterThan(2000);
});

function pairedRun(rows, match) {
  const left = [];
  const pairing = new NearPairing(2, match, ({ side, values, count }) => left.push([side, values[0], count]));
  for (const [side, position, count = 1] of rows) pairing.add({ side, values: [position], count, position });
  pairing.flush();
  return left;
}

test('a run too long to hold is paired in parts', () => {
  const rows = Array.from({ length: 30_000 }, (_, i) => [i % 2 ? 'a' : 'b', i, i === 29_999 ? 3 : 1]);
  expect(pairedRun([['a', -1.5], ...rows], ([a], [b]) => Math.abs(a - b) <= 1)).toEqual([
    ['a', -1.5, 1],
    ['a', 29_999, 2],
  ]);
});

test('a crowd of rows that cannot be held is an error, and no wrong count', () => {
  const crowd = Array.from({ length: 10_000 }, (_, i) => ['a', i / 10_000]);
  expect(() => pairedRun(crowd, () => true)).toThrow('too close together');
});
