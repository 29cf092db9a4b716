// Snappy, LZ4 and LZO run in the kernel, where they work in place in the heap.
import { isInHeap, threadMemory } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type Codec, corruptBlock, type Decompressor, maxCompressedLength } from './codec';

/** From an input's address and length, and an output's address and capacity, to the output's length. */
type Transform = (source: number, length: number, target: number, capacity: number) => number;

// A kernel function is named, not held, since reaching for it would open the heap while this module loads.
type Decoder = `${'snappy' | 'lz4' | 'lzo'}Decompress`;
type Encoder = `${'snappy' | 'lz4'}Compress`;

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

function decompressor(name: string, decode: Decoder): Decompressor {
  return {
    decompress(source: Uint8Array, target: Uint8Array): number {
      const length = runInHeap(kernel[decode], source, target);
      if (length < 0) throw corruptBlock(name);
      return length;
    },
  };
}

function codec(name: string, decode: Decoder, encode: Encoder): Codec {
  return {
    ...decompressor(name, decode),
    compress(source: Uint8Array, target: Uint8Array): number {
      if (target.length < maxCompressedLength(source.length)) throw new Error(`too little room for ${name}'s output`);
      const table = threadMemory.bytes(kernel.matchTableBytes());
      try {
        return runInHeap(
          (input, length, output) => kernel[encode](input, length, output, table.byteOffset),
          source,
          target,
        );
      } finally {
        threadMemory.free(table);
      }
    },
  };
}

export const snappy = codec('Snappy', 'snappyDecompress', 'snappyCompress');
export const lz4 = codec('LZ4', 'lz4Decompress', 'lz4Compress');
export const lzo = decompressor('LZO', 'lzoDecompress');
