// Snappy, LZ4, LZO and Deflate run in the kernel, where they work in place in the heap.
import { Arena } from '../../memory';
import { isInHeap, threadMemory } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type Codec, corruptBlock, type Decompressor, maxCompressedLength } from './codec';

/**
 * From an input's address and length, and an output's address and capacity, to the output's length. Each of these is a
 * closure, since reaching for a kernel function would open the heap while this module loads.
 */
type Transform = (source: number, length: number, target: number, capacity: number) => number;

/** For the tables of the one block that a thread is working on. */
const scratch = new Arena(threadMemory);
const tables = (bytes: number): number => scratch.reset().bytes(bytes).byteOffset;

/** A buffer that lies outside the heap is replaced, for the call, by one inside. */
function runInHeap(transform: Transform, source: Uint8Array, target: Uint8Array): number {
  const input = isInHeap(source) ? source : threadMemory.bytes(source.length);
  const output = isInHeap(target) ? target : threadMemory.bytes(target.length);
  if (input !== source) input.set(source);
  const length = transform(input.byteOffset, input.length, output.byteOffset, output.length);
  if (input !== source) threadMemory.free(input);
  if (output !== target) {
    target.set(output.subarray(0, Math.max(length, 0)));
    threadMemory.free(output);
  }
  return length;
}

function decompressor(name: string, decode: Transform): Decompressor {
  return {
    decompress(source: Uint8Array, target: Uint8Array): number {
      const length = runInHeap(decode, source, target);
      if (length < 0) throw corruptBlock(name);
      return length;
    },
  };
}

function codec(name: string, decode: Transform, encode: Transform): Codec {
  return {
    ...decompressor(name, decode),
    compress(source: Uint8Array, target: Uint8Array): number {
      if (target.length < maxCompressedLength(source.length)) throw new Error(`too little room for ${name}'s output`);
      return runInHeap(encode, source, target);
    },
  };
}

export const snappy = codec(
  'Snappy',
  (...buffers) => kernel.snappyDecompress(...buffers),
  (source, length, target) => kernel.snappyCompress(source, length, target, tables(kernel.matchTableBytes())),
);
export const lz4 = codec(
  'LZ4',
  (...buffers) => kernel.lz4Decompress(...buffers),
  (source, length, target) => kernel.lz4Compress(source, length, target, tables(kernel.matchTableBytes())),
);
export const lzo = decompressor('LZO', (...buffers) => kernel.lzoDecompress(...buffers));
export const quickDeflate = codec(
  'deflate',
  (...buffers) => kernel.inflate(...buffers, tables(kernel.inflateScratchBytes())),
  (source, length, target) => kernel.deflate(source, length, target, tables(kernel.deflateScratchBytes())),
);
