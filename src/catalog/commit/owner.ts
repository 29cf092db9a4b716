import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { isSystemError } from '../../errors';

// Locks and scratch folders are named after the process that owns them: `pid-start-nonce@place`.
const OWNED_NAME = /^(\d+)-(\d+)-\w+@(.*)$/;

let self: { readonly start: string; readonly place: string } | undefined;

function identity(): { readonly start: string; readonly place: string } {
  // A process id means something only on its own host, and in its own container.
  const namespace = (): string => fromProc(() => readlinkSync('/proc/self/ns/pid'))?.replace(/\D/g, '') ?? '';
  self ??= {
    start: statusOf(process.pid)?.start ?? '0',
    place: `${hostname()}.${namespace()}`.replace(/[^\w.]/g, '_'),
  };
  return self;
}

export const nonce = (): string => Math.random().toString(36).slice(2, 12);

/** A name that nothing else has, and from which any process can tell whether this one still runs. */
export function ownedName(): string {
  const { start, place } = identity();
  return `${process.pid}-${start}-${nonce()}@${place}`;
}

/** True only if the owner is surely gone. A process on another host cannot be checked, so it counts as running. */
export function isAbandoned(name: string): boolean {
  const [, pid, start, place] = OWNED_NAME.exec(name) ?? [];
  if (place !== identity().place) return false;
  const status = statusOf(Number(pid));
  // Another start time means that the id has been used again.
  if (status) return status.state === 'Z' || status.start !== start;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return isSystemError(error) && error.code === 'ESRCH';
  }
}

function statusOf(pid: number): { readonly state: string; readonly start: string } | undefined {
  const line = fromProc(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = line?.slice(line.lastIndexOf(')') + 2).split(' ');
  return fields && { state: fields[0], start: fields[19] };
}

/** Only Linux has /proc, and it may hide other users' processes. */
function fromProc(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
