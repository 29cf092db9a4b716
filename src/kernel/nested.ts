// A list or a map is a span of child vectors: the places from its start up to its end.
import { intAt, setInt } from './arrays';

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
