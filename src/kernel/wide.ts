// The arithmetic of DECIMALs. Operands are integers of any layout, and a result is 128 bits: a low word and a high one.
// A row whose result may reach 2^126, which is a little under 10^38, is flagged in `unsure` for the plain definition.
import { longAt, setFloat, setInt, setLong } from './arrays';
import { highWord, INT32, INT64, INT128, lowWord } from './layouts';

const LOW_HALF: u64 = 0xffffffff;
const SURE_BITS = 126;

function setWide(out: usize, row: i32, low: i64, high: i64): void {
  setLong(out, 2 * row, low);
  setLong(out, 2 * row + 1, high);
}

/** How many bits an integer has, apart from its sign. */
function bitLength(low: i64, high: i64): i32 {
  const sign = high >> 63;
  return high === sign ? 64 - i32(clz(low ^ sign)) : 128 - i32(clz(high ^ sign));
}

/** The high word of the negated integer. Its low word is just `-low`. */
function negatedHigh(low: i64, high: i64): i64 {
  return ~high + i64(low === 0);
}

/** The high word of the product of two unsigned words, from the products of their halves. */
function productHigh(a: u64, b: u64): u64 {
  const first = (a >> 32) * (b & LOW_HALF) + (((a & LOW_HALF) * (b & LOW_HALF)) >> 32);
  const second = (a & LOW_HALF) * (b >> 32) + (first & LOW_HALF);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

/** One 32-bit digit of a long division of `rest` and `digit` by a divisor whose top bit is set. `rest` is below it. */
function quotientDigit(rest: u64, digit: u64, divisor: u64): u64 {
  const top = divisor >> 32;
  let guess = rest / top;
  // A guess from the divisor's top half is at most two too large.
  for (let left = rest - guess * top; left <= LOW_HALF; left += top) {
    if (guess <= LOW_HALF && guess * (divisor & LOW_HALF) <= ((left << 32) | digit)) break;
    guess--;
  }
  return guess;
}

/** Divides two unsigned words by one that is larger than `high`, so that the quotient is one word. */
function divideWords(low: u64, high: u64, divisor: u64): u64 {
  const shift = clz(divisor);
  const normal = divisor << shift;
  const rest = (high << shift) | ((low >> 1) >> (63 - shift));
  const digits = low << shift;
  const upper = quotientDigit(rest, digits >> 32, normal);
  return (upper << 32) | quotientDigit(((rest << 32) | (digits >> 32)) - upper * normal, digits & LOW_HALF, normal);
}

/** A count of bits such that no integer's size is above two to that power. */
export function magnitudeBits(layout: i32, values: usize, count: i32): i32 {
  // A bit that differs from the one below it lies just above a bit that differs from the sign.
  const perVector = 4 >> layout;
  let changes = i64x2.splat(0);
  let row = 0;
  for (; layout !== INT128 && row + perVector <= count; row += perVector) {
    const words = v128.load(values + (row << (2 + layout)));
    changes = v128.or(changes, v128.xor(words, layout === INT32 ? i32x4.shl(words, 1) : i64x2.shl(words, 1)));
  }
  const lanes = u64(i64x2.extract_lane(changes, 0) | i64x2.extract_lane(changes, 1));
  let low = i64((layout === INT32 ? (lanes | (lanes >> 32)) & LOW_HALF : lanes) >> 1);
  let high: i64 = 0;
  for (; row < count; row++) {
    const upper = inline.always(highWord(layout, values, row));
    low |= inline.always(lowWord(layout, values, row)) ^ (upper >> 63);
    high |= upper ^ (upper >> 63);
  }
  return bitLength(low, high);
}

/** As `divideWide`, for 64-bit operands and results of up to 62 bits. */
export function divideNarrow(a: usize, b: usize, count: i32, out: usize, unsure: usize): void {
  for (let row = 0; row < count; row++) {
    const divisor = u64(abs(longAt(b, row)));
    if (divisor === 0) store<u8>(unsure + row, 1);
    const quotient = i64((u64(abs(longAt(a, row))) + (divisor >> 1)) / max<u64>(divisor, 1));
    const sign = (longAt(a, row) ^ longAt(b, row)) >> 63;
    setLong(out, row, (quotient ^ sign) - sign);
  }
}

export function addWide(
  subtracts: bool,
  aLayout: i32,
  a: usize,
  bLayout: i32,
  b: usize,
  count: i32,
  out: usize,
  unsure: usize,
): void {
  // To subtract is to add the inverted bits, and 1.
  const invert = -i64(subtracts);
  for (let row = 0; row < count; row++) {
    const aLow = u64(inline.always(lowWord(aLayout, a, row)));
    const aHigh = inline.always(highWord(aLayout, a, row));
    const bHigh = inline.always(highWord(bLayout, b, row)) ^ invert;
    const low = aLow + u64(inline.always(lowWord(bLayout, b, row)) ^ invert) + u64(subtracts);
    const high = aHigh + bHigh + i64(subtracts ? low <= aLow : low < aLow);
    setWide(out, row, low, high);
    if (((aHigh ^ (aHigh >> 63)) | (bHigh ^ (bHigh >> 63))) >> (SURE_BITS - 65)) store<u8>(unsure + row, 1);
  }
}

function multiplyLoop(aLayout: i32, a: usize, bLayout: i32, b: usize, count: i32, out: usize, unsure: usize): void {
  for (let row = 0; row < count; row++) {
    const aLow = inline.always(lowWord(aLayout, a, row));
    const bLow = inline.always(lowWord(bLayout, b, row));
    const aHigh = inline.always(highWord(aLayout, a, row));
    const bHigh = inline.always(highWord(bLayout, b, row));
    const bits = inline.always(bitLength(aLow, aHigh)) + inline.always(bitLength(bLow, bHigh));
    const low = aLow * bLow;
    if (bits < 63) setWide(out, row, low, low >> 63);
    else if (bits < SURE_BITS) setWide(out, row, low, productHigh(aLow, bLow) + aHigh * bLow + aLow * bHigh);
    else store<u8>(unsure + row, 1);
  }
}

export function multiplyWide(
  aLayout: i32,
  a: usize,
  bLayout: i32,
  b: usize,
  count: i32,
  out: usize,
  unsure: usize,
): void {
  if (aLayout === INT64 && bLayout === INT64) inline.always(multiplyLoop(INT64, a, INT64, b, count, out, unsure));
  else multiplyLoop(aLayout, a, bLayout, b, count, out, unsure);
}

function divideLoop(aLayout: i32, a: usize, bLayout: i32, b: usize, count: i32, out: usize, unsure: usize): void {
  for (let row = 0; row < count; row++) {
    const aLow = inline.always(lowWord(aLayout, a, row));
    const aHigh = inline.always(highWord(aLayout, a, row));
    const bLow = inline.always(lowWord(bLayout, b, row));
    if (bLow === 0 || inline.always(highWord(bLayout, b, row)) !== bLow >> 63) {
      store<u8>(unsure + row, 1);
      continue;
    }
    const divisor = u64(abs(bLow));
    const half = divisor >> 1;
    const low = u64(aHigh < 0 ? -aLow : aLow) + half;
    const high = u64(aHigh < 0 ? negatedHigh(aLow, aHigh) : aHigh) + u64(low < half);
    const upper = high < divisor ? 0 : high / divisor;
    const lower = high === 0 ? low / divisor : divideWords(low, high - upper * divisor, divisor);
    if ((aHigh ^ bLow) < 0) setWide(out, row, -lower, negatedHigh(lower, upper));
    else setWide(out, row, lower, upper);
  }
}

/** Rounds half away from zero. A divisor of zero, or of more than one word, is left to the plain definition. */
export function divideWide(
  aLayout: i32,
  a: usize,
  bLayout: i32,
  b: usize,
  count: i32,
  out: usize,
  unsure: usize,
): void {
  if (aLayout === INT128 && bLayout === INT64) inline.always(divideLoop(INT128, a, INT64, b, count, out, unsure));
  else divideLoop(aLayout, a, bLayout, b, count, out, unsure);
}

/** Flags the integers whose size is the bound or more. */
export function flagTooLarge(
  layout: i32,
  values: usize,
  count: i32,
  boundLow: u64,
  boundHigh: u64,
  unsure: usize,
): void {
  for (let row = 0; row < count; row++) {
    const low = inline.always(lowWord(layout, values, row));
    const high = inline.always(highWord(layout, values, row));
    const sizeLow = u64(high < 0 ? -low : low);
    const sizeHigh = u64(high < 0 ? negatedHigh(low, high) : high);
    if (sizeHigh === boundHigh ? sizeLow >= boundLow : sizeHigh > boundHigh) store<u8>(unsure + row, 1);
  }
}

function resizeLoop(layout: i32, values: usize, count: i32, outLayout: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    const low = inline.always(lowWord(layout, values, row));
    if (outLayout === INT32) setInt(out, row, i32(low));
    else if (outLayout === INT64) setLong(out, row, low);
    else inline.always(setWide(out, row, low, inline.always(highWord(layout, values, row))));
  }
}

/** Copies integers to another layout. A narrower one keeps the low bits. */
export function resizeIntegers(layout: i32, values: usize, count: i32, outLayout: i32, out: usize): void {
  if (layout === INT32 && outLayout === INT64) inline.always(resizeLoop(INT32, values, count, INT64, out));
  else if (layout === INT64 && outLayout === INT128) inline.always(resizeLoop(INT64, values, count, INT128, out));
  else resizeLoop(layout, values, count, outLayout, out);
}

/** The doubles nearest to integers divided by an exact power of ten. It flags those that would be rounded twice. */
export function integersToDoubles(
  layout: i32,
  values: usize,
  count: i32,
  divisor: f64,
  out: usize,
  unsure: usize,
): void {
  for (let row = 0; row < count; row++) {
    const low = inline.always(lowWord(layout, values, row));
    const value = f64(low);
    setFloat(out, row, value / divisor);
    const isWide = layout === INT128 && inline.always(highWord(layout, values, row)) !== low >> 63;
    if (isWide || (divisor !== 1 && abs(value) > f64.MAX_SAFE_INTEGER)) store<u8>(unsure + row, 1);
  }
}
