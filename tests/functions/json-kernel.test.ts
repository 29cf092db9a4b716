import fc from 'fast-check';
import { expect, test } from 'vitest';
import { STRING } from '../../src/types';
import { vectorOf } from '../../src/vectors/builder';
import { bind, dirtyMemory, expectFunctionAgrees, valuesOf } from './support';

const oneOf = fc.constantFrom;
const space = oneOf('', '', '', '', '', ' ', '\t', '\n');
const key = oneOf('"a"', '"a"', '"b"', '"b"', '"ab"', '"A"', '""', '"\\u0061"');
const leaf = oneOf(...'1 -7 0 -0 1.50 1e2 12345678901234567890 true false null "" "é}" "a\\"b" "x\ty"'.split(' '));
const { object } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, leaf, tie('object'), tie('object'), tie('array')),
  array: fc.array(tie('value'), { maxLength: 2 }).map((values) => `[${values}]`),
  object: fc
    .array(fc.tuple(space, key, space, fc.constant(':'), tie('value'), space), { maxLength: 3 })
    .map((members) => `{${members.map((parts) => parts.join(''))}}`),
}));
// A text that is cut short lies next to one that could seem to finish it.
const cutInTwo = fc.tuple(object, fc.nat(30)).map(([text, at]) => [text.slice(0, at), text.slice(at)]);
const damaged = fc
  .tuple(object, fc.nat(30), oneOf('', ...'{}[]",:\\.0x'))
  .map(([text, at, mark]) => text.slice(0, at) + mark + text.slice(at + 1));

test.each(['$.a', '$.ab', '$.a.b', '$.b.a.a', '$.a[1]', '$.b[0].a', '$.a[0][0]', '$.a[*]', '$.b[*].a'])(
  'get_json_object of %s gives the same on bytes as on strings',
  (path) => {
    const { call, vectorized } = bind('get_json_object', [{ type: STRING }, { type: STRING, constant: path }]);
    const texts = fc.sample(fc.oneof(fc.option(object), object, cutInTwo, damaged), { seed: 1, numRuns: 3000 }).flat();
    const expected = texts.map((text) => (text === null ? null : call(text, path)));
    expect(expected.filter((result) => result !== null).length).toBeGreaterThan(5);
    for (const size of [3, texts.length]) {
      for (let start = 0; start < Math.min(texts.length, 100 * size); start += size) {
        const results = vectorized([vectorOf(STRING, texts.slice(start, start + size))], dirtyMemory);
        expect(valuesOf(results)).toEqual(expected.slice(start, start + size));
      }
    }
  },
);

test('several paths in one column share its outlines, and give what each gives alone', () => {
  const wide = fc.constant(`{${'"b":1,'.repeat(40)}"a":2}`);
  for (const documents of [fc.oneof(fc.option(object), object, cutInTwo, damaged), fc.oneof(wide, wide, object)]) {
    const texts = fc.sample(documents, { seed: 2, numRuns: 600 }).flat();
    const column = vectorOf(STRING, texts, dirtyMemory);
    for (const path of ['$.a.b', '$.a', '$.b[0].a', '$.ab', '$.b.a', '$.a[*]', '$.a.b']) {
      const { call, vectorized } = bind('get_json_object', [{ type: STRING }, { type: STRING, constant: path }]);
      expect(valuesOf(vectorized([column], dirtyMemory))).toEqual(
        texts.map((text) => (text === null ? null : call(text, path))),
      );
    }
  }
});

test('a number is sliced out only if Hive prints it as it is written', () => {
  const numeral = fc.stringMatching(/^-?(0|[1-9][0-9]{0,9}|[1-9][0-9]{14,18})(\.0{0,4}[0-9]{1,12}0?)?(e1)?$/);
  expectFunctionAgrees(
    'get_json_object',
    [
      [STRING, numeral.map((number) => `{"a":${number}}`)],
      [STRING, '$.a'],
    ],
    4000,
  );
});
