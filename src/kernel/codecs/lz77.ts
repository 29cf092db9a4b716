// Snappy, LZ4 and LZO all describe their output as literals, which are copied from the input, and matches, which repeat
// earlier output. They differ only in how they spell the two, so they share the copying and the search for matches.
import { intAt, setInt } from '../arrays';

/** What a decoder gives when its input is malformed, or would not fit the output. */
export const CORRUPT: i32 = -1;

/** `room` is how much may be written, at least `length`. Where it allows, whole vectors are copied. */
export function copyLiteral(to: usize, from: usize, length: usize, room: usize): void {
  if (length <= 32 && room >= 32) {
    v128.store(to, v128.load(from));
    v128.store(to, v128.load(from, 16), 16);
  } else memory.copy(to, from, length);
}

/** A match may overlap its own output, and then repeats the last `distance` bytes. */
export function copyMatch(to: usize, distance: usize, length: usize, room: usize): void {
  const end = to + length;
  let from = to - distance;
  if (length + 16 > room) {
    while (to < end) store<u8>(to++, load<u8>(from++));
    return;
  }
  // Each copy doubles the stretch that holds the pattern, until a whole vector of it lies behind the output.
  while (to - from < 16 && to < end) {
    v128.store(to, v128.load(from));
    to += to - from;
  }
  for (; to < end; to += 16, from += 16) v128.store(to, v128.load(from));
}

const HASH_BITS = 14;
const MAX_DISTANCE: usize = 65535;

/** The encoders' scratch table holds, for a hash of four bytes, the address at which they were last seen. */
export function matchTableBytes(): i32 {
  return 4 << HASH_BITS;
}

export function clearMatchTable(table: usize): void {
  memory.fill(table, 0, matchTableBytes());
}

/** Records the four bytes at `at`, and gives how far back they also occur, or 0. */
export function findMatch(table: usize, at: usize): usize {
  const word = load<u32>(at);
  const slot = i32((word * 0x9e3779b1) >>> (32 - HASH_BITS));
  const earlier = usize(intAt(table, slot));
  setInt(table, slot, i32(at));
  return earlier !== 0 && at - earlier <= MAX_DISTANCE && load<u32>(earlier) === word ? at - earlier : 0;
}

/** How many bytes from `at` on, and before `end`, equal those that lie `distance` earlier. */
export function matchLength(at: usize, distance: usize, end: usize): usize {
  let next = at;
  while (next < end) {
    const differing = load<u64>(next) ^ load<u64>(next - distance);
    next += usize(ctz(differing) >> 3);
    if (differing !== 0) break;
  }
  return min(next, end) - at;
}

/** The search takes longer strides the longer it has found nothing, so that random data passes quickly. */
export function stride(unmatched: usize): usize {
  return 1 + (unmatched >> 6);
}
