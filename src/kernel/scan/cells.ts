// Finds one column's cells in chosen rows of a window that `rows.ts` has indexed.
import { intAt, mismatch, setInt } from '../arrays';
import { QUOTE } from './rows';

function hasQuote(start: usize, end: usize): bool {
  for (let at = start; at < end; at += 16) {
    const quotes = i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(QUOTE)));
    if (quotes) return at + usize(ctz(quotes)) < end;
  }
  return false;
}

/** Copies text with each doubled quote made single, and gives the copy's length. */
function unescapeQuotes(start: usize, end: usize, copy: usize): i32 {
  let length = 0;
  for (let at = start; at < end; at++) {
    const byte = load<u8>(at);
    store<u8>(copy + length++, byte);
    at += usize(byte === QUOTE);
  }
  return length;
}

/** Notes where the cell at `position` of each row starts and ends. A cell that the row lacks ends before it starts. */
export function findCells(
  cuts: usize,
  rowCuts: usize,
  rows: usize,
  count: i32,
  position: i32,
  takesRest: bool,
  starts: usize,
  ends: usize,
): void {
  for (let at: usize = 0; at < usize(count) << 2; at += 4) {
    const row = rowCuts + (load<u32>(rows + at) << 2);
    const lastCut = load<i32>(row, 4);
    const cut = load<i32>(row) + position;
    if (cut < lastCut && !takesRest) {
      store<i32>(starts + at, intAt(cuts, cut) + 1);
      store<i32>(ends + at, intAt(cuts, cut + 1));
    } else {
      store<i32>(starts + at, intAt(cuts, min(cut, lastCut)) + 1);
      store<i32>(ends + at, intAt(cuts, lastCut));
    }
  }
}

/**
 * Makes slices of found cells: flags those that are NULL and empties them, and gives whether there are any.
 * With a `mirror`, the rules are CSV's: quotes are taken off, and a cell with doubled quotes is copied that far up.
 */
export function cleanCells(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  mirror: i32,
  nullText: usize,
  nullLength: i32,
  nulls: usize,
): bool {
  const nullHead = load<u8>(nullText);
  const quote = mirror ? i32(QUOTE) : -1;
  const shortest = i32(mirror !== 0 || nullLength === 0);
  let any = false;
  memory.fill(nulls, 0, count);
  for (let i = 0; i < count; i++) {
    const start = intAt(starts, i);
    const length = intAt(ends, i) - start;
    const head = load<u8>(text + start);
    if (length >= shortest && i32(head) !== quote && head !== nullHead) continue;
    if (length >= shortest && i32(head) === quote) {
      const isEscaped = hasQuote(text + start + 1, text + start + length - 1);
      const from = start + 1 + (isEscaped ? mirror : 0);
      setInt(starts, i, from);
      setInt(
        ends,
        i,
        from + (isEscaped ? unescapeQuotes(text + start + 1, text + start + length - 1, text + from) : length - 2),
      );
    } else if (length < shortest || (length === nullLength && mismatch(text + start, nullText, length) >= length)) {
      setInt(ends, i, start);
      store<u8>(nulls + i, 1);
      any = true;
    }
  }
  return any;
}
