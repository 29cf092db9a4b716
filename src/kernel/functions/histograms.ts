// Settles a streaming histogram of many bins, with the operations of `../../functions/aggregates/histogram.ts` in the same
// order. A histogram is its bins, each a centre and a height, and then its pending values.
import { floatAt, intAt, longAt, setFloat, setInt, setLong } from '../arrays';

const DIGIT_BITS = 11;
const DIGITS = 1 << DIGIT_BITS;
const GOLDEN: u64 = 0x9e3779b97f4a7c15;
const GAVE_UP = -1;

/** Between a double's bits and an integer with the same order. It is its own inverse. */
function flipIfNegative(bits: i64): i64 {
  return bits ^ ((bits >> 63) >>> 1);
}

function digitOf(key: i64, shift: i32): i32 {
  return i32((key ^ i64.MIN_VALUE) >>> shift) & (DIGITS - 1);
}

/** Sorts by radix, and gives whichever of the two arrays then has the keys. */
function sortKeys(keys: usize, spare: usize, count: i32, places: usize): usize {
  for (let shift = 0; shift < 64; shift += DIGIT_BITS) {
    memory.fill(places, 0, 4 * DIGITS);
    for (let index = 0; index < count; index++) {
      const digit = digitOf(longAt(keys, index), shift);
      setInt(places, digit, intAt(places, digit) + 1);
    }
    if (intAt(places, digitOf(longAt(keys, 0), shift)) === count) continue;
    for (let digit = 0, place = 0; digit < DIGITS; digit++) {
      const size = intAt(places, digit);
      setInt(places, digit, place);
      place += size;
    }
    for (let index = 0; index < count; index++) {
      const digit = digitOf(longAt(keys, index), shift);
      setLong(spare, intAt(places, digit), longAt(keys, index));
      setInt(places, digit, intAt(places, digit) + 1);
    }
    const sorted = spare;
    spare = keys;
    keys = sorted;
  }
  return keys;
}

/** Merges bins with sorted keys, and gives the count of the result. It gives up on bins that are out of order. */
function mergeBins(bins: usize, binCount: i32, keys: usize, keyCount: i32, out: usize): i32 {
  let count = 0;
  let last = -Infinity;
  for (let bin = 0, key = 0; bin < binCount || key < keyCount; ) {
    const centre = bin < binCount ? floatAt(bins, 2 * bin) : Infinity;
    const value = key < keyCount ? reinterpret<f64>(flipIfNegative(longAt(keys, key))) : Infinity;
    const takesBin = centre <= value;
    const next = select<f64>(centre, value, takesBin);
    const height = select<f64>(floatAt(bins, 2 * bin + 1), 1, takesBin);
    if (!Number.isFinite(next) || next < last) return GAVE_UP;
    bin += i32(takesBin);
    key += i32(!takesBin);
    if (next === last) setFloat(out, 2 * count - 1, floatAt(out, 2 * count - 1) + height);
    else {
      setFloat(out, 2 * count, next);
      setFloat(out, 2 * count++ + 1, height);
    }
    last = next;
  }
  return count;
}

/** Quickselect, in which each round keeps only the values on the wanted side. It overwrites them. */
function nthSmallest(values: usize, count: i32, rank: i32): f64 {
  for (let random = GOLDEN; count > 1; random = random * GOLDEN + 1) {
    const pivot = floatAt(values, i32(((random >> 32) * u64(count)) >> 32));
    let smaller = 0;
    let larger = 0;
    for (let index = 0; index < count; index++) {
      smaller += i32(floatAt(values, index) < pivot);
      larger += i32(floatAt(values, index) > pivot);
    }
    const isSmaller = rank < smaller;
    if (!isSmaller && rank < count - larger) return pivot;
    let kept = 0;
    for (let index = 0; index < count; index++) {
      const value = floatAt(values, index);
      setFloat(values, kept, value);
      kept += isSmaller ? i32(value < pivot) : i32(value > pivot);
    }
    if (!isSmaller) rank -= count - larger;
    count = kept;
  }
  return floatAt(values, 0);
}

function gapAfter(bins: usize, bin: i32): f64 {
  return floatAt(bins, 2 * bin + 2) - floatAt(bins, 2 * bin);
}

/** Fuses up to `excess` of the closest pairs, and gives the count of the bins that are left. */
function fuseMany(bins: usize, count: i32, excess: i32, gaps: usize): i32 {
  for (let bin = 0; bin + 1 < count; bin++) setFloat(gaps, bin, inline.always(gapAfter(bins, bin)));
  const widest = nthSmallest(gaps, count - 1, excess - 1);
  let kept = 0;
  for (let bin = 0; bin < count; bin++, kept++) {
    let centre = floatAt(bins, 2 * bin);
    let height = floatAt(bins, 2 * bin + 1);
    if (!(inline.always(gapAfter(bins, bin)) > widest) && bin + 1 < count && bin - kept < excess) {
      const total = height + floatAt(bins, 2 * ++bin + 1);
      centre = centre * (height / total) + (floatAt(bins, 2 * bin) / total) * floatAt(bins, 2 * bin + 1);
      height = total;
    }
    setFloat(bins, 2 * kept, centre);
    setFloat(bins, 2 * kept + 1, height);
  }
  return kept;
}

/**
 * Puts a histogram's pending values, of which there are `capacity`, into at most that many bins. The bins are written to
 * the start of the scratch memory, which needs 48 bytes for each of `capacity` and 8 KiB more. Gives their count, or -1 to
 * leave an infinity, a NaN or a negative zero to the plain definition.
 */
export function settleHistogram(histogram: usize, binCount: i32, capacity: i32, scratch: usize): i32 {
  const work = scratch + 32 * capacity;
  for (let index = 0; index < capacity; index++) {
    const bits = longAt(histogram, 2 * binCount + index);
    if (bits === i64.MIN_VALUE || !Number.isFinite(reinterpret<f64>(bits))) return GAVE_UP;
    setLong(work, index, flipIfNegative(bits));
  }
  const keys = sortKeys(work, work + 8 * capacity, capacity, work + 16 * capacity);
  let count = mergeBins(histogram, binCount, keys, capacity, scratch);
  while (count > capacity) count = fuseMany(scratch, count, count - capacity, work);
  return count;
}
