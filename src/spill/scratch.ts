import { closeSync, mkdirSync, readdirSync, readSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { explainSystemError, isSystemError } from '../errors';
import { expectCleanup } from '../errors/interruption';

/** Where scratch files go, and how the names of one statement's start. */
export interface ScratchPlace {
  readonly directory: string;
  readonly prefix: string;
}

const SCRATCH_NAME = /^hivelet-scratch-(\d+)-/;

/** The process id in the name is how a later run knows that a file is an orphan. */
export const scratchPrefix = (label: string): string => `hivelet-scratch-${process.pid}-${label}`;

/** An append-only file, private to the user and made on the first write. Any thread can read it by its descriptor. */
export class ScratchFile {
  size = 0;
  private file: { readonly name: string; readonly fd: number } | undefined;

  constructor(private readonly place: ScratchPlace) {}

  get path(): string {
    return this.open().name;
  }

  get descriptor(): number {
    return this.open().fd;
  }

  /** Gives the offset at which the bytes now lie. */
  append(bytes: Uint8Array): number {
    const offset = this.size;
    this.attempt(() => {
      for (let done = 0; done < bytes.length; ) {
        done += writeSync(this.descriptor, bytes, done, bytes.length - done, offset + done);
      }
    });
    this.size += bytes.length;
    return offset;
  }

  remove(): void {
    if (!this.file) return;
    rmSync(this.file.name, { force: true });
    closeSync(this.file.fd);
    this.file = undefined;
  }

  private open(): { readonly name: string; readonly fd: number } {
    this.file ??= this.attempt(() => {
      // The module is loaded only now, because it loads `node:crypto`, which most runs never need.
      const tmp: typeof import('tmp') = require('tmp');
      const { directory, prefix } = this.place;
      expectCleanup();
      mkdirSync(directory, { recursive: true });
      return tmp.fileSync({ tmpdir: directory, prefix, mode: 0o600, keep: true, detachDescriptor: true });
    });
    return this.file;
  }

  private attempt<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      const hint = 'free some space there, or name another folder with --spill-dir';
      throw explainSystemError(error, `write a scratch file in ${this.place.directory}`, hint);
    }
  }
}

export function readScratch(descriptor: number, offset: number, into: Uint8Array): void {
  for (let done = 0; done < into.length; ) {
    const count = readSync(descriptor, into, done, into.length - done, offset + done);
    if (count === 0) throw new Error('a scratch file is shorter than what was written to it');
    done += count;
  }
}

/** Removes the files of all threads, whatever they are doing. */
export function removeScratchFiles({ directory, prefix }: ScratchPlace): void {
  removeMatching(directory, (name) => name.startsWith(`${prefix}-`));
}

/** Removes what killed processes left behind. */
export function sweepScratchFiles(directory: string): void {
  removeMatching(directory, (name) => {
    const pid = SCRATCH_NAME.exec(name)?.[1];
    return pid !== undefined && isGone(Number(pid));
  });
}

function isGone(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return isSystemError(error) && error.code === 'ESRCH';
  }
}

/** Tidying never fails a statement: the folder may be missing, and a file may be another user's. */
function removeMatching(directory: string, matches: (name: string) => boolean): void {
  const tolerantly = (action: () => void): void => {
    try {
      action();
    } catch (error) {
      if (!isSystemError(error)) throw error;
    }
  };
  tolerantly(() => {
    for (const name of readdirSync(directory).filter(matches))
      tolerantly(() => rmSync(join(directory, name), { recursive: true }));
  });
}
