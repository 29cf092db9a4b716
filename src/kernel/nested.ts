// A list or a map is a span of child vectors: the places from its start up to its end.
import { intAt, mismatch, setInt } from './arrays';

/** Whether each span starts where the one before it ends. */
export function areAdjacent(starts: usize, ends: usize, count: i32): bool {
  for (let row = 1; row < count; row++) if (intAt(starts, row) !== intAt(ends, row - 1)) return false;
  return true;
}

/** Lists every place of every span and, if `rows` is given, the row that it belongs to. */
export function listPlaces(starts: usize, ends: usize, count: i32, places: usize, rows: usize): void {
  let listed = 0;
  for (let row = 0; row < count; row++) {
    for (let place = intAt(starts, row); place < intAt(ends, row); place++) {
      if (rows) setInt(rows, listed, row);
      setInt(places, listed++, place);
    }
  }
}

/** Comparing every pair of a longer map's keys would cost more than the caller's own check. */
const MAX_COMPARED_KEYS = 64;

/** False only if no map has one key twice. The keys are text if `keyStarts` is given, and otherwise `width` bytes each. */
export function mayRepeatKeys(
  keys: usize,
  keyStarts: usize,
  keyEnds: usize,
  width: i32,
  starts: usize,
  ends: usize,
  count: i32,
): bool {
  for (let row = 0; row < count; row++) {
    const first = intAt(starts, row);
    const end = intAt(ends, row);
    if (end - first > MAX_COMPARED_KEYS) return true;
    for (let place = first + 1; place < end; place++) {
      const start = keyStarts ? intAt(keyStarts, place) : place * width;
      const length = keyStarts ? intAt(keyEnds, place) - start : width;
      for (let earlier = first; earlier < place; earlier++) {
        const other = keyStarts ? intAt(keyStarts, earlier) : earlier * width;
        if (keyStarts && intAt(keyEnds, earlier) - other !== length) continue;
        if (inline.always(mismatch(keys + start, keys + other, length)) >= length) return true;
      }
    }
  }
  return false;
}
