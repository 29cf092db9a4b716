// Hadoop frames the raw codecs in blocks. A block is its uncompressed length, and then as many chunks as fill it, each
// after its own compressed length. Lengths take four bytes, big-endian.
import { viewOf } from '../../memory/bytes';
import { type Codec, corruptBlock, type Decompressor, maxCompressedLength } from './codec';
import { lz4, lzo, snappy } from './lz77';

/** Hadoop's readers have buffers of 256 KiB, which a chunk must fit both before and after compression. */
const BLOCK_BYTES = 192 * 1024;

function framedDecompressor(name: string, raw: Decompressor): Decompressor {
  return {
    decompress(source: Uint8Array, target: Uint8Array): number {
      const view = viewOf(source);
      let read = 0;
      let written = 0;
      const nextLength = (): number => {
        if (read + 4 > source.length) throw corruptBlock(name);
        read += 4;
        return view.getUint32(read - 4);
      };
      while (read < source.length) {
        const blockEnd = written + nextLength();
        if (blockEnd > target.length) throw corruptBlock(name);
        while (written < blockEnd) {
          const length = nextLength();
          if (read + length > source.length) throw corruptBlock(name);
          written += raw.decompress(source.subarray(read, read + length), target.subarray(written, blockEnd));
          read += length;
        }
      }
      return written;
    },
  };
}

function framedCodec(name: string, raw: Codec): Codec {
  return {
    ...framedDecompressor(name, raw),
    compress(source: Uint8Array, target: Uint8Array): number {
      const view = viewOf(target);
      const chunk = Buffer.allocUnsafe(maxCompressedLength(Math.min(source.length, BLOCK_BYTES)));
      let written = 0;
      for (let start = 0; start < source.length; start += BLOCK_BYTES) {
        const block = source.subarray(start, start + BLOCK_BYTES);
        const length = raw.compress(block, chunk);
        view.setUint32(written, block.length);
        view.setUint32(written + 4, length);
        target.set(chunk.subarray(0, length), written + 8);
        written += 8 + length;
      }
      return written;
    },
  };
}

export const hadoopSnappy = framedCodec('Snappy', snappy);
export const hadoopLz4 = framedCodec('LZ4', lz4);
export const hadoopLzo = framedDecompressor('LZO', lzo);
