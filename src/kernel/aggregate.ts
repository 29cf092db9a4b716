// Each adds row `i` to the total of group `groups[i]`. Adding 0 turns a -0 into 0, so only a sum of no terms is -0.
import { floatAt, intAt, isNull, setFloat } from './arrays';

export function countRows(groups: usize, nulls: usize, count: i32, totals: usize): void {
  for (let i = 0; i < count; i++) {
    const group = intAt(groups, i);
    if (!isNull(nulls, i)) setFloat(totals, group, floatAt(totals, group) + 1);
  }
}

export function sumFloats(groups: usize, values: usize, nulls: usize, count: i32, totals: usize): void {
  for (let i = 0; i < count; i++) {
    const group = intAt(groups, i);
    if (!isNull(nulls, i)) setFloat(totals, group, floatAt(totals, group) + (floatAt(values, i) + 0));
  }
}

/** Adds from row `start` on, while the sums stay exact. Gives the first row that it did not add. */
export function sumSafeIntegers(
  groups: usize,
  values: usize,
  nulls: usize,
  start: i32,
  count: i32,
  totals: usize,
): i32 {
  for (let i = start; i < count; i++) {
    if (isNull(nulls, i)) continue;
    const group = intAt(groups, i);
    const sum = floatAt(totals, group) + (floatAt(values, i) + 0);
    // A wide term's slot holds NaN, which fails this test too.
    if (!(abs(sum) <= f64.MAX_SAFE_INTEGER)) return i;
    setFloat(totals, group, sum);
  }
  return count;
}
