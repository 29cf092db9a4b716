// Window functions over many whole partitions at once. Each row has spans of rows around it: its partition, its peers and
// its frame. A span runs from its start up to its end, and neither edge ever moves back from one row to the next.
import { intAt, isNull, longAt, setInt } from '../arrays';
import { NOWHERE } from '../places';

/** Gives each row the span of its run. A run starts at row 0, and wherever `startsRun` is not 0. */
export function spansOfRuns(startsRun: usize, count: i32, starts: usize, ends: usize): void {
  let start = 0;
  for (let row = 0; row < count; row++) {
    start = select<i32>(row, start, intAt(startsRun, row));
    setInt(starts, row, start);
  }
  let end = count;
  for (let row = count - 1; row >= 0; row--) {
    setInt(ends, row, end);
    end = select<i32>(row, end, intAt(startsRun, row));
  }
}

function secondOf(times: usize, row: i32): i64 {
  const micros = longAt(times, 2 * row + 1);
  return (micros < 0 ? micros - 999999 : micros) / 1000000;
}

/** Marks each row that starts a partition, or whose time is in another second than that of the row before it. */
export function markNewSeconds(times: usize, nulls: usize, partitionStarts: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    const isFirst = intAt(partitionStarts, row) === row || isNull(nulls, row) !== isNull(nulls, row - 1);
    setInt(out, row, i32(isFirst || secondOf(times, row) !== secondOf(times, row - 1)));
  }
}

/** Each row's number plus the offset, but no lower than its start and no higher than its end. */
export function offsetsWithin(offset: i32, starts: usize, ends: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) setInt(out, row, max(intAt(starts, row), min(intAt(ends, row), row + offset)));
}

/** The row at an offset from each row. Outside its span that is `NOWHERE` or, with `hasFallback`, `count` + its own. */
export function rowsAtOffset(offset: i32, hasFallback: bool, starts: usize, ends: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    const start = intAt(starts, row);
    const isInside = u32(row + offset - start) < u32(intAt(ends, row) - start);
    setInt(out, row, select<i32>(row + offset, hasFallback ? count + row : NOWHERE, isInside));
  }
}

/** The place in its partition, from 1, of each row or else of the row that `rows` gives for it. */
export function numberRows(rows: usize, partitionStarts: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    setInt(out, row, (rows ? intAt(rows, row) : row) - intAt(partitionStarts, row) + 1);
  }
}

/** The place in its partition, from 1, of the run that each row is in. */
export function numberRuns(runStarts: usize, partitionStarts: usize, count: i32, out: usize): void {
  let number = 0;
  for (let row = 0; row < count; row++) {
    number = select<i32>(1, number + i32(intAt(runStarts, row) === row), intAt(partitionStarts, row) === row);
    setInt(out, row, number);
  }
}

/** Gives each row the number of its partition, from 0, and gives their count. */
export function numberPartitions(partitionStarts: usize, count: i32, out: usize): i32 {
  let found = 0;
  for (let row = 0; row < count; row++) {
    found += i32(intAt(partitionStarts, row) === row);
    setInt(out, row, found - 1);
  }
  return found;
}

/** The first row of each span that `skipped` does not flag. */
export function firstRowsOfSpans(starts: usize, ends: usize, skipped: usize, count: i32, out: usize): void {
  let first = 0;
  for (let row = 0; row < count; row++) {
    const end = intAt(ends, row);
    first = max(first, intAt(starts, row));
    while (first < end && isNull(skipped, first)) first++;
    setInt(out, row, select<i32>(first, NOWHERE, first < end));
  }
}

/** The last row of each span that `skipped` does not flag. */
export function lastRowsOfSpans(starts: usize, ends: usize, skipped: usize, count: i32, out: usize): void {
  let last = NOWHERE;
  let seen = 0;
  for (let row = 0; row < count; row++) {
    for (const end = intAt(ends, row); seen < end; seen++) last = select<i32>(last, seen, isNull(skipped, seen));
    setInt(out, row, select<i32>(last, NOWHERE, last >= intAt(starts, row)));
  }
}

export function addToAll(numbers: usize, count: i32, term: i32): void {
  for (let i = 0; i < count; i++) setInt(numbers, i, intAt(numbers, i) + term);
}
