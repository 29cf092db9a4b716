import { intAt, setInt } from '../arrays';

/**
 * The index of `rows.ts`, for rows whose ends are known already and which may hold line ends of their own.
 * One byte lies between two rows, at each of `ends`, which count from `start`.
 */
export function indexRecords(
  text: usize,
  start: i32,
  ends: usize,
  count: i32,
  delimiter: u8,
  escapeByte: i32,
  cuts: usize,
  rowCuts: usize,
): void {
  const delimiters = i8x16.splat(delimiter);
  const escapes = escapeByte < 0 ? delimiters : i8x16.splat(i8(escapeByte));
  let cutCount = 1;
  setInt(cuts, 0, start - 1);
  setInt(rowCuts, 0, 0);
  for (let row = 0, at = start; row < count; row++) {
    const end = start + intAt(ends, row);
    while (at < end) {
      const block = v128.load(text + at);
      const found = i8x16.bitmask(v128.or(i8x16.eq(block, delimiters), i8x16.eq(block, escapes)));
      at += ctz(found | 0x10000);
      if (found === 0 || at >= end) continue;
      if (load<u8>(text + at) === delimiter) setInt(cuts, cutCount++, at++);
      else at += 2;
    }
    setInt(rowCuts, row + 1, cutCount);
    setInt(cuts, cutCount++, end);
    at = end + 1;
  }
}
