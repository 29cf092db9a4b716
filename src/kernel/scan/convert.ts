// Converts the cells that are plainly spelt. Each converter lists the others at `leftovers`, and gives their count:
// what those mean, NULL included, is decided elsewhere.
import { intAt, setFloat, setInt, setLong } from '../arrays';
import { FLOAT64, INT32 } from '../layouts';
import { longDoubleAt } from './long-doubles';
import { convertShortNumbers } from './short-numbers';
import { powerOfTen } from './tables';

const MINUS: u8 = 45;
const ZERO: u8 = 48;
const ONES: u64 = 0x0101010101010101;
/** Below zero even after sixteen digits have been added to it. */
const NOT_DIGITS: i64 = -100000000000000000;
const HIGH_BITS: u64 = 0x8080808080808080;

/** The number that eight digits spell, each a byte from 0 to 9; or a negative number if one is not. */
function joinDigits(digits: u64): i64 {
  const pairs = ((digits * 0x0a01) >> 8) & 0x00ff00ff00ff00ff;
  const fours = ((pairs * 0x00640001) >> 16) & 0x0000ffff0000ffff;
  return ((digits + ONES * 0x76) | digits) & HIGH_BITS ? NOT_DIGITS : i64((fours * 0x0000271000000001) >> 32);
}

/** The value of the `length` digits, from one to eight, that start there. */
function shortDigits(start: usize, length: i32): i64 {
  return inline.always(joinDigits((load<u64>(start) ^ (ONES * ZERO)) << u64((8 - length) << 3)));
}

function longDigits(start: usize, length: i32): i64 {
  const high = shortDigits(start, length - 8);
  return high < 0 ? high : high * 100000000 + shortDigits(start + length - 8, 8);
}

function digitsOf(start: usize, length: i32): i64 {
  return length <= 8 ? inline.always(shortDigits(start, length)) : longDigits(start, length);
}

/** The value of 17 to 19 digits; or a negative number if they are not digits, or spell 2^63 or more. */
function idDigits(start: usize, length: i32): i64 {
  const high = shortDigits(start, length - 16);
  const low = longDigits(start + length - 16, 16);
  return (high | low) < 0 ? -1 : high * 10000000000000000 + low;
}

/** Up to eight digits, with a mark after the first `before`, whose gap is closed. */
function joinAround(start: usize, before: i32, digitCount: i32): i64 {
  const later = load<u64>(start, 1);
  const unused = u64(64 - (before << 3));
  const digits = later ^ (((later ^ load<u64>(start)) << unused) >> unused);
  return inline.always(joinDigits((digits ^ (ONES * ZERO)) << u64(64 - (digitCount << 3))));
}

/** The digits on both sides of a mark as one number. */
function digitsAround(start: usize, before: i32, after: i32): i64 {
  if (before + after <= 8) return inline.always(joinAround(start, before, before + after));
  const whole = digitsOf(start, before);
  return whole < 0 || after === 0 ? whole : whole * i64(powerOfTen(after)) + digitsOf(start + before + 1, after);
}

const SHORT_DIGITS = 8;

/** The most decimals that any of the first few cells has. */
function usualDecimals(text: usize, starts: usize, ends: usize, count: i32, decimalMark: u8): i32 {
  let most = 0;
  for (let i = 0; i < min(count, 4); i++) {
    const end = intAt(ends, i);
    for (let at = max(intAt(starts, i), end - SHORT_DIGITS); at < end; at++) {
      if (load<u8>(text + at) === decimalMark) most = max(most, end - at - 1);
    }
  }
  return most;
}

/**
 * Reads integers of up to 19 digits, `-?digits.digits` of up to 16 characters, and longer doubles.
 * Unless `layout` asks for doubles, a value is an integer in units of `scale` decimals, and is smaller than `limit`.
 * With `strict`, a spelling that would not print back the same is left over.
 */
export function convertNumbers(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  decimalMark: u8,
  scale: i32,
  limit: f64,
  strict: bool,
  layout: i32,
  out: usize,
  leftovers: usize,
): i32 {
  const bound = min(limit, f64.MAX_SAFE_INTEGER);
  const decimals = layout === FLOAT64 ? usualDecimals(text, starts, ends, count, decimalMark) : scale;
  const paired = decimals < SHORT_DIGITS ? count & ~1 : 0;
  let others = 0;
  if (paired > 0) {
    let digits = SHORT_DIGITS;
    while (powerOfTen(digits) > bound) digits--;
    const divisor = powerOfTen(decimals);
    others = convertShortNumbers(
      text,
      starts,
      ends,
      paired,
      decimalMark,
      decimals,
      digits,
      divisor,
      strict,
      layout,
      out,
      leftovers,
    );
  }
  for (let i = paired; i < count; i++) setInt(leftovers, others++, i);
  return layout !== FLOAT64 && scale === 0
    ? convertIntegers(text, starts, ends, others, i64(limit), strict, layout, out, leftovers)
    : convertFractions(
        text,
        starts,
        ends,
        others,
        decimalMark,
        scale,
        bound,
        strict,
        layout === FLOAT64,
        out,
        leftovers,
      );
}

// These two take the `count` cells that `leftovers` lists, and leave there those that they cannot read either.

function convertIntegers(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  limit: i64,
  strict: bool,
  layout: i32,
  out: usize,
  leftovers: usize,
): i32 {
  let leftoverCount = 0;
  for (let listed = 0; listed < count; listed++) {
    const i = intAt(leftovers, listed);
    let start = intAt(starts, i);
    const negative = load<u8>(text + start) === MINUS;
    start += i32(negative);
    const length = intAt(ends, i) - start;
    let value: i64 = -1;
    if (u32(length - 1) < 16) value = inline.always(digitsOf(text + start, length));
    else if (u32(length - 1) < 19) value = idDigits(text + start, length);
    if (u64(value) >= u64(limit) || (strict && load<u8>(text + start) === ZERO && (length > 1 || negative))) {
      setInt(leftovers, leftoverCount++, i);
    }
    value = negative ? -value : value;
    if (layout === INT32) setInt(out, i, i32(value));
    else setLong(out, i, value);
  }
  return leftoverCount;
}

function convertFractions(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  decimalMark: u8,
  scale: i32,
  limit: f64,
  strict: bool,
  asDoubles: bool,
  out: usize,
  leftovers: usize,
): i32 {
  const marks = i8x16.splat(decimalMark);
  let leftoverCount = 0;
  for (let listed = 0; listed < count; listed++) {
    const i = intAt(leftovers, listed);
    let start = text + intAt(starts, i);
    const negative = load<u8>(start) === MINUS;
    start += usize(negative);
    const length = i32(text + intAt(ends, i) - start);
    const wholeDigits = ctz(i8x16.bitmask(i8x16.eq(v128.load(start), marks)) | (1 << (length & 31)));
    const decimals = length - wholeDigits - i32(wholeDigits < length);
    let value: f64 = -1;
    if (u32(length) <= 16 && wholeDigits > 0 && wholeDigits !== length - 1) {
      value = f64(inline.always(digitsAround(start, wholeDigits, decimals)));
      if (strict && wholeDigits > 1 && load<u8>(start) === ZERO) value = -1;
      if (!asDoubles) {
        const fits = u32(scale - decimals) <= (strict ? 0 : 16) && !(negative && value === 0);
        value = fits ? value * powerOfTen(scale - decimals) : -1;
      }
      if (value >= limit) value = -1;
      // Both operands are exact, so the one rounding of the division gives the nearest double.
      if (asDoubles) value /= powerOfTen(decimals);
    }
    if (value < 0 && asDoubles && length > 0) value = longDoubleAt(start, start + length, decimalMark, strict);
    if (value < 0) setInt(leftovers, leftoverCount++, i);
    if (asDoubles) setFloat(out, i, negative ? -value : value);
    else setLong(out, i, i64(negative ? -value : value));
  }
  return leftoverCount;
}

/** Reads `true` and `false`, in any letter case. */
export function convertBooleans(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  ints: usize,
  leftovers: usize,
): i32 {
  let leftoverCount = 0;
  for (let i = 0; i < count; i++) {
    const start = intAt(starts, i);
    const length = intAt(ends, i) - start;
    const lowerCase = load<u64>(text + start) | (ONES * 0x20);
    const isTrue = length === 4 && u32(lowerCase) === 0x65757274;
    setInt(ints, i, i32(isTrue));
    if (!isTrue && (length !== 5 || (lowerCase & 0xffffffffff) !== 0x65736c6166)) setInt(leftovers, leftoverCount++, i);
  }
  return leftoverCount;
}
