// Filling, gathering and listing rows: what every kind of vector is made with.
import { intAt, longAt, setInt, setLong } from './arrays';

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
  for (let i = 0; i < count; i++) setInt(out, i, start + i);
}

export function isCounting(rows: usize, count: i32): bool {
  for (let i = 0; i < count; i++) if (intAt(rows, i) !== i) return false;
  return true;
}

/** Gives whether any of the gathered flags is set. */
export function gatherFlags(flags: usize, rows: usize, count: i32, out: usize): bool {
  let any: u8 = 0;
  for (let i = 0; i < count; i++) {
    const flag = load<u8>(flags + intAt(rows, i));
    store<u8>(out + i, flag);
    any |= flag;
  }
  return any !== 0;
}

/** Copies the values of the given rows, each `width` bytes long. */
export function gatherValues(values: usize, width: i32, rows: usize, count: i32, out: usize): void {
  if (width === 4) for (let i = 0; i < count; i++) setInt(out, i, intAt(values, intAt(rows, i)));
  else if (width === 8) for (let i = 0; i < count; i++) setLong(out, i, longAt(values, intAt(rows, i)));
  else for (let i = 0; i < count; i++) v128.store(out + (i << 4), v128.load(values + (intAt(rows, i) << 4)));
}

/** Writes `first`, `first + step` and so on to the given rows. */
export function scatterSequence(first: i32, step: i32, rows: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setInt(out, intAt(rows, i), first + i * step);
}

export function zeroFlagged(values: usize, width: i32, flags: usize, count: i32): void {
  for (let row = 0; row < count; row++) {
    if (load<u8>(flags + row)) for (let at = 0; at < width; at += 4) store<i32>(values + row * width + at, 0);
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
