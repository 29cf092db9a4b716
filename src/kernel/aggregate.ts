// Each kernel here adds row `i` to the state of group `groups[i]`, or of the only group if `groups` is absent.
// `isEmpty` has a flag for each group, which is cleared by its first value that is not NULL.
import { floatAt, intAt, isNull, longAt, setFloat, setInt, setLong } from './arrays';
import { compareValues, INT128, widthOf } from './layouts';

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

/** A sum takes a NULL as zero, which saves a branch that the processor would often guess wrongly. */
function termAt(values: usize, index: i32, nulls: usize, row: i32): i64 {
  return longAt(values, index) & (nulls ? i64(load<u8>(nulls + row)) - 1 : -1);
}

/** Settles which groups have had a term that is not NULL. */
function noteValues(groups: usize, nulls: usize, count: i32, isEmpty: usize): void {
  for (let i = 0; i < count; i++) {
    const flag = isEmpty + groupAt(groups, i);
    if (load<u8>(flag)) store<u8>(flag, isNull(nulls, i));
    else if (!groups) break;
  }
}

export function sumDoubles(groups: usize, values: usize, nulls: usize, count: i32, sums: usize, isEmpty: usize): void {
  for (let i = 0; i < count; i++) {
    const group = groupAt(groups, i);
    setFloat(sums, group, floatAt(sums, group) + reinterpret<f64>(inline.always(termAt(values, i, nulls, i))));
  }
  noteValues(groups, nulls, count, isEmpty);
}

/** The sign of a term and the carry from the low half nearly always cancel, so the high half is seldom touched. */
function sumLongs(groups: usize, values: usize, nulls: usize, count: i32, sums: usize): void {
  for (let i = 0; i < count; i++) {
    const sum = sums + (groupAt(groups, i) << 4);
    const term = inline.always(termAt(values, i, nulls, i));
    const low = load<u64>(sum) + term;
    store<u64>(sum, low);
    const carry = (term >> 63) + i64(low < u64(term));
    if (carry) store<i64>(sum, load<i64>(sum, 8) + carry, 8);
  }
}

function sumWide(groups: usize, values: usize, nulls: usize, count: i32, sums: usize, wraps: usize): void {
  for (let i = 0; i < count; i++) {
    const group = groupAt(groups, i);
    const termLow = u64(inline.always(termAt(values, 2 * i, nulls, i)));
    const termHigh = inline.always(termAt(values, 2 * i + 1, nulls, i));
    const before = longAt(sums, 2 * group + 1);
    const low = u64(longAt(sums, 2 * group)) + termLow;
    const high = before + termHigh + i64(low < termLow);
    setLong(sums, 2 * group, low);
    setLong(sums, 2 * group + 1, high);
    if (((before ^ high) & (termHigh ^ high)) < 0) setInt(wraps, group, intAt(wraps, group) + (termHigh < 0 ? -1 : 1));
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
  if (layout === INT128) sumWide(groups, values, nulls, count, sums, wraps);
  else sumLongs(groups, values, nulls, count, sums);
  noteValues(groups, nulls, count, isEmpty);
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
