import * as fs from 'node:fs';
import { explainSystemError, HiveletError, isSystemError } from '../errors';
import type { FileStatus, FileSystem, ListedFile, OpenFile } from './file-system';
import { unlessMissing } from './paths';

/** This machine's disks. It answers without promises, and is the only file system that is ever written. */
class LocalFileSystem implements FileSystem {
  stat(path: string): FileStatus | undefined {
    const stats = attempt(`read ${path}`, () => unlessMissing(() => fs.statSync(path, { throwIfNoEntry: false })));
    if (!stats) return undefined;
    const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isFIFO() ? 'pipe' : 'other';
    return { kind, size: stats.size, identity: `${stats.dev}:${stats.ino}:${stats.birthtimeMs}` };
  }

  list(folder: string): string[] {
    return attempt(`list ${folder}`, () => unlessMissing(() => fs.readdirSync(folder))?.sort() ?? []);
  }

  open(file: ListedFile): LocalFile {
    return new LocalFile(file);
  }

  /** Makes the file, or replaces what it held. */
  write(path: string, contents: string | Uint8Array, name = path): void {
    attempt(`write ${name}`, () => fs.writeFileSync(path, contents));
  }

  append(path: string, contents: string | Uint8Array, name = path): void {
    attempt(`write ${name}`, () => fs.appendFileSync(path, contents));
  }

  rename(from: string, to: string): void {
    attempt(`move ${from} to ${to}`, () => fs.renameSync(from, to));
  }
}

export const localFileSystem = new LocalFileSystem();

class LocalFile implements OpenFile {
  readonly name = this.file.name;
  readonly size = this.file.size;
  private descriptor: number | undefined;

  constructor(private readonly file: ListedFile) {}

  read(offset: number, target: Uint8Array): number {
    try {
      this.descriptor ??= fs.openSync(this.file.path, 'r');
      let filled = 0;
      for (let count = -1; count !== 0 && filled < target.length; filled += count) {
        count = fs.readSync(this.descriptor, target, filled, target.length - filled, offset + filled);
      }
      const hasShrunk = filled < target.length && offset + filled < this.size && Number.isFinite(this.size);
      if (hasShrunk) throw this.changed('cut short');
      return filled;
    } catch (error) {
      if (isSystemError(error) && error.code === 'ENOENT') throw this.changed('removed');
      throw explainSystemError(error, `read ${this.name}`);
    }
  }

  close(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private changed(how: string): HiveletError {
    return new HiveletError('io', `${this.name} was ${how} while this statement was reading its table`, {
      hint: 'another statement or program has overwritten or dropped it; run this one again',
    });
  }
}

function attempt<T>(action: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw explainSystemError(error, action);
  }
}
