// Snappy, LZ4, LZO and Deflate all describe their output as literals, which are copied from the input, and matches, which repeat
// earlier output. They differ only in how they spell the two, so they share the copying and the search for matches.
import { mismatch } from '../arrays';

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
  if (length + 32 <= room) inline.always(copyMatchWithRoom(to, distance, length));
  else for (const end = to + length; to < end; to++) store<u8>(to, load<u8>(to - distance));
}

/** It may write up to 32 bytes past the match. */
export function copyMatchWithRoom(to: usize, distance: usize, length: usize): void {
  const end = to + length;
  let from = to - distance;
  if (distance < 16) {
    // Each copy doubles the stretch that holds the pattern, until a whole vector of it lies behind the output.
    do {
      v128.store(to, v128.load(from));
      to += to - from;
    } while (to - from < 16 && to < end);
    if (to >= end) return;
  }
  do {
    v128.store(to, v128.load(from));
    v128.store(to, v128.load(from, 16), 16);
    to += 32;
    from += 32;
  } while (to < end);
}

const HASH_BITS = 14;
/** Hashing more than the four bytes that a match needs finds fewer and longer matches, which are quicker to write and read. */
const HASHED_BYTES = 6;
const HASH_FACTOR: u64 = ((u64(0x9e3779b1) << 32) | u64(0x85ebca87)) << (64 - 8 * HASHED_BYTES);

/** The encoders' scratch table holds, for a hash of some bytes, the low 16 bits of the offset at which they were last seen. */
export function matchTableBytes(): i32 {
  return 2 << HASH_BITS;
}

export function clearMatchTable(table: usize): void {
  for (let at = 0; at < matchTableBytes(); at += 16) v128.store(table + at, i64x2.splat(0));
}

/** Records the bytes at `at`, and gives how far back those with the same hash were. */
export function recordPlace(table: usize, source: usize, at: usize): usize {
  const slot = table + (usize((load<u64>(at) * HASH_FACTOR) >>> (64 - HASH_BITS)) << 1);
  const distance = (at - source - load<u16>(slot)) & 0xffff;
  store<u16>(slot, at - source);
  return distance;
}

/** The distance of the match that `findMatch` last found. Every thread has its own globals. */
export let matchDistance: usize = 0;

/**
 * Gives the first place from `from` on where it finds a match of four bytes or more, or else a place at or past `limit`.
 * It takes longer strides the longer it has found nothing, so that random data passes quickly.
 */
export function findMatch(table: usize, source: usize, from: usize, limit: usize, maxDistance: usize): usize {
  let at = from;
  for (; at < limit; at += 1 + ((at - from) >> 5)) {
    const distance = inline.always(recordPlace(table, source, at));
    if (load<u32>(at - distance) !== load<u32>(at)) continue;
    matchDistance = distance;
    if (distance - 1 < min(maxDistance, at - source)) break;
  }
  return at;
}

/** A stride may have landed inside a match. This gives where the match starts, which is `from` at the earliest. */
export function startOfMatch(at: usize, distance: usize, source: usize, from: usize): usize {
  const earliest = max(from, source + distance);
  while (at > earliest && load<u8>(at - 1) === load<u8>(at - 1 - distance)) at--;
  return at;
}

/** How many bytes from `at` on, and before `end`, equal those that lie `distance` earlier. */
export function matchLength(at: usize, distance: usize, end: usize): usize {
  return min<usize>(inline.always(mismatch(at, at - distance, i32(end - at))), end - at);
}
