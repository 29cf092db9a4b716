// A table of groups by open addressing. A slot is a hash and a group's number, which is -1 in an empty slot.
import { intAt, setInt } from './arrays';

const EMPTY = -1;

/** Neighbouring integers fill runs of eight slots, so a collision steps over the run. Being odd, it reaches every slot. */
const STEP = 9;

/**
 * Gives each row the group in its hash's own slot, lists the rows for which that is not one with their hash, and gives
 * their count. With no branch to guess wrongly, the rows' cache misses overlap, and `findGroups` meets none.
 */
export function guessGroups(slots: usize, mask: i32, hashes: usize, count: i32, groups: usize, missed: usize): i32 {
  for (let row = 0; row < count; row++) {
    const hash = intAt(hashes, row);
    const slot = slots + ((hash & mask) << 3);
    setInt(groups, row, load<i32>(slot, 4) | -i32(load<i32>(slot) !== hash));
  }
  let misses = 0;
  for (let row = 0; row < count; row++) {
    setInt(missed, misses, row);
    misses += i32(intAt(groups, row) === EMPTY);
  }
  return misses;
}

/**
 * Gives each of `rows` the first group with its hash, looking from its entry in `nextSlots`, or else a new group.
 * Lists the rows that made a group at `fresh`, and gives their count.
 */
export function findGroups(
  slots: usize,
  mask: i32,
  groupHashes: usize,
  groupCount: i32,
  rows: usize,
  count: i32,
  hashes: usize,
  nextSlots: usize,
  groups: usize,
  fresh: usize,
): i32 {
  let freshCount = 0;
  for (let i = 0; i < count; i++) {
    const row = intAt(rows, i);
    const hash = intAt(hashes, row);
    let slot = intAt(nextSlots, row) & mask;
    while (intAt(slots, 2 * slot) !== hash && intAt(slots, 2 * slot + 1) !== EMPTY) slot = (slot + STEP) & mask;
    let group = intAt(slots, 2 * slot + 1);
    if (group === EMPTY) {
      group = groupCount + freshCount;
      setInt(slots, 2 * slot, hash);
      setInt(slots, 2 * slot + 1, group);
      setInt(groupHashes, group, hash);
      setInt(fresh, freshCount++, row);
    }
    setInt(groups, row, group);
    setInt(nextSlots, row, slot + STEP);
  }
  return freshCount;
}

export function placeGroups(slots: usize, mask: i32, groupHashes: usize, groupCount: i32): void {
  memory.fill(slots, 0xff, usize(mask + 1) << 3);
  for (let group = 0; group < groupCount; group++) {
    const hash = intAt(groupHashes, group);
    let slot = hash & mask;
    while (intAt(slots, 2 * slot + 1) !== EMPTY) slot = (slot + STEP) & mask;
    setInt(slots, 2 * slot, hash);
    setInt(slots, 2 * slot + 1, group);
  }
}
