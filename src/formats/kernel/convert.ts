// Converts the located cells that are plainly spelt. Each converter lists the others in `LEFTOVERS`, and gives their
// count: what those mean is decided by the general parsers.
import { ENDS, MAX_CELLS, NULLS, STARTS } from './cells';

export const FLOATS = memory.data(MAX_CELLS * 8);
export const INTS = memory.data(MAX_CELLS * 4);
export const LEFTOVERS = memory.data(MAX_CELLS * 4);

const POWERS_OF_TEN = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
]);
const MAX_SAFE_INTEGER: f64 = 9007199254740991;
const MINUS: u8 = 45;
const ZERO: u8 = 48;

function powerOfTen(exponent: i32): f64 {
  return load<f64>(exponent << 3, POWERS_OF_TEN);
}

function leaveOver(cell: i32, leftovers: i32): i32 {
  store<f64>(cell << 3, 0, FLOATS);
  store<i32>(cell << 2, 0, INTS);
  if (load<u8>(cell, NULLS)) return leftovers;
  store<i32>(leftovers << 2, cell, LEFTOVERS);
  return leftovers + 1;
}

/** The number that sixteen decimal digits spell, by joining neighbours four times over. */
function joinDigits(digits: v128): i64 {
  const pairs = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(0x0a01)), 8);
  const fours = i32x4.dot_i16x8_s(pairs, i32x4.splat(0x00010064));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), i32x4.splat(0x00012710));
  return i64(i32x4.extract_lane(eights, 0)) * 100000000 + i64(i32x4.extract_lane(eights, 1));
}

/**
 * Reads `-?digits[.digits]` of up to 16 characters, with no branch on its length.
 * A `scale` of -1 asks for doubles. Any other asks for integers in units of that many decimals, smaller than `limit`.
 * With `strict`, a spelling that would not print back the same is left over.
 */
export function convertNumbers(count: i32, decimalMark: u8, scale: i32, limit: f64, strict: bool): i32 {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const marks = i8x16.splat(decimalMark);
  const bound = min(limit, MAX_SAFE_INTEGER);
  let leftovers = 0;
  for (let i = 0; i < count; i++) {
    const end = load<u32>(i << 2, ENDS);
    let start = load<u32>(i << 2, STARTS);
    const negative = load<u8>(start) === MINUS;
    start += u32(negative);
    const length = i32(end - start);
    if (u32(length - 1) >= 16) {
      leftovers = leaveOver(i, leftovers);
      continue;
    }

    // The cell lies in the top lanes. Those up to the mark move up by one, which closes its gap.
    const text = v128.load(end - 16);
    const markBits = (i8x16.bitmask(i8x16.eq(text, marks)) >> (16 - length)) << (16 - length);
    const markLane = 31 - clz(markBits);
    const hasMark = markLane >= 0;
    const closed = v128.bitselect(text, v128.load(end - 17), i8x16.gt_s(lanes, i8x16.splat(i8(markLane))));
    const digitCount = length - i32(hasMark);
    const inCell = i8x16.gt_s(lanes, i8x16.splat(i8(15 - digitCount)));
    const digits = v128.and(i8x16.sub(closed, i8x16.splat(ZERO)), inCell);
    const decimals = hasMark ? 15 - markLane : 0;
    const whole = inline.always(joinDigits(digits));

    let odd = i32(v128.any_true(i8x16.sub_sat_u(digits, i8x16.splat(9)))) | i32(decimals === digitCount);
    odd |= i32(hasMark) & i32(decimals === 0);
    if (strict) odd |= i32(load<u8>(start) === ZERO) & i32(digitCount - decimals > 1);
    let value = f64(whole);
    if (scale < 0) {
      // Both operands are exact, so the one rounding of the division gives the nearest double.
      odd |= i32(value > MAX_SAFE_INTEGER);
      value /= powerOfTen(decimals);
    } else {
      const missing = scale - decimals;
      odd |= i32(u32(missing) > (strict ? 0 : 16));
      value *= powerOfTen(missing & 15);
      odd |= i32(value >= bound) | i32(missing === 16) | (i32(negative) & i32(whole === 0));
      store<i32>(i << 2, i32(negative ? -whole : whole), INTS);
    }
    store<f64>(i << 3, negative ? -value : value, FLOATS);
    if (odd) leftovers = leaveOver(i, leftovers);
  }
  return leftovers;
}

// The years whose microseconds are safe integers, roughly. Others are left over.
const FIRST_YEAR = 1700;
const MONTHS = 500 * 12;
const FIRST_DAY = -98615;
const NOT_A_DATE = i32.MIN_VALUE;

/** The day number on which each month starts. */
const MONTH_STARTS = memory.data((MONTHS + 1) * 4);

function fillMonthStarts(): void {
  let day = FIRST_DAY;
  for (let index = 0; index <= MONTHS; index++) {
    store<i32>(index << 2, day, MONTH_STARTS);
    const year = FIRST_YEAR + index / 12;
    const month = (index % 12) + 1;
    const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
    day += month === 2 ? 28 + i32(isLeap) : 30 + ((month + (month >> 3)) & 1);
  }
}

/**
 * Compares eight bytes with a pattern that has `0` for each digit. `slack` has 0x76 for a digit and 0x7f otherwise.
 * Gives, at each digit's byte, the two-digit number that starts there; or -1 if the bytes do not fit.
 */
function digitPairs(at: usize, pattern: u64, slack: u64): i64 {
  const digits = load<u64>(at) ^ pattern;
  return ((digits + slack) | digits) & 0x8080808080808080 ? -1 : digits * 10 + (digits >> 8);
}

function byteOf(word: i64, index: i32): i32 {
  return i32(word >> (index << 3)) & 0xff;
}

function dayAt(at: usize): i32 {
  const head = inline.always(digitPairs(at, 0x2d30302d30303030, 0x7f76767f76767676));
  const tail = inline.always(digitPairs(at + 2, 0x30302d30302d3030, 0x76767f76767f7676));
  const month = byteOf(head, 5) - 1;
  const index = (byteOf(head, 0) * 100 + byteOf(head, 2) - FIRST_YEAR) * 12 + month;
  if (i32((head | tail) < 0) | i32(u32(month) >= 12) | i32(u32(index) >= u32(MONTHS))) return NOT_A_DATE;
  const first = load<i32>(index << 2, MONTH_STARTS);
  const day = byteOf(tail, 6) - 1;
  return u32(day) < u32(load<i32>(index << 2, MONTH_STARTS + 4) - first) ? first + day : NOT_A_DATE;
}

/** Reads `yyyy-MM-dd`. */
export function convertDates(count: i32): i32 {
  if (!load<i32>(MONTH_STARTS)) fillMonthStarts();
  let leftovers = 0;
  for (let i = 0; i < count; i++) {
    const start = load<u32>(i << 2, STARTS);
    const day = inline.always(dayAt(start));
    store<i32>(i << 2, day, INTS);
    if (day === NOT_A_DATE || load<u32>(i << 2, ENDS) - start !== 10) leftovers = leaveOver(i, leftovers);
  }
  return leftovers;
}

/** The microseconds that `HH:mm:ss[.ffffff]` stands for, or -1. */
function timeAt(start: usize, end: usize): i64 {
  const time = digitPairs(start, 0x30303a30303a3030, 0x76767f76767f7676);
  if (time < 0 || byteOf(time, 0) > 23 || byteOf(time, 3) > 59 || byteOf(time, 6) > 59) return -1;
  if (end !== start + 8 && (end < start + 10 || end > start + 15 || load<u8>(start, 8) !== 46)) return -1;
  let micros = i64(byteOf(time, 0) * 3600 + byteOf(time, 3) * 60 + byteOf(time, 6));
  for (let at = start + 9; at < start + 15; at++) {
    const digit = at < end ? u32(load<u8>(at)) - ZERO : 0;
    if (digit > 9) return -1;
    micros = micros * 10 + digit;
  }
  return micros;
}

/** Reads `yyyy-MM-dd HH:mm:ss[.ffffff]`. */
export function convertTimestamps(count: i32): i32 {
  if (!load<i32>(MONTH_STARTS)) fillMonthStarts();
  let leftovers = 0;
  for (let i = 0; i < count; i++) {
    const start = load<u32>(i << 2, STARTS);
    const day = dayAt(start);
    const time = load<u8>(start, 10) === 32 ? timeAt(start + 11, load<u32>(i << 2, ENDS)) : -1;
    store<f64>(i << 3, f64(i64(day) * 86400000000 + time), FLOATS);
    if (day === NOT_A_DATE || time < 0) leftovers = leaveOver(i, leftovers);
  }
  return leftovers;
}
