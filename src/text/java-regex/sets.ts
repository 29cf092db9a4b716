// Sets of characters. Each is held as JavaScript that matches one code point, so the platform does the testing.

export interface CharacterSet {
  /** The inside of a bracketed class, or else a whole expression if the set `isCompound`. */
  readonly members: string;
  readonly isNegated?: boolean;
  readonly isCompound?: boolean;
}

export const ANY: CharacterSet = { members: String.raw`\s\S` };

export const SURROGATE = /[\ud800-\udfff]/;

const spelt = (code: number): string => `\\u{${code.toString(16)}}`;

export const characterRange = (first: number, last: number = first): CharacterSet => ({
  members: first === last ? spelt(first) : `${spelt(first)}-${spelt(last)}`,
});

export function sourceOf({ members, isNegated, isCompound }: CharacterSet): string {
  if (!isCompound) return `[${isNegated ? '^' : ''}${members}]`;
  return isNegated ? `(?:(?!${members})${sourceOf(ANY)})` : `(?:${members})`;
}

export const complement = (set: CharacterSet): CharacterSet => ({ ...set, isNegated: !set.isNegated });

const isPlain = ({ isNegated, isCompound }: CharacterSet): boolean => !isNegated && !isCompound;

export function union(a: CharacterSet, b: CharacterSet): CharacterSet {
  if (isPlain(a) && isPlain(b)) return { members: a.members + b.members };
  // Alternatives that overlap would each be tried again on backtracking.
  return { members: `(?=${sourceOf(a)}|${sourceOf(b)})${sourceOf(ANY)}`, isCompound: true };
}

export function intersectSets(a: CharacterSet, b: CharacterSet): CharacterSet {
  const [outsideA, outsideB] = [complement(a), complement(b)];
  if (isPlain(outsideA) && isPlain(outsideB)) return complement(union(outsideA, outsideB));
  return { members: `(?=${sourceOf(a)})${sourceOf(b)}`, isCompound: true };
}

export function membershipTest(set: CharacterSet): (code: number) => boolean {
  const expression = new RegExp(`^${sourceOf(set)}`, 'u');
  const latin: (boolean | undefined)[] = new Array(256);
  const test = (code: number): boolean => expression.test(String.fromCodePoint(code));
  return (code) => {
    if (code >= latin.length) return test(code);
    latin[code] ??= test(code);
    return latin[code];
  };
}

/** Java folds only ASCII, unless it has the flag `u`. */
export type Folding = 'none' | 'ascii' | 'unicode';

/** Java changes the case of one character into one character, or not at all. */
function recased(code: number, change: 'toUpperCase' | 'toLowerCase'): number {
  const [first, second] = String.fromCodePoint(code)[change]();
  return second === undefined || code === 0x130 ? (first.codePointAt(0) as number) : code;
}

/** The same for all the cases of a letter. */
export function foldedCase(code: number, folding: Folding): number {
  if (folding === 'none' || (folding === 'ascii' && code > 0x7f)) return code;
  return recased(recased(code, 'toUpperCase'), 'toLowerCase');
}

type Cases = readonly [code: number, upper: number, folded: number];

/** Past the last letter that has two cases in Java 8. */
const END_OF_CASED = 0x10450;
const casedLetters = new Map<Folding, readonly Cases[]>();

function lettersOf(folding: Folding): readonly Cases[] {
  let letters = casedLetters.get(folding);
  if (!letters) {
    const codes = Array.from({ length: folding === 'ascii' ? 0x80 : END_OF_CASED }, (_, code) => code);
    letters = codes
      .filter((code) => /\p{Changes_When_Casemapped}/u.test(String.fromCodePoint(code)))
      .map((code) => [code, recased(code, 'toUpperCase'), foldedCase(code, folding)]);
    casedLetters.set(folding, letters);
  }
  return letters;
}

/** A range, with the other cases of its letters. */
export function foldedRange(first: number, last: number, folding: Folding): CharacterSet {
  if (folding === 'none') return characterRange(first, last);
  const [low, high] = first === last ? [foldedCase(first, folding), foldedCase(first, folding)] : [first, last];
  return lettersOf(folding)
    .filter(([, ...cases]) => cases.some((code) => code >= low && code <= high))
    .reduce((set, [code]) => union(set, characterRange(code)), characterRange(first, last));
}
