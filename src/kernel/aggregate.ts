// Each adds row `i` to the total of group `groups[i]`, or of the only group if `groups` is absent.
// Adding 0 turns a -0 into 0, so only a sum of no terms is -0.
import { floatAt, intAt, isNull, setFloat } from './arrays';

function add(totals: usize, group: i32, term: f64): void {
  setFloat(totals, group, floatAt(totals, group) + term);
}

function groupAt(groups: usize, row: i32): i32 {
  return groups ? intAt(groups, row) : 0;
}

export function countRows(groups: usize, nulls: usize, count: i32, totals: usize): void {
  if (nulls) for (let i = 0; i < count; i++) add(totals, groupAt(groups, i), f64(1 - load<u8>(nulls + i)));
  else if (groups) for (let i = 0; i < count; i++) add(totals, intAt(groups, i), 1);
  else add(totals, 0, count);
}

export function sumFloats(groups: usize, values: usize, nulls: usize, count: i32, totals: usize): void {
  if (nulls) {
    for (let i = 0; i < count; i++) if (!isNull(nulls, i)) add(totals, groupAt(groups, i), floatAt(values, i) + 0);
  } else if (groups) for (let i = 0; i < count; i++) add(totals, intAt(groups, i), floatAt(values, i) + 0);
  else {
    let total = floatAt(totals, 0);
    for (let i = 0; i < count; i++) total += floatAt(values, i) + 0;
    setFloat(totals, 0, total);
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
    const group = groupAt(groups, i);
    const sum = floatAt(totals, group) + (floatAt(values, i) + 0);
    // A wide term's slot holds NaN, which fails this test too.
    if (!(abs(sum) <= f64.MAX_SAFE_INTEGER)) return i;
    setFloat(totals, group, sum);
  }
  return count;
}
