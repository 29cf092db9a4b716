// Finds one column's cells in chosen rows. The arrays below hold one batch, and are shared with `convert.ts`.
import { cuts, mirrorDistance, QUOTE, rowCuts } from './rows';

export const MAX_CELLS = 2048;
export const MAX_NULL_TEXT = 256;

export const ROWS = memory.data(MAX_CELLS * 4);
export const STARTS = memory.data(MAX_CELLS * 4);
export const ENDS = memory.data(MAX_CELLS * 4);
export const NULLS = memory.data(MAX_CELLS);
export const NULL_TEXT = memory.data(MAX_NULL_TEXT);

function isNullText(start: usize, length: usize): bool {
  return length === 0 || (load<u8>(start) === load<u8>(NULL_TEXT) && memory.compare(start, NULL_TEXT, length) === 0);
}

function hasQuote(start: usize, end: usize): bool {
  for (let at = start; at < end; at += 16) {
    const quotes = i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(QUOTE)));
    if (quotes) return at + usize(ctz(quotes)) < end;
  }
  return false;
}

/** Copies text to its mirror with each doubled quote made single, and gives the copy's end. It can be done twice. */
function unescapeQuotes(start: usize, end: usize): usize {
  let to = start + mirrorDistance;
  for (let at = start; at < end; at++) {
    const byte = load<u8>(at);
    store<u8>(to++, byte);
    at += usize(byte === QUOTE);
  }
  return to;
}

/**
 * Fills `STARTS`, `ENDS` and `NULLS` for the cell at `position` of each of `ROWS`, and gives the count of NULLs.
 * With `quoted`, the rules are CSV's. With `takesRest`, the cell runs to the end of its row.
 */
export function locateCells(count: i32, position: u32, quoted: bool, takesRest: bool, nullLength: u32): i32 {
  const cutList = cuts;
  const rowList = rowCuts;
  let nullCount = 0;
  for (let i = 0; i < count; i++) {
    const row = rowList + (load<u32>(i << 2, ROWS) << 2);
    const cut = load<u32>(row) + position;
    const lastCut = load<u32>(row, 4);
    let start: usize = 0;
    let end: usize = 0;
    let isNull = cut >= lastCut;
    if (!isNull) {
      start = load<u32>(cutList + (cut << 2)) + 1;
      end = load<u32>(cutList + ((takesRest ? lastCut : cut + 1) << 2));
      if (quoted && load<u8>(start) === QUOTE) {
        start++;
        end--;
        if (hasQuote(start, end)) {
          end = unescapeQuotes(start, end);
          start += mirrorDistance;
        }
      } else if (quoted && start === end) isNull = true;
      else if (end - start === nullLength && isNullText(start, nullLength)) isNull = true;
    }
    store<u32>(i << 2, start, STARTS);
    store<u32>(i << 2, isNull ? start : end, ENDS);
    store<u8>(i, u8(isNull), NULLS);
    nullCount += i32(isNull);
  }
  return nullCount;
}
