// The commonest filters. Each lists the rows that pass, with no branch on the outcome, and gives their count.
import { floatAt, intAt, isNull, longAt, setInt } from './arrays';

export function selectIntRange(values: usize, nulls: usize, count: i32, low: i32, high: i32, out: usize): i32 {
  let kept = 0;
  for (let row = 0; row < count; row++) {
    setInt(out, kept, row);
    kept += i32(u32(intAt(values, row) - low) <= u32(high - low)) & i32(!isNull(nulls, row));
  }
  return kept;
}

export function selectLongRange(values: usize, nulls: usize, count: i32, low: f64, high: f64, out: usize): i32 {
  // These conversions stop at the ends of the range, so an infinity stands for no bound.
  const least = i64(low);
  const span = u64(i64(high) - least);
  let kept = 0;
  for (let row = 0; row < count; row++) {
    setInt(out, kept, row);
    kept += i32(u64(longAt(values, row) - least) <= span) & i32(!isNull(nulls, row));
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
