import { HiveletError } from '../../errors';

const LETTERS = 'GyYMLwWDdFEuaHkKhmsSzZX';

type CharacterOf<Text> = Text extends `${infer First}${infer Rest}` ? First | CharacterOf<Rest> : never;
export type Letter = CharacterOf<typeof LETTERS>;

/** A letter repeated `count` times. */
export interface PatternField {
  readonly letter: Letter;
  readonly count: number;
}

/** Literal text, or a field. */
export type PatternToken = string | PatternField;

export const MONTH_NAMES =
  'January February March April May June July August September October November December'.split(' ');
export const DAY_NAMES = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

const isLetter = (text: string): text is Letter => LETTERS.includes(text);

export function tokenizePattern(pattern: string): PatternToken[] {
  const refuse = (fault: string, hint: string): never => {
    throw new HiveletError('semantic', `the date pattern '${pattern}' has ${fault}`, { hint });
  };
  return Array.from(pattern.matchAll(/([a-zA-Z])\1*|''|'((?:[^']|'')*)'|[^a-zA-Z']+|'/g), ([text, letter, quoted]) => {
    if (text === "'") return refuse('a quote that is never closed', "write '' for a quote");
    if (text === "''") return "'";
    if (letter === undefined) return quoted?.replaceAll("''", "'") ?? text;
    if (isLetter(letter)) return { letter, count: text.length };
    return refuse(
      `the unknown letter ${letter}`,
      "patterns are Java's, such as yyyy-MM-dd HH:mm:ss; put other letters in single quotes",
    );
  });
}

export function isDatePattern(pattern: string): boolean {
  const unquoted = pattern.replace(/'[^']*'/g, '');
  return (unquoted.match(/[a-zA-Z']/g) ?? []).every(isLetter);
}

/** Whether the pattern describes timestamps rather than dates. */
export function hasTimeOfDay(pattern: string): boolean {
  return tokenizePattern(pattern).some((token) => typeof token !== 'string' && 'aHkKhmsS'.includes(token.letter));
}
