// A signal may stop the main thread at any instruction, and then no `finally` block runs (see `cli/signals.ts`).
// Code that would leave something behind, or that must not stop half way, says so here.
import { cancellation } from './index';

/** What the owner of the process does about signals. A library owns no process, and sets none. */
export interface InterruptionGuard {
  /** From now on, a signal must not end the process before it has cleaned up. */
  expectCleanup(): void;
  /** Runs `work` to its end, even if a signal comes. */
  uninterrupted?<T>(work: () => T): T;
}

let guard: InterruptionGuard | undefined;
const cleanups = new Set<() => void>();

export function setInterruptionGuard(owner: InterruptionGuard): void {
  guard = owner;
}

/** Call it before making a file or a process that an `exit` handler will have to remove. */
export function expectCleanup(): void {
  guard?.expectCleanup();
}

export function uninterrupted<T>(work: () => T): T {
  return guard?.uninterrupted ? guard.uninterrupted(work) : work();
}

/** Has `cleanup` run if the current statement is interrupted. Call the result once that is no longer needed. */
export function onInterruption(cleanup: () => void): () => void {
  expectCleanup();
  cleanups.add(cleanup);
  return () => void cleanups.delete(cleanup);
}

/** Does what the `finally` blocks of an interrupted statement would have done, the innermost first. */
export function cleanUpInterrupted(): void {
  for (const cleanup of [...cleanups].reverse()) if (cleanups.delete(cleanup)) cleanup();
}

let isCancelled: (() => boolean) | undefined;

/** Runs synchronous work that may sleep. A sleeping thread hears no event, so it asks `check` whenever it wakes. */
export function whileCancellable<T>(check: () => boolean, work: () => T): T {
  const outer = isCancelled;
  isCancelled = check;
  try {
    return work();
  } finally {
    isCancelled = outer;
  }
}

/** The check of the work that is running, for a wait that will outlast it. */
export const cancellationCheck = (): (() => boolean) | undefined => isCancelled;

export function throwIfCancelled(): void {
  if (isCancelled?.()) throw cancellation();
}
