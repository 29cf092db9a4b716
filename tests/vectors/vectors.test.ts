import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findUnequal } from '../../src/exec/hash/equal-rows';
import { hashRows } from '../../src/exec/hash/hash-rows';
import { parseType } from '../../src/parser';
import { BlockWriter, readBlock } from '../../src/spill/block-format';
import { comparatorFor } from '../../src/types/compare';
import { exact, fromNanoseconds } from '../../src/types/values';
import { Batch, rowRange } from '../../src/vectors/batch';
import { builderOf, vectorOf } from '../../src/vectors/builder';
import { withUniqueKeys } from '../../src/vectors/map-keys';
import { SpanVector } from '../../src/vectors/nested';
import { readerOf } from '../../src/vectors/row-values';
import { ASCENDING, SortKeys } from '../../src/vectors/sort-key';
import { dirtyMemory, valuesOf } from '../functions/support';

const upTo = (limit) =>
  fc.oneof(fc.bigInt(-2n, 2n), fc.bigInt(2n ** 53n - 2n, 2n ** 53n + 2n), fc.bigInt(-limit, limit));

function present(type) {
  switch (type.kind) {
    case 'bigint':
      return upTo(2n ** 63n - 1n).map(exact);
    case 'decimal':
      return upTo(10n ** BigInt(type.precision) - 1n).map(exact);
    case 'timestamp':
      return upTo(10n ** 19n)
        .chain((n) => fc.constantFrom(n, 1000n * (n / 1000n)))
        .map(fromNanoseconds);
    case 'string':
      return fc.string({ unit: fc.constantFrom('a', 'é', '\0', '\x01'), maxLength: 3 });
    case 'array':
      return fc.array(arbitrary(type.element), { maxLength: 3 });
    case 'map':
      return fc
        .array(fc.tuple(present(type.key), arbitrary(type.value)), { maxLength: 3 })
        .map((entries) => new Map(entries));
    case 'struct':
      return fc.tuple(...type.fields.map((field) => arbitrary(field.type)));
    default:
      return fc.integer({ min: -2, max: 2 });
  }
}

const arbitrary = (type) => fc.option(present(type), { freq: 4 });

const TYPES = [
  'bigint',
  'decimal(18,2)',
  'decimal(38,2)',
  'timestamp',
  'array<string>',
  'map<string,bigint>',
  'struct<a:int,b:array<double>>',
  'array<struct<m:map<int,array<string>>,d:decimal(30,0)>>',
];

/** Checks a property of chosen rows of a vector, which may repeat and come in any order. */
function forChosenRows(name, check) {
  const type = parseType(name);
  const holds = fc.property(
    fc.array(arbitrary(type), { minLength: 1 }),
    fc.array(fc.nat(), { minLength: 1 }),
    (values, picks) => {
      const rows = Int32Array.from(picks, (pick) => pick % values.length);
      check(
        vectorOf(type, values, dirtyMemory).gather(rows, dirtyMemory),
        Array.from(rows, (row) => values[row]),
      );
    },
  );
  fc.assert(holds, { seed: 1, numRuns: 40 });
}

test.each(TYPES)('%s keeps its values when it is read, copied and stored', (name) => {
  forChosenRows(name, (vector, values) => {
    const read = readerOf(vector, dirtyMemory);
    expect(values.map((_, row) => read(row))).toEqual(values);

    const parts = [vector, vector.slice(1, vector.length)];
    const joined = [...values, ...values.slice(1)];
    const builder = builderOf(vector.type, dirtyMemory);
    for (const part of parts) builder.append(part);
    expect(valuesOf(builder.vector())).toEqual(joined);

    const writer = new BlockWriter(
      parts.map((part) => new Batch(part.length, [part])),
      dirtyMemory,
    );
    const block = dirtyMemory.bytes(writer.size);
    writer.writeTo(block);
    expect(valuesOf(readBlock(block, writer.rows, [vector.type]).vector(0))).toEqual(joined);
  });
});

test.each(TYPES)('%s is hashed, compared and sorted as its values compare', (name) => {
  forChosenRows(name, (vector, values) => {
    const { length, type } = vector;
    const next = Int32Array.from(values, (_, row) => (row + 1) % length);
    const hashes = hashRows([vector], length, dirtyMemory);
    const unequal = findUnequal([vector], rowRange(0, length, dirtyMemory), [vector], next, dirtyMemory);
    const keys = new SortKeys([vector], length, dirtyMemory).write([ASCENDING]).vector();
    for (const [row, other] of next.entries()) {
      const order = Math.sign(comparatorFor(type)(values[row], values[other])) + 0;
      expect(Buffer.compare(keys.get(row), keys.get(other))).toBe(order);
      expect(unequal?.[row] ?? 0).toBe(Math.abs(order));
      if (order === 0) expect(hashes[row]).toBe(hashes[other]);
    }
  });
});

test.each([
  ['int', (n) => n],
  ['string', (n) => `${'a long shared prefix '.repeat(n % 2)}${n}`],
])('a stored map keeps one entry for each %s key', (name, keyOf) => {
  const type = parseType(`map<${name},int>`);
  const anyMap = fc.oneof(fc.array(fc.nat(20), { maxLength: 5 }), fc.array(fc.nat(3000), { minLength: 65 }));
  const property = fc.property(fc.array(anyMap, { minLength: 1, maxLength: 3 }), (maps) => {
    const keys = maps.flat().map(keyOf);
    const offsets = Int32Array.from([0, ...maps.map((_, row) => maps.slice(0, row + 1).flat().length)]);
    const children = [vectorOf(type.key, keys, dirtyMemory), vectorOf(type.value, [...keys.keys()], dirtyMemory)];
    const stored = SpanVector.packed(type, children, offsets);
    const unique = withUniqueKeys(stored, dirtyMemory);
    expect(valuesOf(unique)).toEqual(valuesOf(stored));
    expect(unique.itemCount()).toBe(maps.reduce((sum, map) => sum + new Set(map).size, 0));
  });
  fc.assert(property, { seed: 13 });
});
