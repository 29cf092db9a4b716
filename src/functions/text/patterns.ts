import { HiveletError } from '../../errors';
import { javaRegex, javaSplit, literalOf, markHalves, matchesOf, nextMatch } from '../../text/java-regex';
import { arrayOf, BOOLEAN, mapOf, STRING } from '../../types';
import type { Value } from '../../types/values';
import { hashOrderedIfConstant } from '../collections/hash-order';
import type { ScalarBinding } from '../definition';
import { rememberLast } from '../remember';
import { type CallSite, optional, scalar, sigWith } from '../signature';
import { checkResultSize, SHORT_RESULT } from './characters';
import { COUNT, PRINTED } from './parameters';
import { regexExtractor, regexReplacer, regexTester } from './regex-kernels';
import { replacer } from './rewriting';
import { pairSplitter, splitter } from './splitting';

/** Compiles the patterns that one argument brings. A constant is compiled now, so that its errors have a position. */
function patternsOf({ args }: CallSite, index: number, global: boolean): (pattern: string) => RegExp {
  const compile = rememberLast((pattern: string) => javaRegex(pattern, { global }));
  const constant = args.at(index)?.constant;
  if (typeof constant === 'string') compile(constant);
  return compile;
}

function groupOf(match: RegExpExecArray, group: number | string): string | undefined {
  const exists = typeof group === 'number' ? group >= 0 && group < match.length : group in (match.groups ?? {});
  if (exists) return typeof group === 'number' ? match[group] : match.groups?.[group];
  throw new HiveletError('data', `the pattern has no group ${group}`, { hint: 'group 0 is the whole match' });
}

/** Java's replacement text: `$1` and `${name}` stand for groups, and a backslash makes the next character literal. */
function compileReplacement(replacement: string): (match: RegExpExecArray) => string {
  const parts = Array.from(replacement.matchAll(/\\(.)|\$(\d+)|\$\{(\w+)\}|([^\\$]+)|./gs), (token) => {
    const [whole, quoted, digits, name, literal] = token;
    if (name !== undefined) return (match: RegExpExecArray): string => groupOf(match, name) ?? '';
    if (digits !== undefined) return (match: RegExpExecArray): string => numberedGroup(match, digits);
    if ((quoted ?? literal) !== undefined) return (): string => quoted ?? literal;
    return (): never => {
      throw new HiveletError('data', `the replacement '${replacement}' has a stray ${whole}`, {
        hint: `write \\\\${whole === '$' ? '$' : '\\\\'} in a string literal for the character itself`,
      });
    };
  });
  return (match) => parts.reduce((text, part) => text + part(match), '');
}

/** The number of the group takes as many of the digits as it can, and the others are text. */
function numberedGroup(match: RegExpExecArray, digits: string): string {
  let taken = 1;
  while (taken < digits.length && Number(digits.slice(0, taken + 1)) < match.length) taken++;
  return (groupOf(match, Number(digits.slice(0, taken))) ?? '') + digits.slice(taken);
}

function replaceMatches(text: string, pattern: RegExp, replace: (match: RegExpExecArray) => string): string {
  let result = '';
  let copied = 0;
  for (const match of matchesOf(text, pattern)) {
    result += text.slice(copied, match.index) + replace(match);
    copied = match.index + match[0].length;
    checkResultSize('regexp_replace', result.length);
  }
  return markHalves(result + text.slice(copied));
}

function implementReplace(site: CallSite): Omit<ScalarBinding, 'parameters'> {
  const compile = patternsOf(site, 1, true);
  const expand = rememberLast(compileReplacement);
  const call = (text: string, pattern: string, replacement: string): string =>
    replaceMatches(text, compile(pattern), expand(replacement));
  const [, { constant: pattern }, { constant: plain }] = site.args;
  const vectorized = regexReplacer(pattern, plain, (text) => call(text, pattern as string, plain as string));
  if (typeof plain !== 'string' || /[\\$]/.test(plain)) return { result: STRING, call, vectorized };
  // V8's own loop is faster, but cannot stop a result that grows too large, nor explain a pattern that backtracks too far.
  const longest = SHORT_RESULT / (plain.length + 1);
  return {
    result: STRING,
    call: (text: string, source: string): string =>
      text.length < longest ? markHalves(text.replace(compile(source), plain)) : call(text, source, plain),
    vectorized: replacer(literalOf(pattern), plain) ?? vectorized,
  };
}

export const patternFunctions = [
  scalar('rlike', {
    aliases: ['regexp'],
    usage: 'str RLIKE pattern',
    doc: 'Whether some part of str matches a Java regular expression. The empty pattern matches nothing.',
    examples: [["'cell 42' rlike '\\\\d+$'", 'true']],
    signatures: [
      sigWith([PRINTED, PRINTED], (site) => {
        const compile = patternsOf(site, 1, false);
        const call = (text: string, pattern: string): boolean =>
          pattern !== '' && nextMatch(text, compile(pattern)) !== null;
        const { constant } = site.args[1];
        return { result: BOOLEAN, call, vectorized: regexTester(constant, (text) => call(text, constant as string)) };
      }),
    ],
  }),
  scalar('regexp_extract', {
    usage: 'regexp_extract(str, pattern [, group])',
    doc: 'A group, by default 1, of the first match of a Java regular expression. With no match it is the empty string.',
    examples: [["regexp_extract('hive-2.3', '(\\\\d)\\\\.(\\\\d)', 2)", '3']],
    signatures: [
      sigWith([STRING, STRING, optional(COUNT)], (site) => {
        const compile = patternsOf(site, 1, false);
        const call = (text: string, pattern: string, group = 1): string | null => {
          const match = nextMatch(text, compile(pattern));
          const found = match === null ? '' : groupOf(match, group);
          return found === undefined ? null : markHalves(found);
        };
        const [pattern, group] = [site.args[1].constant, site.args.length > 2 ? site.args[2].constant : 1];
        if (typeof group !== 'number') return { result: STRING, call };
        return {
          result: STRING,
          call,
          vectorized: regexExtractor(pattern, group, (text) => call(text, pattern as string, group)),
        };
      }),
    ],
  }),
  scalar('regexp_replace', {
    usage: 'regexp_replace(str, pattern, replacement)',
    doc: 'Replaces each match of a Java regular expression. In the replacement, `$1` stands for the first group.',
    examples: [["regexp_replace('2024-05', '(\\\\d+)-(\\\\d+)', '$2/$1')", '05/2024']],
    signatures: [sigWith([STRING, STRING, STRING], implementReplace)],
  }),
  scalar('split', {
    usage: 'split(str, pattern)',
    doc: 'The pieces of str between the matches of a Java regular expression, empty ones too.',
    examples: [["split('a, b,', ', *')", '["a","b",""]']],
    signatures: [
      sigWith([PRINTED, PRINTED], (site) => {
        const compile = patternsOf(site, 1, true);
        const call = (text: string, pattern: string): Value => javaSplit(text, compile(pattern), -1);
        const separator = literalOf(site.args[1].constant);
        return { result: arrayOf(STRING), call, vectorized: separator ? splitter(separator) : undefined };
      }),
    ],
  }),
  scalar('str_to_map', {
    usage: 'str_to_map(str [, between_pairs [, within_pair]])',
    doc: 'Splits str into pairs, and each pair into key and value, by two Java regular expressions. They default to `,` and `:`.',
    examples: [["str_to_map('a=1&b', '&', '=')", '{"a":"1","b":null}']],
    signatures: [
      sigWith([STRING, optional(STRING), optional(STRING)], (site) => {
        const [outer, inner] = [1, 2].map((index) => patternsOf(site, index, true));
        const call = (text: string | null, between?: string | null, within?: string | null): Value => {
          const pairs = text === null ? [] : javaSplit(text, outer(between ?? ','), 0);
          const entries = pairs.map((pair) => javaSplit(pair, inner(within ?? ':'), 2));
          return new Map(entries.map(([key, value = null]) => [key, value]));
        };
        const [between, within] = [',', ':'].map((usual, index) =>
          literalOf((site.args[index + 1] ?? { constant: usual }).constant),
        );
        const vectorized = between && within ? pairSplitter(between, within) : undefined;
        return hashOrderedIfConstant(site, { result: mapOf(STRING, STRING), acceptsNulls: true, call, vectorized });
      }),
    ],
  }),
];
