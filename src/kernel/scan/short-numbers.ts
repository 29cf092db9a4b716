// The commonest numbers, two at a time: no sign, at most eight digits, and the same count of decimals throughout.
// Each half of a vector holds the last eight digits of one cell, so digits of equal weight line up.
import { intAt, setInt } from '../arrays';
import { INT32, INT64 } from '../layouts';

/** How many places follow each byte of a half. */
const DISTANCES: u64 = 0x0001020304050607;

function lastEight(text: usize, ends: usize, i: i32): v128 {
  return v128.load64_lane(text + intAt(ends, i + 1) - 8, v128.load64_zero(text + intAt(ends, i) - 8), 1);
}

/** The numbers that the two halves spell, in the first two of four lanes. */
function joinDigits(digits: v128): v128 {
  const twos = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(0x0a01)), 8);
  const fours = i32x4.dot_i16x8_s(twos, i32x4.splat(0x00010000 | 100));
  return i32x4.dot_i16x8_s(i16x8.narrow_i32x4_u(fours, fours), i32x4.splat(0x00010000 | 10000));
}

/**
 * Reads an even count of cells, two or more, into `out`, where doubles are divided by `divisor`. Lists the cells
 * that are anything else at `others`, and gives their count. With `strict`, a leading zero is something else.
 */
export function convertShortNumbers(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  decimalMark: u8,
  decimals: i32,
  maxDigits: i32,
  divisor: f64,
  strict: bool,
  layout: i32,
  out: usize,
  others: usize,
): i32 {
  const markBytes = i32(decimals > 0);
  const distances = i64x2.splat(DISTANCES);
  const isWhole = i8x16.ge_s(distances, i8x16.splat(i8(decimals)));
  const isMark = v128.and(i8x16.eq(distances, i8x16.splat(i8(decimals))), i8x16.splat(i8(-markBytes)));
  const isAboveUnits = i8x16.gt_s(distances, i8x16.splat(i8(strict ? decimals : 8)));
  let otherCount = 0;
  let i = 0;
  // V8 lifts the constant vectors out of a loop only if it tests at the end.
  do {
    const lengths = i32x4.sub(v128.load64_zero(ends + (i << 2)), v128.load64_zero(starts + (i << 2)));
    const digitCounts = i32x4.sub(i32x4.shuffle(lengths, lengths, 0, 0, 1, 1), i32x4.splat(markBytes));
    const isDigit = i8x16.gt_s(i8x16.swizzle(digitCounts, i64x2(0, 0x0808080808080808)), distances);
    const late = inline.always(lastEight(text, ends, i));
    // The digits before the mark move up into its place.
    const bytes = v128.bitselect(inline.always(lastEight(text - markBytes, ends, i)), late, isWhole);
    const digits = v128.and(v128.xor(bytes, i8x16.splat(48)), isDigit);
    const values = inline.always(joinDigits(digits));
    if (layout === INT32) v128.store64_lane(out + (i << 2), values, 0);
    else if (layout === INT64) v128.store(out + (i << 3), i64x2.extend_low_i32x4_u(values));
    else v128.store(out + (i << 3), f64x2.div(f64x2.convert_low_i32x4_s(values), f64x2.splat(divisor)));

    const tooFew = i32x4.gt_s(i32x4.splat(decimals + 1), digitCounts);
    const tooMany = i32x4.gt_s(digitCounts, i32x4.splat(maxDigits));
    const noMark = v128.and(v128.xor(late, i8x16.splat(decimalMark)), isMark);
    const isFirst = v128.andnot(isDigit, i64x2.shl(isDigit, 8));
    const leadingZero = v128.and(v128.and(isFirst, isAboveUnits), i8x16.eq(bytes, i8x16.splat(48)));
    const misspelt = v128.or(i8x16.sub_sat_u(digits, i8x16.splat(9)), v128.or(noMark, leadingZero));
    const good = i64x2.bitmask(i64x2.eq(v128.or(misspelt, v128.or(tooFew, tooMany)), i64x2.splat(0)));
    if (good !== 3) {
      if (!(good & 1)) setInt(others, otherCount++, i);
      if (!(good & 2)) setInt(others, otherCount++, i + 1);
    }
    i += 2;
  } while (i < count);
  return otherCount;
}
