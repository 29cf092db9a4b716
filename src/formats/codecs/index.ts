// Columnar and container formats compress their data a block at a time, and record how long a block can be. So a codec
// here is a plain function from one buffer into another that the caller owns, usually pages of the shared heap.
// Loading a codec is asynchronous, because few runs need any one of them. Using it is not.
import type { Codec, Decompressor } from './codec';

export { type Codec, type Decompressor, maxCompressedLength } from './codec';

const CODECS = {
  /** Deflate with no header. */
  deflate: async () => (await import('./zlib')).deflate,
  /** The same format, written several times faster and up to a tenth larger. It is what ORC calls ZLIB. */
  quickDeflate: async () => (await import('./lz77')).quickDeflate,
  zlib: async () => (await import('./zlib')).zlib,
  gzip: async () => (await import('./zlib')).gzip,
  brotli: async () => (await import('./zlib')).brotli,
  zstd: async () => (await import('./zstd')).loadZstd(),
  snappy: async () => (await import('./lz77')).snappy,
  lz4: async () => (await import('./lz77')).lz4,
  lzo: async () => (await import('./lz77')).lzo,
  hadoopSnappy: async () => (await import('./hadoop')).hadoopSnappy,
  hadoopLz4: async () => (await import('./hadoop')).hadoopLz4,
  hadoopLzo: async () => (await import('./hadoop')).hadoopLzo,
} satisfies Record<string, () => Promise<Decompressor>>;

export type CodecName = keyof typeof CODECS;

/** The codecs that can also compress. */
export type WritableCodecName = Exclude<CodecName, 'lzo' | 'hadoopLzo'>;

export function loadCodec(name: WritableCodecName): Promise<Codec>;
export function loadCodec(name: CodecName): Promise<Decompressor>;
export function loadCodec(name: CodecName): Promise<Decompressor> {
  return CODECS[name]();
}
