import type { TokenType } from 'chevrotain';
import { HiveletError } from '../../errors';
import { endOfComment, endOfQuoted, isQuote, skipSpace, UNCLOSED } from './scan';
import { HintToken, Name, NumberToken, StringToken, type Token, tokenType } from './tokens';

const NUMBER = /\d+[lsy]|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?(?:bd|d)?/iy;
const ASCII_WORD = /\w+/y;
const ENCODED_STRING = /_[\w.:-]{1,40}\s+0x[\da-f]+/iy;
const PATH_STEP = /\$(?:elem|key|value)\$/iy;

function matchEnd(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function endOfWord(text: string, start: number): number {
  const end = matchEnd(ASCII_WORD, text, start);
  // Unicode classes are slow to compile, and few statements need them.
  return text.charCodeAt(end) > 0x7f ? matchEnd(/[\p{L}\p{M}\p{N}_]+/uy, text, end) : end;
}

/** Written by hand because Chevrotain's lexer analyses its patterns at every start. */
export function* tokenize(text: string): Generator<Token> {
  let token: Token | undefined;
  for (let start = skipSpace(text, 0); start < text.length; ) {
    let end = endOfComment(text, start);
    if (end === UNCLOSED) throw unclosed('comment', start, 2);
    if (end === start) {
      token = readToken(text, start);
      end += token.image.length;
      yield token;
    } else if (text.startsWith('/*+', start) && token?.tokenType.name === 'SELECT') {
      token = makeToken(HintToken, text, start, end);
      yield token;
    }
    start = skipSpace(text, end);
  }
}

function makeToken(type: TokenType, text: string, start: number, end: number): Token {
  return { image: text.slice(start, end), startOffset: start, tokenType: type, tokenTypeIdx: type.tokenTypeIdx ?? 0 };
}

function readToken(text: string, start: number): Token {
  const char = text[start];
  if (isQuote(char)) return readQuoted(text, start);
  if (char === '_' || char === '$') {
    const end = matchEnd(char === '_' ? ENCODED_STRING : PATH_STEP, text, start);
    if (end > start) return makeToken(char === '_' ? StringToken : Name, text, start, end);
  }
  // A name may start with a digit, so the longer reading wins: `1e3` is a number and `1st` a name.
  const wordEnd = endOfWord(text, start);
  const numberEnd = startsNumber(text, start) ? matchEnd(NUMBER, text, start) : start;
  if (numberEnd > start && numberEnd >= wordEnd) return makeToken(NumberToken, text, start, numberEnd);
  if (wordEnd > start)
    return makeToken(tokenType(text.slice(start, wordEnd).toUpperCase()) ?? Name, text, start, wordEnd);
  for (let end = '<>=!|:-'.includes(char) ? start + 3 : start + 1; end > start; end--) {
    const symbol = tokenType(text.slice(start, end));
    if (symbol) return makeToken(symbol, text, start, end);
  }
  throw strayCharacter(text, start);
}

function startsNumber(text: string, start: number): boolean {
  const char = text[start];
  // The dot of `db.2024_sales` is not a decimal point.
  return char === '.' ? !/[\w`)\]]/.test(text[start - 1] ?? '') : char >= '0' && char <= '9';
}

function readQuoted(text: string, start: number): Token {
  const isName = text[start] === '`';
  let end = start;
  // As in Hive, strings that touch are one string wherever one is taken: 'it''s' is `its`.
  do {
    const opening = end;
    end = endOfQuoted(text, opening);
    if (end === UNCLOSED) throw unclosed(isName ? 'back-quote' : 'string', opening, 1);
  } while (!isName && (text[end] === "'" || text[end] === '"'));
  if (isName && end === start + 2) throw new HiveletError('syntax', 'a name cannot be empty', { span: { start, end } });
  return makeToken(isName ? Name : StringToken, text, start, end);
}

function unclosed(what: string, start: number, width: number): HiveletError {
  return new HiveletError('syntax', `this ${what} is never closed`, { span: { start, end: start + width } });
}

function strayCharacter(text: string, start: number): HiveletError {
  const variable = /^\$\{(?:hivevar:)?([^}\s]+)\}/.exec(text.slice(start, start + 200));
  if (variable) {
    return new HiveletError('syntax', `the variable ${variable[1]} is not set`, {
      span: { start, end: start + variable[0].length },
      hint: 'give it a value with --hivevar, --hiveconf or SET',
    });
  }
  const [char] = text.slice(start, start + 2);
  return new HiveletError('syntax', `unexpected character ${JSON.stringify(char)}`, {
    span: { start, end: start + char.length },
    hint: '‘’“”'.includes(char) ? 'use straight quotes' : undefined,
  });
}
