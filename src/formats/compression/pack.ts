// Writes a stream in parts that are compressed one by one, so that a file that is waiting for rows holds no state.
import { constants, crc32, deflateRawSync } from 'node:zlib';
import type { ByteBuilder } from '../../memory/bytes';
import { type Codec, loadCodec, maxCompressedLength } from '../codecs';
import type { WritableCompression } from '.';

/** Appends the next part of one stream to `out`. */
export type Packer = (bytes: Uint8Array, out: ByteBuilder, isLast: boolean) => void;

/** Gives the way to start a stream. */
export async function loadPacker(compression: WritableCompression): Promise<() => Packer> {
  if (compression === 'gzip') return () => deflatePacker(GZIP);
  if (compression === 'deflate') return () => deflatePacker(ZLIB);
  const codec = await loadCodec(({ zstd: 'zstd', snappy: 'hadoopSnappy', lz4: 'hadoopLz4' } as const)[compression]);
  return () => blockPacker(codec);
}

/** Zstandard's frames and Hadoop's blocks simply follow one another. */
function blockPacker(codec: Codec): Packer {
  return (bytes, out) => {
    out.reserve(maxCompressedLength(bytes.length));
    out.length += codec.compress(bytes, out.bytes.subarray(out.length));
  };
}

/** What surrounds deflate's blocks. */
interface Wrapping {
  readonly header: Uint8Array;
  readonly firstChecksum: number;
  checksum(bytes: Uint8Array, previous: number): number;
  trailer(checksum: number, length: number): Uint8Array;
}

const GZIP: Wrapping = {
  header: Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff),
  firstChecksum: 0,
  checksum: crc32,
  trailer: (checksum, length) => new Uint8Array(Int32Array.of(checksum, length).buffer),
};

const ZLIB: Wrapping = {
  header: Uint8Array.of(0x78, 0x9c),
  firstChecksum: 1,
  checksum: adler32,
  trailer: (checksum) => new Uint8Array(Int32Array.of(checksum).buffer).reverse(),
};

/** Many readers stop after one stream, so the parts are joined into one: a flush ends each on a whole byte. */
function deflatePacker(wrapping: Wrapping): Packer {
  let checksum = wrapping.firstChecksum;
  let length: number | undefined;
  return (bytes, out, isLast) => {
    if (length === undefined) out.binary(wrapping.header);
    checksum = wrapping.checksum(bytes, checksum);
    length = (length ?? 0) + bytes.length;
    const finishFlush = isLast ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
    out.binary(deflateRawSync(bytes, { finishFlush, chunkSize: 128 + (bytes.length >> 1) }));
    if (isLast) out.binary(wrapping.trailer(checksum, length));
  };
}

const ADLER_MODULUS = 65_521;
/** The sums of this many bytes stay small integers. */
const ADLER_RUN = 2048;

function adler32(bytes: Uint8Array, previous: number): number {
  let [low, high] = [previous & 0xffff, previous >>> 16];
  for (let at = 0; at < bytes.length; ) {
    for (const end = Math.min(bytes.length, at + ADLER_RUN); at < end; at++) {
      low += bytes[at];
      high += low;
    }
    low %= ADLER_MODULUS;
    high %= ADLER_MODULUS;
  }
  return (high << 16) | low;
}
