import { type ErrorDetails, type ErrorKind, HiveletError } from '../errors';
import { type Misfit, TypeMisfit } from '../formats/misfit';

/** An error as plain data, since a class does not survive the passage between threads. */
export type StageFailure =
  | { readonly kind: ErrorKind; readonly message: string; readonly details: ErrorDetails; readonly misfit?: Misfit }
  | { readonly kind: 'bug'; readonly error: Error };

export function failureOf(error: unknown): StageFailure {
  if (!(error instanceof HiveletError))
    return { kind: 'bug', error: error instanceof Error ? error : new Error(String(error)) };
  const { kind, message, details } = error;
  return { kind, message, details, misfit: error instanceof TypeMisfit ? error.misfit : undefined };
}

export function errorOf(failure: StageFailure): Error {
  if (failure.kind === 'bug') return failure.error;
  const { kind, message, details, misfit } = failure;
  return misfit ? new TypeMisfit(misfit, message, details) : new HiveletError(kind, message, details);
}
