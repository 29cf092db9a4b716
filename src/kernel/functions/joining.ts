// Joins strings with a separator. A part is a column of strings, or of lists of them if it has `listStarts`. Each string
// is written with a separator after it, and a row's last separator is then taken back.
import { copyText, intAt, isNull, setInt } from '../arrays';

/** Adds what a part needs to each row's size, and gives the largest size, or 2^31 - 1 if that is less. */
export function measureJoined(
  starts: usize,
  ends: usize,
  listStarts: usize,
  listEnds: usize,
  count: i32,
  separatorLength: i32,
  sizes: usize,
): i32 {
  let largest: i64 = 0;
  for (let row = 0; row < count; row++) {
    let size = i64(intAt(sizes, row));
    const last = listStarts ? intAt(listEnds, row) : row + 1;
    for (let item = listStarts ? intAt(listStarts, row) : row; item < last; item++)
      size += intAt(ends, item) - intAt(starts, item) + separatorLength;
    setInt(sizes, row, i32(size));
    largest = max(largest, size);
  }
  return i32(min<i64>(largest, i32.MAX_VALUE));
}

/** Copies a part's strings, but for NULLs, to each row's cursor. Each row needs sixteen spare bytes. */
export function appendJoined(
  text: usize,
  starts: usize,
  ends: usize,
  nulls: usize,
  listStarts: usize,
  listEnds: usize,
  count: i32,
  separator: usize,
  separatorLength: i32,
  out: usize,
  cursors: usize,
): void {
  for (let row = 0; row < count; row++) {
    let cursor = intAt(cursors, row);
    const last = listStarts ? intAt(listEnds, row) : row + 1;
    for (let item = listStarts ? intAt(listStarts, row) : row; item < last; item++) {
      if (isNull(nulls, item)) continue;
      const length = intAt(ends, item) - intAt(starts, item);
      inline.always(copyText(out + cursor, text + intAt(starts, item), length));
      inline.always(copyText(out + cursor + length, separator, separatorLength));
      cursor += length + separatorLength;
    }
    setInt(cursors, row, cursor);
  }
}

export function dropLastSeparators(starts: usize, ends: usize, count: i32, separatorLength: i32): void {
  for (let row = 0; row < count; row++) setInt(ends, row, max(intAt(starts, row), intAt(ends, row) - separatorLength));
}
