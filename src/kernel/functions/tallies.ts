// Counts how often each group has each value, for exact percentiles. A tally is a pair of doubles: a value and its count.
// All groups share one hash table, whose slots hold the numbers of entries, counted from 1. An entry is a tally, its
// group, and the number of that group's previous entry. A group's chain is its latest entry's number, and its length.
import { floatAt, intAt, isNull, longAt, setFloat, setInt } from '../arrays';

const TALLY_BYTES = 16;
const ENTRY_BYTES = 24;
// The words of an entry after its tally.
const GROUP = 4;
const PREVIOUS = 5;

const GOLDEN: u64 = 0x9e3779b97f4a7c15;

// The table that `selectTallies` was last given.
let entries: usize = 0;
let size = 0;
let slots: usize = 0;
let slotMask = 0;
let chains: usize = 0;

/** Chooses the table that the calls which follow work on. Its count of slots is a power of two. */
export function selectTallies(
  entryArray: usize,
  entryCount: i32,
  slotArray: usize,
  slotCount: i32,
  chainArray: usize,
): void {
  entries = entryArray;
  size = entryCount;
  slots = slotArray;
  slotMask = slotCount - 1;
  chains = chainArray;
}

function entryAt(number: i32): usize {
  return entries + (number - 1) * ENTRY_BYTES;
}

/** The slot that has this entry, or else the empty one that would take it. */
function slotOf(group: i32, value: f64): i32 {
  const product = (rotl<u64>(reinterpret<u64>(value), 32) + u64(group) * GOLDEN) * GOLDEN;
  let slot = i32(((product ^ (product >> 32)) * GOLDEN) >> 32) & slotMask;
  for (; intAt(slots, slot) !== 0; slot = (slot + 1) & slotMask) {
    const entry = entryAt(intAt(slots, slot));
    if (floatAt(entry, 0) === value && intAt(entry, GROUP) === group) break;
  }
  return slot;
}

function tally(group: i32, value: f64, count: f64): void {
  const slot = inline.always(slotOf(group, value));
  if (intAt(slots, slot) !== 0) {
    const known = entryAt(intAt(slots, slot));
    setFloat(known, 1, floatAt(known, 1) + count);
    return;
  }
  const entry = entryAt(++size);
  setInt(slots, slot, size);
  setFloat(entry, 0, value);
  setFloat(entry, 1, count);
  setInt(entry, GROUP, group);
  setInt(entry, PREVIOUS, intAt(chains, 2 * group));
  setInt(chains, 2 * group, size);
  setInt(chains, 2 * group + 1, intAt(chains, 2 * group + 1) + 1);
}

/** Fills in slots that are all empty. */
export function indexTallies(): void {
  for (let number = 1; number <= size; number++)
    setInt(slots, slotOf(intAt(entryAt(number), GROUP), floatAt(entryAt(number), 0)), number);
}

/**
 * Adds 64-bit integers, and gives the count of entries. A percentile is a double, so they are rounded at once.
 * Those of up to `bits` bits, in the first `gridGroups` groups, need no hashing: they are counted in a grid of 32-bit cells.
 */
export function tallyIntegers(
  groups: usize,
  values: usize,
  nulls: usize,
  count: i32,
  grid: usize,
  gridGroups: i32,
  bits: i32,
): i32 {
  for (let row = 0; row < count; row++) {
    if (isNull(nulls, row)) continue;
    const group = intAt(groups, row);
    const value = longAt(values, row);
    if (group < gridGroups && value >> bits === 0) {
      const cell = (group << bits) + i32(value);
      setInt(grid, cell, intAt(grid, cell) + 1);
    } else inline.always(tally(group, f64(value), 1));
  }
  return size;
}

/** Moves the counts of some cells of the grid to the table, and gives the count of entries. */
export function tallyCells(grid: usize, first: i32, end: i32, bits: i32): i32 {
  for (let cell = first; cell < end; cell++) {
    if (intAt(grid, cell) !== 0) tally(cell >> bits, f64(cell & ((1 << bits) - 1)), f64(intAt(grid, cell)));
    setInt(grid, cell, 0);
  }
  return size;
}

/** Adds lists of doubles that `listTallies` made, and gives the count of entries. */
export function mergeTallies(groups: usize, doubles: usize, starts: usize, ends: usize, count: i32): i32 {
  for (let row = 0; row < count; row++) {
    for (let at = intAt(starts, row); at < intAt(ends, row); at += 2)
      tally(intAt(groups, row), floatAt(doubles, at), floatAt(doubles, at + 1));
  }
  return size;
}

/** Writes where each group's list of doubles will start, and where the last will end. */
export function measureTallies(groups: usize, count: i32, offsets: usize): void {
  setInt(offsets, 0, 0);
  for (let row = 0; row < count; row++)
    setInt(offsets, row + 1, intAt(offsets, row) + 2 * intAt(chains, 2 * intAt(groups, row) + 1));
}

/** Copies out the groups' tallies, end to end. */
export function listTallies(groups: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    for (let number = intAt(chains, 2 * intAt(groups, row)); number !== 0; number = intAt(entryAt(number), PREVIOUS)) {
      v128.store(out, v128.load(entryAt(number)));
      out += TALLY_BYTES;
    }
  }
}

/** The value that would be at a rank, from 0, if the tallies were spelt out and sorted. It reorders them, by quickselect. */
export function valueAtRank(tallies: usize, count: i32, rank: f64): f64 {
  let random: u64 = 1;
  while (count > 1) {
    random = random * GOLDEN + 1;
    const pivot = floatAt(tallies, 2 * i32(((random >> 32) * u64(count)) >> 32));
    let smaller = 0;
    let below: f64 = 0;
    let equal: f64 = 0;
    for (let index = 0; index < count; index++) {
      const moved = v128.load(tallies + index * TALLY_BYTES);
      const isSmaller = f64x2.extract_lane(moved, 0) < pivot;
      if (f64x2.extract_lane(moved, 0) === pivot) equal = f64x2.extract_lane(moved, 1);
      // Swapping every tally saves a branch that could not be predicted.
      v128.store(tallies + index * TALLY_BYTES, v128.load(tallies + smaller * TALLY_BYTES));
      v128.store(tallies + smaller * TALLY_BYTES, moved);
      smaller += i32(isSmaller);
      below += f64(isSmaller) * f64x2.extract_lane(moved, 1);
    }
    if (rank < below) count = smaller;
    else if (rank < below + equal) return pivot;
    else {
      tallies += smaller * TALLY_BYTES;
      count -= smaller;
      rank -= below;
    }
  }
  return floatAt(tallies, 0);
}
