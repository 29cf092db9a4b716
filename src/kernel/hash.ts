// Hashing mixes one key column into each row's hash. Comparing sets a flag for each pair of rows that differs in one.
import { floatAt, intAt, isNull, longAt, lowBytes, mismatch, setInt } from './arrays';
import { compareValues, FLOAT64, INT32, INT64 } from './layouts';

const GOLDEN: u64 = 0x9e3779b97f4a7c15;
const NULL_SALT = 0x5bd1e995;

function fold(hash: u64, word: u64): u64 {
  const product = (hash ^ word) * GOLDEN;
  return product ^ (product >> 32);
}

function mix(hash: u64, word: u64): i32 {
  return i32((inline.always(fold(hash, word)) * GOLDEN) >> 32);
}

function seedOf(hashes: usize, row: i32): u64 {
  return u64(intAt(hashes, row)) << 24;
}

/** Runs of eight integers keep their order, so that neighbouring ids share a line of the processor's cache. */
function mixInteger(seed: u64, value: i64): i32 {
  return inline.always(mix(seed, u64(value) >> 3)) ^ (i32(value) & 7);
}

/** The two zeros hash alike, and so do all NaNs. */
function hashableBits(value: f64): u64 {
  return Number.isNaN(value) ? 1 : rotl(reinterpret<u64>(value + 0), 32);
}

function hashLoop(layout: i32, values: usize, count: i32, hashes: usize): void {
  for (let row = 0; row < count; row++) {
    const seed = seedOf(hashes, row);
    let hash = 0;
    if (layout === INT32) hash = inline.always(mixInteger(seed, intAt(values, row)));
    else if (layout === INT64) hash = inline.always(mixInteger(seed, longAt(values, row)));
    else if (layout === FLOAT64) hash = mix(seed, hashableBits(floatAt(values, row)));
    else hash = mix(fold(seed, longAt(values, 2 * row)), longAt(values, 2 * row + 1));
    setInt(hashes, row, hash);
  }
}

export function hashValues(layout: i32, values: usize, count: i32, hashes: usize): void {
  if (layout === INT32) inline.always(hashLoop(INT32, values, count, hashes));
  else if (layout === INT64) inline.always(hashLoop(INT64, values, count, hashes));
  else hashLoop(layout, values, count, hashes);
}

export function hashText(text: usize, starts: usize, ends: usize, count: i32, hashes: usize): void {
  for (let row = 0; row < count; row++) {
    let at = text + intAt(starts, row);
    let left = intAt(ends, row) - intAt(starts, row);
    let hash = seedOf(hashes, row);
    for (; left >= 8; left -= 8, at += 8) hash = inline.always(fold(hash, load<u64>(at)));
    // A bit is set just above the last bytes, so that texts that differ only in trailing zeros hash differently.
    const tail = lowBytes(left);
    setInt(hashes, row, inline.always(mix(hash, (load<u64>(at) & tail) | (tail + 1))));
  }
}

export function hashNulls(nulls: usize, count: i32, hashes: usize): void {
  for (let row = 0; row < count; row++)
    setInt(hashes, row, intAt(hashes, row) ^ (-i32(load<u8>(nulls + row)) & NULL_SALT));
}

function unequalLoop(layout: i32, a: usize, aRows: usize, b: usize, bRows: usize, count: i32, flags: usize): void {
  for (let i = 0; i < count; i++) {
    const aRow = intAt(aRows, i);
    const bRow = intAt(bRows, i);
    let differs = false;
    if (layout === INT32) differs = intAt(a, aRow) !== intAt(b, bRow);
    else if (layout === INT64) differs = longAt(a, aRow) !== longAt(b, bRow);
    else differs = compareValues(layout, a, aRow, b, bRow) !== 0;
    if (differs) store<u8>(flags + i, 1);
  }
}

export function flagUnequalValues(
  layout: i32,
  a: usize,
  aRows: usize,
  b: usize,
  bRows: usize,
  count: i32,
  flags: usize,
): void {
  if (layout === INT32) inline.always(unequalLoop(INT32, a, aRows, b, bRows, count, flags));
  else if (layout === INT64) inline.always(unequalLoop(INT64, a, aRows, b, bRows, count, flags));
  else unequalLoop(layout, a, aRows, b, bRows, count, flags);
}

export function flagUnequalNulls(a: usize, aRows: usize, b: usize, bRows: usize, count: i32, flags: usize): void {
  for (let i = 0; i < count; i++)
    if (isNull(a, intAt(aRows, i)) !== isNull(b, intAt(bRows, i))) store<u8>(flags + i, 1);
}

export function flagUnequalText(
  a: usize,
  aStarts: usize,
  aEnds: usize,
  aRows: usize,
  b: usize,
  bStarts: usize,
  bEnds: usize,
  bRows: usize,
  count: i32,
  flags: usize,
): void {
  for (let i = 0; i < count; i++) {
    const aRow = intAt(aRows, i);
    const bRow = intAt(bRows, i);
    const aStart = intAt(aStarts, aRow);
    const bStart = intAt(bStarts, bRow);
    const length = intAt(aEnds, aRow) - aStart;
    const isEqual =
      length === intAt(bEnds, bRow) - bStart &&
      (length <= 8
        ? ctz(load<u64>(a + aStart) ^ load<u64>(b + bStart)) >= u64(length << 3)
        : inline.always(mismatch(a + aStart, b + bStart, length)) >= length);
    if (!isEqual) store<u8>(flags + i, 1);
  }
}
