// What Java's `.`, `^`, `$` and `\b` mean under each flag, spelt out so that JavaScript needs no flag for them.
import { escapedSet } from './classes';
import { ANY, sourceOf } from './sets';
import type { PatternNode } from './tree';

export const START: PatternNode = { kind: 'anchor', source: '^' };
export const END: PatternNode = { kind: 'anchor', source: '$' };

/** To `\b`, an accent is part of a word if it follows a letter or digit. */
const AFTER_WORD = String.raw`[\p{L}\p{Nd}]\p{Mn}*|_`;
const BEFORE_WORD = String.raw`[\p{L}\p{Nd}_]|(?<=[\p{L}\p{Nd}]\p{Mn}*)\p{Mn}`;

export function specialNode(token: string, flags: string): PatternNode {
  const [isUnix, isMultiline] = [flags.includes('d'), flags.includes('m')];
  const breaks = isUnix ? '\n' : '\n\r\x85\u2028\u2029';
  const notInsideBreak = isUnix ? '' : '(?!(?<=\r)\n)';
  const anchor = (source: string): PatternNode => ({ kind: 'anchor', source });
  const lastLineEnd = anchor(`(?=(?:${isUnix ? '' : '\r\n|'}[${breaks}])?$)${notInsideBreak}`);
  switch (token) {
    case '.':
      return { kind: 'character', set: flags.includes('s') ? ANY : { members: breaks, isNegated: true } };
    case '^':
      return isMultiline ? anchor(`(?:^|(?<=[${breaks}]))(?!$)${notInsideBreak}`) : START;
    case '$':
      return isMultiline ? anchor(`(?=[${breaks}]|$)${notInsideBreak}`) : lastLineEnd;
    case '\\A':
      return START;
    case '\\Z':
      return lastLineEnd;
    case '\\z':
      return END;
    case '\\G':
      return { kind: 'previousEnd' };
    case '\\R':
      return { kind: 'lineBreak' };
    default:
      return wordBoundary(token === '\\b', flags.includes('U'));
  }
}

function wordBoundary(isWanted: boolean, unicode: boolean): PatternNode {
  const word = sourceOf(escapedSet('w', true));
  const [after, before] = unicode ? [word, word] : [AFTER_WORD, BEFORE_WORD];
  const [inside, outside] = isWanted ? ['!', '='] : ['=', '!'];
  const source = `(?:(?<=${after})(?${inside}${before})|(?<!${after})(?${outside}${before}))`;
  return { kind: 'anchor', source, insidePair: !isWanted };
}
