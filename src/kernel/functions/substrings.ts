import { findText, intAt, leadsAt, mismatch, setInt } from '../arrays';

const SPACE: u8 = 32;

/** The offset `count` characters after `start`, or `end` if there are fewer. The first byte always begins a character. */
function skipForward(text: usize, start: i32, end: i32, count: i32): i32 {
  if (count <= 0) return start;
  if (count >= end - start) return end;
  for (let at = start + 1; at < end; at += 16) {
    let leads = i32(leadsAt(text + at));
    if (popcnt(leads) < count) count -= popcnt(leads);
    else if (ctz(~leads) >= count) return min(end, at + count - 1);
    else {
      while (--count > 0) leads &= leads - 1;
      return min(end, at + ctz(leads));
    }
  }
  return end;
}

/** The offset `count` characters before `end`, or `end` if there are fewer. */
function skipBack(text: usize, start: i32, end: i32, count: u32): i32 {
  for (let at = end - 1; at >= start; at--) {
    if ((at === start || (load<u8>(text + at) & 0xc0) !== 0x80) && --count === 0) return at;
  }
  return end;
}

/** Positions count from 1, or back from the end if negative. Without `lengths`, each slice runs to the end. */
export function sliceTexts(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  positions: usize,
  lengths: usize,
  sliceStarts: usize,
  sliceEnds: usize,
): void {
  for (let row = 0; row < count; row++) {
    const position = intAt(positions, row);
    const end = intAt(ends, row);
    const start =
      position < 0
        ? skipBack(text, intAt(starts, row), end, -position)
        : inline.always(skipForward(text, intAt(starts, row), end, position - 1));
    setInt(sliceStarts, row, start);
    setInt(sliceEnds, row, lengths ? inline.always(skipForward(text, start, end, intAt(lengths, row))) : end);
  }
}

/** Slices of one length, which start `step` bytes apart. */
export function spaceSlices(step: i32, length: i32, count: i32, sliceStarts: usize, sliceEnds: usize): void {
  for (let row = 0; row < count; row++) {
    setInt(sliceStarts, row, row * step);
    setInt(sliceEnds, row, row * step + length);
  }
}

export function trimTexts(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  trimsLeft: bool,
  trimsRight: bool,
  sliceStarts: usize,
  sliceEnds: usize,
): void {
  for (let row = 0; row < count; row++) {
    let start = intAt(starts, row);
    let end = intAt(ends, row);
    while (trimsLeft && start < end && load<u8>(text + start) === SPACE) start++;
    while (trimsRight && start < end && load<u8>(text + end - 1) === SPACE) end--;
    setInt(sliceStarts, row, start);
    setInt(sliceEnds, row, end);
  }
}

/** The place of the character at which the needle first occurs, from 1, or 0 if it does not. */
export function locateTexts(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  needle: usize,
  length: i32,
  out: usize,
): void {
  for (let row = 0; row < count; row++) {
    const found = inline.always(findText(text, intAt(starts, row), intAt(ends, row), needle, length));
    let place = i32(found >= 0);
    for (let at = intAt(starts, row); at < found; at += 16) {
      place += popcnt(i32(leadsAt(text + at)) & ((1 << min(16, found - at)) - 1));
    }
    setInt(out, row, place);
  }
}

/** Where the needle last starts before `limit`, or -1. */
function findBack(text: usize, start: i32, limit: i32, end: i32, needle: usize, length: i32): i32 {
  for (let at = min(limit - 1, end - length); at >= start; at--) {
    if (load<u8>(text + at) === load<u8>(needle) && mismatch(text + at, needle, length) >= length) return at;
  }
  return -1;
}

/** What comes before the nth needle or, if n is negative, after the first byte of the nth from the end. */
export function sliceAtNeedles(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  needle: usize,
  length: i32,
  n: i32,
  sliceStarts: usize,
  sliceEnds: usize,
): void {
  for (let row = 0; row < count; row++) {
    const start = intAt(starts, row);
    const end = intAt(ends, row);
    let at = n > 0 ? start - 1 : end;
    let left = u32(abs(n));
    do {
      at =
        n > 0
          ? inline.always(findText(text, at + 1, end, needle, length))
          : findBack(text, start, at, end, needle, length);
    } while (at >= 0 && --left > 0);
    setInt(sliceStarts, row, n < 0 && at >= 0 ? at + 1 : start);
    setInt(sliceEnds, row, n > 0 && at >= 0 ? at : end);
  }
}

/** Cuts each value at its first needle, into a key and a value. Without a needle, the value is NULL. */
export function splitPairs(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  needle: usize,
  length: i32,
  keyEnds: usize,
  valueStarts: usize,
  nulls: usize,
): void {
  for (let row = 0; row < count; row++) {
    const end = intAt(ends, row);
    const found = inline.always(findText(text, intAt(starts, row), end, needle, length));
    setInt(keyEnds, row, found < 0 ? end : found);
    setInt(valueStarts, row, found < 0 ? end : found + length);
    store<u8>(nulls + row, u8(found < 0));
  }
}

/** Where each list of pieces ends without the empty ones at its end. As in Java, an empty text keeps its one piece. */
export function dropEmptyTails(
  pieceStarts: usize,
  pieceEnds: usize,
  starts: usize,
  ends: usize,
  count: i32,
  out: usize,
): void {
  for (let row = 0; row < count; row++) {
    const start = intAt(starts, row);
    let end = intAt(ends, row);
    if (end - start > 1) while (end > start && intAt(pieceStarts, end - 1) === intAt(pieceEnds, end - 1)) end--;
    setInt(out, row, end);
  }
}
