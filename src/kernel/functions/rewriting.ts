// Functions that change the characters of text. Each serves the usual characters, and flags the other rows as unsure.
import { copyText, intAt, setInt } from '../arrays';

/** In a table of bytes, this drops the byte. No ASCII character maps to it, and its own entry is not used. */
const DROPPED: u8 = 0xff;

function isAscii(start: usize, end: usize): bool {
  let at = start;
  while (at < end && i8x16.bitmask(v128.load(at)) === 0) at += 16;
  return at >= end || at + ctz(i8x16.bitmask(v128.load(at))) >= end;
}

function continues(at: usize): bool {
  return (load<u8>(at) & 0xc0) === 0x80;
}

/** Copies the values end to end, with each byte replaced by its entry in the table. */
export function translateTexts(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  table: usize,
  packed: usize,
  offsets: usize,
): void {
  let length = 0;
  setInt(offsets, 0, 0);
  for (let row = 0; row < count; row++) {
    const end = text + intAt(ends, row);
    for (let at = text + intAt(starts, row); at < end; at++) {
      const byte = load<u8>(at);
      const entry = load<u8>(table + byte);
      store<u8>(packed + length, entry);
      length += i32(entry !== DROPPED) | i32(byte === DROPPED);
    }
    setInt(offsets, row + 1, length);
  }
}

/** Copies the values end to end, each with its last byte first, which is right for ASCII. */
export function reverseTexts(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  packed: usize,
  sliceStarts: usize,
  sliceEnds: usize,
  unsure: usize,
): void {
  let length = 0;
  for (let row = 0; row < count; row++) {
    const start = text + intAt(starts, row);
    const end = text + intAt(ends, row);
    setInt(sliceStarts, row, length);
    for (let at = end; at > start; ) store<u8>(packed + length++, load<u8>(--at));
    setInt(sliceEnds, row, length);
    store<u8>(unsure + row, u8(!isAscii(start, end)));
  }
}

/** Pads or cuts ASCII to `width` bytes. `padding` holds as many, and the rows of the output lie end to end. */
export function padTexts(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  padsLeft: bool,
  padding: usize,
  width: i32,
  out: usize,
  unsure: usize,
): void {
  for (let row = 0; row < count; row++, out += width) {
    const start = text + intAt(starts, row);
    const kept = min(width, intAt(ends, row) - intAt(starts, row));
    const firstLength = padsLeft ? width - kept : kept;
    inline.always(copyText(out, padsLeft ? padding : start, firstLength));
    inline.always(copyText(out + firstLength, padsLeft ? start : padding, width - firstLength));
    store<u8>(unsure + row, u8(!inline.always(isAscii(start, start + kept))));
  }
}

/**
 * Changes the case of what is not ASCII, in place. The table gives the two bytes that replace each character of two, or 0.
 * The Chinese and Japanese scripts have no case. Gives false at any other character.
 */
function recase(at: usize, end: usize, table: usize): bool {
  while (at < end) {
    const high = i8x16.bitmask(v128.load(at));
    at += ctz(high | 0x10000);
    if (high === 0 || at >= end) continue;
    const lead = u32(load<u8>(at));
    if (at + 1 >= end || !continues(at + 1)) return false;
    if (lead - 0xe3 <= 0xe9 - 0xe3 && at + 2 < end && continues(at + 2)) at += 3;
    else {
      const changed =
        lead - 0xc0 < 0x20 ? load<u16>(table + ((((lead & 0x1f) << 6) | (load<u8>(at, 1) & 0x3f)) << 1)) : 0;
      if (changed === 0) return false;
      store<u16>(at, changed);
      at += 2;
    }
  }
  return true;
}

/** Changes the listed rows. Those that it gives up on stay in the list, and it gives their count. */
export function recaseTexts(text: usize, starts: usize, ends: usize, rows: usize, count: i32, table: usize): i32 {
  let left = 0;
  for (let i = 0; i < count; i++) {
    const row = intAt(rows, i);
    if (!recase(text + intAt(starts, row), text + intAt(ends, row), table)) setInt(rows, left++, row);
  }
  return left;
}
