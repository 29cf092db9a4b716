// Comparisons that give a column of 0 and 1, and pay no heed to NULLs.
// `outcomes` has a bit each for less, equal and greater: `<=` is 3, for one.
import { compareBytes, intAt, mismatch, setInt } from './arrays';
import { compareValues, INT32, INT64, lowWord } from './layouts';

function compareLoop(layout: i32, a: usize, b: usize, count: i32, outcomes: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    setInt(out, row, (outcomes >> (1 + inline.always(compareValues(layout, a, row, b, row)))) & 1);
  }
}

export function compareNumbers(layout: i32, a: usize, b: usize, count: i32, outcomes: i32, out: usize): void {
  if (layout === INT32) inline.always(compareLoop(INT32, a, b, count, outcomes, out));
  else if (layout === INT64) inline.always(compareLoop(INT64, a, b, count, outcomes, out));
  else compareLoop(layout, a, b, count, outcomes, out);
}

export function compareText(
  a: usize,
  aStarts: usize,
  aEnds: usize,
  b: usize,
  bStarts: usize,
  bEnds: usize,
  count: i32,
  outcomes: i32,
  out: usize,
): void {
  for (let row = 0; row < count; row++) {
    const aStart = intAt(aStarts, row);
    const bStart = intAt(bStarts, row);
    const order = inline.always(
      compareBytes(a + aStart, intAt(aEnds, row) - aStart, b + bStart, intAt(bEnds, row) - bStart),
    );
    setInt(out, row, (outcomes >> (i32(order >= 0) + i32(order > 0))) & 1);
  }
}

// These two write 1 for each row whose value is the needle, and leave the other rows as they are.

export function markEqualText(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  needle: usize,
  length: i32,
  out: usize,
): void {
  const head = v128.load(needle);
  const headBits = (1 << min(16, length)) - 1;
  for (let row = 0; row < count; row++) {
    const start = intAt(starts, row);
    const differing = i8x16.bitmask(i8x16.ne(v128.load(text + start), head)) & headBits;
    let isEqual = (differing | ((intAt(ends, row) - start) ^ length)) === 0;
    if (length > 16 && isEqual) isEqual = mismatch(text + start, needle, length) >= length;
    setInt(out, row, intAt(out, row) | i32(isEqual));
  }
}

export function markEqualIntegers(layout: i32, values: usize, count: i32, needle: i64, out: usize): void {
  for (let row = 0; row < count; row++) {
    setInt(out, row, intAt(out, row) | i32(inline.always(lowWord(layout, values, row)) === needle));
  }
}
