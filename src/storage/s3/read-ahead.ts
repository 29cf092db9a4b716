// The calling side of `./service/schedule.ts`.
import type { ByteRange, ListedFile, RemoteHandle } from '../file-system';
import { s3ThreadAt } from './connection';
import { objectVersionOf } from './object';

/** Names a schedule of reads on the I/O thread. It is plain data, so every thread of a scan can have it. */
export interface ReadAhead {
  readonly thread: string;
  readonly id: number;
}

/** What one step of a scan will read. A step that reads nothing remote is `undefined`. */
export type PlannedRead = { readonly file: ListedFile; readonly ranges: readonly ByteRange[] } | undefined;

/** Starts to fetch these ranges, which somebody will soon read, and does not wait for them. */
export function fetchAhead(file: ListedFile, ranges: readonly ByteRange[]): void {
  s3ThreadAt((file.remote as RemoteHandle).thread).send('prefetch', objectVersionOf(file), ranges);
}

/** Tells the I/O thread what each step will read, if any reads a remote file. The caller must end it. */
export function planReadAhead(steps: readonly PlannedRead[]): ReadAhead | undefined {
  const remote = steps.find(Boolean)?.file.remote as RemoteHandle | undefined;
  if (!remote) return undefined;
  const planned = steps.map((step) => step && { object: objectVersionOf(step.file), ranges: step.ranges });
  return { thread: remote.thread, id: s3ThreadAt(remote.thread).call('schedule', planned) };
}

/** Resolves once the step's first bytes are there, or have failed, which the read will then report. */
export function beginStep({ thread, id }: ReadAhead, step: number): Promise<void> {
  return s3ThreadAt(thread).callAsync('beginStep', id, step);
}

export function endStep({ thread, id }: ReadAhead, step: number): void {
  s3ThreadAt(thread).send('endStep', id, step);
}

export function endReadAhead({ thread, id }: ReadAhead): void {
  s3ThreadAt(thread).send('endSchedule', id);
}
