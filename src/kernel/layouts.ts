// The four layouts of fixed-width values, numbered as in `../vectors/fixed.ts`. A kernel that serves them all is written
// once, as a loop that takes the layout. Inlining that loop with a constant layout gives a copy with no test in it.
import { floatAt, intAt, longAt } from './arrays';

export const INT32 = 0;
export const INT64 = 1;
export const INT128 = 2;
export const FLOAT64 = 3;

export function widthOf(layout: i32): i32 {
  return layout === FLOAT64 ? 8 : 4 << layout;
}

function orderOf<T>(a: T, b: T): i32 {
  return i32(a > b) - i32(a < b);
}

/** Gives -1, 0 or 1. As in Hive, NaN is above all else and equal to itself. */
export function compareValues(layout: i32, a: usize, aRow: i32, b: usize, bRow: i32): i32 {
  if (layout === INT32) return orderOf<i32>(intAt(a, aRow), intAt(b, bRow));
  if (layout === INT64) return orderOf<i64>(longAt(a, aRow), longAt(b, bRow));
  if (layout === INT128) {
    const high = orderOf<i64>(longAt(a, 2 * aRow + 1), longAt(b, 2 * bRow + 1));
    return high !== 0 ? high : orderOf<u64>(longAt(a, 2 * aRow), longAt(b, 2 * bRow));
  }
  const left = floatAt(a, aRow);
  const right = floatAt(b, bRow);
  return orderOf<f64>(left, right) + i32(Number.isNaN(left)) - i32(Number.isNaN(right));
}

/** The low 64 bits of an integer of any layout. */
export function lowWord(layout: i32, values: usize, row: i32): i64 {
  return layout === INT32 ? intAt(values, row) : longAt(values, layout === INT128 ? 2 * row : row);
}

/** The high 64 bits, which for a narrower integer only repeat its sign. */
export function highWord(layout: i32, values: usize, row: i32): i64 {
  return layout === INT128 ? longAt(values, 2 * row + 1) : inline.always(lowWord(layout, values, row)) >> 63;
}
