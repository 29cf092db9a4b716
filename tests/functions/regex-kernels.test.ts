import { expect, test } from 'vitest';
import { ROWS_BEFORE_COMPILING } from '../../src/functions/text/regex-kernels';
import { compileRegex } from '../../src/functions/text/regex-program';
import { Arena } from '../../src/memory';
import { threadMemory } from '../../src/memory/addresses';
import { groupCountOf, javaRegex, literalOf } from '../../src/text/java-regex';
import { INT, STRING } from '../../src/types';
import { vectorOf } from '../../src/vectors/builder';
import { corpusOf } from '../interop/regex-corpus';
import { bind, valuesOf } from './support';

const arena = new Arena(threadMemory);

function isCompiled(pattern) {
  try {
    return pattern !== '' && javaRegex(pattern) && compileRegex(pattern) !== undefined;
  } catch {
    return false;
  }
}

/** Tells whether the kernel took the batch. */
function check(name, texts, ...constants) {
  const args = constants.map((constant) => ({ type: typeof constant === 'string' ? STRING : INT, constant }));
  const { call, vectorized } = bind(name, [{ type: STRING }, ...args]);
  vectorized([vectorOf(STRING, Array(ROWS_BEFORE_COMPILING).fill(null), arena.reset())], arena);
  const results = vectorized([vectorOf(STRING, texts, arena.reset())], arena);
  const expected = texts.map((text) => [text, text === null ? null : call(text, ...constants)]);
  if (results)
    expect(
      valuesOf(results).map((result, row) => [texts[row], result]),
      `${name} ${constants}`,
    ).toEqual(expected);
  return results !== undefined;
}

function checkAll(pattern, texts) {
  const groups = Array.from({ length: groupCountOf(pattern) + 1 }, (_, group) => group);
  return [
    check('rlike', texts, pattern),
    ...groups.map((group) => check('regexp_extract', texts, pattern, group)),
    check(
      'regexp_replace',
      texts,
      pattern,
      `<é\\$${groups
        .slice(0, 9)
        .map((group) => `$${group}|`)
        .join('')}>`,
    ),
    // Plain text in place of plain text has a kernel of its own.
    literalOf(pattern) || check('regexp_replace', texts, pattern, ''),
  ].every(Boolean);
}

test('the kernel agrees with the plain definitions on generated patterns', () => {
  const corpus = corpusOf('kernel', 1200);
  const taken = corpus.filter(({ pattern, texts }, index) => {
    const others = corpus.slice(index + 1, index + 4).flatMap((next) => next.texts);
    return isCompiled(pattern) && checkAll(pattern, [...texts, null, ...others, 'a\ud9e9b', '\ud9c3']);
  });
  expect(taken.length).toBeGreaterThan(300);
});

test.each([
  String.raw`^(\S+) \S+ \[([^\]]+)\] "(GET|POST) (.*?)" (\d{3})$`,
  String.raw`utm_source=(\w+)`,
  String.raw`(?i)手机|get\b`,
  String.raw`(\d{1,3}\.){3}\d+`,
  '(?:ab|a)*c|.*=(.*)&',
])('and on %s', (pattern) => {
  const line = '10.0.0.1 - [01/Mar/2024:00:00:01] "GET /手机/café?utm_source=ads&utm_source=" 200';
  const texts = Array.from({ length: line.length }, (_, cut) => [line.slice(0, cut), line.slice(cut)]).flat();
  expect(checkAll(pattern, [...texts, `${line}\n`, `${'ab'.repeat(5000)}c`])).toBe(true);
});
