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
  const parts = fc.string({ unit: fc.constantFrom('a', 'é'), minLength: 1, maxLength: 3 });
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

const mostlyAscii = fc.oneof({ weight: 4, arbitrary: textOf('a', 'b', '.', ' ') }, { weight: 1, arbitrary: text });
const longer = fc.array(mostlyAscii, { maxLength: 5 }).map((parts) => parts.join(''));

test.each([
  ['reverse'],
  ['hash', 'x', 7],
  ['translate', 'ab.a', 'Z.'],
  ['lpad', 6, '0'],
  ['lpad', 20, 'xyz'],
  ['rpad', 20, 'xyz'],
  ['rpad', 0, '-'],
  ...[1, 2, -1, -3].flatMap((count) => ['.', 'aa'].map((delimiter) => ['substring_index', delimiter, count])),
])('%s with constants gives the same on bytes as on strings: %#', (name, ...constants) => {
  const others = constants.map((constant) => [typeof constant === 'string' ? STRING : INT, constant]);
  expectFunctionAgrees(name, [[STRING, fc.oneof(mostlyAscii, mostlyAscii, longer)], ...others], 400);
});

test.each(['upper', 'lower'])('%s changes every script as the plain definition does', (name) => {
  const character = fc.oneof(
    fc.integer({ min: 0x20, max: 0x7ff }),
    fc.integer({ min: 0x2c00, max: 0xa7ff }),
    fc.constantFrom(0x3a3, 0x130, 0x61),
  );
  const texts = fc.array(fc.noBias(character), { maxLength: 12 }).map((codes) => String.fromCharCode(...codes));
  expectFunctionAgrees(name, [[STRING, texts]], 3000);
});

test.each([[[]], [['&&', '=']]])('str_to_map with the separators %j', (separators) => {
  const constants = separators.map((constant) => ({ type: STRING, constant }));
  const { call, vectorized } = bind('str_to_map', [{ type: STRING }, ...constants]);
  const pairs = fc.option(textOf('a', 'é', ',', ':', '&', '&&', '='));
  const agrees = fc.property(fc.array(pairs, { maxLength: 3 }), (rows) => {
    const maps = valuesOf(vectorized([vectorOf(STRING, rows, dirtyMemory)], dirtyMemory));
    expect(maps.map((map) => [...map])).toEqual(rows.map((row) => [...call(row, ...separators)]));
  });
  fc.assert(agrees, { seed: 1, numRuns: 300 });
});
