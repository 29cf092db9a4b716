import { startsShellCommand } from './shell-commands';
import { endOfComment, endOfLine, endOfQuoted, isQuote, skipSpaceAndComments, UNCLOSED } from './text/scan';

export interface ScriptStatement {
  /** A slice of the script, from the statement's first token up to its semicolon. */
  readonly text: string;
  readonly offset: number;
  /** Counted from 1. */
  readonly line: number;
}

/** Never fails: a quote that is not closed takes the rest of the script, and parsing that statement reports it. */
export function splitScript(script: string): ScriptStatement[] {
  const statements: ScriptStatement[] = [];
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
    const end = startsShellCommand(script, start) ? endOfShellCommand(script, start) : endOfSql(script, start);
    yield [start, end];
    start = skipSpaceAndComments(script, end + 1);
  }
}

function endOfSql(script: string, start: number): number {
  let offset = start;
  while (offset < script.length && script[offset] !== ';') {
    const end = isQuote(script[offset]) ? endOfQuoted(script, offset) : endOfComment(script, offset);
    if (end === UNCLOSED) return script.length;
    offset = Math.max(end, offset + (script.startsWith('\\;', offset) ? 2 : 1));
  }
  return offset;
}

/** These hold free text: `/*` is a glob, `--` a flag, and a quote counts only if it closes on its line. */
function endOfShellCommand(script: string, start: number): number {
  let offset = start;
  let lineEnd = start;
  while (offset < script.length && script[offset] !== ';') {
    if (offset >= lineEnd) lineEnd = endOfLine(script, offset);
    const end = isQuote(script[offset]) ? endOfQuoted(script, offset, lineEnd) : UNCLOSED;
    offset = Math.max(end, offset + (script.startsWith('\\;', offset) ? 2 : 1));
  }
  return offset;
}
