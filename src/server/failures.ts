import { type ErrorKind, explainSystemError, HiveletError } from '../errors';
import { maskSecrets } from '../errors/secrets';
import { printable } from '../errors/wording';
import type { Failure } from '../wire/tcli';
import { hiveEquivalent } from './hive-errors';

const SQL_STATES: Readonly<Record<ErrorKind, string>> = {
  syntax: '42000',
  semantic: '42000',
  unsupported: '0A000',
  data: '22000',
  io: '58030',
  limit: '54000',
  permission: '42501',
  usage: 'HY000',
  cancelled: 'HY008',
};

/** Hive's code for a statement that does not compile, for a reason that has no code of its own. */
const COMPILE_ERROR = 40_000;

/** Says the same of another user's handle as of one that never was. */
export class InvalidHandle extends HiveletError {
  constructor(what: 'session' | 'statement') {
    super('usage', `there is no such ${what}: it was closed, or was idle for too long`);
  }
}

export function log(message: string): void {
  process.stderr.write(`${new Date().toISOString()} ${printable(maskSecrets(message))}\n`);
}

/** What a client is told. The trace of a bug goes to the operator alone. */
export function clientFailureOf(thrown: unknown): Failure & { readonly errorMessage: string } {
  const error = explainSystemError(thrown, 'run the statement');
  if (!(error instanceof HiveletError)) {
    log(`internal error: ${error instanceof Error ? error.stack : error}`);
    return {
      errorMessage: "internal error: this is a bug in hivelet, and the server's log has more",
      sqlState: 'XX000',
    };
  }
  const { position, hint } = error.details;
  const place = position?.excerpt === undefined ? '' : `${position.file}:${position.line}:${position.column ?? 1}: `;
  const errorMessage = `${place}${error.message}${hint ? `; ${hint}` : ''}`;
  const { words, ...codes } = hiveEquivalent(error) ?? {};
  const errorCode = error.kind === 'syntax' || error.kind === 'semantic' ? COMPILE_ERROR : undefined;
  return {
    errorMessage: words ? `${errorMessage} (${words})` : errorMessage,
    sqlState: SQL_STATES[error.kind],
    errorCode,
    ...codes,
  };
}
