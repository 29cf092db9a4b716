// The encodings that hivelet writes. A value of any physical type is a slice of bytes here.
import { copyText, intAt, isPacked, mismatch, setInt } from '../arrays';

function putVarint(out: usize, value: u32): usize {
  for (; value >= 128; value >>= 7) store<u8>(out++, value | 128);
  store<u8>(out, value);
  return out + 1;
}

function valueAt<T>(values: usize, index: i32): u32 {
  return u32(load<T>(values + index * sizeof<T>()));
}

/** Where the values that equal the one at `start` end, looking no further than `limit`. */
function endOfRepeats<T>(values: usize, start: i32, limit: i32): i32 {
  const first = values + start * sizeof<T>();
  const equalBytes = inline.always(mismatch(first, first + sizeof<T>(), (limit - start - 1) * sizeof<T>()));
  return min(start + 1 + i32(u32(equalBytes) / sizeof<T>()), limit);
}

/** Fills the last group of eight up with zeros. */
function pack<T>(values: usize, start: i32, end: i32, width: i32, out: usize): usize {
  let pending: u64 = 0;
  let bits = 0;
  const perWord = width <= 7 ? 8 : width <= 14 ? 4 : width <= 28 ? 2 : 1;
  for (let i = start; i < end || (i - start) & 7; i += perWord) {
    const present = min(perWord, end - i);
    for (let k = 0; k < present; k++) pending |= u64(valueAt<T>(values, i + k)) << (bits + k * width);
    store<u64>(out, pending);
    bits += perWord * width;
    out += bits >> 3;
    pending >>= bits & ~7;
    bits &= 7;
  }
  return out;
}

function encodeRuns<T>(values: usize, count: i32, width: i32, out: usize): i32 {
  // A run of repeats must save more than its own header, and that of the packed run after it.
  const worthwhile = max(8, 32 / width);
  let to = out;
  for (let start = 0; start < count; ) {
    let end = start;
    while (end < count && inline.always(endOfRepeats<T>(values, end, min(end + worthwhile, count))) < end + worthwhile)
      end += 8;
    if (end > start) to = pack<T>(values, start, min(end, count), width, putVarint(to, ((end - start) >> 2) | 1));
    else {
      end = endOfRepeats<T>(values, start, count);
      to = putVarint(to, (end - start) << 1);
      store<u32>(to, valueAt<T>(values, start));
      to += (width + 7) >> 3;
    }
    start = end;
  }
  return i32(to - out);
}

/** Writes values of 1 or 4 `bytes` as the runs that `./runs.ts` reads. `out` needs five bytes a value, and 64. */
export function encodeAsRuns(values: usize, bytes: i32, count: i32, width: i32, out: usize): i32 {
  return bytes === 1 ? encodeRuns<u8>(values, count, width, out) : encodeRuns<u32>(values, count, width, out);
}

/** PLAIN booleans, from integers. It may write up to eight bytes past the end. */
export function encodeAsBits(values: usize, count: i32, out: usize): i32 {
  return i32(pack<u32>(values, 0, count, 1, out) - out);
}

/** PLAIN values, each after its length or not. It may write up to sixteen bytes past the end. */
export function encodeAsPlain(text: usize, starts: usize, ends: usize, count: i32, hasLengths: bool, out: usize): i32 {
  if (!hasLengths && isPacked(starts, ends)) {
    const bytes = intAt(starts, count) - intAt(starts, 0);
    memory.copy(out, text + intAt(starts, 0), bytes);
    return bytes;
  }
  let to = out;
  for (let i = 0; i < count; i++) {
    const length = intAt(ends, i) - intAt(starts, i);
    store<i32>(to, length);
    if (hasLengths) to += 4;
    inline.always(copyText(to, text + intAt(starts, i), length));
    to += length;
  }
  return i32(to - out);
}

/**
 * Numbers the distinct values in the order of their appearance, and lists the first row of each. `codes` holds the
 * values' hashes at first. `slots` is a table of zeros, over twice as long as `maxEntries`, that `mask` indexes.
 * It takes the rows from `from` to `to`, after earlier ones that made `entries` entries. Gives the new count of those,
 * or -1 as soon as there are too many.
 */
export function buildDictionary(
  text: usize,
  starts: usize,
  ends: usize,
  from: i32,
  to: i32,
  entries: i32,
  slots: usize,
  mask: i32,
  maxEntries: i32,
  codes: usize,
  firstRows: usize,
): i32 {
  for (let row = from; row < to; row++) {
    const value = text + intAt(starts, row);
    const length = intAt(ends, row) - intAt(starts, row);
    let slot = intAt(codes, row) & mask;
    for (; intAt(slots, slot) !== 0; slot = (slot + 1) & mask) {
      const first = intAt(firstRows, intAt(slots, slot) - 1);
      const start = intAt(starts, first);
      if (intAt(ends, first) - start === length && inline.always(mismatch(value, text + start, length)) >= length)
        break;
    }
    if (intAt(slots, slot) === 0) {
      if (entries === maxEntries) return -1;
      setInt(firstRows, entries++, row);
      setInt(slots, slot, entries);
    }
    setInt(codes, row, intAt(slots, slot) - 1);
  }
  return entries;
}
