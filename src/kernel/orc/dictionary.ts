// The dictionary of a text column that is being written. Its entries lie end to end in `bytes`, each from its own
// offset to the next. A slot of its hash table is a hash and the entry's number plus one, or zeros if it is free.
import { compareBytes, copyText, intAt, mismatch, setInt, setLong } from '../arrays';

/** Gives each text the code of its entry, adding those that are new, and gives how many entries there then are. */
export function orcIntern(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  hashes: usize,
  slots: usize,
  slotCount: i32,
  bytes: usize,
  offsets: usize,
  size: i32,
  codes: usize,
): i32 {
  for (let row = 0; row < count; row++) {
    const hash = intAt(hashes, row);
    const value = text + intAt(starts, row);
    const length = intAt(ends, row) - intAt(starts, row);
    let slot = hash & (slotCount - 1);
    let code = intAt(slots, 2 * slot + 1) - 1;
    while (
      code >= 0 &&
      !(intAt(slots, 2 * slot) === hash && inline.always(isEntry(bytes, offsets, code, value, length)))
    ) {
      slot = (slot + 1) & (slotCount - 1);
      code = intAt(slots, 2 * slot + 1) - 1;
    }
    if (code < 0) {
      code = size++;
      copyText(bytes + intAt(offsets, code), value, length);
      setInt(offsets, size, intAt(offsets, code) + length);
      setInt(slots, 2 * slot, hash);
      setInt(slots, 2 * slot + 1, size);
    }
    setInt(codes, row, code);
  }
  return size;
}

function isEntry(bytes: usize, offsets: usize, code: i32, value: usize, length: i32): bool {
  const start = intAt(offsets, code);
  return intAt(offsets, code + 1) - start === length && inline.always(mismatch(bytes + start, value, length)) >= length;
}

/** Moves the slots to a larger table, which is all zeros. */
export function orcRehash(old: usize, oldCount: i32, slots: usize, slotCount: i32): void {
  for (let i = 0; i < oldCount; i++) {
    if (intAt(old, 2 * i + 1) === 0) continue;
    let slot = intAt(old, 2 * i) & (slotCount - 1);
    while (intAt(slots, 2 * slot + 1) !== 0) slot = (slot + 1) & (slotCount - 1);
    setLong(slots, slot, load<i64>(old + (i << 3)));
  }
}

/** Lists the entries in `order` by a merge sort of their bytes, and gives each its place in that list in `ranks`. */
export function orcSortEntries(bytes: usize, offsets: usize, size: i32, order: usize, ranks: usize): void {
  for (let code = 0; code < size; code++) setInt(order, code, code);
  for (let width = 1; width < size; width *= 2) {
    memory.copy(ranks, order, size << 2);
    for (let start = 0; start < size; start += 2 * width) {
      merge(bytes, offsets, ranks, start, min(size, start + width), min(size, start + 2 * width), order);
    }
  }
  for (let rank = 0; rank < size; rank++) setInt(ranks, intAt(order, rank), rank);
}

function merge(bytes: usize, offsets: usize, codes: usize, start: i32, middle: i32, end: i32, out: usize): void {
  for (let i = start, left = start, right = middle; i < end; i++) {
    const takesLeft =
      right === end || (left < middle && isBefore(bytes, offsets, intAt(codes, left), intAt(codes, right)));
    setInt(out, i, intAt(codes, takesLeft ? left++ : right++));
  }
}

function isBefore(bytes: usize, offsets: usize, a: i32, b: i32): bool {
  const aStart = intAt(offsets, a);
  const bStart = intAt(offsets, b);
  const aLength = intAt(offsets, a + 1) - aStart;
  return compareBytes(bytes + aStart, aLength, bytes + bStart, intAt(offsets, b + 1) - bStart) < 0;
}
