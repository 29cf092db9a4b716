import { HiveletError } from '../../errors';

export interface Decompressor {
  /**
   * Gives how many bytes of `target` the block fills. It writes nothing outside `target`.
   * A block that is damaged, or too long for `target`, is a data error, to which the caller adds the file's name.
   */
  decompress(source: Uint8Array, target: Uint8Array): number;
}

export interface Codec extends Decompressor {
  /** `target` must have `maxCompressedLength(source.length)` bytes. Gives how many of them it fills. */
  compress(source: Uint8Array, target: Uint8Array): number;
}

/** Enough for any codec's output, even if the input does not compress. */
export function maxCompressedLength(length: number): number {
  return length + Math.ceil(length / 5) + 128;
}

export function corruptBlock(codec: string): HiveletError {
  return new HiveletError('data', `a block of ${codec} data is corrupt, or longer than the file says`);
}
