// Whatever a user can cause is thrown as a `HiveletError`, which has a kind, a message, and often a place and a hint.
// Lower layers only describe a failure: the command line and the server decide how to show it.
import { distance } from 'fastest-levenshtein';

/** A stretch of a statement's text, as offsets into it. `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A place in a script or a data file, ready to print. Lines and columns count from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column?: number;
  /** The text of that line, to show above a caret. */
  readonly excerpt?: string;
  /** How many characters the caret underlines. */
  readonly width?: number;
}

export type ErrorKind =
  'syntax' | 'semantic' | 'unsupported' | 'data' | 'io' | 'limit' | 'permission' | 'usage' | 'cancelled';

export interface ErrorDetails {
  /** Where in the statement. The session turns it into a `position`. */
  readonly span?: Span;
  readonly position?: Position;
  /** What the user can do about it. */
  readonly hint?: string;
  /** The table that was looked for and not found, without its database. */
  readonly missingTable?: string;
  /** The function that was looked for and not found, in lower case and without its database. */
  readonly missingFunction?: string;
  /** The function that was called, in lower case, if only a Java class defines it. */
  readonly javaFunction?: string;
}

/** A failure that the user can understand and mend. Any other exception is a bug of ours. */
export class HiveletError extends Error {
  override readonly name = 'HiveletError';

  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }

  /** The same error, with the details that it lacked filled in. */
  withDefaults(details: ErrorDetails): HiveletError {
    const known = Object.entries(this.details).filter(([, value]) => value !== undefined);
    return new HiveletError(this.kind, this.message, { ...details, ...Object.fromEntries(known) });
  }
}

/** Refuses a statement that parses but makes no sense. */
export function refuse(message: string, span?: Span, hint?: string): never {
  throw new HiveletError('semantic', message, { span, hint });
}

export function cancellation(): HiveletError {
  return new HiveletError('cancelled', 'the statement was cancelled');
}

/** A hint that names the candidate nearest to a misspelt word, if one is near enough to be meant. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.ceil(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best === undefined ? undefined : `did you mean ${best}?`;
}

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && 'syscall' in error && 'code' in error;
}

/** Turns an operating-system failure into `cannot <action>: <cause>`, and leaves any other error as it is. */
export function explainSystemError(error: unknown, action: string, hint?: string): unknown {
  if (!isSystemError(error)) return error;
  const cause = /^\w+: ([^,]+)/.exec(error.message)?.[1] ?? error.message;
  return new HiveletError('io', `cannot ${action}: ${cause}`, { hint });
}

/** For an answer that the caller can do without. It gives nothing in place of a refusal, and lets a bug through. */
export function unlessRefused<T>(ask: () => T): T | undefined {
  try {
    return ask();
  } catch (error) {
    if (error instanceof HiveletError) return undefined;
    throw error;
  }
}
