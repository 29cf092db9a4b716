import type { ByteStream } from './byte-stream';

/** The local disk answers at once, and a remote store with a promise. Callers `await` it, or use `whenReady`. */
export type Awaitable<T> = T | Promise<T>;

/** Where files are kept. Failures are `HiveletError`s that name the path. */
export interface FileSystem {
  /** What is at the path, with links followed, or `undefined` if nothing is. */
  stat(path: string): Awaitable<FileStatus | undefined>;
  /** The names in a folder, sorted. A missing folder has none, but one that cannot be listed is an error. */
  list(folder: string): Awaitable<string[]>;
  /** Opening costs nothing: a file is first touched when it is first read. */
  open(file: ListedFile): OpenFile;
}

export interface FileStatus {
  /** A pipe can be read only once, from its start. A device or a socket is `other`. */
  readonly kind: 'file' | 'folder' | 'pipe' | 'other';
  readonly size: number;
  /** In milliseconds since 1970. */
  readonly modified: number;
  /** Is the same for two paths of one file, and differs between two files that have had one path. */
  readonly identity: string;
}

/** A file as a listing found it. It is plain data, so a plan can carry it to a worker. */
export interface ListedFile {
  readonly path: string;
  /** What messages call it. */
  readonly name: string;
  /** In bytes, when it was listed. It is infinite for a file that is still being written. */
  readonly size: number;
}

export interface OpenFile {
  readonly name: string;
  readonly size: number;
  /**
   * Fills `target`, which may lie in the shared heap, with the bytes from `offset` on. It gives their count, which is
   * less than the target's length only where the file ends.
   */
  read(offset: number, target: Uint8Array): Awaitable<number>;
  /** Only a pipe has it. A pipe cannot be read by range, so its bytes are taken from here, in order. */
  readonly stream?: ByteStream;
  close(): void;
}
