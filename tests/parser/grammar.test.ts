import { createRequire } from 'node:module';
import { build } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HiveletError } from '../../src/errors';
import { KEYWORDS, parseStatement, splitScript } from '../../src/parser';
import { StatementGrammar } from '../../src/parser/grammar/statements';
import { SAMPLES } from './support';

test("the grammar passes Chevrotain's validation", () => {
  expect(() => new StatementGrammar({ validates: true }).analyse()).not.toThrow();
});

function outcome(parse, text) {
  try {
    return parse(text);
  } catch (error) {
    if (error.name !== HiveletError.name) throw error;
    return { message: error.message, ...error.details };
  }
}

const fragment = fc.oneof(
  fc.constantFrom(...KEYWORDS),
  fc.constantFrom(...'( ) [ ] , . ; * - ! < > = \' " ` \\ /* -- 1 1.5 a'.split(' '), "'s'"),
  fc.string({ unit: 'binary', maxLength: 3 }),
);
const edit = fc.tuple(fc.nat(), fc.nat(3), fc.array(fragment, { maxLength: 2 }));
const damaged = fc
  .tuple(fc.constantFrom(...SAMPLES), fc.array(edit, { minLength: 1, maxLength: 2 }))
  .map(([sample, edits]) => {
    const words = sample.split(/\s+|(?=[(),])|(?<=\()/);
    for (const [at, removed, inserted] of edits) words.splice(at % (words.length + 1), removed, ...inserted);
    return words.join(' ');
  });

test('a damaged statement gives a tree or an error, with a span inside its text', () => {
  const property = fc.property(damaged, (script) => {
    for (const text of [script, ...splitScript(script).map((statement) => statement.text)]) {
      const { start, end } = outcome(parseStatement, text).span;
      expect(start >= 0 && start <= end && end <= text.length).toBe(true);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test("the bundle's stand-in for lodash changes no tree and no error", async () => {
  const { outputFiles } = await build({
    entryPoints: ['src/parser/index.ts'],
    alias: { 'lodash-es': './scripts/build/lodash-stand-in.mjs' },
    bundle: true,
    platform: 'node',
    write: false,
  });
  const bundled = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(bundled, createRequire(import.meta.url));
  for (const text of SAMPLES) expect(bundled.exports.parseStatement(text)).toEqual(parseStatement(text));
  for (const text of fc.sample(damaged, { seed: 2, numRuns: 300 })) {
    expect(outcome(bundled.exports.parseStatement, text)).toEqual(outcome(parseStatement, text));
  }
});
