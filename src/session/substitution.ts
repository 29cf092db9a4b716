import { HiveletError, type Span } from '../errors';
import { LIMITS } from '../errors/limits';

const REFERENCE = /\$\{([^}$ ]+)\}/g;

/** A value may name other variables, to the same depth as in Hive. */
const MAX_DEPTH = 40;

/** One `${name}` that was replaced by this many characters. */
interface Edit extends Span {
  readonly length: number;
}

export interface Substitution {
  readonly text: string;
  /** The references that stay as written, because they have no value. */
  readonly unset: readonly string[];
  /** Where a stretch of `text` was before. What came from a variable was at its `${name}`. */
  writtenSpan(span: Span): Span;
}

export function substituteVariables(written: string, lookUp: (name: string) => string | undefined): Substitution {
  const passes: Edit[][] = [];
  const writtenSpan = (span: Span): Span => passes.reduceRight(undo, span);
  for (let text = written; ; ) {
    const edits: Edit[] = [];
    const unset = new Set<string>();
    let length = text.length;
    text = text.replace(REFERENCE, (reference, name: string, start: number) => {
      const value = lookUp(name);
      if (value === undefined) unset.add(reference);
      else edits.push({ start, end: start + reference.length, length: value.length });
      length += (value ?? reference).length - reference.length;
      checkSize(length);
      return value ?? reference;
    });
    if (edits.length === 0) {
      checkSize(Buffer.byteLength(text));
      return { text, unset: [...unset], writtenSpan };
    }
    if (passes.length === MAX_DEPTH) {
      throw new HiveletError('limit', `variables refer to each other more than ${MAX_DEPTH} deep`, {
        span: writtenSpan(edits[0]),
        hint: "does a variable's value name the variable itself?",
      });
    }
    passes.push(edits);
  }
}

function checkSize(bytes: number): void {
  if (bytes <= LIMITS.statementBytes) return;
  throw new HiveletError('limit', `the statement is longer than the limit of ${LIMITS.statementBytes / 2 ** 20} MiB`);
}

function undo({ start, end }: Span, edits: readonly Edit[]): Span {
  return { start: characterBefore(start, edits).start, end: characterBefore(Math.max(start, end - 1), edits).end };
}

/** What the character at this offset was, before the edits. */
function characterBefore(offset: number, edits: readonly Edit[]): Span {
  let at = offset;
  for (const edit of edits) {
    if (at < edit.start) break;
    if (at < edit.start + edit.length) return edit;
    at += edit.end - edit.start - edit.length;
  }
  return { start: at, end: at + 1 };
}
