import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonText, parseJson, parseLeadingJson } from '../../src/text/json';

const damaged = fc
  .tuple(fc.json(), fc.nat(), fc.nat(1), fc.constantFrom('', ...'{}[]",:\\.-0eu \t\n\x01'))
  .map(([text, at, removed, inserted]) => [...text].toSpliced(at % (text.length + 1), removed, inserted).join(''));

function platformParse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

test('a file is JSON exactly when the platform says so, and has the same value', () => {
  fc.assert(
    fc.property(damaged, (text) => {
      const json = parseJson(text);
      expect(json === undefined ? json : JSON.parse(jsonText(json))).toEqual(platformParse(text));
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('keys keep their order, and numbers their spelling', () => {
  const text = '{"b":1.10,"2":12345678901234567890123,"1":[NaN,-Infinity,1e3]}';
  expect(jsonText(parseJson(text))).toBe(text);
});

test.each([
  ['"a\tb"', 'a\tb'],
  ['"\\q"', 'q'],
  ['true and more', true],
])("only Hive's functions read %j", (text, value) => {
  expect([parseJson(text), parseLeadingJson(text)]).toEqual([undefined, value]);
});
