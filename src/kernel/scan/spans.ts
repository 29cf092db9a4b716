// For the formats that are split a line at a time. Each line has a span, a start and an end, for each column that is
// read. A NULL ends before it starts; and a value that the line lacks starts at 0.
import { intAt, setInt } from '../arrays';

export function lineStart(cuts: usize, rowCuts: usize, row: i32): i32 {
  return intAt(cuts, intAt(rowCuts, row)) + 1;
}

export function spanStart(span: usize): i32 {
  return intAt(span, 0);
}

export function setSpan(span: usize, text: usize, start: usize, end: usize): void {
  setInt(span, 0, i32(start - text));
  setInt(span, 1, i32(end - text));
}

/** Gives the address of the line's spans. */
export function markAbsent(spans: usize, line: i32, columns: i32): usize {
  const own = spans + ((line * columns) << 3);
  for (let column = 0; column < columns; column++) setSpan(own + (column << 3), 0, 0, -1);
  return own;
}

export function gatherSpans(
  spans: usize,
  columns: i32,
  column: i32,
  lines: usize,
  count: i32,
  starts: usize,
  ends: usize,
): void {
  for (let i = 0; i < count; i++) {
    const span = spans + ((intAt(lines, i) * columns + column) << 3);
    setInt(starts, i, intAt(span, 0));
    setInt(ends, i, intAt(span, 1));
  }
}
