import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrayOf, INT, STRING } from '../../src/types';
import { vectorOf } from '../../src/vectors/builder';
import { bind, dirtyMemory, expectFunctionAgrees, valuesOf } from './support';

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 9 });
const text = textOf('a', 'b', 'Z', ' ', '@', '[', 'é', 'ß', '€', '😀', '\n', '%');
const columns = new Map([
  [STRING, text],
  [INT, fc.oneof(fc.integer({ min: -10, max: 10 }), fc.constantFrom(-(2 ** 31), 2 ** 31 - 1))],
]);

test.each([
  ['length', [STRING]],
  ['octet_length', [STRING]],
  ['upper', [STRING]],
  ['lower', [STRING]],
  ['trim', [STRING]],
  ['ltrim', [STRING]],
  ['rtrim', [STRING]],
  ['substr', [STRING, INT]],
  ['substr', [STRING, INT, INT]],
  ['concat', [STRING, STRING, STRING]],
])('%s gives the same on bytes as on strings', (name, types) => {
  const args = types.map((type) => ({ type }));
  const { call, vectorized } = bind(name, args);
  const row = fc.tuple(...types.map((type) => fc.option(columns.get(type))));
  const agrees = fc.property(fc.array(row), (rows) => {
    const column = (index) => rows.map((values) => values[index]);
    const vectors = types.map((type, index) => vectorOf(type, column(index), dirtyMemory));
    const expected = rows.map((values) => (values.includes(null) ? null : call(...values)));
    expect(valuesOf(vectorized(vectors, dirtyMemory))).toEqual(expected);
  });
  fc.assert(agrees, { seed: 1 });
});

function checkSearch(name, patterns, texts, reference) {
  const agrees = fc.property(patterns, fc.array(fc.option(texts), { minLength: 20 }), (pattern, rows) => {
    const { call, vectorized } = bind(name, [{ type: STRING }, { type: STRING, constant: pattern }]);
    const expected = rows.map((row) => (row === null ? null : reference(row, pattern)));
    expect(valuesOf(vectorized([vectorOf(STRING, rows)], dirtyMemory))).toEqual(expected);
    expect(rows.map((row) => (row === null ? null : call(row, pattern)))).toEqual(expected);
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
}

test('LIKE matches as a regular expression would', () => {
  const translations = { '%': '.*', _: '.', '\\%': '%' };
  checkSearch('like', textOf('a', 'é', '%', '%', '_', '\\%'), textOf('a', 'a', 'é', '😀', '%', '\n'), (row, pattern) =>
    new RegExp(`^${pattern.replace(/\\%|[%_]/g, (token) => translations[token])}$`, 'su').test(row),
  );
});

test('instr counts characters up to the first match', () => {
  const parts = fc.string({ unit: fc.constantFrom('a', 'é'), maxLength: 3 });
  checkSearch('instr', parts, textOf('a', 'é', '😀'), (row, part) =>
    row.includes(part) ? [...row.slice(0, row.indexOf(part))].length + 1 : 0,
  );
});

test.each(['', '-', 'é, and a long separator'])('concat_ws joins strings and arrays with %j', (separator) => {
  const [strings, arrays] = [
    [STRING, text],
    [arrayOf(STRING), fc.array(text, { maxLength: 3 })],
  ];
  for (const parts of [[strings], [arrays], [strings, arrays, strings]])
    expectFunctionAgrees('concat_ws', [[STRING, separator], ...parts], 300);
});

test('substr counts characters in long texts too', () => {
  const long = fc.string({ unit: fc.constantFrom(...'aaaaaaaaé€😀'), maxLength: 60, size: 'max' });
  const counts = [INT, fc.integer({ min: -40, max: 50 })];
  expectFunctionAgrees('substr', [[STRING, long], counts, counts], 3000);
});
