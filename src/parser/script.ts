import { startsShellCommand } from './shell-commands';
import { endOfComment, endOfQuoted, isQuote, skipSpaceAndComments, UNCLOSED } from './text/scan';

export interface StatementText {
  /** A slice of the script, from the statement's first token up to its semicolon. */
  readonly text: string;
  readonly offset: number;
  /** Counted from 1. */
  readonly line: number;
}

/** Never fails: a quote that is not closed takes the rest of the script, and parsing that statement reports it. */
export function splitScript(script: string): StatementText[] {
  const statements: StatementText[] = [];
  let line = 1;
  let counted = 0;
  for (const [offset, end] of statementRanges(script)) {
    for (; counted < offset; counted++) if (script[counted] === '\n') line++;
    if (end > offset) statements.push({ text: script.slice(offset, end).trimEnd(), offset, line });
  }
  return statements;
}

/** Whether a prompt can run what was typed: nothing but comments follows the last semicolon, if there is one. */
export function endsStatement(text: string): boolean {
  return [...statementRanges(text)].every(([, end]) => end < text.length);
}

function* statementRanges(script: string): Generator<[start: number, end: number]> {
  for (let start = skipSpaceAndComments(script, 0); start < script.length; ) {
    const end = findSemicolon(script, start, startsShellCommand(script, start) ? skipInShellCommand : skipInSql);
    yield [start, end];
    start = skipSpaceAndComments(script, end + 1);
  }
}

function findSemicolon(script: string, start: number, skip: (script: string, offset: number) => number): number {
  let offset = start;
  while (offset < script.length && script[offset] !== ';') {
    offset = script[offset] === '\\' ? offset + 2 : Math.max(skip(script, offset), offset + 1);
  }
  return Math.min(offset, script.length);
}

function skipInSql(script: string, offset: number): number {
  const end = isQuote(script[offset]) ? endOfQuoted(script, offset) : endOfComment(script, offset);
  return end === UNCLOSED ? script.length : end;
}

/** These hold free text: `/*` is a glob, `--` a flag, and a quote counts only if it closes on its line. */
function skipInShellCommand(script: string, offset: number): number {
  return isQuote(script[offset]) ? endOfQuoted(script, offset, true) : offset;
}
