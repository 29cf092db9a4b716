// Each of these kernels works on several rows at a time, and is held here to its definition for one row.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JoinIndex } from '../../src/exec/join/join-table';
import { spreadInt32s, spreadVector } from '../../src/formats/columnar/nulls';
import { Runs } from '../../src/formats/parquet/read/runs';
import { ExactSummer } from '../../src/functions/aggregates/summers';
import { Arena } from '../../src/memory';
import { BIGINT, decimal, INT } from '../../src/types';
import { exact } from '../../src/types/values';
import { ConstantVector, DictionaryVector } from '../../src/vectors';
import { rowRange } from '../../src/vectors/batch';
import { vectorOf } from '../../src/vectors/builder';
import { CombinationMemo, EntryFilter } from '../../src/vectors/combinations';
import { dirtyMemory, valuesOf } from '../functions/support';

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 100 });
const many = (item) => fc.array(item, { maxLength: 70, size: 'max' });
const long = fc.oneof(
  fc.bigInt(-40n, 40n),
  fc.bigInt(2n ** 32n - 9n, 2n ** 32n + 40n),
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
);

function inHeap(numbers, allocate = dirtyMemory.int32s) {
  const array = allocate(numbers.length);
  array.set(numbers);
  return array;
}

test('values are dealt out to the rows that are not NULL', () => {
  holds(many(fc.option(fc.integer(), { freq: 3 })), (values) => {
    const present = values.filter((value) => value !== null);
    const nulls = inHeap(
      values.map((value) => Number(value === null)),
      dirtyMemory.bytes,
    );
    expect([...spreadInt32s(inHeap(present), nulls, 9, dirtyMemory)]).toEqual(values.map((value) => value ?? 9));
    const longs = spreadVector(vectorOf(BIGINT, present, dirtyMemory), nulls, dirtyMemory);
    expect([...longs.values]).toEqual(values.map((value) => BigInt(value ?? 0)));
  });
});

test('short and long repeats are decoded, wherever a batch ends', () => {
  const runs = many(fc.tuple(fc.integer({ min: 1, max: 70 }), fc.nat(255)));
  holds(runs, fc.integer({ min: 1, max: 400 }), fc.constantFrom('bytes', 'int32s'), (repeats, step, read) => {
    const header = (count) => (count < 64 ? [2 * count] : [((2 * count) & 127) | 128, 1]);
    const bytes = inHeap(
      repeats.flatMap(([count, value]) => [...header(count), value]),
      dirtyMemory.bytes,
    );
    const expected = repeats.flatMap(([count, value]) => Array(count).fill(value));
    const decoder = new Runs(bytes, 8, dirtyMemory);
    const decoded = [];
    while (decoded.length < expected.length) {
      decoded.push(...decoder[read](Math.min(step, expected.length - decoded.length), dirtyMemory));
    }
    expect(decoded).toEqual(expected);
    expect(() => decoder[read](1, dirtyMemory)).toThrow('fewer values');
  });
});

test.each([INT, BIGINT])("a dense index's bucket is the distance from the least $kind key", (type) => {
  const index = new JoinIndex(dirtyMemory.int32s(JoinIndex.lengthFor(1, { min: -5, max: 20 })), 1, {
    min: -5,
    max: 20,
  });
  holds(many(fc.option(long.map((key) => (type === INT ? BigInt.asIntN(32, key) : key)))), (keys) => {
    const vector = vectorOf(
      type,
      keys.map((key) => (key === null ? null : exact(key))),
      dirtyMemory,
    );
    const expected = keys.map((key) => (key === null || key < -5n || key > 20n ? 26 : Number(key) + 5));
    expect([...index.hashesOf([vector], keys.length, dirtyMemory)]).toEqual(expected);
  });
});

test.each([BIGINT, decimal(38, 0)])('sums of $kind carry, and are NULL until a group has a term', (type) => {
  holds(many(fc.tuple(fc.nat(3), fc.option(long, { freq: 2 }))), fc.constantFrom(1, 4), (rows, groupCount) => {
    const summer = new ExactSummer(decimal(38, 0), dirtyMemory);
    summer.grow(groupCount);
    const terms = vectorOf(
      type,
      rows.map(([, term]) => (term === null ? null : exact(term))),
      dirtyMemory,
    );
    summer.update(inHeap(rows.map(([group]) => group % groupCount)), [terms]);
    const expected = Array(groupCount).fill(null);
    for (const [group, term] of rows)
      if (term !== null) expected[group % groupCount] = term + (expected[group % groupCount] ?? 0n);
    expect(valuesOf(summer.result(rowRange(0, groupCount, dirtyMemory), dirtyMemory))).toEqual(
      expected.map((sum) => (sum === null ? null : exact(sum))),
    );
  });
});

const dictionaries = [[0, 1, 2], [2, 2, 5], [4]].map((entries) => vectorOf(INT, entries, dirtyMemory));
const batches = fc.array(
  fc.record({
    dictionary: fc.constantFrom(0, 0, 0, 1, 2),
    constant: fc.constantFrom(1, 1, 1, 2),
    codes: many(fc.nat(8)),
  }),
);
function coded({ dictionary, codes }, digit = (code) => code) {
  const entries = dictionaries[dictionary];
  return new DictionaryVector(entries, inHeap(codes.map((code) => digit(code) % entries.length)), dirtyMemory);
}

test('what is remembered of combinations is forgotten when a dictionary or a constant changes', () => {
  let remembered = 0;
  holds(batches, (stream) => {
    const memo = new CombinationMemo(new Arena(dirtyMemory));
    for (const batch of stream) {
      const { length } = batch.codes;
      const columns = [
        coded(batch),
        new ConstantVector(INT, batch.constant, length, dirtyMemory),
        coded(batch, (code) => Math.floor(code / 3)),
      ];
      const numberOf = (row) => columns.reduce((number, column) => 10 * number + column.flat().get(row), 0);
      const numbers = memo.numbersOf(columns, length, dirtyMemory, (rows) => inHeap([...rows].map(numberOf)));
      if (!numbers) continue;
      remembered++;
      expect([...numbers]).toEqual(batch.codes.map((_, row) => numberOf(row)));
    }
  });
  expect(remembered).toBeGreaterThan(100);
});

test('a filter of entries selects the rows that a filter of rows would', () => {
  const passing = (vector) => valuesOf(vector).flatMap((value, row) => (value < 3 ? [row] : []));
  holds(batches, (stream) => {
    const filter = new EntryFilter(new Arena(dirtyMemory), (entries) => inHeap(passing(entries)));
    for (const column of stream.filter(({ codes }) => codes.length >= 3).map((batch) => coded(batch))) {
      expect([...filter.select(column, dirtyMemory)]).toEqual(passing(column.flat()));
    }
  });
});
