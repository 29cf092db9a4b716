// Generated patterns and texts, and hivelet's answers in the form in which RegexAnswers.java prints Java's.
import { javaRegex, matchesOf } from '../../src/text/java-regex';
import { Random } from '../differential/random';

const words = (text) => text.split(/\s+/).filter(Boolean);
const LETTERS = ['a', 'a', 'a', 'b', 'b', 'c'];
const RARE_LETTERS = [...'ABéÉſK1 _:-\n\r中😀𐐀\u0301', '\r\n'];
const SETS = words(String.raw`. \w \W \d \S \s \h \p{L} \P{L} \p{Lu} \p{Lower} \p{IsAlpha} \p{Punct} \p{IsHan} \p{So}
  \p{InLatin-1Supplement} \p{InEmoticons} \p{Cs} \x{1F600} \ud83d\ude00 \ude00 é É k s A 😀 \n \Q-\E`);
const MEMBERS = words(String.raw`a b c a-c A-Z é \w \W \d \P{L} [:alpha:] [^b] [ab] &&[^a] &&b \ud800-\udfff
  \u0080-\uffff \x{10000}-\x{10ffff} \u0000-\uffff 😀 : ^`);
const ANCHORS = words(String.raw`^ $ \b \B \A \z \Z \G \R \1 \1 \2`);
const COUNTS = words('* + ? * + ? {2} {0,2} {1,} {1,2}');

function patternOf(random: Random, depth: number, isBounded = false): string {
  const inner = (bounded = isBounded) => patternOf(random, depth - 1, bounded);
  const leaves = [
    ...[1, 2, 3].map(() => () => random.pick(LETTERS)),
    () => random.pick(SETS),
    () => `[${random.pick(['', '^'])}${random.several(1, 3, () => random.pick(MEMBERS)).join('')}]`,
  ];
  const groups = [
    ...[1, 2, 3].map(() => () => `(${inner()})`),
    () => `(?${random.pick([':', ':', '>', '=', '!', 'i:'])}${inner()})`,
    () => `(?<${random.pick(['=', '!'])}${inner(true)})`,
  ];
  const term = () => {
    if (random.oneIn(8)) return random.pick(ANCHORS);
    const count = random.oneIn(2)
      ? ''
      : random.pick(isBounded ? ['?', '{2}'] : COUNTS) + random.pick(['', '', '', '?', '+']);
    return random.pick(depth > 0 && random.oneIn(2) ? groups : leaves)() + count;
  };
  return random
    .several(1, random.oneIn(3) ? 2 : 1, () => random.several(random.oneIn(9) ? 0 : 1, 3, term).join(''))
    .join('|');
}

export function corpusOf(seed: string, size: number): { pattern: string; texts: string[] }[] {
  const random = new Random(seed);
  const text = (index) =>
    random.several(0, 7, () => random.pick(index > 2 && random.oneIn(2) ? RARE_LETTERS : LETTERS)).join('');
  return random.several(size, size, () => ({
    pattern:
      (random.oneIn(4) ? `(?${random.pick(words('i iu m s U d iU x'))})` : '') + patternOf(random, random.below(3)),
    texts: random.several(7, 7, text),
  }));
}

export const hexOf = (text) => (text === undefined ? 'null' : Buffer.from(text, 'utf16le').swap16().toString('hex'));

export function answerOf({ pattern, texts }): string {
  try {
    const regex = javaRegex(pattern, { global: true });
    const describe = (match) => `${[match.index, ...match.map(hexOf)]};`;
    return texts.map((text) => `${matchesOf(text, regex).map(describe).join('')}|`).join('');
  } catch {
    return 'refused';
  }
}
