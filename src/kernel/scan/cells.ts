// Finds one column's cells in chosen rows of a window that `rows.ts` has indexed.
import { copyText, intAt, mismatch, setInt } from '../arrays';
import { QUOTE } from './rows';

function quotesAt(at: usize): u64 {
  return u64(i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(QUOTE))));
}

/** The offset of the first quote, or one of `length` or more if there is none. Most cells take one turn of the loop. */
function firstQuote(start: usize, length: i32): i32 {
  let at = 0;
  do {
    const from = start + at;
    const quotes =
      quotesAt(from) | (quotesAt(from + 16) << 16) | (quotesAt(from + 32) << 32) | (quotesAt(from + 48) << 48);
    at += i32(ctz(quotes));
    if (quotes) break;
  } while (at < length);
  return at;
}

/** Unlike `copyText`, this leaves alone what follows: the next cell's copy may be there already. */
function copyExactly(to: usize, from: usize, length: i32): void {
  const beyond = v128.load(to + length);
  inline.always(copyText(to, from, length));
  v128.store(to + length, beyond);
}

/** Copies text with each doubled quote made single, and gives the copy's length. */
export function unescapeQuotes(start: usize, length: i32, copy: usize): i32 {
  let copied = 0;
  for (let at = 0; at < length; at++) {
    const run = min(length - at, firstQuote(start + at, length - at) + 1);
    copyExactly(copy + copied, start + at, run);
    copied += run;
    at += run;
  }
  return copied;
}

/** The cuts on both sides of a cell in each of two rows. */
function cutPairs(firstCuts: usize, rowCuts: usize, rows: usize): v128 {
  const low = v128.load64_zero(firstCuts + (intAt(rowCuts, load<i32>(rows)) << 2));
  return v128.load64_lane(firstCuts + (intAt(rowCuts, load<i32>(rows, 4)) << 2), low, 1);
}

/** As `findCells`, for a cell that every row has. */
export function findSureCells(
  cuts: usize,
  rowCuts: usize,
  rows: usize,
  count: i32,
  position: i32,
  starts: usize,
  ends: usize,
): void {
  const firstCuts = cuts + (position << 2);
  let i = 0;
  for (; i < count - 3; i += 4) {
    const low = inline.always(cutPairs(firstCuts, rowCuts, rows + (i << 2)));
    const high = inline.always(cutPairs(firstCuts, rowCuts, rows + (i << 2) + 8));
    v128.store(starts + (i << 2), i32x4.sub(i32x4.shuffle(low, high, 0, 2, 4, 6), i32x4.splat(-1)));
    v128.store(ends + (i << 2), i32x4.shuffle(low, high, 1, 3, 5, 7));
  }
  findCells(cuts, rowCuts, rows + (i << 2), count - i, position, false, starts + (i << 2), ends + (i << 2));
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

/** Passes over cells, four at a time, whose length is not a NULL's and that do not start with `quote`, which may be -1. */
function skipPlainCells(
  text: usize,
  starts: usize,
  ends: usize,
  first: i32,
  count: i32,
  shortest: i32,
  nullLength: i32,
  quote: i32,
): i32 {
  let i = first;
  for (; i < count - 3; i += 4) {
    const at = starts + (i << 2);
    const lengths = i32x4.sub(v128.load(ends + (i << 2)), v128.load(at));
    let doubts = v128.or(i32x4.lt_s(lengths, i32x4.splat(shortest)), i32x4.eq(lengths, i32x4.splat(nullLength)));
    if (quote >= 0) {
      let heads = v128.load8_splat(text + load<i32>(at));
      heads = v128.load8_lane(text + load<i32>(at, 4), heads, 1);
      heads = v128.load8_lane(text + load<i32>(at, 8), heads, 2);
      heads = v128.load8_lane(text + load<i32>(at, 12), heads, 3);
      doubts = v128.or(doubts, i8x16.eq(heads, i8x16.splat(i8(quote))));
    }
    if (v128.any_true(doubts)) break;
  }
  return i;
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
  for (let i = 0, nextSkip = 0; i < count; i++) {
    if (i === nextSkip) {
      i = skipPlainCells(text, starts, ends, i, count, shortest, nullLength, quote);
      nextSkip = i + (i === nextSkip ? 32 : 4);
      if (i === count) break;
    }
    const start = intAt(starts, i);
    const length = intAt(ends, i) - start;
    const head = load<u8>(text + start);
    if (length >= shortest && i32(head) !== quote && head !== nullHead) continue;
    if (length >= shortest && i32(head) === quote) {
      const isEscaped = inline.always(firstQuote(text + start + 1, length - 2)) < length - 2;
      const from = start + 1 + (isEscaped ? mirror : 0);
      setInt(starts, i, from);
      setInt(ends, i, from + (isEscaped ? unescapeQuotes(text + start + 1, length - 2, text + from) : length - 2));
    } else if (length < shortest || (length === nullLength && mismatch(text + start, nullText, length) >= length)) {
      setInt(ends, i, start);
      store<u8>(nulls + i, 1);
      any = true;
    }
  }
  return any;
}
