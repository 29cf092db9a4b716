// What the readers and writers of columnar files have in common.
import { compareBytes, intAt, setInt } from './arrays';
import { compareValues, INT32, INT64, INT128 } from './layouts';

function spread<T>(values: usize, nulls: usize, count: i32, filler: T, out: usize): void {
  for (let row = 0; row < count; row++, out += sizeof<T>()) {
    const isNull = load<u8>(nulls + row);
    store<T>(out, select<T>(filler, load<T>(values), isNull));
    values += usize(isNull ^ 1) * sizeof<T>();
  }
}

/** Takes four rows at a time. One multiplication counts, for each of them, the values that come before it. */
function spreadInts(values: usize, nulls: usize, count: i32, filler: i32, out: usize): void {
  const fillers = i32x4.splat(filler);
  for (const end = nulls + (count & ~3); nulls < end; nulls += 4, out += 16) {
    const flags = load<u32>(nulls);
    const bytesThrough = (flags ^ 0x01010101) * 0x04040404;
    const firstBytes = i32x4.splat((bytesThrough << 8) | (flags << 7));
    const lanes = i8x16.shuffle(firstBytes, firstBytes, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    const present = i8x16.swizzle(v128.load(values), i8x16.add(lanes, i32x4.splat(0x03020100)));
    v128.store(out, v128.or(present, v128.and(fillers, i32x4.shr_s(lanes, 31))));
    values += bytesThrough >> 24;
  }
  spread<i32>(values, nulls, count & 3, filler, out);
}

function spreadLongs(values: usize, nulls: usize, count: i32, out: usize): void {
  for (const end = nulls + count; nulls < end; nulls++, out += 8) {
    const kept = i64(load<u8>(nulls)) - 1;
    store<i64>(out, load<i64>(values) & kept);
    values += usize(kept) & 8;
  }
}

/** Deals values of 1, 4, 8 or 16 bytes out to the rows that are not NULL. The others get `filler`, or zero if they are wider than it. */
export function spreadValues(values: usize, width: i32, nulls: usize, count: i32, filler: i32, out: usize): void {
  if (width === 1) spread<u8>(values, nulls, count, u8(filler), out);
  else if (width === 4) spreadInts(values, nulls, count, filler, out);
  else if (width === 8) spreadLongs(values, nulls, count, out);
  else spread<v128>(values, nulls, count, i64x2.splat(0), out);
}

function findExtremes(layout: i32, values: usize, count: i32, rows: usize): void {
  let least = 0;
  let most = 0;
  for (let row = 1; row < count; row++) {
    if (inline.always(compareValues(layout, values, row, values, least)) < 0) least = row;
    if (inline.always(compareValues(layout, values, row, values, most)) > 0) most = row;
  }
  setInt(rows, 0, least);
  setInt(rows, 1, most);
}

function findExtremeIntegers<T>(values: usize, count: i32, rows: usize): void {
  let least = load<T>(values);
  let most = least;
  store<u64>(rows, 0);
  for (let row = 1; row < count; row++) {
    const value = load<T>(values + row * sizeof<T>());
    if (value < least) {
      least = value;
      setInt(rows, 0, row);
    } else if (value > most) {
      most = value;
      setInt(rows, 1, row);
    }
  }
}

/** Writes the rows of the least value and of the greatest. */
export function findExtremeValues(layout: i32, values: usize, count: i32, rows: usize): void {
  if (layout === INT32) findExtremeIntegers<i32>(values, count, rows);
  else if (layout === INT64) findExtremeIntegers<i64>(values, count, rows);
  else if (layout === INT128) inline.always(findExtremes(INT128, values, count, rows));
  else findExtremes(layout, values, count, rows);
}

/** Writes the rows of the least text and of the greatest. */
export function findExtremeTexts(text: usize, starts: usize, ends: usize, count: i32, rows: usize): void {
  let least = text + intAt(starts, 0);
  let leastLength = intAt(ends, 0) - intAt(starts, 0);
  let most = least;
  let mostLength = leastLength;
  store<u64>(rows, 0);
  for (let row = 1; row < count; row++) {
    const value = text + intAt(starts, row);
    const length = intAt(ends, row) - intAt(starts, row);
    if (inline.always(compareBytes(value, length, least, leastLength)) < 0) {
      least = value;
      leastLength = length;
      setInt(rows, 0, row);
    } else if (inline.always(compareBytes(value, length, most, mostLength)) > 0) {
      most = value;
      mostLength = length;
      setInt(rows, 1, row);
    }
  }
}

export function addSeconds(times: usize, seconds: i32, count: i32, out: usize): void {
  const shift = i64x2(0, i64(seconds) * 1000000);
  for (let row = 0; row < count; row++) v128.store(out + (row << 4), i64x2.add(v128.load(times + (row << 4)), shift));
}
