// Where bytes are kept. A `FileSystem` lists folders and opens files, and an `OpenFile` reads any range into the
// caller's buffer. Nothing here knows what the bytes mean: that is the work of `formats`.
//
// A plan names its files by path and holds no handle, so any thread can open them itself.
import { CONCURRENT_REQUESTS, mapConcurrently } from './concurrency';
import type { Awaitable, ListedFile, OpenFile } from './file-system';
import { localFileSystem } from './local';
import { chunksOf, endRangesOf, readAtOnce } from './reading';
import { S3Object } from './s3/object';

export type { Awaitable, ByteRange, FileStatus, FileSystem, ListedFile, OpenFile } from './file-system';
export { localFileSystem } from './local';
export { chunksOf, fileOfStream, readAtOnce, readRange, whenReady } from './reading';

/** A mounted URI has become a local path by the time it is in a plan. `isCancelled` can end a wait for a prefetch. */
export function openFile(file: ListedFile, isCancelled?: () => boolean): OpenFile {
  return file.remote ? new S3Object(file, isCancelled) : localFileSystem.open(file);
}

/** A stretch of a file, for code that cannot pause. It is shorter than `length` only at the file's end. */
export function readRangeAtOnce(file: ListedFile, offset: number, length: number): Buffer {
  const source = openFile(file);
  try {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readAtOnce(source, offset, bytes));
  } finally {
    source.close();
  }
}

/** As `map`. Local files are taken one by one, and remote ones many at a time, since each keeps its action waiting. */
export function mapFiles<File extends ListedFile, Result>(
  files: readonly File[],
  action: (file: File) => Promise<Result>,
): Promise<Result[]> {
  return mapConcurrently(files, action, files.some(({ remote }) => remote) ? CONCURRENT_REQUESTS : 1);
}

/** For a loop that reads the ends of one file after another. Remote ones are fetched in bunches, just before their turn. */
export async function* withEndsFetched<Item extends { readonly file: ListedFile }>(
  items: readonly Item[],
): AsyncGenerator<Item> {
  for (let start = 0; start < items.length; start += CONCURRENT_REQUESTS) {
    const bunch = items.slice(start, start + CONCURRENT_REQUESTS);
    await Promise.all(bunch.map(({ file }) => file.remote && openFile(file).prefetch?.(endRangesOf(file.size))));
    yield* bunch;
  }
}

/** Keeps a file open for as long as `use` takes. */
export async function withOpenFile<T>(
  file: ListedFile,
  use: (source: OpenFile) => Awaitable<T>,
  isCancelled?: () => boolean,
): Promise<T> {
  const source = openFile(file, isCancelled);
  try {
    return await use(source);
  } finally {
    source.close();
  }
}

const COPIED_CHUNK_BYTES = 8 * 2 ** 20;

/** Adds the bytes of any file to the end of a local one. */
export async function appendFile(file: ListedFile, target: string): Promise<void> {
  for await (const chunk of chunksOf(openFile(file), COPIED_CHUNK_BYTES)) localFileSystem.append(target, chunk);
}

/** Makes a local copy of any file. */
export async function copyFile(file: ListedFile, target: string): Promise<void> {
  if (!file.remote) return localFileSystem.copy(file.path, target);
  localFileSystem.write(target, '');
  await appendFile(file, target);
}
