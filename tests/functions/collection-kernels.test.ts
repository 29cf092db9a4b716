import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrayOf, BIGINT, INT, mapOf, STRING, structOf } from '../../src/types';
import { DictionaryVector, SpanVector } from '../../src/vectors';
import { vectorOf } from '../../src/vectors/builder';
import { flatten } from '../../src/vectors/encoded';
import { withUniqueKeys } from '../../src/vectors/map-keys';
import { valuesAt } from '../../src/vectors/places';
import { bind, dirtyMemory, valuesOf } from './support';

const word = fc.constantFrom('', 'a', 'b', 'wax');
const sample = (values, numRuns) => fc.sample(values, { seed: 1, numRuns });

function dictionaryOf(type, values, spareEntries = []) {
  const entries = [...new Set(values), ...spareEntries];
  // A value that the dictionary has twice takes its two codes in turn.
  const codes = values.map((value, row) => (row % 2 ? entries.lastIndexOf(value) : entries.indexOf(value)));
  return new DictionaryVector(vectorOf(type, entries, dirtyMemory), Int32Array.from(codes), dirtyMemory);
}

const encodings = {
  flat: (type, values) => vectorOf(type, values, dirtyMemory),
  'a dictionary': dictionaryOf,
  'a dictionary with repeats': (type, values) => dictionaryOf(type, values, values.slice(0, 9)),
};

function spansOf(type, rows, children) {
  const offsets = [0];
  for (const items of rows) offsets.push(offsets.at(-1) + (items?.length ?? 0));
  const nulls = Uint8Array.from(rows, (items) => items === null);
  return SpanVector.packed(type, children, Int32Array.from(offsets), nulls);
}

/** Checks all the rows, and then a few of them, which use little of the children. */
function expectAgrees(name, spans, others = []) {
  const types = [{ type: spans.type }, ...others.map(([type, values]) => ({ type, constant: values[0] }))];
  const { call, vectorized, acceptsNulls } = bind(name, types);
  const columns = [spans, ...others.map(([type, values]) => vectorOf(type, values, dirtyMemory))];
  for (const args of [columns, columns.map((column) => column.gather(Int32Array.of(7, 3, 3, 20), dirtyMemory))]) {
    const rows = valuesOf(args[0]).map((_, row) => args.map((arg) => arg.get(row)));
    const expected = rows.map((values) => (!acceptsNulls && values.includes(null) ? null : call(...values)));
    expect(valuesOf(flatten(vectorized(args, dirtyMemory)))).toEqual(expected);
  }
}

test.each(Object.entries(encodings))('lists whose elements are %s', (_, encode) => {
  const rows = sample(fc.option(fc.array(fc.option(word), { maxLength: 6 })), 200);
  const lists = spansOf(arrayOf(STRING), rows, [encode(STRING, rows.filter(Boolean).flat())]);
  expect(valuesOf(lists)).toEqual(rows);
  expectAgrees('size', lists);
  for (const wanted of ['', 'wax', 'none']) expectAgrees('array_contains', lists, [[STRING, rows.map(() => wanted)]]);
  expectAgrees('index', lists, [[INT, sample(fc.option(fc.integer({ min: -1, max: 4 })), 200)]]);
  expectAgrees('index', lists, [[BIGINT, sample(fc.constantFrom(0, 1, 2 ** 32), 200)]]);
});

test.each(Object.entries(encodings))('maps whose keys and values are %s', (_, encode) => {
  const entry = fc.tuple(word, fc.option(fc.nat(3)));
  for (const entries of [fc.uniqueArray(entry, { selector: ([key]) => key }), fc.array(entry, { maxLength: 2 })]) {
    const rows = sample(fc.option(entries), 200);
    const [keys, values] = [0, 1].map((part) => rows.flatMap((pairs) => pairs?.map((pair) => pair[part]) ?? []));
    const stored = spansOf(mapOf(STRING, INT), rows, [encode(STRING, keys), encode(INT, values)]);
    const maps = withUniqueKeys(stored, dirtyMemory);
    expectAgrees('size', maps);
    for (const key of ['', 'wax', 'none']) expectAgrees('index', maps, [[STRING, rows.map(() => key)]]);
  }
});

test.each([
  [BIGINT, fc.nat(3)],
  [STRING, word],
  [arrayOf(INT), fc.constantFrom([], [1, 2])],
  [structOf([{ name: 'a', type: STRING }]), fc.constantFrom(['x'], [null])],
])('values by place are NULL where there is no place: %#', (type, value) => {
  const places = fc.array(fc.integer({ min: -1, max: 9 }), { minLength: 1, maxLength: 60, size: 'max' });
  const values = sample(fc.option(value), 10);
  const agrees = fc.property(places, fc.constantFrom(...Object.values(encodings)), (places, encode) => {
    const found = valuesAt(encode(type, values), Int32Array.from(places), dirtyMemory);
    expect(valuesOf(flatten(found))).toEqual(places.map((place) => values[place] ?? null));
  });
  fc.assert(agrees, { seed: 1, numRuns: 40 });
});

test('array makes a list of each row', () => {
  const rows = sample(fc.array(fc.option(word), { minLength: 3, maxLength: 3 }), 50);
  const columns = [0, 1, 2].map((index) =>
    vectorOf(
      STRING,
      rows.map((row) => row[index]),
      dirtyMemory,
    ),
  );
  expect(valuesOf(bind('array', columns).vectorized(columns, dirtyMemory))).toEqual(rows);
});
