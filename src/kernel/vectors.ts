// Filling, gathering and listing rows: what every kind of vector is made with.
import { intAt, setInt } from './arrays';

export function copyMemory(to: usize, from: usize, bytes: usize): void {
  memory.copy(to, from, bytes);
}

export function fillMemory(to: usize, byte: u8, bytes: usize): void {
  memory.fill(to, byte, bytes);
}

/** Repeats the `width` bytes at `value`. */
export function fillValues(value: usize, width: i32, count: i32, out: usize): void {
  const pattern = width === 4 ? v128.load32_splat(value) : width === 8 ? v128.load64_splat(value) : v128.load(value);
  const bytes = usize(count) * width;
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) v128.store(out + at, pattern);
  for (; at < bytes; at += width) memory.copy(out + at, value, width);
}

export function countFrom(start: i32, count: i32, out: usize): void {
  let next = i32x4.add(i32x4.splat(start), i32x4(0, 1, 2, 3));
  let i = 0;
  for (; i + 4 <= count; i += 4, next = i32x4.add(next, i32x4.splat(4))) v128.store(out + (i << 2), next);
  for (; i < count; i++) setInt(out, i, start + i);
}

export function isCounting(rows: usize, count: i32): bool {
  for (let i = 0; i < count; i++) if (intAt(rows, i) !== i) return false;
  return true;
}

/** Four rows to a turn, since a turn of a WebAssembly loop costs as much as the copy of one value. */
function gather<T>(values: usize, rows: usize, count: i32, out: usize): void {
  const size = sizeof<T>();
  const end = rows + (count << 2);
  for (; rows + 16 <= end; rows += 16, out += 4 * size) {
    store<T>(out, load<T>(values + load<usize>(rows) * size));
    store<T>(out, load<T>(values + load<usize>(rows, 4) * size), sizeof<T>());
    store<T>(out, load<T>(values + load<usize>(rows, 8) * size), 2 * sizeof<T>());
    store<T>(out, load<T>(values + load<usize>(rows, 12) * size), 3 * sizeof<T>());
  }
  for (; rows < end; rows += 4, out += size) store<T>(out, load<T>(values + load<usize>(rows) * size));
}

/** Gives whether any of the gathered flags is set. */
export function gatherFlags(flags: usize, rows: usize, count: i32, out: usize): bool {
  gather<u8>(flags, rows, count, out);
  return hasAnyFlag(out, count);
}

/** Copies the values of the given rows, each `width` bytes long. */
export function gatherValues(values: usize, width: i32, rows: usize, count: i32, out: usize): void {
  if (width === 4) gather<i32>(values, rows, count, out);
  else if (width === 8) gather<i64>(values, rows, count, out);
  else gather<v128>(values, rows, count, out);
}

/** Writes `first`, `first + step` and so on to the given rows. */
export function scatterSequence(first: i32, step: i32, rows: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setInt(out, intAt(rows, i), first + i * step);
}

/** A bit for each of the sixteen flags from `row` on that is set, and lies before `count`. */
function flagBits(flags: usize, row: i32, count: i32): i32 {
  return i8x16.bitmask(i8x16.shl(v128.load(flags + row), 7)) & ((1 << min(count - row, 16)) - 1);
}

export function hasAnyFlag(flags: usize, count: i32): bool {
  for (let row = 0; row < count; row += 16) if (inline.always(flagBits(flags, row, count))) return true;
  return false;
}

export function zeroFlagged(values: usize, width: i32, flags: usize, count: i32): void {
  for (let first = 0; first < count; first += 16) {
    for (let bits = inline.always(flagBits(flags, first, count)); bits; bits &= bits - 1) {
      const value = values + (first + ctz(bits)) * width;
      if (width === 4) store<i32>(value, 0);
      else if (width === 8) store<i64>(value, 0);
      else v128.store(value, i64x2.splat(0));
    }
  }
}

export function uniteFlags(a: usize, b: usize, count: i32, out: usize): void {
  let at = 0;
  for (; at + 16 <= count; at += 16) v128.store(out + at, v128.or(v128.load(a + at), v128.load(b + at)));
  for (; at < count; at++) store<u8>(out + at, load<u8>(a + at) | load<u8>(b + at));
}

export function setFlags(flags: usize, rows: usize, count: i32): void {
  for (let i = 0; i < count; i++) store<u8>(flags + intAt(rows, i), 1);
}

/** Lists those of `rows`, or without them of all rows, whose flag is `wanted`, and gives how many there are. */
export function rowsFlagged(flags: usize, wanted: u8, rows: usize, count: i32, out: usize): i32 {
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const row = rows ? intAt(rows, i) : i;
    setInt(out, kept, row);
    kept += i32(load<u8>(flags + row) === wanted);
  }
  return kept;
}

/**
 * A stable counting sort of the rows by `(ids[row] >>> shift) & mask`. `ends` must hold one more zero than there are
 * ids, and is left holding where each id's rows end.
 */
export function sortById(ids: usize, count: i32, shift: i32, mask: i32, idCount: i32, ends: usize, out: usize): void {
  for (let row = 0; row < count; row++) {
    const next = ((intAt(ids, row) >>> shift) & mask) + 1;
    setInt(ends, next, intAt(ends, next) + 1);
  }
  for (let id = 0; id < idCount; id++) setInt(ends, id + 1, intAt(ends, id + 1) + intAt(ends, id));
  for (let row = 0; row < count; row++) {
    const id = (intAt(ids, row) >>> shift) & mask;
    const to = intAt(ends, id);
    setInt(out, to, row);
    setInt(ends, id, to + 1);
  }
}
