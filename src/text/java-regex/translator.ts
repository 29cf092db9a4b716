// Writes a pattern as JavaScript, where the two engines are sure to agree on it.
import { START } from './anchors';
import { membershipTest, sourceOf } from './sets';
import { isRigid, matchLengthsOf, type PatternNode, partsOf, type Repeat, somePatternNode } from './tree';

const LINE_BREAK = '(?:\r\n|(?!\r\n)[\n-\r\x85\u2028\u2029])';

const hasGroup = (node: PatternNode): boolean => somePatternNode(node, ({ kind }) => kind === 'group');

/** The source of a RegExp with the flag `u`, unless JavaScript would answer differently or lacks a construct. */
export function translate(root: PatternNode): string | undefined {
  return isTranslatable(root, new Set()) ? spell(root) : undefined;
}

/** `matched` has the groups that are sure to have matched before the node, and gains those that are sure to after it. */
function isTranslatable(node: PatternNode, matched: Set<number>): boolean {
  const isOptionalPart = (part: PatternNode): boolean => isTranslatable(part, new Set(matched));
  switch (node.kind) {
    case 'previousEnd':
    case 'atomic':
      return false;
    // In JavaScript, a reference to a group that has not matched matches the empty string. In Java it fails.
    case 'reference':
      return node.folding === 'none' && matched.has(node.number);
    // Java keeps what a look-around captured even on a path that it gives up.
    case 'lookahead':
    case 'lookbehind':
      return !hasGroup(node.body) && isOptionalPart(node.body);
    case 'choice':
      return node.parts.every(isOptionalPart);
    case 'repeat':
      return repeatsAlike(node) && (node.least > 0 ? isTranslatable(node.body, matched) : isOptionalPart(node.body));
    case 'group': {
      const isBodyTranslatable = isTranslatable(node.body, matched);
      matched.add(node.number);
      return isBodyTranslatable;
    }
    default:
      return partsOf(node).every((part) => isTranslatable(part, matched));
  }
}

/**
 * JavaScript forgets the groups inside a repeat at each round, where Java keeps them. It also rejects a round that
 * matches nothing, which Java takes as the last.
 */
function repeatsAlike({ body, least, most, manner }: Repeat): boolean {
  if (manner === 'possessive') return false;
  if (least === 0 && most === 1) return true;
  const inside = body.kind === 'group' ? body.body : body;
  const keepsGroups = isRigid(inside) ? hasGroup(inside) : hasOptionalGroup(inside);
  return matchLengthsOf(body)[0] > 0 && !keepsGroups;
}

const hasOptionalGroup = (root: PatternNode): boolean =>
  somePatternNode(
    root,
    (node) => (node.kind === 'choice' || (node.kind === 'repeat' && node.least === 0)) && hasGroup(node),
  );

function spell(node: PatternNode): string {
  switch (node.kind) {
    case 'character':
      return sourceOf(node.set);
    case 'anchor':
      return node.source;
    case 'lineBreak':
      return LINE_BREAK;
    case 'sequence':
      return node.parts.map(spell).join('');
    case 'choice':
      return `(?:${node.parts.map(spell).join('|')})`;
    case 'group':
      return `(${node.name ? `?<${node.name}>` : ''}${spell(node.body)})`;
    case 'lookahead':
    case 'lookbehind':
      return `(?${node.kind === 'lookbehind' ? '<' : ''}${node.isNegated ? '!' : '='}${spell(node.body)})`;
    case 'reference':
      return `(?:\\${node.number})`;
    case 'repeat': {
      const { least, most, manner } = node;
      const body = spell(node.body);
      // As a choice, an optional part may match nothing and still capture.
      if (least === 0 && most === 1) return manner === 'lazy' ? `(?:|${body})` : `(?:${body}|)`;
      return `(?:${body}){${least},${most === Infinity ? '' : most}}${manner === 'lazy' ? '?' : ''}`;
    }
    default:
      throw new Error(`JavaScript has no ${node.kind}`);
  }
}

/** A character of each kind from beyond U+FFFF: a letter, a digit, an emoji, an ideograph, and one for private use. */
const SUPPLEMENTARY_SAMPLES = [0x10400, 0x1d7ce, 0x1f600, 0x20000, 0xf0000];
const SPELT_SURROGATE = /\\u\{(?:d[89a-f]..|[\da-f]{5,})\}/;

/**
 * Whether Java might match the pattern at the second half of a surrogate pair, where JavaScript never looks. It cannot
 * if every match takes a character, and each set that takes such a half would have taken the whole pair first.
 */
export function maySplitPairs(root: PatternNode, isGlobal: boolean): boolean {
  if (somePatternNode(root, ({ kind }) => kind === 'lookbehind')) return true;
  if (!isGlobal && root.kind === 'sequence' && root.parts[0] === START) return false;
  if (matchLengthsOf(root)[0] === 0) return true;
  return somePatternNode(root, (node) => {
    if (node.kind !== 'character') return node.kind === 'anchor' && node.insidePair === true;
    if (SPELT_SURROGATE.test(node.set.members)) return true;
    const has = membershipTest(node.set);
    return has(0xde00) && !SUPPLEMENTARY_SAMPLES.every(has);
  });
}
