// MIN and MAX of text. Each group has a slot in one buffer, and moves to a larger one when its value outgrows that.
import { compareBytes, intAt, isNull, setInt } from '../arrays';

// The state that `selectTextExtremes` was last given. A group with no value yet has a capacity of 0.
let held: usize = 0;
let heldLength = 0;
let heldRoom = 0;
let heldStarts: usize = 0;
let heldEnds: usize = 0;
let capacities: usize = 0;

export function selectTextExtremes(
  buffer: usize,
  length: i32,
  room: i32,
  starts: usize,
  ends: usize,
  capacityArray: usize,
): void {
  held = buffer;
  heldLength = length;
  heldRoom = room;
  heldStarts = starts;
  heldEnds = ends;
  capacities = capacityArray;
}

/** How much of the buffer the slots now take. */
export function textExtremeBytes(): i32 {
  return heldLength;
}

/** Gives false if the buffer has no room. A new slot takes at most twice the length, and eight bytes more. */
function hold(group: i32, value: usize, length: i32): bool {
  if (length >= intAt(capacities, group)) {
    const capacity = (max(length + 1, 2 * intAt(capacities, group)) + 7) & ~7;
    if (capacity > heldRoom - heldLength) return false;
    setInt(capacities, group, capacity);
    setInt(heldStarts, group, heldLength);
    heldLength += capacity;
  }
  const start = intAt(heldStarts, group);
  for (let at = 0; at < length; at += 8) store<u64>(held + start + at, load<u64>(value + at));
  setInt(heldEnds, group, start + length);
  return true;
}

/**
 * Takes in the rows from `first` on, and gives the number of the first that there was no room for, or else `count`.
 * It flags each row that it keeps in `won`, if that is given.
 */
export function keepTextExtremes(
  direction: i32,
  groups: usize,
  text: usize,
  starts: usize,
  ends: usize,
  nulls: usize,
  first: i32,
  count: i32,
  won: usize,
): i32 {
  for (let row = first; row < count; row++) {
    if (isNull(nulls, row)) continue;
    const group = intAt(groups, row);
    const value = text + intAt(starts, row);
    const length = intAt(ends, row) - intAt(starts, row);
    const start = intAt(heldStarts, group);
    const order = inline.always(compareBytes(value, length, held + start, intAt(heldEnds, group) - start));
    if (direction * order <= 0 && intAt(capacities, group) !== 0) continue;
    if (!hold(group, value, length)) return row;
    if (won) store<u8>(won + row, 1);
  }
  return count;
}
