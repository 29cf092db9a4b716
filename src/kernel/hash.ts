// Hashing mixes one key column into each row's hash. Comparing sets a flag for each pair of rows that differs in one.
import { floatAt, intAt, isNull, lowBytes, mismatch, setInt } from './arrays';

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
function mixInteger(seed: u64, value: i32): i32 {
  return inline.always(mix(seed, u64(u32(value) >> 3))) ^ (value & 7);
}

export function hashInts(values: usize, count: i32, hashes: usize): void {
  for (let row = 0; row < count; row++) {
    setInt(hashes, row, inline.always(mixInteger(seedOf(hashes, row), intAt(values, row))));
  }
}

export function hashFloats(values: usize, count: i32, hashes: usize): void {
  for (let row = 0; row < count; row++) {
    const value = floatAt(values, row);
    const seed = seedOf(hashes, row);
    // Adding this leaves a small integer's value in the low bits.
    const whole = i32(reinterpret<i64>(value + 6755399441055744.0));
    if (f64(whole) === value) setInt(hashes, row, inline.always(mixInteger(seed, whole)));
    else setInt(hashes, row, mix(seed, Number.isNaN(value) ? 1 : rotl(reinterpret<u64>(value), 32)));
  }
}

export function hashText(text: usize, starts: usize, ends: usize, count: i32, hashes: usize): void {
  for (let row = 0; row < count; row++) {
    let at = text + intAt(starts, row);
    let left = intAt(ends, row) - intAt(starts, row);
    let hash = seedOf(hashes, row);
    for (; left >= 8; left -= 8, at += 8) hash = inline.always(fold(hash, load<u64>(at)));
    // The bit above the last bytes stands for their count.
    const tail = lowBytes(left);
    setInt(hashes, row, inline.always(mix(hash, (load<u64>(at) & tail) | (tail + 1))));
  }
}

export function hashNulls(nulls: usize, count: i32, hashes: usize): void {
  for (let row = 0; row < count; row++)
    setInt(hashes, row, intAt(hashes, row) ^ (-i32(load<u8>(nulls + row)) & NULL_SALT));
}

export function flagUnequalInts(a: usize, aRows: usize, b: usize, bRows: usize, count: i32, flags: usize): void {
  for (let i = 0; i < count; i++) if (intAt(a, intAt(aRows, i)) !== intAt(b, intAt(bRows, i))) store<u8>(flags + i, 1);
}

export function flagUnequalFloats(a: usize, aRows: usize, b: usize, bRows: usize, count: i32, flags: usize): void {
  for (let i = 0; i < count; i++) {
    const left = floatAt(a, intAt(aRows, i));
    const right = floatAt(b, intAt(bRows, i));
    if (left !== right && !(Number.isNaN(left) && Number.isNaN(right))) store<u8>(flags + i, 1);
  }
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

export function hasAnyFlag(flags: usize, count: i32): bool {
  for (let at = 0; at < count; at += 16) {
    const set = i8x16.bitmask(i8x16.shl(v128.load(flags + at), 7));
    if (set) return at + ctz(set) < count;
  }
  return false;
}
