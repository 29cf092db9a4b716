import fc from 'fast-check';
import { expect, test } from 'vitest';
import { castOperation } from '../../src/expr/evaluate/casts';
import { parseType } from '../../src/parser';
import { exact } from '../../src/types/values';
import { vectorOf } from '../../src/vectors/builder';
import { bind, dirtyMemory, valuesOf } from './support';

/** Integers of every length up to the limit, and those around the places where a word carries. */
function integersUpTo(limit) {
  const edges = [2n ** 31n, 2n ** 32n, 2n ** 53n, 2n ** 63n, 2n ** 64n, 2n ** 96n, 2n ** 125n, 2n ** 126n, limit];
  const sizes = fc.oneof(
    fc.bigInt(0n, 5n),
    fc.tuple(fc.bigInt(0n, 2n ** 127n), fc.bigInt(0n, 127n)).map(([bits, shift]) => bits >> shift),
    fc.tuple(fc.constantFrom(...edges), fc.bigInt(-2n, 2n)).map(([edge, step]) => edge + step),
  );
  return fc
    .tuple(fc.noBias(sizes), fc.boolean())
    .map(([size, isNegative]) => exact((isNegative ? -size : size) % (limit + 1n)));
}

function valuesFor(type) {
  if (type.kind === 'double') return fc.oneof(fc.double(), fc.constantFrom(0, -0, 1));
  if (type.kind === 'int') return fc.oneof(fc.integer(), fc.constantFrom(0, -1, -(2 ** 31)));
  if (type.kind === 'bigint') return fc.oneof(integersUpTo(2n ** 63n - 1n), fc.constant(-(2n ** 63n)));
  return integersUpTo(10n ** BigInt(type.precision) - 1n);
}

function checkKernel(types, { call, vectorized }) {
  const rows = fc.sample(fc.tuple(...types.map((type) => fc.option(valuesFor(type), { freq: 20 }))), {
    seed: 1,
    numRuns: 300,
  });
  const columns = types.map((_, index) => rows.map((row) => row[index]));
  const vectors = types.map((type, index) => vectorOf(type, columns[index], dirtyMemory));
  const expected = rows.map((row) => (row.includes(null) ? null : call(...row)));
  expect(valuesOf(vectorized(vectors, dirtyMemory))).toEqual(expected);
  expect(vectors.map(valuesOf)).toEqual(columns);
}

const DECIMALS = ['decimal(5,2)', 'decimal(12,0)', 'decimal(18,4)', 'decimal(19,0)', 'decimal(38,0)', 'decimal(38,20)'];
const pairsOf = (lefts, rights) => lefts.flatMap((left) => rights.map((right) => [left, right]));

test.each([['int', 'int'], ['bigint', 'bigint'], ['double', 'double'], ...pairsOf(DECIMALS, DECIMALS)])(
  'arithmetic on columns of %s and %s is that on single values',
  (...names) => {
    const types = names.map((name) => parseType(name));
    for (const operator of ['+', '-', '*', /int/.test(names[0]) ? '%' : '/']) {
      checkKernel(
        types,
        bind(
          operator,
          types.map((type) => ({ type })),
        ),
      );
    }
  },
);

test.each([['int', 'bigint'], ['bigint', 'int'], ...pairsOf(['int', 'bigint', ...DECIMALS], ['double', ...DECIMALS])])(
  'a cast of a column of %s to %s is that of single values',
  (...names) => {
    const [from, type] = names.map((name) => parseType(name));
    checkKernel([from], castOperation({ kind: 'cast', type, args: [{ kind: 'column', type: from }] }, {}));
  },
);
