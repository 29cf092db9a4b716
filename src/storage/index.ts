// Where bytes are kept. A `FileSystem` lists folders and opens files, and an `OpenFile` reads any range into the
// caller's buffer. Nothing here knows what the bytes mean: that is the work of `formats`.
//
// A plan names its files by path and holds no handle, so any thread can find the file system and open them itself.
import type { Awaitable, FileSystem, ListedFile, OpenFile } from './file-system';
import { localFileSystem } from './local';

export type { Awaitable, FileStatus, FileSystem, ListedFile, OpenFile } from './file-system';
export { localFileSystem } from './local';
export { chunksOf, fileOfStream, readAtOnce, readRange, whenReady } from './reading';

/** The file system that holds a resolved path. A mounted URI has become a local path by the time it is in a plan. */
export function fileSystemOf(_path: string): FileSystem {
  return localFileSystem;
}

export function openFile(file: ListedFile): OpenFile {
  return fileSystemOf(file.path).open(file);
}

/** A stretch of a local file, for code that cannot wait. It is shorter than `length` only at the file's end. */
export function readLocalRange(file: ListedFile, offset: number, length: number): Buffer {
  const source = localFileSystem.open(file);
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, source.read(offset, bytes));
  } finally {
    source.close();
  }
}

/** Keeps a file open for as long as `use` takes. */
export async function withOpenFile<T>(file: ListedFile, use: (source: OpenFile) => Awaitable<T>): Promise<T> {
  const source = openFile(file);
  try {
    return await use(source);
  } finally {
    source.close();
  }
}
