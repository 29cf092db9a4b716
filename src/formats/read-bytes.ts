import { closeSync, openSync, readSync } from 'node:fs';
import { explainSystemError } from '../errors';
import type { InputFile } from './spec';

/** A stretch of a file, in a buffer of its own. It is shorter than `length` only at the file's end. */
export function readBytes({ path, name }: Pick<InputFile, 'path' | 'name'>, offset: number, length: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, 'r');
    const bytes = Buffer.allocUnsafeSlow(length);
    let filled = 0;
    for (let count = -1; count !== 0 && filled < length; filled += count) {
      count = readSync(descriptor, bytes, filled, length - filled, offset + filled);
    }
    return bytes.subarray(0, filled);
  } catch (error) {
    throw explainSystemError(error, `read ${name}`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** A file from its start, up to the size that it was listed with. */
export async function* chunksOf(file: Omit<InputFile, 'format'>, chunkBytes: number): AsyncGenerator<Uint8Array> {
  for (let offset = 0; offset < file.size; offset += chunkBytes) {
    yield readBytes(file, offset, Math.min(chunkBytes, file.size - offset));
  }
}
