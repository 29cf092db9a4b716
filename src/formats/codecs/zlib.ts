// The codecs that come with Node. Bare Deflate is read by the kernel, which is faster.
import * as node from 'node:zlib';
import { type Codec, corruptBlock } from './codec';
import { quickDeflate } from './lz77';

type Transform = (source: Uint8Array, options?: node.ZlibOptions & node.BrotliOptions) => Buffer;

function nodeCodec(name: string, compress: Transform, decompress: Transform): Codec {
  return {
    decompress(source: Uint8Array, target: Uint8Array): number {
      // With one chunk that is larger than the output, Node neither joins chunks nor allocates a second.
      const chunkSize = Math.max(Math.min(target.length + 1, 32 * source.length), node.constants.Z_MIN_CHUNK);
      try {
        const output = decompress(source, { chunkSize, maxOutputLength: Math.max(target.length, 1) });
        target.set(output);
        return output.length;
      } catch {
        throw corruptBlock(name);
      }
    },
    compress(source: Uint8Array, target: Uint8Array): number {
      const output = compress(source);
      target.set(output);
      return output.length;
    },
  };
}

/** Brotli's default quality, 11, compresses about a megabyte a second. */
const BROTLI_OPTIONS = { params: { [node.constants.BROTLI_PARAM_QUALITY]: 4 } };

export const deflate: Codec = {
  ...nodeCodec('deflate', node.deflateRawSync, node.inflateRawSync),
  decompress: quickDeflate.decompress,
};
export const zlib = nodeCodec('zlib', node.deflateSync, node.inflateSync);
export const gzip = nodeCodec('gzip', node.gzipSync, node.gunzipSync);
export const brotli = nodeCodec(
  'Brotli',
  (source) => node.brotliCompressSync(source, BROTLI_OPTIONS),
  node.brotliDecompressSync,
);
