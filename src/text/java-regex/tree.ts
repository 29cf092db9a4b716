import type { CharacterSet, Folding } from './sets';

/** A parsed pattern. The flags, such as `(?i)`, have been applied to each part, and are gone. */
export type PatternNode =
  | { readonly kind: 'character'; readonly set: CharacterSet }
  /** A test of a position, such as `$` or `\b`, as JavaScript. `insidePair` is its answer between two surrogates. */
  | { readonly kind: 'anchor'; readonly source: string; readonly insidePair?: boolean }
  /** `\G` */
  | { readonly kind: 'previousEnd' }
  /** `\R` */
  | { readonly kind: 'lineBreak' }
  | { readonly kind: 'sequence' | 'choice'; readonly parts: readonly PatternNode[] }
  | { readonly kind: 'group'; readonly number: number; readonly name?: string; readonly body: PatternNode }
  | { readonly kind: 'atomic'; readonly body: PatternNode }
  | { readonly kind: 'lookahead'; readonly isNegated: boolean; readonly body: PatternNode }
  /** Java steps back by UTF-16 units, unless a character from beyond U+FFFF is in the look-behind or after it. */
  | {
      readonly kind: 'lookbehind';
      readonly isNegated: boolean;
      readonly body: PatternNode;
      readonly stepsByCodePoint: boolean;
    }
  | { readonly kind: 'reference'; readonly number: number; readonly folding: Folding }
  | Repeat;

export interface Repeat {
  readonly kind: 'repeat';
  readonly body: PatternNode;
  readonly least: number;
  readonly most: number;
  readonly manner: 'greedy' | 'lazy' | 'possessive';
}

export interface Pattern {
  readonly root: PatternNode;
  readonly groupCount: number;
  readonly groupNumbers: ReadonlyMap<string, number>;
  /** Java tries a match at each UTF-16 unit, unless the pattern has `\P` or a character from beyond U+FFFF. */
  readonly startsAtCodePoints: boolean;
}

export function partsOf(node: PatternNode): readonly PatternNode[] {
  if ('parts' in node) return node.parts;
  return 'body' in node ? [node.body] : [];
}

export const somePatternNode = (node: PatternNode, test: (node: PatternNode) => boolean): boolean =>
  test(node) || partsOf(node).some((part) => somePatternNode(part, test));

/** The fewest and the most characters that it can match. */
export function matchLengthsOf(node: PatternNode): readonly [least: number, most: number] {
  switch (node.kind) {
    case 'character':
      return [1, 1];
    case 'lineBreak':
      return [1, 2];
    case 'reference':
      return [0, Infinity];
    case 'sequence':
      return node.parts.map(matchLengthsOf).reduce(([a, b], [c, d]) => [a + c, b + d], [0, 0]);
    case 'choice':
      return node.parts.map(matchLengthsOf).reduce(([a, b], [c, d]) => [Math.min(a, c), Math.max(b, d)]);
    case 'group':
    case 'atomic':
      return matchLengthsOf(node.body);
    case 'repeat': {
      const [least, most] = matchLengthsOf(node.body);
      return [least * node.least, most && node.most && most * node.most];
    }
    default:
      return [0, 0];
  }
}

/** It has no alternatives and no repeat of varying count, so it can match in only one way. */
export function isRigid(node: PatternNode): boolean {
  if (node.kind === 'lookahead' || node.kind === 'lookbehind') return true;
  if (node.kind === 'choice' || (node.kind === 'repeat' && node.least !== node.most)) return false;
  return partsOf(node).every(isRigid);
}
