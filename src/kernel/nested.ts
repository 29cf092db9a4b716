// A list or a map is a span of child vectors: the places from its start up to its end.
import { intAt, isNull, mismatch, setInt } from './arrays';
import { lowWord } from './layouts';
import { NOWHERE } from './places';

/** Whether each span starts where the one before it ends. */
export function areAdjacent(starts: usize, ends: usize, count: i32): bool {
  for (let row = 1; row < count; row++) if (intAt(starts, row) !== intAt(ends, row - 1)) return false;
  return true;
}

/** Lists every place of every span, and the row that it belongs to. It may write four numbers past the end of each. */
export function listPlaces(starts: usize, ends: usize, count: i32, places: usize, rows: usize): void {
  let listed = 0;
  for (let row = 0; row < count; row++) {
    const start = intAt(starts, row);
    const size = intAt(ends, row) - start;
    let at = 0;
    // Most lists take one turn of this loop, so the processor predicts its end well.
    do {
      v128.store(places + ((listed + at) << 2), i32x4.add(i32x4.splat(start + at), i32x4(0, 1, 2, 3)));
      v128.store(rows + ((listed + at) << 2), i32x4.splat(row));
      at += 4;
    } while (at < size);
    listed += size;
  }
}

/** Notes where each span would end if they lay end to end, counting on from `offsets[0]`. */
export function packOffsets(starts: usize, ends: usize, count: i32, offsets: usize): void {
  let end = intAt(offsets, 0);
  for (let row = 0; row < count; row++) {
    end += intAt(ends, row) - intAt(starts, row);
    setInt(offsets, row + 1, end);
  }
}

/** For columns that lie one after another: the places of each row's values in turn, and where each row's start. */
export function interleavePlaces(columns: i32, count: i32, places: usize, offsets: usize): void {
  for (let row = 0; row <= count; row++) setInt(offsets, row, row * columns);
  for (let column = 0; column < columns; column++) {
    for (let row = 0; row < count; row++) setInt(places, row * columns + column, column * count + row);
  }
}

/** Each span's count of items, or -1 for a NULL. */
export function measureSpans(starts: usize, ends: usize, nulls: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    setInt(out, row, isNull(nulls, row) ? -1 : intAt(ends, row) - intAt(starts, row));
  }
}

/** Copies the spans, and gives each empty one the single place `NOWHERE`. */
export function padEmptySpans(starts: usize, ends: usize, count: i32, outStarts: usize, outEnds: usize): void {
  for (let row = 0; row < count; row++) {
    const isEmpty = intAt(starts, row) === intAt(ends, row);
    setInt(outStarts, row, select<i32>(NOWHERE, intAt(starts, row), isEmpty));
    setInt(outEnds, row, select<i32>(NOWHERE + 1, intAt(ends, row), isEmpty));
  }
}

/** The place of each span's item at an index, which is an integer of any layout. */
export function placesAtIndexes(
  starts: usize,
  ends: usize,
  layout: i32,
  indexes: usize,
  nulls: usize,
  count: i32,
  out: usize,
): void {
  for (let row = 0; row < count; row++) {
    const index = inline.always(lowWord(layout, indexes, row));
    const isInside = u64(index) < u64(intAt(ends, row) - intAt(starts, row));
    setInt(out, row, select<i32>(intAt(starts, row) + i32(index), NOWHERE, isInside && !isNull(nulls, row)));
  }
}

/** The last marked place of each span. With `codes`, the marks are those of a dictionary's entries. */
export function lastMarkedPlaces(starts: usize, ends: usize, count: i32, codes: usize, marks: usize, out: usize): void {
  for (let row = 0; row < count; row++) {
    const end = intAt(ends, row);
    let found = NOWHERE;
    for (let place = intAt(starts, row); place < end; place++) {
      found = select<i32>(place, found, intAt(marks, codes ? intAt(codes, place) : place));
    }
    setInt(out, row, found);
  }
}

/** Whether a span has one code twice. Every code is below 64. */
export function repeatsCodes(codes: usize, starts: usize, ends: usize, count: i32): bool {
  for (let row = 0; row < count; row++) {
    const end = intAt(ends, row);
    let seen: u64 = 0;
    for (let place = intAt(starts, row); place < end; place++) seen |= u64(1) << u64(intAt(codes, place));
    if (i32(popcnt(seen)) < end - intAt(starts, row)) return true;
  }
  return false;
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
