// Integers and DECIMALs as text.
import { setInt } from '../arrays';
import { highWord, lowWord } from '../layouts';

const ZERO: u8 = 48;
const MINUS: u8 = 45;
const POINT: u8 = 46;
const EIGHT_DIGITS: u64 = 100000000;

export function digitCount(value: u32): i32 {
  let count = 1;
  for (; value >= 10; value /= 10) count++;
  return count;
}

/** Writes the last `count` digits of a number, and gives the address after them. */
export function writeDigits(at: usize, value: u32, count: i32): usize {
  for (let place = count - 1; place >= 0; place--) {
    store<u8>(at + place, ZERO + (value % 10));
    value /= 10;
  }
  return at + count;
}

/** The eight digits of a number below 10^8, as they load. Each step halves all the groups of digits at once. */
function eightDigits(value: u32): u64 {
  const fours = u64(value / 10000) | (u64(value % 10000) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x0000007f0000007f;
  const pairs = hundreds | ((fours - 100 * hundreds) << 16);
  const tens = ((pairs * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((pairs - 10 * tens) << 8) | 0x3030303030303030;
}

/** Writes an unsigned 128-bit integer so that it ends at `end`, and gives the address of its first digit. */
function writeBackwards(end: usize, low: u64, high: u64): usize {
  let at = end - 8;
  for (; high !== 0; at -= 8) {
    // A long division, in which each step's dividend fits one word.
    const upper = ((high % EIGHT_DIGITS) << 32) | (low >> 32);
    const lower = ((upper % EIGHT_DIGITS) << 32) | (low & 0xffffffff);
    high /= EIGHT_DIGITS;
    low = ((upper / EIGHT_DIGITS) << 32) | (lower / EIGHT_DIGITS);
    store<u64>(at, eightDigits(u32(lower % EIGHT_DIGITS)));
  }
  for (; low >= EIGHT_DIGITS; at -= 8) {
    const rest = low / EIGHT_DIGITS;
    store<u64>(at, inline.always(eightDigits(u32(low - rest * EIGHT_DIGITS))));
    low = rest;
  }
  const first = inline.always(eightDigits(u32(low)));
  store<u64>(at, first);
  return at + usize(min<u64>(ctz(first ^ 0x3030303030303030) >> 3, 7));
}

/** Prints unscaled integers with `scale` decimals. Each row has `room` bytes of the text, and is put at their end. */
export function printNumbers(
  layout: i32,
  values: usize,
  count: i32,
  scale: i32,
  dropsZeros: bool,
  room: i32,
  text: usize,
  starts: usize,
  ends: usize,
): void {
  for (let row = 0; row < count; row++) {
    const low = inline.always(lowWord(layout, values, row));
    const high = inline.always(highWord(layout, values, row));
    let end = text + (row + 1) * room;
    let start = high < 0 ? writeBackwards(end, -low, ~high + i64(low === 0)) : writeBackwards(end, low, high);
    if (scale > 0) {
      const point = end - scale - 1;
      while (start > point) store<u8>(--start, ZERO);
      for (let at = --start; at < point; at++) store<u8>(at, load<u8>(at, 1));
      store<u8>(point, POINT);
      while (dropsZeros && load<u8>(end - 1) === ZERO) end--;
      if (end === point + 1) end = point;
    }
    if (high < 0) store<u8>(--start, MINUS);
    setInt(starts, row, i32(start - text));
    setInt(ends, row, i32(end - text));
  }
}
