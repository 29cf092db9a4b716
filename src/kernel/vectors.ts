import { floatAt, intAt, setFloat, setInt } from './arrays';

export function copyMemory(to: usize, from: usize, bytes: usize): void {
  memory.copy(to, from, bytes);
}

export function fillMemory(to: usize, byte: u8, bytes: usize): void {
  memory.fill(to, byte, bytes);
}

export function fillFloats(value: f64, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setFloat(out, i, value);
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

export function gatherInts(values: usize, rows: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setInt(out, i, intAt(values, intAt(rows, i)));
}

export function gatherFloats(values: usize, rows: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setFloat(out, i, floatAt(values, intAt(rows, i)));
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
