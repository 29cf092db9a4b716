// LZ4's block format: sequences of a token, literals and a match. The last sequence ends after its literals.
import { CORRUPT, clearMatchTable, copyLiteral, copyMatch, findMatch, matchDistance, matchLength } from './lz77';

const MIN_MATCH: usize = 4;
/** Half a token with this value says that the length goes on in the following bytes, until one is not 255. */
const LONG: usize = 15;

/** Gives the length of the output, or `CORRUPT`. */
export function lz4Decompress(source: usize, sourceLength: i32, target: usize, capacity: i32): i32 {
  const sourceEnd = source + sourceLength;
  const end = target + capacity;
  let to = target;
  while (source < sourceEnd) {
    const token = usize(load<u8>(source++));
    let length = token >> 4;
    for (let more = length === LONG; more; more = load<u8>(source++) === 255) {
      length += load<u8>(source);
      if (source === sourceEnd || length > end - to) return CORRUPT;
    }
    if (length > end - to || length > sourceEnd - source) return CORRUPT;
    inline.always(copyLiteral(to, source, length, end - to));
    source += length;
    to += length;
    if (source === sourceEnd) return i32(to - target);

    const distance = usize(load<u16>(source));
    source += 2;
    length = (token & 15) + MIN_MATCH;
    for (let more = (token & 15) === LONG; more; more = load<u8>(source++) === 255) {
      length += load<u8>(source);
      if (source >= sourceEnd || length > end - to) return CORRUPT;
    }
    if (length > end - to || distance - 1 >= to - target) return CORRUPT;
    inline.always(copyMatch(to, distance, length, end - to));
    to += length;
  }
  return CORRUPT;
}

function putLongLength(to: usize, length: usize): usize {
  if (length < LONG) return to;
  for (length -= LONG; length >= 255; length -= 255) store<u8>(to++, 255);
  store<u8>(to, length);
  return to + 1;
}

/** `matchCode` is the length of the match that follows, less `MIN_MATCH`. */
function putTokenAndLiteral(to: usize, from: usize, length: usize, matchCode: usize): usize {
  store<u8>(to, (min(length, LONG) << 4) | min(matchCode, LONG));
  to = putLongLength(to + 1, length);
  inline.always(copyLiteral(to, from, length, length + 32));
  return to + length;
}

/** `target` must hold a sixth more than the input, and 64 bytes. Gives the length of the output. */
export function lz4Compress(source: usize, length: i32, target: usize, table: usize): i32 {
  const end = source + length;
  let to = target;
  let literal = source;
  clearMatchTable(table);
  // The format lets no match start in the last twelve bytes, or reach into the last five.
  for (const limit = end - 12; ; ) {
    const at = inline.always(findMatch(table, source, literal, limit, 0xffff));
    if (at >= limit) break;
    const distance = matchDistance;
    const matched = inline.always(matchLength(at, distance, end - 5));
    to = putTokenAndLiteral(to, literal, at - literal, matched - MIN_MATCH);
    store<u16>(to, distance);
    to = putLongLength(to + 2, matched - MIN_MATCH);
    literal = at + matched;
  }
  return i32(putTokenAndLiteral(to, literal, end - literal, 0) - target);
}
