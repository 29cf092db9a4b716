// A container file is a header and then blocks. The header has the magic bytes, a map of properties with the schema
// among them, and sixteen random bytes: the sync mark. A block has its count of rows, its length, the rows, compressed
// as a whole, and the mark again. So a thread can start anywhere in a file, by looking for the next mark.
import { crc32 } from 'node:zlib';
import { HiveletError } from '../../errors';
import { ByteBuilder } from '../../memory/bytes';
import { type Codec, type Decompressor, loadCodec } from '../codecs';
import { damaged } from '../columnar/errors';

export const MAGIC = 'Obj\x01';
export const SYNC_BYTES = 16;
export const SCHEMA_PROPERTY = 'avro.schema';
export const CODEC_PROPERTY = 'avro.codec';

const CHECKSUM_BYTES = 4;

/** By Avro's names for them. */
const WRITE_CODECS = { deflate: 'deflate', snappy: 'snappy', zstandard: 'zstd' } as const;

/** Gives nothing for blocks that are not compressed. */
export function decompressorFor(name: string): Promise<Decompressor> | undefined {
  if (name === 'null') return undefined;
  if (name === 'bzip2') return loadBzip2();
  if (canCompress(name)) return compressorFor(name);
  throw new HiveletError('unsupported', `it is compressed with ${name}`, {
    hint: 'hivelet reads deflate, snappy, zstandard and bzip2',
  });
}

async function loadBzip2(): Promise<Decompressor> {
  const unpack = await (await import('../compression/unpack')).loadUnpacker('bzip2');
  const unpacked = new ByteBuilder();
  return {
    decompress({ buffer, byteOffset, length }: Uint8Array, target: Uint8Array): number {
      unpacked.clear();
      unpack(Buffer.from(buffer, byteOffset, length), unpacked, target.length);
      target.set(unpacked.contents());
      return unpacked.length;
    },
  };
}

export const canCompress = (name: string): name is keyof typeof WRITE_CODECS => Object.hasOwn(WRITE_CODECS, name);

export async function compressorFor(name: keyof typeof WRITE_CODECS): Promise<Codec> {
  const codec = await loadCodec(WRITE_CODECS[name]);
  return name === 'snappy' ? checksummed(codec) : codec;
}

/** A block whose checksum is wrong, which more room would not cure. */
export class ChecksumError extends HiveletError {
  constructor() {
    super('data', "a block's checksum is wrong");
  }
}

const checksumIn = (bytes: Uint8Array, offset: number): Buffer =>
  Buffer.from(bytes.buffer, bytes.byteOffset + offset, CHECKSUM_BYTES);

/** A block of Snappy ends with the CRC-32 of its rows. */
function checksummed(codec: Codec): Codec {
  return {
    decompress(source: Uint8Array, target: Uint8Array): number {
      const end = source.length - CHECKSUM_BYTES;
      if (end < 0) throw damaged('a block is too short for its checksum');
      const length = codec.decompress(source.subarray(0, end), target);
      if (crc32(target.subarray(0, length)) !== checksumIn(source, end).readUInt32BE()) throw new ChecksumError();
      return length;
    },
    compress(source: Uint8Array, target: Uint8Array): number {
      const length = codec.compress(source, target);
      checksumIn(target, length).writeUInt32BE(crc32(source));
      return length + CHECKSUM_BYTES;
    },
  };
}
