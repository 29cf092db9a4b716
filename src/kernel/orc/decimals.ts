// ORC stores a scale with each decimal, and Hive drops trailing zeros, so each value is brought to its column's scale.
import { longAt } from '../arrays';
import { MAX_WHOLE_POWER, wholePowerOfTen } from '../scan/tables';

/** The unsigned 128-bit number being worked on. */
let low: u64 = 0;
let high: u64 = 0;

const LOW_HALF: u64 = 0xffffffff;
/** A tenth of 2^64. A number whose high word has reached this has more than 38 digits once it is multiplied. */
const TENTH: u64 = 0x1999999999999999;
const MAX_DIGITS = 39;

function multiplyByTen(): void {
  const carry = ((low >>> 32) * 10 + (((low & LOW_HALF) * 10) >>> 32)) >>> 32;
  high = high * 10 + carry;
  low *= 10;
}

/** Gives the digit that was dropped. */
function divideByTen(): u64 {
  const middle = ((high % 10) << 32) | (low >>> 32);
  const bottom = ((middle % 10) << 32) | (low & LOW_HALF);
  high /= 10;
  low = ((middle / 10) << 32) | (bottom / 10);
  return bottom % 10;
}

function negate(): void {
  high = ~high + u64(low === 0);
  low = ~low + 1;
}

/** Multiplies by a power of ten, rounding half up if that is negative. Gives false if the product is far too large. */
function shiftDigits(digits: i64): bool {
  for (let left = min<i64>(digits, MAX_DIGITS); left > 0; left--) {
    if (high >= TENTH) return false;
    inline.always(multiplyByTen());
  }
  for (let left = min<i64>(-digits, MAX_DIGITS + 1); left > 0; left--) {
    if (divideByTen() >= 5 && left === 1 && ++low === 0) high++;
  }
  return true;
}

/** Does the work of `orcRescaleDecimals` in 64 bits, and gives false as soon as a value needs rounding or more digits. */
function rescaleNarrow(
  digits: usize,
  scales: usize,
  count: i32,
  precision: i32,
  scale: i32,
  width: i32,
  out: usize,
): bool {
  const room = min(precision, MAX_WHOLE_POWER);
  for (let i = 0; i < count; i++, digits += 16, out += width) {
    const value = load<i64>(digits);
    const missing = scale - longAt(scales, i);
    if (u64(missing) > u64(room)) return false;
    const greatest = wholePowerOfTen(room - i32(missing)) - 1;
    if (u64(value + greatest) > u64(2 * greatest)) return false;
    if (load<i64>(digits, 8) !== value >> 63) return false;
    store<i64>(out, value * wholePowerOfTen(i32(missing)));
    if (width === 16) store<i64>(out, value >> 63, 8);
  }
  return true;
}

/**
 * Takes 128-bit `digits` with their `scales`, and writes values of `width` bytes, 8 or 16. One with more digits than
 * `precision` is NULL, as in Hive: it is flagged in `overflows`, which means nothing unless there is
 * such a value. Gives whether there is.
 */
export function orcRescaleDecimals(
  digits: usize,
  scales: usize,
  count: i32,
  precision: i32,
  scale: i32,
  width: i32,
  out: usize,
  overflows: usize,
): bool {
  if (rescaleNarrow(digits, scales, count, precision, scale, width, out)) return false;
  low = 1;
  high = 0;
  shiftDigits(precision);
  const limitLow = low;
  const limitHigh = high;
  let anyOverflow = false;
  for (let i = 0; i < count; i++, digits += 16, out += width) {
    low = load<u64>(digits);
    high = load<u64>(digits, 8);
    const isNegative = i64(high) < 0;
    if (isNegative) negate();
    const missing = scale - longAt(scales, i);
    const fits = (missing === 0 || shiftDigits(missing)) && (high === limitHigh ? low < limitLow : high < limitHigh);
    if (!fits) {
      low = high = 0;
      anyOverflow = true;
    } else if (isNegative) negate();
    store<u8>(overflows + i, i32(!fits));
    store<u64>(out, low);
    if (width === 16) store<u64>(out, high, 8);
  }
  return anyOverflow;
}
