import * as fs from 'node:fs';
import { explainSystemError, isSystemError } from '../errors';
import type { FileStatus, FileSystem, ListedFile, OpenFile } from './file-system';

/** This machine's disks. It answers without promises, and is the only file system that is ever written. */
class LocalFileSystem implements FileSystem {
  stat(path: string): FileStatus | undefined {
    const stats = attempt(`read ${path}`, () => unlessMissing(() => fs.statSync(path, { throwIfNoEntry: false })));
    if (!stats) return undefined;
    const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'pipe';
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
      return filled;
    } catch (error) {
      throw explainSystemError(error, `read ${this.name}`);
    }
  }

  close(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

function attempt<T>(action: string, call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw explainSystemError(error, action);
  }
}

/** The result of a system call, or `undefined` if what it asks about is not there. */
function unlessMissing<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (isSystemError(error) && (error.code === 'ENOENT' || error.code === 'ENOTDIR')) return undefined;
    throw error;
  }
}
