import fs from 'node:fs';
import { dirname } from 'node:path';
import { explainSystemError, HiveletError, isSystemError } from '../errors';
import type { FileStatus, FileSystem, ListedFile, OpenFile } from './file-system';
import { realPath, unlessMissing } from './paths';

export interface EntryDetails extends Pick<fs.Stats, 'mode' | 'uid' | 'gid' | 'size'> {
  readonly isFolder: boolean;
  readonly modified: Date;
}

/** This machine's disks. It answers without promises, and is the only file system that is ever written. */
class LocalFileSystem implements FileSystem {
  stat(path: string): FileStatus | undefined {
    const stats = attempt(`read ${path}`, () => unlessMissing(() => fs.statSync(path, { throwIfNoEntry: false })));
    if (!stats) return undefined;
    const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : stats.isFIFO() ? 'pipe' : 'other';
    return {
      kind,
      size: stats.size,
      modified: stats.mtimeMs,
      identity: `${stats.dev}:${stats.ino}:${stats.birthtimeMs}`,
    };
  }

  list(folder: string): string[] {
    return attempt(`list ${folder}`, () => unlessMissing(() => fs.readdirSync(folder))?.sort() ?? []);
  }

  open(file: ListedFile): LocalFile {
    return new LocalFile(file);
  }

  /** What `ls -l` shows of an entry. A link is not followed. */
  details(path: string): EntryDetails {
    const stats = attempt(`read ${path}`, () => fs.lstatSync(path));
    const { mode, uid, gid, size, mtime } = stats;
    return { isFolder: stats.isDirectory(), mode, uid, gid, size, modified: mtime };
  }

  /** All of a small file or a pipe, such as a script. */
  readAll(path: string, name = path): Buffer {
    return attempt(`read ${name}`, () => fs.readFileSync(path));
  }

  /** Makes the file, or replaces what it held. */
  write(path: string, contents: string | Uint8Array, name = path): void {
    attempt(`write ${name}`, () => fs.writeFileSync(path, contents));
  }

  append(path: string, contents: string | Uint8Array, name = path): void {
    attempt(`write ${name}`, () => fs.appendFileSync(path, contents));
  }

  /** The file stays open from now on, so it may be a pipe, whose reader would take a close for the end. */
  openLog(path: string, name = path): (text: string) => void {
    const descriptor = attempt(`write ${name}`, () => fs.openSync(path, 'a'));
    return (text) => attempt(`write ${name}`, () => fs.appendFileSync(descriptor, text));
  }

  /** Gives false if the two lie on different disks, between which a file can only be copied. */
  rename(from: string, to: string): boolean {
    try {
      fs.renameSync(from, to);
      return true;
    } catch (error) {
      if (isSystemError(error) && error.code === 'EXDEV') return false;
      throw explainSystemError(error, `move ${from} to ${to}`);
    }
  }

  copy(from: string, to: string): void {
    attempt(`copy ${from} to ${to}`, () => fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE));
  }

  /** Gives a file a second name, which spares a copy. Where the disk cannot do that, it makes the copy. */
  linkOrCopy(from: string, to: string): void {
    try {
      fs.linkSync(realPath(from), to);
    } catch {
      this.copy(from, to);
    }
  }

  symlink(target: string, path: string): void {
    attempt(`link ${path} to ${target}`, () => fs.symlinkSync(target, path));
  }

  /** With `parents`, the folders above it are made too, and it may exist already. */
  makeFolder(path: string, { parents = false } = {}): void {
    attempt(`make the folder ${path}`, () => fs.mkdirSync(path, { recursive: parents }));
  }

  /** Makes a private folder whose path starts with `prefix`, and gives the path. */
  makeTemporaryFolder(prefix: string): string {
    return attempt(`make a folder in ${dirname(prefix)}`, () => fs.mkdtempSync(prefix));
  }

  /** Removes a file, or a folder with all that is in it. It need not exist. */
  remove(path: string): void {
    attempt(`remove ${path}`, () => fs.rmSync(path, { recursive: true, force: true }));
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
