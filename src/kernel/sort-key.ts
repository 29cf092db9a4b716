// Each writes one column's part of every row's sort key at the row's cursor, and moves the cursor on.
// `flip` is all ones for a descending column, and otherwise 0. `../spill/sort-key.ts` describes the encoding.
import { floatAt, intAt, isNull, setInt } from './arrays';

const PRESENT: u8 = 2;

function mark(nulls: usize, row: i32, nullMark: u8): u8 {
  return isNull(nulls, row) ? nullMark : PRESENT;
}

export function writeIntKeys(
  values: usize,
  nulls: usize,
  count: i32,
  nullMark: u8,
  flip: i32,
  keys: usize,
  cursors: usize,
): void {
  for (let row = 0; row < count; row++) {
    const at = intAt(cursors, row);
    store<u8>(keys + at, mark(nulls, row, nullMark));
    store<i32>(keys + at, bswap<i32>(intAt(values, row) ^ i32.MIN_VALUE ^ flip), 1);
    setInt(cursors, row, at + 5);
  }
}

/** A double's bits order as unsigned bytes do once the sign bit is set, and for a negative number all are inverted. */
export function writeFloatKeys(
  values: usize,
  nulls: usize,
  count: i32,
  nullMark: u8,
  flip: i32,
  keys: usize,
  cursors: usize,
): void {
  for (let row = 0; row < count; row++) {
    const at = intAt(cursors, row);
    const value = floatAt(values, row);
    const bits = Number.isNaN(value) ? 0x7ff8000000000000 : reinterpret<i64>(value + 0);
    store<u8>(keys + at, mark(nulls, row, nullMark));
    store<i64>(keys + at, inline.always(bswap<i64>(bits ^ ((bits >> 63) | i64.MIN_VALUE) ^ i64(flip))), 1);
    setInt(cursors, row, at + 9);
  }
}

/** Text ends in 0, so 0 and 1 inside it become 1 1 and 1 2. Each row needs sixteen spare bytes. */
export function writeTextKeys(
  text: usize,
  starts: usize,
  ends: usize,
  nulls: usize,
  count: i32,
  nullMark: u8,
  flip: i32,
  keys: usize,
  cursors: usize,
): void {
  const flips = i8x16.splat(i8(flip));
  const two = i8x16.splat(2);
  for (let row = 0; row < count; row++) {
    let to = keys + intAt(cursors, row);
    store<u8>(to++, mark(nulls, row, nullMark));
    for (let at = intAt(starts, row), end = intAt(ends, row); at < end; ) {
      const bytes = v128.load(text + at);
      const plain = min(end - at, ctz(i8x16.bitmask(i8x16.lt_u(bytes, two)) | 0x10000));
      v128.store(to, v128.xor(bytes, flips));
      to += plain;
      at += plain;
      if (plain === 16 || at === end) continue;
      store<u8>(to++, 1 ^ flip);
      store<u8>(to++, (load<u8>(text + at++) + 1) ^ flip);
    }
    store<u8>(to++, flip);
    setInt(cursors, row, i32(to - keys));
  }
}
