import { HiveletError } from '../../../errors';
import { type CodecName, type Decompressor, loadCodec } from '../../codecs';
import type { Compression } from '../metadata/structures';

const CODECS: Partial<Record<Compression, CodecName>> = {
  SNAPPY: 'snappy',
  GZIP: 'gzip',
  LZO: 'hadoopLzo',
  BROTLI: 'brotli',
  LZ4: 'hadoopLz4',
  ZSTD: 'zstd',
  LZ4_RAW: 'lz4',
};

/** Gives nothing for pages that are not compressed. */
export async function loadDecompressor(compression: Compression): Promise<Decompressor | undefined> {
  if (compression === 'UNCOMPRESSED') return undefined;
  const name = CODECS[compression];
  if (!name) return refusing(compression);
  const codec = await loadCodec(name);
  return compression === 'LZ4' ? withFallback(codec, await loadCodec('lz4')) : codec;
}

function refusing(compression: Compression): Decompressor {
  return {
    decompress(): never {
      throw new HiveletError('unsupported', `it is compressed with codec number ${compression}, which is not known`);
    },
  };
}

/** Writers took "LZ4" to mean two things, with Hadoop's framing and without, and only trying tells them apart. */
function withFallback(framed: Decompressor, raw: Decompressor): Decompressor {
  return {
    decompress(source: Uint8Array, target: Uint8Array): number {
      try {
        return framed.decompress(source, target);
      } catch {
        return raw.decompress(source, target);
      }
    },
  };
}
