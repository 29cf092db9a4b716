import fc from 'fast-check';
import { expect, test } from 'vitest';
import { castOperation } from '../../src/expr/evaluate/casts';
import { BIGINT, DOUBLE, decimal, INT, SMALLINT, STRING, TINYINT, typeName } from '../../src/types';
import { formatDecimal } from '../../src/types/decimal';
import { exact } from '../../src/types/values';
import { vectorOf } from '../../src/vectors/builder';
import { printNumbers } from '../../src/vectors/text-results';
import { dirtyMemory, expectFunctionAgrees, expectKernelAgrees, valuesOf } from './support';

/** Of every length, and with zeros at their ends. */
const upTo = (least, most) =>
  fc
    .tuple(fc.bigInt(least, most), fc.nat(45), fc.boolean())
    .map(
      ([value, dropped, keepsLength]) =>
        (value / 10n ** BigInt(dropped % 40)) * (keepsLength ? 10n ** BigInt(dropped % 40) : 1n),
    )
    .map(exact);
const decimals = (precision, scale) => [
  decimal(precision, scale),
  upTo(1n - 10n ** BigInt(precision), 10n ** BigInt(precision) - 1n),
];
const exacts = [
  [INT, fc.integer()],
  [BIGINT, fc.oneof(upTo(-(2n ** 63n), 2n ** 63n - 1n), fc.constant(-(2n ** 63n)))],
  ...[decimals(5, 2), decimals(18, 18), decimals(18, 0), decimals(38, 0), decimals(38, 9), decimals(38, 38)],
  [decimal(38, 1), fc.constantFrom(2n ** 64n, -(2n ** 64n), 2n ** 64n - 1n)],
];
// Many lie exactly halfway in their digits, or one double away from that.
const doubles = fc.oneof(
  fc.double(),
  fc
    .tuple(
      fc.oneof(fc.integer({ min: -99, max: 99 }), fc.maxSafeInteger(), fc.integer()),
      fc.nat(8),
      fc.constantFrom(0, 0, 1, -1),
    )
    .map(([digits, places, nudge]) => Number(`${digits}5e-${places}`) * (1 + nudge * Number.EPSILON)),
);
const named = (cases) => cases.map(([type, values]) => [typeName(type), type, values]);
const rowsOf = (values) => fc.sample(fc.tuple(fc.option(values)), { seed: 1, numRuns: 2000 });
const castOf = (from, type) => castOperation({ type, args: [{ type: from }] });

test.each(named([...exacts, [DOUBLE, doubles]]))('signs and rounding of %s', (_, type, values) => {
  for (const name of ['abs', 'negative']) expectFunctionAgrees(name, [[type, values]], 300);
  if (type === INT || type === BIGINT) return;
  expectFunctionAgrees('round', [[type, values]]);
  for (const places of [1, 2, 6, 15])
    expectFunctionAgrees('round', [
      [type, values],
      [INT, places],
    ]);
});

test('doubles to integers and DECIMALs', () => {
  for (const name of ['floor', 'ceil']) expectFunctionAgrees(name, [[DOUBLE, doubles]]);
  for (const type of [
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    decimal(10, 0),
    decimal(5, 2),
    decimal(18, 4),
    decimal(38, 6),
    decimal(38, 22),
  ])
    expectKernelAgrees(castOf(DOUBLE, type), [DOUBLE], rowsOf(doubles));
});

test.each(named(exacts))('%s as text', (_, type, values) => {
  const rows = rowsOf(values);
  expectKernelAgrees(castOf(type, STRING), [type], rows);
  const printed = printNumbers(vectorOf(type, rows.flat(), dirtyMemory), false, dirtyMemory);
  expect(valuesOf(printed)).toEqual(
    rows.map(([value]) => (value === null ? null : formatDecimal(value, type.scale ?? 0))),
  );
});

test.each(['+', '-', '*', '/'])('%s of DECIMALs, in batches of every size of value', (name) => {
  const sized = (type, bits) => {
    const limit = [2n ** BigInt(bits), 10n ** BigInt(type.precision) - 1n].reduce((a, b) => (a < b ? a : b));
    return [type, fc.oneof(fc.constantFrom(limit, -limit, limit - 1n, 0n), fc.bigInt(-limit, limit)).map(exact)];
  };
  const type = fc.constantFrom(decimal(7, 2), decimal(18, 4), decimal(18, 0), decimal(38, 0), decimal(38, 9));
  const bits = fc.oneof(fc.nat(127), fc.integer({ min: 29, max: 33 }), fc.integer({ min: 59, max: 65 }));
  for (const [left, a, right, b] of fc.sample(fc.tuple(type, bits, type, bits), { seed: 1, numRuns: 150 }))
    expectFunctionAgrees(name, [sized(left, a), sized(right, b)], 25);
});

test.each(['&', '|', '^', 'div', 'pmod', 'hash'])('%s of integers', (name) => {
  for (const [type, values] of exacts.slice(0, 2)) {
    const operand = [type, fc.oneof(values, fc.integer({ min: -3, max: 3 }))];
    expectFunctionAgrees(name, [operand, operand]);
  }
});

test.each(['greatest', 'least'])('%s', (name) => {
  const odd = fc.constantFrom(Number.NaN, Infinity, 0, -0);
  for (const operand of [...exacts, [DOUBLE, fc.oneof(doubles, odd)]])
    expectFunctionAgrees(name, [operand, operand, operand], 200);
});
