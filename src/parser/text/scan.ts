// What the script splitter and the tokenizer must agree on: where quotes and comments end.

export const UNCLOSED = -1;

export const isQuote = (char: string): boolean => char === "'" || char === '"' || char === '`';

/** The offset after the quote that closes the one at `start`. A loop, since a pattern overflows on a long string. */
export function endOfQuoted(text: string, start: number, withinLine = false): number {
  const quote = text[start];
  for (let i = start + 1; i < text.length; i++) {
    const char = text[i];
    if (quote === '`' ? char === '`' && text[i + 1] === '`' : char === '\\') i++;
    else if (char === quote) return i + 1;
    else if (withinLine && char === '\n') break;
  }
  return UNCLOSED;
}

function endOfLine(text: string, start: number): number {
  let end = start;
  while (end < text.length && text[end] !== '\n' && text[end] !== '\r') end++;
  return end;
}

/** The offset after the comment at `start`, or `start` if there is none. */
export function endOfComment(text: string, start: number): number {
  if (text[start] === '-' && text[start + 1] === '-') return endOfLine(text, start);
  if (text[start] !== '/' || text[start + 1] !== '*') return start;
  const close = text.indexOf('*/', start + 2);
  return close < 0 ? UNCLOSED : close + 2;
}

export function skipSpace(text: string, start: number): number {
  let end = start;
  while (text[end] === ' ' || text[end]?.trim() === '') end++;
  return end;
}

/** The offset of the next thing that is neither white space nor a whole comment. */
export function skipSpaceAndComments(text: string, start: number): number {
  let offset = skipSpace(text, start);
  for (let end = endOfComment(text, offset); end > offset; end = endOfComment(text, offset)) {
    offset = skipSpace(text, end);
  }
  return offset;
}
