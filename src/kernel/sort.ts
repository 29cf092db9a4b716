// A stable radix sort of sort keys, most significant digit first. Eight bytes of each key are cached beside its row, and
// a range is split on the highest bits in which they differ, so bytes that all keys share cost one pass and no moves.
import { compareBytes, intAt, lowBytes, mismatch, setInt } from './arrays';

const SMALL_RANGE = 24;
const MAX_DIGIT_BITS = 11;

// The keys and the working memory of the sort that this thread is doing.
let keys: usize = 0;
let starts: usize = 0;
let ends: usize = 0;
let rows: usize = 0;
let words: usize = 0;
let spareWords: usize = 0;
let spareRows: usize = 0;
let counts: usize = 0;
/** The top of a stack of ranges still to sort: start, end, and the depth of their words. */
let pending: usize = 0;

function wordAt(array: usize, index: i32): u64 {
  return load<u64>(array + (index << 3));
}

function setWord(array: usize, index: i32, word: u64): void {
  store<u64>(array + (index << 3), word);
}

function compareRows(a: i32, b: i32): i32 {
  const aStart = intAt(starts, a);
  const bStart = intAt(starts, b);
  return inline.always(compareBytes(keys + aStart, intAt(ends, a) - aStart, keys + bStart, intAt(ends, b) - bStart));
}

/** Gives whether any of the keys reaches that deep. */
function fetchWords(start: i32, end: i32, depth: i32): bool {
  let longest = 0;
  for (let i = start; i < end; i++) {
    const row = intAt(rows, i);
    const at = intAt(starts, row) + depth;
    const left = max(0, intAt(ends, row) - at);
    setWord(words, i, inline.always(bswap<u64>(load<u64>(keys + at) & (left < 8 ? lowBytes(left) : -1))));
    longest |= left;
  }
  return longest > 0;
}

/** A bit for each of the first 32 places at which some keys differ. Places past the end of the shortest are left out. */
function varyingPlaces(count: i32, shortest: i32): u32 {
  const first = keys + intAt(starts, 0);
  let low = i8x16.splat(0);
  let high = low;
  for (let row = 1; row < count; row++) {
    const key = keys + intAt(starts, row);
    low = v128.or(low, i8x16.ne(v128.load(key), v128.load(first)));
    high = v128.or(high, i8x16.ne(v128.load(key, 16), v128.load(first, 16)));
  }
  return u32(i8x16.bitmask(low) | (i8x16.bitmask(high) << 16)) & u32((u64(1) << u64(shortest)) - 1);
}

/**
 * Makes each row's first word of the first eight bytes that vary. Most bytes of numbers and dates do not, so one word
 * often holds several columns, and saves going back to the keys. Gives the depth of a word that would end where it does.
 */
function fetchFirstWords(count: i32): i32 {
  let shortest = 32;
  for (let row = 0; row < count; row++) shortest = min(shortest, intAt(ends, row) - intAt(starts, row));
  if (shortest <= 8) {
    fetchWords(0, count, 0);
    return 0;
  }
  let varying = varyingPlaces(count, shortest);
  let places: u64 = 0;
  for (let byte = 0; byte < 8; byte++, varying &= varying - 1) places = (places << 8) | u64(ctz(varying));
  const inLow = i64x2.splat(places);
  const inHigh = i8x16.sub(inLow, i8x16.splat(16));
  for (let row = 0; row < count; row++) {
    const key = keys + intAt(starts, row);
    const word = v128.or(i8x16.swizzle(v128.load(key), inLow), i8x16.swizzle(v128.load(key, 16), inHigh));
    setWord(words, row, i64x2.extract_lane(word, 0));
  }
  return min(shortest, ctz(varying)) - 8;
}

function differingBits(start: i32, end: i32): u64 {
  const first = wordAt(words, start);
  let bits: u64 = 0;
  for (let i = start + 1; i < end; i++) bits |= wordAt(words, i) ^ first;
  return bits;
}

/** Sorts by the cached words, and leaves each run of equal ones to be sorted further. */
function insertionSort(start: i32, end: i32, depth: i32): void {
  const cached = words;
  const order = rows;
  for (let i = start + 1; i < end; i++) {
    const row = intAt(order, i);
    const word = wordAt(cached, i);
    let to = i;
    for (; to > start && wordAt(cached, to - 1) > word; to--) {
      setInt(order, to, intAt(order, to - 1));
      setWord(cached, to, wordAt(cached, to - 1));
    }
    setInt(order, to, row);
    setWord(cached, to, word);
  }
  for (let i = start + 1, first = start; i <= end; i++) {
    if (i < end && wordAt(cached, i) === wordAt(cached, first)) continue;
    if (i - first > 1) push(first, i, depth);
    first = i;
  }
}

function push(start: i32, end: i32, depth: i32): void {
  setInt(pending, 0, start);
  setInt(pending, 1, end);
  setInt(pending, 2, depth);
  pending += 12;
}

function split(start: i32, end: i32, depth: i32, differing: u64): void {
  const top = 64 - i32(clz(differing));
  const bits = min(min(top, MAX_DIGIT_BITS), 32 - clz(end - start));
  const shift = u64(top - bits);
  const mask = (1 << bits) - 1;
  const next = counts;
  const from = words;
  memory.fill(next, 0, (mask + 2) << 2);
  setInt(next, 0, start);
  for (let i = start; i < end; i++) {
    const digit = (i32(wordAt(from, i) >> shift) & mask) + 1;
    setInt(next, digit, intAt(next, digit) + 1);
  }
  for (let digit = 0; digit <= mask; digit++) setInt(next, digit + 1, intAt(next, digit + 1) + intAt(next, digit));
  for (let i = start; i < end; i++) {
    const word = wordAt(from, i);
    const digit = i32(word >> shift) & mask;
    const to = intAt(next, digit);
    setInt(next, digit, to + 1);
    setWord(spareWords, to, word);
    setInt(spareRows, to, intAt(rows, i));
  }
  memory.copy(words + (start << 3), spareWords + (start << 3), (end - start) << 3);
  memory.copy(rows + (start << 2), spareRows + (start << 2), (end - start) << 2);
  for (let digit = 0, first = start; digit <= mask; digit++) {
    const last = intAt(next, digit);
    if (last - first > 1) push(first, last, depth);
    first = last;
  }
}

/** Lists the rows in the order of their keys. `work` must have 26 bytes for each row, and 8,208 more. */
export function sortRows(keysAt: usize, startsAt: usize, endsAt: usize, count: i32, work: usize, out: usize): void {
  keys = keysAt;
  starts = startsAt;
  ends = endsAt;
  rows = out;
  for (let row = 0; row < count; row++) setInt(rows, row, row);
  let inOrder = 1;
  while (inOrder < count && compareRows(inOrder - 1, inOrder) <= 0) inOrder++;
  if (inOrder >= count) return;

  words = work;
  spareWords = words + (count << 3);
  spareRows = spareWords + (count << 3);
  counts = spareRows + (count << 2);
  const bottom = counts + (((1 << MAX_DIGIT_BITS) + 1) << 2);
  pending = bottom;
  push(0, count, fetchFirstWords(count));
  while (pending > bottom) {
    pending -= 12;
    const start = intAt(pending, 0);
    const end = intAt(pending, 1);
    let depth = intAt(pending, 2);
    let differing = differingBits(start, end);
    while (!differing && fetchWords(start, end, depth + 8)) {
      depth += 8;
      differing = differingBits(start, end);
    }
    if (differing && end - start > SMALL_RANGE) split(start, end, depth, differing);
    else if (differing) insertionSort(start, end, depth);
  }
}

/**
 * Compares each sorted key after the first with the one before. Sets `startsPeers` to whether they differ, lists the rows
 * at which they differ within the group's part, and gives the count of those.
 */
export function findGroupStarts(
  keysAt: usize,
  startsAt: usize,
  endsAt: usize,
  groupLengths: usize,
  count: i32,
  startsPeers: usize,
  out: usize,
): i32 {
  let groups = 0;
  for (let row = 1; row < count; row++) {
    const start = intAt(startsAt, row);
    const length = intAt(endsAt, row) - start;
    const same = inline.always(mismatch(keysAt + start, keysAt + intAt(startsAt, row - 1), length));
    setInt(startsPeers, row, i32(same < length));
    setInt(out, groups, row);
    groups += i32(same < intAt(groupLengths, row));
  }
  return groups;
}

/** Keeps those of some sorted rows that rank no worse than `limit` within their group, and gives their count. */
export function keepTopRanks(
  keysAt: usize,
  startsAt: usize,
  endsAt: usize,
  groupLengths: usize,
  order: usize,
  count: i32,
  limit: i32,
  tiesShareRank: bool,
  tiesLeaveGap: bool,
): i32 {
  let kept = 0;
  let previous: usize = 0;
  for (let i = 0, groupStart = 0, rank = 0; i < count; i++) {
    const row = intAt(order, i);
    const key = keysAt + intAt(startsAt, row);
    const length = intAt(endsAt, row) - intAt(startsAt, row);
    const same = previous ? inline.always(mismatch(key, previous, length)) : -1;
    // With no branch to guess wrongly, the next rows' cache misses overlap with this one's.
    const startsGroup = same < intAt(groupLengths, row);
    groupStart = select(i, groupStart, startsGroup);
    const nextRank = select(i - groupStart, rank, tiesLeaveGap) + 1;
    rank = select(1, select(rank, nextRank, i32(same >= length) & i32(tiesShareRank)), startsGroup);
    setInt(order, kept, row);
    kept += i32(rank <= limit);
    previous = key;
  }
  return kept;
}

/** Lists the rows whose key is below a bound, as a mere start of the bound is too, and gives their count. */
export function selectKeysBelow(
  keysAt: usize,
  startsAt: usize,
  endsAt: usize,
  count: i32,
  bound: usize,
  boundLength: i32,
  out: usize,
): i32 {
  let kept = 0;
  for (let row = 0; row < count; row++) {
    const start = intAt(startsAt, row);
    setInt(out, kept, row);
    kept += i32(inline.always(compareBytes(keysAt + start, intAt(endsAt, row) - start, bound, boundLength)) < 0);
  }
  return kept;
}
