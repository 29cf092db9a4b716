// Splits lines for OpenCSVSerde where its rules and RFC 4180's agree: every quote encloses a whole cell, or is doubled
// within one, and there is no escape character.
import { intAt } from '../arrays';
import { unescapeQuotes } from './cells';
import { QUOTE } from './rows';
import { lineStart, markAbsent, setSpan } from './spans';

/** The first place that holds one of three bytes, or `end`. */
function findAny(at: usize, end: usize, a: u8, b: u8, c: u8): usize {
  for (; at < end; at += 16) {
    const bytes = v128.load(at);
    const found = v128.or(
      v128.or(i8x16.eq(bytes, i8x16.splat(a)), i8x16.eq(bytes, i8x16.splat(b))),
      i8x16.eq(bytes, i8x16.splat(c)),
    );
    if (v128.any_true(found)) return min(end, at + ctz(i8x16.bitmask(found)));
  }
  return end;
}

/**
 * Fills in the spans of lines, and gives the place of the first that is not of that kind.
 * `columnAt` has, for each of the first `width` cells, its place among the columns that are read, or -1.
 */
export function splitQuotedLines(
  text: usize,
  cuts: usize,
  rowCuts: usize,
  rows: usize,
  count: i32,
  separator: u8,
  escapeByte: u8,
  columnAt: usize,
  width: i32,
  mirror: i32,
  columns: i32,
  spans: usize,
): i32 {
  for (let i = 0; i < count; i++) {
    const own = markAbsent(spans, i, columns);
    let at = text + lineStart(cuts, rowCuts, intAt(rows, i));
    const lineEnd = text + lineStart(cuts, rowCuts, intAt(rows, i) + 1) - 1;
    if (at === lineEnd) continue;
    for (let cell = 0; cell < width && at <= lineEnd; cell++, at++) {
      const isQuoted = load<u8>(at) === QUOTE;
      let start = at + usize(isQuoted);
      let end = inline.always(findAny(start, lineEnd, QUOTE, escapeByte, isQuoted ? QUOTE : separator));
      const plainEnd = end;
      while (isQuoted && load<u16>(end) === u16(QUOTE) * 0x101)
        end = findAny(end + 2, lineEnd, QUOTE, escapeByte, QUOTE);
      at = end + usize(isQuoted);
      if ((isQuoted && load<u8>(end) !== QUOTE) || (at < lineEnd && load<u8>(at) !== separator)) return i;

      const column = intAt(columnAt, cell);
      if (column < 0) continue;
      if (end > plainEnd) {
        end = start + mirror + unescapeQuotes(start, i32(end - start), start + mirror);
        start += mirror;
      }
      setSpan(own + (column << 3), text, start, end);
    }
  }
  return count;
}
