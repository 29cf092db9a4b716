// Each kernel here adds row `i` to the state of group `groups[i]`, or of the only group if `groups` is absent.
// `isEmpty` has a flag for each group, which is cleared by its first value that is not NULL.
import { floatAt, intAt, isNull, longAt, setFloat, setInt, setLong } from './arrays';
import { compareValues, highWord, INT64, INT128, lowWord, widthOf } from './layouts';

function groupAt(groups: usize, row: i32): i32 {
  return groups ? intAt(groups, row) : 0;
}

function addCount(counts: usize, group: i32, term: i64): void {
  setLong(counts, group, longAt(counts, group) + term);
}

export function countRows(groups: usize, nulls: usize, count: i32, counts: usize): void {
  if (nulls) for (let i = 0; i < count; i++) addCount(counts, groupAt(groups, i), 1 - i64(load<u8>(nulls + i)));
  else if (groups) for (let i = 0; i < count; i++) addCount(counts, intAt(groups, i), 1);
  else addCount(counts, 0, count);
}

export function mergeCounts(groups: usize, values: usize, count: i32, counts: usize): void {
  for (let i = 0; i < count; i++) addCount(counts, groupAt(groups, i), longAt(values, i));
}

export function sumDoubles(groups: usize, values: usize, nulls: usize, count: i32, sums: usize, isEmpty: usize): void {
  for (let i = 0; i < count; i++) {
    if (isNull(nulls, i)) continue;
    const group = groupAt(groups, i);
    setFloat(sums, group, floatAt(sums, group) + floatAt(values, i));
    store<u8>(isEmpty + group, 0);
  }
}

function sumLoop(
  layout: i32,
  groups: usize,
  values: usize,
  nulls: usize,
  count: i32,
  sums: usize,
  isEmpty: usize,
  wraps: usize,
): void {
  for (let i = 0; i < count; i++) {
    if (isNull(nulls, i)) continue;
    const group = groupAt(groups, i);
    const termLow = u64(inline.always(lowWord(layout, values, i)));
    const termHigh = inline.always(highWord(layout, values, i));
    const before = longAt(sums, 2 * group + 1);
    const low = u64(longAt(sums, 2 * group)) + termLow;
    const high = before + termHigh + i64(low < termLow);
    setLong(sums, 2 * group, low);
    setLong(sums, 2 * group + 1, high);
    store<u8>(isEmpty + group, 0);
    if (layout === INT128 && ((before ^ high) & (termHigh ^ high)) < 0) {
      setInt(wraps, group, intAt(wraps, group) + (termHigh < 0 ? -1 : 1));
    }
  }
}

/** The sums have 128 bits. `wraps` counts how often each has passed the top of that range, less how often the bottom. */
export function sumIntegers(
  layout: i32,
  groups: usize,
  values: usize,
  nulls: usize,
  count: i32,
  sums: usize,
  isEmpty: usize,
  wraps: usize,
): void {
  if (layout === INT128) inline.always(sumLoop(INT128, groups, values, nulls, count, sums, isEmpty, wraps));
  else inline.always(sumLoop(INT64, groups, values, nulls, count, sums, isEmpty, wraps));
}

export function mergeWraps(groups: usize, values: usize, count: i32, wraps: usize): void {
  for (let i = 0; i < count; i++) {
    const group = groupAt(groups, i);
    if (intAt(values, i) !== 0) setInt(wraps, group, intAt(wraps, group) + intAt(values, i));
  }
}

/** Keeps each group's greatest value if `direction` is 1, and its least if it is -1. */
export function keepExtremes(
  layout: i32,
  direction: i32,
  groups: usize,
  values: usize,
  nulls: usize,
  count: i32,
  best: usize,
  isEmpty: usize,
): void {
  const width = widthOf(layout);
  for (let i = 0; i < count; i++) {
    if (isNull(nulls, i)) continue;
    const group = groupAt(groups, i);
    if (inline.always(compareValues(layout, values, i, best, group)) !== direction && !load<u8>(isEmpty + group))
      continue;
    for (let at = 0; at < width; at += 4) store<i32>(best + group * width + at, load<i32>(values + i * width + at));
    store<u8>(isEmpty + group, 0);
  }
}
