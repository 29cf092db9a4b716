// From the numbers that runs hold to the arrays of vectors.
import { floatAt, intAt, longAt, setFloat, setInt } from '../arrays';

/** Makes a flag of each bit, which is 1 where the bit equals `flagged`, and gives how many flags are 0. It writes whole vectors. */
export function orcExpandBits(bits: usize, firstBit: i32, count: i32, flagged: i32, out: usize): i32 {
  const byteOfFlag = i8x16(3, 3, 3, 3, 3, 3, 3, 3, 2, 2, 2, 2, 2, 2, 2, 2);
  const bitOfFlag = i8x16(-128, 64, 32, 16, 8, 4, 2, 1, -128, 64, 32, 16, 8, 4, 2, 1);
  let unflagged = count;
  for (let i = 0; i < count; i += 16, bits += 2) {
    const word = (bswap<i32>(load<i32>(bits)) << firstBit) ^ (flagged - 1);
    const spread = v128.and(i8x16.swizzle(i32x4.splat(word), byteOfFlag), bitOfFlag);
    v128.store(out + i, i8x16.min_u(spread, i8x16.splat(1)));
    unflagged -= popcnt(word >>> (32 - min(16, count - i)));
  }
  return unflagged;
}

/** From 64 bits to 32, which may be done in place. Gives whether every value lay in the range. */
export function orcNarrow(values: usize, count: i32, lowest: i32, highest: i32, out: usize): bool {
  const least = i32x4.splat(lowest);
  const most = i32x4.splat(highest);
  let outside = i32x4.splat(0);
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    const first = v128.load(values + (i << 3));
    const second = v128.load(values + (i << 3), 16);
    const lows = i32x4.shuffle(first, second, 0, 2, 4, 6);
    const lostBits = v128.xor(i32x4.shuffle(first, second, 1, 3, 5, 7), i32x4.shr_s(lows, 31));
    outside = v128.or(v128.or(outside, lostBits), v128.or(i32x4.lt_s(lows, least), i32x4.gt_s(lows, most)));
    v128.store(out + (i << 2), lows);
  }
  for (; i < count; i++) {
    const value = longAt(values, i);
    if (value < lowest || value > highest) return false;
    setInt(out, i, i32(value));
  }
  return !v128.any_true(outside);
}

export function orcWidenBytes(values: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setInt(out, i, load<i8>(values + i));
}

export function orcWidenFloats(values: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setFloat(out, i, load<f32>(values + (i << 2)));
}

/** Writes `count + 1` running totals of 64-bit lengths, with none for NULLs. Gives the last, or -1 if it passes `limit`. */
export function orcOffsets(lengths: usize, nulls: usize, count: i32, limit: i32, out: usize): i32 {
  let total = 0;
  setInt(out, 0, 0);
  for (let row = 0; row < count; row++) {
    if (nulls === 0 || load<u8>(nulls + row) === 0) {
      const length = load<u64>(lengths);
      if (length > u64(limit - total)) return -1;
      total += i32(length);
      lengths += 8;
    }
    setInt(out, row + 1, total);
  }
  return total;
}

/** Moves each end back over the spaces that pad a CHAR. */
export function orcTrimPadding(bytes: usize, starts: usize, ends: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) {
    let end = intAt(ends, i);
    while (end > intAt(starts, i) && load<u8>(bytes + end - 1) === 0x20) end--;
    setInt(out, i, end);
  }
}

/** Flags the rows that do not hold this alternative of a union, and gives how many do. */
export function orcFlagOtherTags(tags: usize, nulls: usize, count: i32, tag: i32, out: usize): i32 {
  let held = 0;
  for (let row = 0; row < count; row++) {
    const holds = intAt(tags, row) === tag && (nulls === 0 || load<u8>(nulls + row) === 0);
    store<u8>(out + row, i32(!holds));
    held += i32(holds);
  }
  return held;
}

const NANOS_PER_SECOND: i64 = 1_000_000_000;
/** About 250,000 years, which is as far as the calendar reaches. */
const MAX_SECONDS: f64 = 8e12;

/**
 * Turns the two streams of timestamps, in place, into seconds since 1970 as doubles and plain nanoseconds.
 * Gives the earliest second, or NaN if a value is out of range.
 */
export function orcDecodeTimes(seconds: usize, nanos: usize, count: i32, epoch: f64): f64 {
  let earliest = MAX_SECONDS;
  for (let i = 0; i < count; i++) {
    // The low three bits count the decimal zeros that were dropped, less one.
    const stored = longAt(nanos, i);
    let fraction = stored >> 3;
    if (abs(fraction) >= NANOS_PER_SECOND) return NaN;
    if (stored & 7) for (let zeros = stored & 7; zeros >= 0; zeros--) fraction *= 10;
    let second = f64(longAt(seconds, i)) + epoch;
    // Java's writer divides milliseconds towards zero, which rounds a time before 1970 up. Arrow's lets the fraction
    // be negative instead.
    if (fraction < 0 || (second < 0 && fraction > 999_999)) second--;
    if (fraction < 0) fraction += NANOS_PER_SECOND;
    if (u64(fraction) >= u64(NANOS_PER_SECOND) || abs(second) > MAX_SECONDS) return NaN;
    setFloat(seconds, i, second);
    setInt(nanos, i, i32(fraction));
    if (second < earliest) earliest = second;
  }
  return earliest;
}

export function orcJoinTimes(seconds: usize, nanos: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++, out += 16) {
    const fraction = u32(intAt(nanos, i));
    store<i64>(out, fraction % 1000);
    store<i64>(out, i64(floatAt(seconds, i)) * 1_000_000 + fraction / 1000, 8);
  }
}
