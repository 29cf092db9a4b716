import { HiveletError } from '.';

/** Past these a statement is refused at once, with a message that names the limit. */
export const LIMITS = {
  rowBytes: 64 * 2 ** 20,
  columns: 20_000,
  statementBytes: 16 * 2 ** 20,
  nesting: 200,
  /** The tag of a union is a TINYINT. */
  alternatives: 128,
} as const;

/** A row is never split or spilled, and a statement may hold several copies of it: as read, as a key, and as printed. */
const ROW_SHARE_OF_BUDGET = 1 / 8;
const MIN_ROW_BYTES = 8 * 2 ** 20;

/** The longest row that may be read under a memory budget. */
export function rowLimitUnder(budget = Number.POSITIVE_INFINITY): number {
  return Math.min(
    LIMITS.rowBytes,
    Math.max(MIN_ROW_BYTES, 2 ** 20 * Math.floor((ROW_SHARE_OF_BUDGET * budget) / 2 ** 20)),
  );
}

/** Names a row limit in a message, with the way to raise it if there is one. */
export function rowLimitText(bytes: number): string {
  return `${bytes / 2 ** 20} MiB${bytes < LIMITS.rowBytes ? ' (a larger --memory allows more)' : ''}`;
}

/**
 * Plans are walked by recursion. Brackets are counted against a limit, but a plan also gets deep without them, through
 * common tables, joins, windows or subqueries in a row. How many of those fit depends on their kind and on the platform.
 */
export function explainStackOverflow(error: unknown): unknown {
  if (!(error instanceof RangeError && error.message.includes('call stack'))) return error;
  return new HiveletError(
    'limit',
    `the query chains more steps than the limit of the call stack, which holds at least ${LIMITS.nesting}`,
    {
      hint: 'store part of the chain of common tables, joins or subqueries in a temporary table',
    },
  );
}
