// A commit must change several files at once, and a file system can rename only one at a time. So new files first wait
// in a staging folder (`./staging`). Then, under the lock (`./lock`), the writer puts a **journal** of its renames in
// place, and carries them out. If it dies, the next process finds the journal and finishes them.
import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { contains, exists, unlessMissing } from '../../storage/paths';
import { decodeVersioned, encodeVersioned, type RecordJson } from '../records';

/** One rename. If `from` is absent, the step makes the folder `to` instead. */
export interface Move {
  readonly from?: string;
  readonly to: string;
}

/**
 * The steps of one commit. Nothing is deleted or overwritten in `moves`: old files are renamed into the staging, and
 * new ones out of it. Each step can therefore be seen to be done, and can be undone.
 */
export interface Journal {
  readonly moves: readonly Move[];
  /** The catalog files to replace. One that has no `from` is removed. */
  readonly records: readonly Move[];
}

/** Paths in the warehouse are written relative to it, so that it can be moved even in the middle of a commit. */
export function encodeJournal({ moves, records }: Journal, root: string): string {
  const shorten = (path: string): string => (contains(root, path) ? relative(root, path) : path);
  const encode = ({ from, to }: Move): Move => ({ from: from && shorten(from), to: shorten(to) });
  return encodeVersioned({ moves: moves.map(encode), records: records.map(encode) });
}

export function decodeJournal(text: string, path: string, root: string): Journal {
  const full = (json: RecordJson): string => resolve(root, json.text());
  const decode = (json: RecordJson): Move => ({ from: json.at('from').optional(full), to: full(json.at('to')) });
  return decodeVersioned(text, path, (json) => ({
    moves: json.at('moves').list(decode),
    records: json.at('records').list(decode),
  }));
}

/** Does the moves that are not done yet, and adds each to `done`. */
export function applyMoves(moves: readonly Move[], done: Move[] = []): void {
  for (const move of moves) {
    if (exists(move.to)) continue;
    if (move.from === undefined) mkdirSync(move.to);
    else if (exists(move.from)) renameSync(move.from, move.to);
    else continue;
    done.push(move);
  }
}

/** Goes backwards, so that a process that dies here leaves a state from which `applyMoves` can go forwards. */
export function undoMoves(done: readonly Move[]): void {
  for (const { from, to } of done.toReversed()) {
    if (from === undefined) rmdirSync(to);
    else renameSync(to, from);
  }
}

export function applyRecords(records: readonly Move[]): void {
  for (const { from, to } of records) {
    if (from === undefined) rmSync(to, { force: true });
    else if (exists(from)) renameSync(from, to);
  }
}

/** Forces a file's bytes, or a folder's entries, to the disk. */
export function sync(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function syncParents(paths: readonly string[]): void {
  for (const folder of new Set(paths.map(dirname))) unlessMissing(() => sync(folder));
}
