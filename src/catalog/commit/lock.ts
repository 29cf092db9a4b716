import { mkdirSync, readdirSync, renameSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { HiveletError, isSystemError } from '../../errors';
import { onInterruption } from '../../errors/interruption';
import { exists, unlessMissing } from '../../storage/paths';
import { isAbandoned, ownedName } from './owner';

const PATIENCE_MS = 120_000;
const POLL_MS = 5;

/**
 * Runs `work` while holding the lock at `path`, a folder whose one entry names its owner.
 *
 * A folder can be renamed onto an empty one but not onto a full one, so taking the lock is one atomic call. Breaking it
 * removes the dead owner's entry by name, so two processes that both find it stale cannot remove each other's.
 */
export function withLock<T>(path: string, scratch: string, work: () => T): T {
  const owner = ownedName();
  const claim = join(scratch, owner);
  const release = (): void => {
    for (const folder of [join(path, owner), join(claim, owner), claim]) if (exists(folder)) rmdirSync(folder);
  };
  const forget = onInterruption(release);
  try {
    mkdirSync(join(claim, owner), { recursive: true });
    waitFor(path, () => isVacant(path) && take(claim, path));
    return work();
  } finally {
    release();
    forget();
  }
}

/** Whether a running process holds the lock. */
export function isHeld(path: string): boolean {
  return !ownersOf(path).every(isAbandoned);
}

/** Polls until `done`, which waits on the holder of the lock at `path`. A commit is short, so blocking is simplest. */
export function waitFor(path: string, done: () => boolean): void {
  for (let waited = 0; !done(); waited += POLL_MS) {
    if (waited >= PATIENCE_MS) {
      throw new HiveletError('io', `the warehouse is still locked by process ${ownersOf(path).join()}`, {
        hint: `if that process was on another machine and has ended, remove ${path}`,
      });
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  }
}

const ownersOf = (path: string): string[] => unlessMissing(() => readdirSync(path)) ?? [];

function isVacant(path: string): boolean {
  const owners = ownersOf(path);
  if (!owners.every(isAbandoned)) return false;
  for (const owner of owners) unlessMissing(() => rmdirSync(join(path, owner)));
  return true;
}

function take(claim: string, path: string): boolean {
  try {
    renameSync(claim, path);
    return true;
  } catch (error) {
    if (isSystemError(error) && (error.code === 'ENOTEMPTY' || error.code === 'EEXIST')) return false;
    throw error;
  }
}
