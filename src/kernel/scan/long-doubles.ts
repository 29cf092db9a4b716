// Doubles as programs print them: with up to 17 digits, which is more than a double holds exactly, or with an exponent.
import { MAX_POWER, powerOfTen } from './tables';

const ZERO: u8 = 48;
const MINUS: u8 = 45;
const PLUS: u8 = 43;
const SMALL_E: u8 = 101;
const DIGITS_LIMIT: i64 = 100000000000000000;

/** The upper half of a double's bits. The product of two halves is exact. */
function upperHalf(value: f64): f64 {
  const spread = value * 134217729.0;
  return spread - (spread - value);
}

/** What rounding took from `a * b`, by Dekker's method. */
function productError(a: f64, b: f64): f64 {
  const aUpper = upperHalf(a);
  const bUpper = upperHalf(b);
  const aLower = a - aUpper;
  const bLower = b - bUpper;
  return aUpper * bUpper - a * b + aUpper * bLower + aLower * bUpper + aLower * bLower;
}

/**
 * The double nearest to `digits` times ten to the `exponent`, worked out as a rough value and a small correction.
 * It is -1 if that is too near a tie to tell; or, with `strict`, if the double would not print back those digits.
 */
function nearestDouble(digits: i64, exponent: i32, strict: bool): f64 {
  const upper = f64(digits);
  const lower = f64(digits - i64(upper));
  const power = powerOfTen(abs(exponent));
  const rough = exponent < 0 ? upper / power : upper * power;
  const correction =
    exponent < 0
      ? (upper - rough * power - productError(rough, power) + lower) / power
      : productError(upper, power) + lower * power;
  const value = rough + correction * (1 - 1e-9);
  if (value !== rough + correction * (1 + 1e-9)) return -1;
  const miss = abs(rough - value + correction);
  return strict && (exponent < 0 ? miss * power : miss / power) > 0.4999 ? -1 : value;
}

/** Reads `digits[.digits][e[+-]digits]`, or gives -1. With `strict`, it must be spelt as a number and not as a code. */
export function longDoubleAt(start: usize, end: usize, decimalMark: u8, strict: bool): f64 {
  let digits: i64 = 0;
  let mark: usize = 0;
  let at = start;
  for (; at < end && digits < DIGITS_LIMIT; at++) {
    const byte = load<u8>(at);
    if (u32(byte) - ZERO <= 9) digits = digits * 10 + (byte - ZERO);
    else if (byte === decimalMark && !mark) mark = at;
    else break;
  }
  const wholeDigits = i32((mark ? mark : at) - start);
  let exponent = mark ? -i32(at - mark - 1) : 0;
  if (digits >= DIGITS_LIMIT || wholeDigits === 0 || (mark && exponent === 0)) return -1;
  if (strict && wholeDigits > 1 && (!mark || load<u8>(start) === ZERO)) return -1;

  if (at < end) {
    if ((load<u8>(at++) | 32) !== SMALL_E) return -1;
    const sign = load<u8>(at);
    if (sign === MINUS || sign === PLUS) at++;
    if (at >= end || at + 3 < end) return -1;
    let shift = 0;
    for (; at < end; at++) {
      if (u32(load<u8>(at)) - ZERO > 9) return -1;
      shift = shift * 10 + (load<u8>(at) - ZERO);
    }
    exponent += sign === MINUS ? -shift : shift;
  }
  return abs(exponent) > MAX_POWER ? -1 : nearestDouble(digits, exponent, strict);
}
