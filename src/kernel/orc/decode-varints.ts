// The digits of decimals are zigzag varints of up to 128 bits. Each is a run of its own, in the terms of `./decode-runs.ts`.
import { cursor, moveCursor, unzigzag } from './bits';

export function orcDecodeWideVarints(source: usize, limit: i32, wanted: i32, out: usize): i32 {
  const end = out + (usize(wanted) << 4);
  let to = out;
  for (moveCursor(source); to < end && cursor < source + limit; to += 16) {
    to = decodeShortVarints(source + limit, to, end);
    if (!decodeWideVarint(to)) return -1;
  }
  return i32((to - out) >> 4);
}

const SCANNED_BYTES: usize = 32;

/** Closes up the seven-bit digits in the first `length` bytes of a word. */
function joinDigits(word: u64, length: usize): u64 {
  word &= (u64(0x7f7f7f7f) * 0x100000001) >>> u64(64 - 8 * length);
  word -= (word & (u64(0x7f007f00) * 0x100000001)) >>> 1;
  word -= 3 * ((word & (u64(0x3fff0000) * 0x100000001)) >>> 2);
  return u64(u32(word)) | ((word >>> 32) << 28);
}

/**
 * Decodes varints of up to eight bytes, and stops at a longer one or shortly before either limit. Their last bytes are
 * found many at a time, so no value waits for the length of the one before. Gives where the output ends.
 */
function decodeShortVarints(limit: usize, out: usize, end: usize): usize {
  let next = cursor;
  while (next + SCANNED_BYTES < limit && out + 16 * SCANNED_BYTES < end) {
    const start = next;
    const continuing = u32(i8x16.bitmask(v128.load(start)) | (i8x16.bitmask(v128.load(start, 16)) << 16));
    // The first byte of each eight in a row that continue belongs to a varint that is too long.
    const twos = continuing & (continuing >>> 1);
    const fours = twos & (twos >>> 2);
    const eights = fours & (fours >>> 4);
    let lasts = ~continuing & ~eights & (eights - 1);
    if (lasts === 0) break;
    for (; lasts !== 0; lasts &= lasts - 1, out += 16) {
      const after = start + ctz(lasts) + 1;
      const value = unzigzag(inline.always(joinDigits(load<u64>(next), after - next)));
      store<i64>(out, value);
      store<i64>(out, value >> 63, 8);
      next = after;
    }
  }
  moveCursor(next);
  return out;
}

/** Gives false if it has more than 128 bits. */
function decodeWideVarint(out: usize): bool {
  let next = cursor;
  let low: u64 = 0;
  let high: u64 = 0;
  let byte: u64 = 0x80;
  for (let shift: u64 = 0; byte >= 0x80; shift += 7) {
    byte = load<u8>(next++);
    const digit = byte & 0x7f;
    if (shift < 63) low |= digit << shift;
    else if (shift === 63) {
      low |= digit << 63;
      high = digit >>> 1;
    } else if (shift < 126 || byte < 4) high |= digit << (shift - 64);
    else return false;
  }
  const sign = u64(0) - (low & 1);
  store<u64>(out, ((low >>> 1) | (high << 63)) ^ sign);
  store<u64>(out, (high >>> 1) ^ sign, 8);
  moveCursor(next);
  return true;
}
