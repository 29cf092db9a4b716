// Ways to read an `OpenFile`, whether it answers at once or with a promise.
import type { ByteStream } from './byte-stream';
import type { Awaitable, ByteRange, OpenFile } from './file-system';

/** Inside a generator that may yield promises, such as a `Flow`, `yield* whenReady(answer)` is `await answer`. */
export function* whenReady<T>(answer: Awaitable<T>): Generator<Promise<unknown>, T> {
  if (!(answer instanceof Promise)) return answer;
  let result: T | undefined;
  yield answer.then((value) => {
    result = value;
  });
  return result as T;
}

/** A stretch of a file, in a buffer of its own. It is shorter than `length` only at the file's end. */
export async function readRange(file: OpenFile, offset: number, length: number): Promise<Buffer> {
  if (file.prefetch) await file.prefetch([[offset, offset + length]]);
  const bytes = Buffer.allocUnsafeSlow(length);
  return bytes.subarray(0, await file.read(offset, bytes));
}

/** Enough for most footers, and for a sample of text. */
const END_BYTES = 16 * 1024;

/** The two ends of a file, which are read before any other part. */
export const endRangesOf = (size: number): [head: ByteRange, tail: ByteRange] => [
  [0, Math.min(size, END_BYTES)],
  [Math.max(0, size - END_BYTES), size],
];

/** For code that cannot pause, such as a lazy column. */
export function readAtOnce(file: OpenFile, offset: number, target: Uint8Array): number {
  const count = file.read(offset, target);
  if (typeof count === 'number') return count;
  throw new Error(`${file.name} was read without waiting, but it answers with a promise`);
}

/** A file from its start, up to the size that it was listed with. It is closed at the end. */
export async function* chunksOf(file: OpenFile, chunkBytes: number): AsyncGenerator<Uint8Array> {
  try {
    for (let offset = 0; offset < file.size; offset += chunkBytes) {
      yield await readRange(file, offset, Math.min(chunkBytes, file.size - offset));
    }
  } finally {
    file.close();
  }
}

/** A stream, for a reader that wants a file. Closing it leaves the stream open, since another reader may go on. */
export function fileOfStream(name: string, stream: ByteStream): OpenFile {
  return {
    name,
    size: Number.POSITIVE_INFINITY,
    stream,
    read(): never {
      throw new Error(`${name} is a pipe, which cannot be read by range`);
    },
    close: () => undefined,
  };
}
