// Each kernel here writes one column's part of every row's sort key at the row's cursor, and moves the cursor on.
// `flip` is all ones for a descending column, and otherwise 0. `../vectors/sort-key.ts` describes the encoding.
import { floatAt, intAt, isNull, longAt, setInt } from './arrays';
import { FLOAT64, INT32, INT128, widthOf } from './layouts';

const PRESENT: u8 = 2;

function mark(nulls: usize, row: i32, nullMark: u8): u8 {
  return isNull(nulls, row) ? nullMark : PRESENT;
}

/** A double's bits order as a signed integer does, once those of a negative number are inverted but for its sign. */
function orderedBits(value: f64): i64 {
  const bits = Number.isNaN(value) ? 0x7ff8000000000000 : reinterpret<i64>(value + 0);
  return bits ^ ((bits >> 63) >>> 1);
}

/** Numbers are written with their high byte first and their sign bit inverted. */
export function writeNumberKeys(
  layout: i32,
  values: usize,
  nulls: usize,
  count: i32,
  nullMark: u8,
  flip: i32,
  keys: usize,
  cursors: usize,
): void {
  const size = 1 + widthOf(layout);
  for (let row = 0; row < count; row++) {
    const key = keys + intAt(cursors, row);
    setInt(cursors, row, intAt(cursors, row) + size);
    store<u8>(key, mark(nulls, row, nullMark));
    if (layout === INT32) {
      store<i32>(key, bswap<i32>(intAt(values, row) ^ i32.MIN_VALUE ^ flip), 1);
      continue;
    }
    const high =
      layout === FLOAT64 ? orderedBits(floatAt(values, row)) : longAt(values, layout === INT128 ? 2 * row + 1 : row);
    store<i64>(key, inline.always(bswap<i64>(high ^ i64.MIN_VALUE ^ i64(flip))), 1);
    if (layout === INT128) store<i64>(key, inline.always(bswap<i64>(longAt(values, 2 * row) ^ i64(flip))), 9);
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
