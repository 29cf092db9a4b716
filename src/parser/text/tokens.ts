import type { IToken, TokenType } from 'chevrotain';
import type { Span } from '../../errors';
import { KEYWORDS, RESERVED } from './keywords';

export interface Token extends IToken {
  /** On an opening bracket, how many tokens ahead its partner is. */
  partner?: number;
}

export const spanOf = ({ startOffset, image }: Token): Span => ({
  start: startOffset,
  end: startOffset + image.length,
});

interface Category extends TokenType {
  categoryMatches: number[];
  categoryMatchesMap: Record<number, boolean>;
}

// Chevrotain numbers its own token types from 1.
let nextIndex = 100;
const types = new Map<string, TokenType>();

// Filled in here because `createToken` takes over 10 ms for a vocabulary of this size.
function define(name: string, categories: readonly Category[] = []): Category {
  const tokenTypeIdx = nextIndex++;
  for (const category of categories) {
    category.isParent = true;
    category.categoryMatches.push(tokenTypeIdx);
    category.categoryMatchesMap[tokenTypeIdx] = true;
  }
  const type = { name, tokenTypeIdx, isParent: false, categoryMatches: [], categoryMatchesMap: {} };
  types.set(name, type);
  return type;
}

/** Any word at all, reserved or not. */
export const Word = define('word');
/** A name, in back-quotes or without, or a keyword that is not reserved. */
export const Name = define('name', [Word]);
export const NumberToken = define('number');
export const StringToken = define('string');
export const HintToken = define('hint');

/** A parser looks at its vocabulary only to learn whether there are categories, and would renumber what it was given. */
export const vocabulary = (): TokenType[] => [{ name: 'category', categoryMatches: Name.categoryMatches }];

for (const symbol of '( ) [ ] , . : ; + - * / % & | ^ ~ ! || = == <> != < <= > >= <=> :: ->'.split(' ')) define(symbol);
for (const keyword of KEYWORDS) define(keyword, RESERVED.has(keyword) ? [Word] : [Word, Name]);

/** The type of a symbol, or of a keyword in upper case. */
export function tokenType(text: string): TokenType | undefined {
  return types.get(text);
}

const phrases = new Map<string, readonly TokenType[]>();

/** The token types of a phrase of the grammar, such as `GROUP BY` or `name . *`. */
export function phraseTypes(phrase: string): readonly TokenType[] {
  let found = phrases.get(phrase);
  if (found === undefined) {
    found = phrase.split(' ').map((name) => {
      const type = types.get(name);
      if (type === undefined) throw new Error(`${name} is not in the vocabulary`);
      return type;
    });
    phrases.set(phrase, found);
  }
  return found;
}
