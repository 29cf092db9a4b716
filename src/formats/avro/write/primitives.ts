import type { ByteBuilder } from '../../../memory/bytes';
import { MAX_LONG_BYTES } from '../read/cursor';

/** Takes the two halves of a 64-bit integer, so that none need become a `bigint`. */
export function writeLong(out: ByteBuilder, lowWord: number, highWord = lowWord >> 31): void {
  out.reserve(MAX_LONG_BYTES);
  const { bytes } = out;
  const sign = highWord >> 31;
  let low = (lowWord << 1) ^ sign;
  let high = ((highWord << 1) | (lowWord >>> 31)) ^ sign;
  let { length } = out;
  while (high !== 0 || (low & ~0x7f) !== 0) {
    bytes[length++] = low | 0x80;
    low = (low >>> 7) | (high << 25);
    high >>>= 7;
  }
  bytes[length++] = low;
  out.length = length;
}

export function writeBytes(out: ByteBuilder, bytes: Uint8Array): void {
  writeLong(out, bytes.length);
  out.binary(bytes);
}
