// A column of text is three addresses: its bytes, and the offsets at which its values start and end.
import { copyText, findText, intAt, isNull, isPacked, leadsAt, setInt } from './arrays';

export function countTextBytes(starts: usize, ends: usize, count: i32): f64 {
  if (isPacked(starts, ends)) return intAt(starts, count) - intAt(starts, 0);
  let total: i64 = 0;
  for (let row = 0; row < count; row++) total += intAt(ends, row) - intAt(starts, row);
  return f64(total);
}

/** Copies the values end to end, from `offsets[0]` on, and notes where each ends in the offsets that follow. */
export function packText(text: usize, starts: usize, ends: usize, count: i32, packed: usize, offsets: usize): void {
  let end = intAt(offsets, 0);
  if (isPacked(starts, ends)) {
    const first = intAt(starts, 0);
    memory.copy(packed + end, text + first, intAt(starts, count) - first);
    for (let row = 1; row <= count; row++) setInt(offsets, row, intAt(starts, row) - first + end);
    return;
  }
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

export function countCharacters(text: usize, starts: usize, ends: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    const end = intAt(ends, row);
    let characters = 0;
    // Most values are copied in one turn of this loop, so the processor predicts its end well.
    for (let at = intAt(starts, row); at < end; at += 48) {
      const leads = leadsAt(text + at) | (leadsAt(text + at + 16) << 16) | (leadsAt(text + at + 32) << 32);
      characters += i32(popcnt(leads & ((u64(1) << u64(min(48, end - at))) - 1)));
    }
    setInt(out, row, characters);
  }
}

/** Turns rising counts of UTF-16 units, in the text between two offsets, into the offsets at which they are reached. */
export function unitsToOffsets(text: usize, start: i32, end: i32, counts: usize, length: i32): void {
  let at = start;
  let units = 0;
  for (let row = 0; row < length; row++) {
    while (units < intAt(counts, row) && at < end) {
      const ascii = min(ctz(i8x16.bitmask(v128.load(text + at)) | 0x10000), intAt(counts, row) - units);
      const bytes = ascii > 0 ? ascii : clz(~(i32(load<u8>(text + at)) << 24));
      units += ascii > 0 ? ascii : bytes === 4 ? 2 : 1;
      at += bytes;
    }
    setInt(counts, row, at);
  }
}

/** Moves each row's cursor past the first place where the needle lies before the row's end, or to -1 if there is none. */
export function skipPast(text: usize, cursors: usize, ends: usize, count: i32, needle: usize, length: i32): void {
  for (let row = 0; row < count; row++) {
    if (intAt(cursors, row) < 0) continue;
    const start = inline.always(findText(text, intAt(cursors, row), intAt(ends, row), needle, length));
    setInt(cursors, row, start < 0 ? -1 : start + length);
  }
}

/** As `packText`, with each occurrence of the needle replaced. */
export function packReplaced(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  needle: usize,
  needleLength: i32,
  replacement: usize,
  replacementLength: i32,
  packed: usize,
  offsets: usize,
): void {
  let length = intAt(offsets, 0);
  for (let row = 0; row < count; row++) {
    const end = intAt(ends, row);
    for (let at = intAt(starts, row); ; ) {
      const found = inline.always(findText(text, at, end, needle, needleLength));
      const kept = (found < 0 ? end : found) - at;
      inline.always(copyText(packed + length, text + at, kept));
      length += kept;
      if (found < 0) break;
      copyText(packed + length, replacement, replacementLength);
      length += replacementLength;
      at = found + needleLength;
    }
    setInt(offsets, row + 1, length);
  }
}

/** Cuts each value at the needle, and gives the count of the pieces. Only the first `room` of them are listed. */
export function splitText(
  text: usize,
  starts: usize,
  ends: usize,
  nulls: usize,
  count: i32,
  needle: usize,
  needleLength: i32,
  room: i32,
  pieceStarts: usize,
  pieceEnds: usize,
  offsets: usize,
): i32 {
  let pieces = 0;
  for (let row = 0; row < count; row++) {
    setInt(offsets, row, pieces);
    if (isNull(nulls, row)) continue;
    const end = intAt(ends, row);
    for (let at = intAt(starts, row); ; ) {
      const found = inline.always(findText(text, at, end, needle, needleLength));
      if (pieces < room) {
        setInt(pieceStarts, pieces, at);
        setInt(pieceEnds, pieces, found < 0 ? end : found);
      }
      pieces++;
      if (found < 0) break;
      at = found + needleLength;
    }
  }
  setInt(offsets, count, pieces);
  return pieces;
}

/** Changes the case of the 26 letters from `firstLetter` on, in a run of bytes that has sixteen spare after it. */
export function flipCase(text: usize, length: i32, firstLetter: u8): void {
  for (let at = 0; at < length; at += 16) {
    const bytes = v128.load(text + at);
    const isLetter = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(firstLetter)), i8x16.splat(26));
    v128.store(text + at, v128.xor(bytes, v128.and(isLetter, i8x16.splat(32))));
  }
}

/** Lists the rows that have a byte outside ASCII, and gives their count. */
export function findNonAscii(text: usize, starts: usize, ends: usize, count: i32, out: usize): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    const end = intAt(ends, row);
    let at = intAt(starts, row);
    while (at < end && i8x16.bitmask(v128.load(text + at)) === 0) at += 16;
    setInt(out, found, row);
    found += i32(at < end && at + ctz(i8x16.bitmask(v128.load(text + at))) < end);
  }
  return found;
}
