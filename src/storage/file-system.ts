import type { ByteStream } from './byte-stream';

/** An answer that may come at once. Callers `await` it, or use `whenReady`. */
export type Awaitable<T> = T | Promise<T>;

/** From its start up to its end. */
export type ByteRange = readonly [start: number, end: number];

/** Where files are kept. A remote one blocks until it has its answer. Failures are `HiveletError`s that name the path. */
export interface FileSystem {
  /** What is at the path, with links followed, or `undefined` if nothing is. */
  stat(path: string): FileStatus | undefined;
  /** The names in a folder, sorted. A missing folder has none, but one that cannot be listed is an error. */
  list(folder: string): string[];
  /** Says that these folders, or all under them, will be listed. A remote store then asks for them all at once. */
  listAhead?(folders: readonly string[], depth: 'entries' | 'tree'): void;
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
  readonly remote?: RemoteHandle;
  /** Where the file really is, if a file system shows it under another path. It must be opened by this one. */
  readonly path?: string;
}

/** What any thread needs, besides its path, to read the version of a remote file that was listed. It holds no secret. */
export interface RemoteHandle {
  /** The address of the I/O thread. */
  readonly thread: string;
  /** The number under which that thread keeps the session's endpoint and credentials. */
  readonly client: number;
  readonly version: string;
}

/** A file as a listing found it. It is plain data, so a plan can carry it to a worker. */
export interface ListedFile {
  readonly path: string;
  /** What messages call it. */
  readonly name: string;
  /** In bytes, when it was listed. It is infinite for a file that is still being written. */
  readonly size: number;
  /** It must be passed on from the file's status. */
  readonly remote?: RemoteHandle;
}

export interface OpenFile {
  readonly name: string;
  readonly size: number;
  /**
   * Fills `target`, which may lie in the shared heap, with the bytes from `offset` on. It gives their count, which is
   * less than the target's length only where the file ends.
   */
  read(offset: number, target: Uint8Array): Awaitable<number>;
  /** Only a remote file has it. It fetches the ranges together, so that reading them will not block. */
  prefetch?(ranges: readonly ByteRange[]): Promise<void>;
  /** Only a pipe has it. A pipe cannot be read by range, so its bytes are taken from here, in order. */
  readonly stream?: ByteStream;
  close(): void;
}
