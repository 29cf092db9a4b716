import { HiveletError } from '../../errors';
import type { Value } from '../../types/values';
import { Translator } from './translator';

export interface RegexOptions {
  readonly global?: boolean;
  /** The pattern must match all of the text, as in Java's `matches`. */
  readonly whole?: boolean;
  readonly ignoreCase?: boolean;
  readonly dotAll?: boolean;
}

/** Compiles a pattern in the dialect of `java.util.regex`. Its groups keep their numbers. */
export function javaRegex(pattern: string, options: RegexOptions = {}): RegExp {
  try {
    const translator = new Translator(pattern, `${options.ignoreCase ? 'i' : ''}${options.dotAll ? 's' : ''}`);
    const translated = translator.translate();
    const source = options.whole ? `^(?:${translated})(?![\\s\\S])` : translated;
    const flags = translator.foldsBackReferences ? 'i' : '';
    if (!translator.needsEmulation) return new RegExp(source, `u${flags}${options.global ? 'g' : ''}`);
    const { toRegExp } = require('oniguruma-to-es') as typeof import('oniguruma-to-es');
    return toRegExp(source, { flags, global: options.global, rules: { captureGroup: true, singleline: true } });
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
    throw new HiveletError('limit', `a regular expression repeats too often in a text of ${text.length} characters`, {
      hint: 'repeat a class, as in [ab]*, rather than a group, as in (a|b)*',
    });
  }
}

/** Every match of a global pattern. `matchAll` would copy the pattern for each text. */
export function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = nextMatch(text, pattern); match !== null; match = nextMatch(text, pattern)) {
    matches.push(match);
    if (match[0] === '') pattern.lastIndex += (text.codePointAt(match.index) ?? 0) > 0xffff ? 2 : 1;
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
  return pieces;
}
