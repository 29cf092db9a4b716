// The commonest filters. Each lists the rows that pass, with no branch on the outcome, and gives their count.
import { compareBytes, floatAt, intAt, isNull, mismatch, setInt } from './arrays';

export function selectIntRange(values: usize, nulls: usize, count: i32, low: i32, high: i32, out: usize): i32 {
  let kept = 0;
  for (let row = 0; row < count; row++) {
    setInt(out, kept, row);
    kept += i32(u32(intAt(values, row) - low) <= u32(high - low)) & i32(!isNull(nulls, row));
  }
  return kept;
}

/** NaN is above all else, so it passes if `high` is NaN, which stands for no bound. */
export function selectFloatRange(values: usize, nulls: usize, count: i32, low: f64, high: f64, out: usize): i32 {
  const isOpen = i32(Number.isNaN(high));
  let kept = 0;
  for (let row = 0; row < count; row++) {
    const value = floatAt(values, row);
    setInt(out, kept, row);
    kept += i32(!(value < low)) & (isOpen | i32(value <= high)) & i32(!isNull(nulls, row));
  }
  return kept;
}

function flag(flags: usize, row: i32, isSet: bool): void {
  store<u8>(flags + row, load<u8>(flags + row) | u8(isSet));
}

// These set the flag of each row whose value is the needle.

export function flagEqualText(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  needle: usize,
  length: i32,
  flags: usize,
): void {
  const head = v128.load(needle);
  const headBits = (1 << min(16, length)) - 1;
  for (let row = 0; row < count; row++) {
    const start = intAt(starts, row);
    const differing = i8x16.bitmask(i8x16.ne(v128.load(text + start), head)) & headBits;
    let isEqual = (differing | ((intAt(ends, row) - start) ^ length)) === 0;
    if (length > 16 && isEqual) isEqual = mismatch(text + start, needle, length) >= length;
    flag(flags, row, isEqual);
  }
}

export function flagEqualInts(values: usize, count: i32, needle: i32, flags: usize): void {
  for (let row = 0; row < count; row++) flag(flags, row, intAt(values, row) === needle);
}

export function flagEqualFloats(values: usize, count: i32, needle: f64, flags: usize): void {
  for (let row = 0; row < count; row++) flag(flags, row, floatAt(values, row) === needle);
}

// These compare two columns, and pay no heed to NULLs. `outcomes` has a bit each for less, equal and greater.

function accepts(outcomes: i32, isAtLeast: bool, isGreater: bool): i32 {
  return (outcomes >> (i32(isAtLeast) + i32(isGreater))) & 1;
}

export function selectComparedInts(a: usize, b: usize, count: i32, outcomes: i32, out: usize): i32 {
  let kept = 0;
  for (let row = 0; row < count; row++) {
    setInt(out, kept, row);
    kept += accepts(outcomes, intAt(a, row) >= intAt(b, row), intAt(a, row) > intAt(b, row));
  }
  return kept;
}

/** NaN is above all else, and equal to itself. */
export function selectComparedFloats(a: usize, b: usize, count: i32, outcomes: i32, out: usize): i32 {
  let kept = 0;
  for (let row = 0; row < count; row++) {
    const left = floatAt(a, row);
    const right = floatAt(b, row);
    setInt(out, kept, row);
    if (Number.isNaN(left)) kept += accepts(outcomes, true, !Number.isNaN(right));
    else kept += accepts(outcomes, left >= right, left > right);
  }
  return kept;
}

export function selectComparedText(
  a: usize,
  aStarts: usize,
  aEnds: usize,
  b: usize,
  bStarts: usize,
  bEnds: usize,
  count: i32,
  outcomes: i32,
  out: usize,
): i32 {
  let kept = 0;
  for (let row = 0; row < count; row++) {
    const aStart = intAt(aStarts, row);
    const bStart = intAt(bStarts, row);
    const order = inline.always(
      compareBytes(a + aStart, intAt(aEnds, row) - aStart, b + bStart, intAt(bEnds, row) - bStart),
    );
    setInt(out, kept, row);
    kept += accepts(outcomes, order >= 0, order > 0);
  }
  return kept;
}
