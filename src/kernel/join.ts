// A join's index. `heads` has the first row of each bucket's chain. `links` has, for each row, its hash and the next row.
// `filter` is a Bloom filter with a word for every four buckets.
import { floatAt, intAt, isNull, setFloat, setInt } from './arrays';
import { INT32, INT128, lowWord } from './layouts';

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

/** Whether any chain has a second row. */
export function hasLongChain(links: usize, count: i32): bool {
  for (let row = 0; row < count; row++) if (intAt(links, 2 * row + 1) >= 0) return true;
  return false;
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

/** Lowers and raises the two doubles at `ends` to take in every integer that is not NULL. */
export function widenRange(layout: i32, values: usize, nulls: usize, count: i32, ends: usize): void {
  let least = floatAt(ends, 0);
  let most = floatAt(ends, 1);
  for (let row = 0; row < count; row++) {
    const value = f64(inline.always(lowWord(layout, values, row)));
    if (isNull(nulls, row)) continue;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  setFloat(ends, 0, least);
  setFloat(ends, 1, most);
}

/** How far each of four 64-bit integers is above `least`. A lane is all ones where that does not fit it. */
function narrowOffsets(values: usize, least: i64): v128 {
  const first = i64x2.sub(v128.load(values), i64x2.splat(least));
  const second = i64x2.sub(v128.load(values, 16), i64x2.splat(least));
  const highHalves = i32x4.shuffle(first, second, 1, 3, 5, 7);
  return v128.or(i32x4.shuffle(first, second, 0, 2, 4, 6), i32x4.ne(highHalves, i32x4.splat(0)));
}

/** For a dense index, in place of hashes: how far each key is above the least, or `span` if it is outside or NULL. */
export function offsetKeys(
  layout: i32,
  values: usize,
  nulls: usize,
  count: i32,
  least: f64,
  span: i32,
  out: usize,
): void {
  const first = i64(least);
  let row = 0;
  for (; layout !== INT128 && row + 4 <= count; row += 4) {
    const offsets =
      layout === INT32
        ? i32x4.sub(v128.load(values + (row << 2)), i32x4.splat(i32(first)))
        : inline.always(narrowOffsets(values + (row << 3), first));
    const flags = nulls ? v128.load32_zero(nulls + row) : i32x4.splat(0);
    const nullLanes = i32x4.neg(i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(flags)));
    v128.store(out + (row << 2), i32x4.min_u(v128.or(offsets, nullLanes), i32x4.splat(span)));
  }
  for (; row < count; row++) {
    const offset = u64(inline.always(lowWord(layout, values, row)) - first) | -i64(isNull(nulls, row));
    setInt(out, row, i32(min<u64>(offset, span)));
  }
}

/** Lists the rows whose bucket in a dense index is not empty, and gives their count. */
export function siftOffsets(heads: usize, offsets: usize, count: i32, out: usize): i32 {
  let kept = 0;
  for (let row = 0; row < count; row++) {
    setInt(out, kept, row);
    kept += i32(intAt(heads, intAt(offsets, row)) !== END);
  }
  return kept;
}

/** In a loop of their own, these cache misses overlap. */
export function findChains(heads: usize, mask: i32, hashes: usize, rows: usize, count: i32, entries: usize): void {
  for (let i = 0; i < count; i++) setInt(entries, i, intAt(heads, intAt(hashes, intAt(rows, i)) & mask));
}

/** In place of the head of a chain, this stands for the one entry of it that matches. It is its own inverse. */
function soleMatch(entry: i32): i32 {
  return -2 - entry;
}

/**
 * Replaces the head of each chain that has no match by `END`, and of each that has one by its `soleMatch`. All chains are
 * walked a step at a time, with no branch to guess wrongly, so that their cache misses overlap.
 * `work` must have room for three numbers a row.
 */
export function settleShortChains(
  links: usize,
  hashes: usize,
  rows: usize,
  count: i32,
  entries: usize,
  work: usize,
): void {
  const nextEntries = work + (count << 2);
  const heads = nextEntries + (count << 2);
  let open = 0;
  for (let i = 0; i < count; i++) {
    const head = intAt(entries, i);
    setInt(heads, i, head);
    setInt(entries, i, END);
    setInt(work, open, i);
    setInt(nextEntries, open, head);
    open += i32(head !== END);
  }
  while (open > 0) {
    let kept = 0;
    for (let listed = 0; listed < open; listed++) {
      const i = intAt(work, listed);
      const entry = intAt(nextEntries, listed);
      const next = intAt(links, 2 * entry + 1);
      const isMatch = intAt(links, 2 * entry) === intAt(hashes, intAt(rows, i));
      const known = intAt(entries, i);
      const settled = select(select(soleMatch(entry), intAt(heads, i), known === END), known, isMatch);
      setInt(entries, i, settled);
      setInt(work, kept, i);
      setInt(nextEntries, kept, next);
      kept += i32(next !== END) & i32(settled < 0);
    }
    open = kept;
  }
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
    if (entry < END) {
      if (pairs === limit) break;
      setInt(streamed, pairs, row);
      setInt(held, pairs++, soleMatch(entry));
      continue;
    }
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
