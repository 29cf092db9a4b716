// Hive's patterns are those of Java 8, which look like JavaScript's and often mean something else. A pattern is parsed
// into a tree. Most trees can be written as JavaScript that means the same, and run at the platform's speed. The others
// are run by a matcher that follows Java's rules.
import { HiveletError } from '../../errors';
import type { Value } from '../../types/values';
import { END, START } from './anchors';
import { MatcherRegExp, tooManyRepeats } from './matcher-regexp';
import { parsePattern } from './parser';
import { SURROGATE } from './sets';
import { maySplitPairs, translate } from './translator';
import type { PatternNode } from './tree';

export interface RegexOptions {
  readonly global?: boolean;
  /** The pattern must match all of the text, as in Java's `matches`. */
  readonly whole?: boolean;
  readonly ignoreCase?: boolean;
  readonly dotAll?: boolean;
}

export const groupCountOf = (pattern: string): number => parsePattern(pattern, '').groupCount;

/** Compiles a pattern in the dialect of `java.util.regex`. Its groups keep their numbers. */
export function javaRegex(pattern: string, options: RegexOptions = {}): RegExp {
  const { global = false, whole, ignoreCase, dotAll } = options;
  try {
    const parsed = parsePattern(pattern, `${ignoreCase ? 'i' : ''}${dotAll ? 's' : ''}`);
    const root: PatternNode = whole ? { kind: 'sequence', parts: [START, parsed.root, END] } : parsed.root;
    const source = translate(root);
    const translation = source === undefined ? undefined : new RegExp(source, global ? 'ug' : 'u');
    if (translation && !maySplitPairs(root, global)) return translation;
    return new MatcherRegExp({ ...parsed, root }, translation, global);
  } catch (error) {
    // The engine's message quotes the translation, which the user never saw, before its last colon.
    const cause = (error as Error).message.replace(/^Invalid regular expression: .*: /s, '');
    throw new HiveletError(
      'semantic',
      `'${pattern}' is not a valid regular expression: ${cause[0].toLowerCase()}${cause.slice(1)}`,
      { hint: "in a string literal, a pattern's backslash is written twice" },
    );
  }
}

/** The one text that a pattern matches, if it is a run of plain characters and escaped punctuation. */
export function literalOf(pattern: Value | undefined): string | undefined {
  if (typeof pattern !== 'string' || !/^(?:[^\\^$.|?*+()[{\p{Cs}\ufffd]|\\[ -/:-@[-`{-~t])+$/u.test(pattern))
    return undefined;
  return pattern.replace(/\\(.)/g, (_, escaped: string) => (escaped === 't' ? '\t' : escaped));
}

/** `exec`, with an error for the user where the engine runs out of room to backtrack. */
export function nextMatch(text: string, pattern: RegExp): RegExpExecArray | null {
  try {
    return pattern.exec(text);
  } catch {
    throw tooManyRepeats(text);
  }
}

/** Every match of a global pattern. `matchAll` would copy the pattern for each text. */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = nextMatch(text, pattern); match !== null; match = nextMatch(text, pattern)) {
    matches.push(match);
    if (match[0] === '') pattern.lastIndex++;
  }
  return matches;
}

/**
 * Java's `String.split`, by a global pattern: groups are not kept, and an empty match at the start cuts nothing off.
 * A positive `limit` is the most pieces to make, 0 drops empty pieces from the end, and -1 keeps all.
 */
export function javaSplit(text: string, separator: RegExp, limit: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (const match of matchesOf(text, separator)) {
    if (pieces.length + 1 === limit) break;
    const end = match.index + match[0].length;
    if (end === 0) continue;
    pieces.push(text.slice(start, match.index));
    start = end;
  }
  pieces.push(text.slice(start));
  while (limit === 0 && text !== '' && pieces.at(-1) === '') pieces.pop();
  return pieces.map(markHalves);
}

/** A match can cut a surrogate pair in two, and Java writes a half as a question mark. */
export const markHalves = (text: string): string => (SURROGATE.test(text) ? text.replace(/\p{Cs}/gu, '?') : text);
