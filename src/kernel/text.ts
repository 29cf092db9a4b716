// A column of text is three addresses: its bytes, and the offsets at which its values start and end.
import { copyText, intAt, mismatch, setInt } from './arrays';

export function countTextBytes(starts: usize, ends: usize, count: i32): f64 {
  let total: i64 = 0;
  for (let row = 0; row < count; row++) total += intAt(ends, row) - intAt(starts, row);
  return f64(total);
}

/** Copies the values end to end, from `offsets[0]` on, and notes where each ends in the offsets that follow. */
export function packText(text: usize, starts: usize, ends: usize, count: i32, packed: usize, offsets: usize): void {
  let end = intAt(offsets, 0);
  for (let row = 0; row < count; row++) {
    const start = intAt(starts, row);
    const length = intAt(ends, row) - start;
    inline.always(copyText(packed + end, text + start, length));
    end += length;
    setInt(offsets, row + 1, end);
  }
}

/** Adds each value's length to its row's total. */
export function addLengths(starts: usize, ends: usize, count: i32, times: i32, totals: usize): void {
  for (let row = 0; row < count; row++) {
    setInt(totals, row, intAt(totals, row) + times * (intAt(ends, row) - intAt(starts, row)));
  }
}

/** Turns each row's size, plus `extra`, into the offset at which the row starts, and gives the total. */
export function sizesToOffsets(sizes: usize, count: i32, extra: i32): f64 {
  let total: i64 = 0;
  for (let row = 0; row < count; row++) {
    const size = intAt(sizes, row) + extra;
    setInt(sizes, row, i32(total));
    total += size;
  }
  return f64(total);
}

/** Copies each value to its row's cursor, and moves that on. Each row needs sixteen spare bytes. */
export function appendText(text: usize, starts: usize, ends: usize, count: i32, out: usize, cursors: usize): void {
  for (let row = 0; row < count; row++) {
    const length = intAt(ends, row) - intAt(starts, row);
    inline.always(copyText(out + intAt(cursors, row), text + intAt(starts, row), length));
    setInt(cursors, row, intAt(cursors, row) + length);
  }
}

/** A bit for each of sixteen bytes that does not continue a UTF-8 character. */
function leadsAt(at: usize): u64 {
  return u64(i8x16.bitmask(i8x16.gt_s(v128.load(at), i8x16.splat(-65))));
}

export function countCharacters(text: usize, starts: usize, ends: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    const end = intAt(ends, row);
    let characters = 0;
    // Most values take one turn, so the loop's end is easy to predict.
    for (let at = intAt(starts, row); at < end; at += 48) {
      const leads = leadsAt(text + at) | (leadsAt(text + at + 16) << 16) | (leadsAt(text + at + 32) << 32);
      characters += i32(popcnt(leads & ((u64(1) << u64(min(48, end - at))) - 1)));
    }
    setInt(out, row, characters);
  }
}

/**
 * Moves each row's cursor past the first place where the needle lies before the row's end, or to -1 if there is none.
 * Sixteen places at a time are tested for the needle's first and last bytes.
 */
export function skipPast(text: usize, cursors: usize, ends: usize, count: i32, needle: usize, length: i32): void {
  const first = v128.load8_splat(needle);
  const last = v128.load8_splat(needle + length - 1);
  for (let row = 0; row < count; row++) {
    let at = intAt(cursors, row);
    const lastStart = at < 0 ? -2 : intAt(ends, row) - length;
    let found = -1;
    for (; at <= lastStart && found < 0; at += 16) {
      const firsts = i8x16.eq(v128.load(text + at), first);
      let places = i8x16.bitmask(v128.and(firsts, i8x16.eq(v128.load(text + at + length - 1), last)));
      for (; places && found < 0; places &= places - 1) {
        const start = at + ctz(places);
        if (start <= lastStart && mismatch(text + start, needle, length) >= length) found = start + length;
      }
    }
    setInt(cursors, row, found);
  }
}
