// The commonest filters. Each lists the rows that pass, with no branch on the outcome, and gives their count.
import { floatAt, intAt, isNull, mismatch, setInt } from './arrays';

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

/** Sets the flag of each row whose text is the needle. */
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
    store<u8>(flags + row, load<u8>(flags + row) | u8(isEqual));
  }
}
