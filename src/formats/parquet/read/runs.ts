import type { Allocator } from '../../../memory';
import { outputAddress } from '../../../memory/addresses';
import { SLACK } from '../../../memory/bytes';
import { kernel } from '../../../memory/kernel';
import { damaged } from '../../columnar/errors';

/** Small integers in Parquet's hybrid of run lengths and bit packing, read in order. The bytes lie in the heap. */
export class Runs {
  /** The kernel's `Cursor`. */
  private readonly cursor: Int32Array;

  constructor(bytes: Uint8Array, width: number, memory: Allocator, packedCount = 0) {
    if (width > 32) throw damaged('a page has codes of more than 32 bits');
    const [start, end] = [bytes.byteOffset, bytes.byteOffset + bytes.length];
    this.cursor = memory.int32s(8);
    this.cursor.set(packedCount > 0 ? [end, end, width, packedCount, start, 0, 0] : [start, end, width, 0, 0, 0, 0]);
  }

  /** Plain bits, which are like one packed run without its header. */
  static ofBits(bytes: Uint8Array, memory: Allocator): Runs {
    return new Runs(bytes, 1, memory, 8 * bytes.length);
  }

  bytes(count: number, allocator: Allocator): Uint8Array {
    const out = allocator.bytes(count + SLACK);
    if (!kernel.decodeByteRuns(outputAddress(this.cursor), count, outputAddress(out))) throw tooFewValues();
    return out.subarray(0, count);
  }

  int32s(count: number, allocator: Allocator): Int32Array {
    const out = allocator.int32s(count + SLACK / 4);
    if (!kernel.decodeIntRuns(outputAddress(this.cursor), count, outputAddress(out))) throw tooFewValues();
    return out.subarray(0, count);
  }
}

export const tooFewValues = (): Error => damaged('a page has fewer values than its header says');

/** The bytes whose length is in the four before them. */
export function lengthPrefixed(bytes: Buffer): Buffer {
  const end = bytes.length >= 4 ? 4 + bytes.readUInt32LE(0) : 4;
  if (end > bytes.length) throw tooFewValues();
  return bytes.subarray(4, end);
}
