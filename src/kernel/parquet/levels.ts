// From a leaf column's repetition and definition levels, a byte each, to the NULLs and list bounds of the columns above it.
// An entry starts a value of a column if it repeats at no deeper level than `repetition`, and is defined to `exists`.
import { setInt } from '../arrays';

/** How many of the levels equal `level`. */
export function countLevel(levels: usize, count: i32, level: u8): i32 {
  const wanted = i8x16.splat(level);
  let found = 0;
  let i = 0;
  for (; i + 16 <= count; i += 16) found += popcnt(i8x16.bitmask(i8x16.eq(v128.load(levels + i), wanted)));
  for (; i < count; i++) found += i32(load<u8>(levels + i) === level);
  return found;
}

/** Whether any level is `low` or more, and below `high`. It reads past the end. */
export function hasLevelBetween(levels: usize, count: i32, low: u8, high: u8): bool {
  const lowest = i8x16.splat(low);
  const span = i8x16.splat(high - low);
  for (let i = 0; i < count; i += 16) {
    const found = i8x16.bitmask(i8x16.lt_u(i8x16.sub(v128.load(levels + i), lowest), span));
    if (found) return i + ctz(found) < count;
  }
  return false;
}

/** Sets a flag for each level below `level`. It may write up to sixteen bytes past the end. */
export function flagLevelsBelow(levels: usize, count: i32, level: u8, out: usize): void {
  const limit = i8x16.splat(level);
  for (let i = 0; i < count; i += 16) v128.store(out + i, i8x16.neg(i8x16.lt_u(v128.load(levels + i), limit)));
}

/** How many of the entries come before the start of a row that has `rows` starts before it. */
export function entriesOfRows(repetitions: usize, count: i32, rows: i32): i32 {
  let i = 0;
  for (; i + 16 <= count && rows >= 16; i += 16) {
    rows -= popcnt(i8x16.bitmask(i8x16.eq(v128.load(repetitions + i), i8x16.splat(0))));
  }
  for (; i < count; i++) {
    rows -= i32(load<u8>(repetitions + i) === 0);
    if (rows < 0) return i;
  }
  return count;
}

/** Writes the definition level of each of a column's values, and gives how many values there are. */
export function levelsOfValues(
  repetitions: usize,
  definitions: usize,
  count: i32,
  repetition: u8,
  exists: u8,
  out: usize,
): i32 {
  let values = 0;
  for (let i = 0; i < count; i++) {
    const definition = load<u8>(definitions + i);
    store<u8>(out + values, definition);
    values += i32(u8(load<u8>(repetitions + i)) <= repetition) & i32(definition >= exists);
  }
  return values;
}

/** Writes where each list's elements start, and last their count. `offsets` has room for `count` + 1. */
export function offsetsOfLists(
  repetitions: usize,
  definitions: usize,
  count: i32,
  repetition: u8,
  exists: u8,
  elementExists: u8,
  offsets: usize,
): i32 {
  let lists = 0;
  let elements = 0;
  for (let i = 0; i < count; i++) {
    const repeatsAt = i32(load<u8>(repetitions + i));
    const definition = load<u8>(definitions + i);
    setInt(offsets, lists, elements);
    lists += i32(repeatsAt <= i32(repetition)) & i32(definition >= exists);
    elements += i32(repeatsAt <= i32(repetition) + 1) & i32(definition >= elementExists);
  }
  setInt(offsets, lists, elements);
  return lists;
}
