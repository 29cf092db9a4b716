// Hadoop's framing of Snappy, LZ4 and LZO, which `../codecs/hadoop.ts` describes, decoded a chunk at a time.
import type { Decompressor } from '../codecs';
import { damaged } from '../columnar/errors';
import { type Decoding, endsEarly, takeExactly } from './decoding';

/** Hadoop's chunks are a quarter of a megabyte, unless it is configured otherwise. */
const MAX_CHUNK_BYTES = 64 * 2 ** 20;
const MAX_EXPANSION = 256;

/** The `lz4` and `snzip` programs use the same extensions for framings of their own. */
const OTHER_FRAMINGS = [0x04224d18, 0xff060000];

export function* decodeFraming(raw: Decompressor): Decoding {
  for (let header = yield 4; header.length > 0; header = yield 4) {
    if (header.length < 4) throw endsEarly();
    let remaining = header.readUInt32BE(0);
    if (OTHER_FRAMINGS.includes(remaining)) throw damaged("it has the codec's own framing, and not Hadoop's");
    while (remaining > 0) {
      const length = (yield* takeExactly(4)).readUInt32BE(0);
      if (length > MAX_CHUNK_BYTES) throw damaged(`a chunk claims to have ${length} bytes`);
      const chunk = yield* takeExactly(length);
      const target = Buffer.allocUnsafe(Math.min(remaining, MAX_EXPANSION * length, MAX_CHUNK_BYTES));
      const unpacked = raw.decompress(chunk, target);
      remaining -= unpacked;
      yield target.subarray(0, unpacked);
    }
  }
}
