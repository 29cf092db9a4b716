// A join's index. `heads` has the first row of each bucket's chain. `links` has, for each row, its hash and the next row.
// `filter` is a Bloom filter with a word for every four buckets.
import { intAt, isNull, setInt } from './arrays';

const END = -1;
const SKIPPED = -2;

/** Two bits of one word, chosen by the hash's high bits; its low bits choose the word. */
function filterBits(hash: i32): i32 {
  return (1 << (hash >>> 27)) | (1 << (hash >>> 22));
}

/** Notes the hashes of `count` rows from `start` on. A row flagged in `skipped` will be in no chain. */
export function noteHashes(links: usize, start: i32, count: i32, hashes: usize, skipped: usize): void {
  for (let i = 0; i < count; i++) {
    setInt(links, 2 * (start + i), intAt(hashes, i));
    setInt(links, 2 * (start + i) + 1, isNull(skipped, i) ? SKIPPED : END);
  }
}

/** Lists the rows from `start` up to `end` whose hash has `partBits` under `partMask`, and gives their count. */
export function listRowsOfPart(links: usize, start: i32, end: i32, partMask: i32, partBits: i32, out: usize): i32 {
  let kept = 0;
  for (let row = start; row < end; row++) {
    setInt(out, kept, row);
    kept += i32((intAt(links, 2 * row) & partMask) === partBits) & i32(intAt(links, 2 * row + 1) !== SKIPPED);
  }
  return kept;
}

/** Puts each row at the head of its chain. It goes backwards, so that a chain is in row order. */
export function linkRows(heads: usize, filter: usize, links: usize, mask: i32, rows: usize, count: i32): void {
  for (let i = count - 1; i >= 0; i--) {
    const row = intAt(rows, i);
    const hash = intAt(links, 2 * row);
    const word = hash & (mask >> 2);
    setInt(links, 2 * row + 1, intAt(heads, hash & mask));
    setInt(heads, hash & mask, row);
    setInt(filter, word, intAt(filter, word) | filterBits(hash));
  }
}

/** Lists the rows whose hash passes the filter, and gives their count. */
export function siftRows(filter: usize, mask: i32, hashes: usize, count: i32, out: usize): i32 {
  let kept = 0;
  for (let row = 0; row < count; row++) {
    const hash = intAt(hashes, row);
    setInt(out, kept, row);
    kept += i32((~intAt(filter, hash & (mask >> 2)) & filterBits(hash)) === 0);
  }
  return kept;
}

/** In a loop of their own, these cache misses overlap. */
export function findChains(heads: usize, mask: i32, hashes: usize, rows: usize, count: i32, entries: usize): void {
  for (let i = 0; i < count; i++) setInt(entries, i, intAt(heads, intAt(hashes, intAt(rows, i)) & mask));
}

/**
 * Walks the chains of `rows`, listing up to `limit` pairs with equal hashes, and gives their count.
 * It starts at the place in `rows` that `cursor` holds, and leaves there and in `entries` where to go on.
 */
export function walkChains(
  links: usize,
  hashes: usize,
  rows: usize,
  count: i32,
  entries: usize,
  cursor: usize,
  limit: i32,
  firstOnly: bool,
  streamed: usize,
  held: usize,
): i32 {
  let pairs = 0;
  let at = load<i32>(cursor);
  for (; at < count; at++) {
    const row = intAt(rows, at);
    const hash = intAt(hashes, row);
    let entry = intAt(entries, at);
    for (; entry !== END && pairs < limit; entry = intAt(links, 2 * entry + 1)) {
      const isMatch = intAt(links, 2 * entry) === hash;
      setInt(streamed, pairs, row);
      setInt(held, pairs, entry);
      pairs += i32(isMatch);
      if (firstOnly && isMatch) break;
    }
    if (entry !== END && !firstOnly) {
      setInt(entries, at, entry);
      break;
    }
  }
  store<i32>(cursor, at);
  return pairs;
}

/** Copies pairs, adding one with `nullRow` for each unmatched streamed row from `start` up to `end`, in its place. */
export function padPairs(
  streamed: usize,
  held: usize,
  count: i32,
  matched: usize,
  start: i32,
  end: i32,
  nullRow: i32,
  streamedOut: usize,
  heldOut: usize,
): i32 {
  let pairs = 0;
  for (let row = start, i = 0; row <= end; row++) {
    for (; i < count && intAt(streamed, i) === row; i++) {
      setInt(streamedOut, pairs, row);
      setInt(heldOut, pairs++, intAt(held, i));
    }
    if (row < end && !load<u8>(matched + row)) {
      setInt(streamedOut, pairs, row);
      setInt(heldOut, pairs++, nullRow);
    }
  }
  return pairs;
}
