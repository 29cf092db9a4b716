import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Arena } from '../../src/memory';
import { threadMemory } from '../../src/memory/addresses';
import { parseType } from '../../src/parser';
import { sortedRows } from '../../src/spill/radix-sort';
import { comparatorFor } from '../../src/types/compare';
import { exact, fromNanoseconds } from '../../src/types/values';
import { vectorOf } from '../../src/vectors/builder';
import { SortKeys } from '../../src/vectors/sort-key';

const arena = new Arena(threadMemory);

const near = (centre) => fc.bigInt({ min: centre - 2000n, max: centre + 2000n });
const integer = fc.oneof(near(0n), near(2n ** 53n), near(-(2n ** 53n)), near(10n ** 30n), near(-(10n ** 30n)));
const text = fc.string({ unit: fc.constantFrom('\u0000', '\u0001', 'a', 'b', '\uffff', '𝄞'), maxLength: 12 });

test.each([
  ['int', fc.integer()],
  ['double', fc.double()],
  ['decimal(38,2)', integer.map(exact)],
  ['timestamp', fc.oneof(near(0n), near(1000n * 2n ** 53n), near(-(10n ** 19n))).map(fromNanoseconds)],
  ['string', text],
  ['array<string>', fc.array(fc.option(text), { maxLength: 3 })],
  ['struct<a:int,b:string>', fc.tuple(fc.option(fc.nat(2)), text)],
])('keys of %s sort as the values compare, and ties keep their order', (name, value) => {
  const type = parseType(name);
  const compare = comparatorFor(type);
  const values = fc.array(fc.option(value), { maxLength: 150, size: 'max' });
  fc.assert(
    fc.property(values, fc.boolean(), fc.boolean(), (column, descending, nullsFirst) => {
      const order = (a, b) =>
        a === null || b === null
          ? ((a === null) - (b === null)) * (nullsFirst ? -1 : 1)
          : compare(a, b) * (descending ? -1 : 1);
      const keys = new SortKeys([vectorOf(type, column)], column.length, arena.reset()).write([
        { descending, nullsFirst },
      ]);
      expect([...sortedRows(keys.vector(), arena)]).toEqual(
        [...column.keys()].sort((a, b) => order(column[a], column[b])),
      );
    }),
    { seed: 6, numRuns: 60 },
  );
});
