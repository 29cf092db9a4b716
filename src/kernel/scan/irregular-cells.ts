// Cleans the CSV cells that `cleanCells` cannot: those with escapes, with another quote, or with stray quotes.
import { intAt, mismatch, setInt } from '../arrays';

/** Empties the cells that hold exactly this text, which makes them NULL. */
export function emptyCellsEqualTo(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  marker: usize,
  length: i32,
): void {
  for (let i = 0; i < count; i++) {
    const start = intAt(starts, i);
    if (intAt(ends, i) - start === length && mismatch(text + start, marker, length) >= length) setInt(ends, i, start);
  }
}

/** Whether quotes open and close the cell, and each one between them is doubled or escaped. */
function isEnclosed(start: usize, end: usize, quote: i32, escapeByte: i32): bool {
  if (i32(load<u8>(start)) !== quote) return false;
  for (let at = start + 1; at < end; at++) {
    const byte = i32(load<u8>(at));
    if (byte === quote && at + 1 === end) return true;
    if (byte === quote && i32(load<u8>(at, 1)) !== quote) return false;
    if (byte === quote || byte === escapeByte) at++;
  }
  return false;
}

/** The tab, line feed or carriage return that database dumps spell with this letter, or -1. */
function controlOf(letter: i32): i32 {
  return letter === 0x74 ? 9 : letter === 0x6e ? 10 : letter === 0x72 ? 13 : -1;
}

/**
 * Copies each cell `mirror` bytes up, without its quotes and escapes. Flags the empty ones as NULL, and gives whether
 * there are any. An escape before an ordinary character is text, so that `"C:\data"` loses nothing.
 */
export function cleanIrregularCells(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  mirror: i32,
  delimiter: i32,
  quote: i32,
  escapeByte: i32,
  nulls: usize,
): bool {
  let any = false;
  for (let i = 0; i < count; i++) {
    const start = text + intAt(starts, i);
    const end = text + intAt(ends, i);
    store<u8>(nulls + i, end <= start);
    if (end <= start) {
      setInt(ends, i, intAt(starts, i));
      any = true;
      continue;
    }
    const enclosed = isEnclosed(start, end, quote, escapeByte);
    const last = end - 1 - usize(enclosed);
    let copy = start + mirror;
    for (let at = start + usize(enclosed); at <= last; at++) {
      let byte = i32(load<u8>(at));
      if (enclosed && byte === quote) at++;
      else if (byte === escapeByte && at < last) {
        const next = i32(load<u8>(at, 1));
        const isSpecial = next === quote || next === escapeByte || next === delimiter || next === 10 || next === 13;
        const meant = isSpecial ? next : enclosed ? -1 : controlOf(next);
        if (meant >= 0) {
          byte = meant;
          at++;
        }
      }
      store<u8>(copy++, byte);
    }
    setInt(starts, i, i32(start - text) + mirror);
    setInt(ends, i, i32(copy - text));
  }
  return any;
}
