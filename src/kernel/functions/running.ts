// Running totals. Each kernel here merges into the state of every group, in order, that of the group before it, unless
// the group is its own `first`. The states are those of `../aggregate`.
import { floatAt, intAt, longAt, setFloat, setInt, setLong } from '../arrays';
import { compareValues, widthOf } from '../layouts';

function continues(firsts: usize, isEmpty: usize, group: i32): bool {
  return intAt(firsts, group) < group && !load<u8>(isEmpty + group - 1);
}

export function cumulateCounts(firsts: usize, count: i32, counts: usize): void {
  for (let group = 1; group < count; group++) {
    if (intAt(firsts, group) < group) setLong(counts, group, longAt(counts, group - 1) + longAt(counts, group));
  }
}

export function cumulateDoubles(firsts: usize, count: i32, sums: usize, isEmpty: usize): void {
  for (let group = 1; group < count; group++) {
    if (!continues(firsts, isEmpty, group)) continue;
    setFloat(sums, group, floatAt(sums, group - 1) + floatAt(sums, group));
    store<u8>(isEmpty + group, 0);
  }
}

export function cumulateIntegers(firsts: usize, count: i32, sums: usize, isEmpty: usize, wraps: usize): void {
  for (let group = 1; group < count; group++) {
    if (!continues(firsts, isEmpty, group)) continue;
    const before = longAt(sums, 2 * group - 1);
    const own = longAt(sums, 2 * group + 1);
    const low = u64(longAt(sums, 2 * group - 2) + longAt(sums, 2 * group));
    const high = before + own + i64(low < u64(longAt(sums, 2 * group)));
    const turn = ((before ^ high) & (own ^ high)) >= 0 ? 0 : own < 0 ? -1 : 1;
    setLong(sums, 2 * group, low);
    setLong(sums, 2 * group + 1, high);
    setInt(wraps, group, intAt(wraps, group - 1) + intAt(wraps, group) + turn);
    store<u8>(isEmpty + group, 0);
  }
}

/** Of values that tie, the earliest stays. */
export function cumulateExtremes(
  layout: i32,
  direction: i32,
  firsts: usize,
  count: i32,
  best: usize,
  isEmpty: usize,
): void {
  const width = widthOf(layout);
  for (let group = 1; group < count; group++) {
    if (!continues(firsts, isEmpty, group)) continue;
    const order = inline.always(compareValues(layout, best, group, best, group - 1));
    if (order === direction && !load<u8>(isEmpty + group)) continue;
    const own = best + group * width;
    for (let at = own; at < own + width; at += 4) store<i32>(at, load<i32>(at - width));
    store<u8>(isEmpty + group, 0);
  }
}
