// Moves times between UTC and a zone's clocks, by a cache of the offsets of days. An entry of the cache is three
// numbers: a day, the number of a zone, and the offset that holds in that zone all that day.
import { floatAt, intAt, setFloat } from '../arrays';
import { periodOf } from './times';

const SECONDS_PER_DAY: f64 = 86400;
const ENTRY_BYTES = 12;
/** An odd step, so that the same days of several zones take different entries. */
const ZONE_STEP = 2731;

/** The number of a day's entry in a cache whose size is `mask` + 1. */
export function entryOfDay(day: i32, zone: i32, mask: i32): i32 {
  return (day + zone * ZONE_STEP) & mask;
}

/** Moves the rows from `first` on, and gives the number of the first whose day is not cached, or else `count`. */
export function shiftTimes(
  seconds: usize,
  first: i32,
  count: i32,
  direction: i32,
  zone: i32,
  cache: usize,
  mask: i32,
): i32 {
  for (let row = first; row < count; row++) {
    const day = inline.always(periodOf(floatAt(seconds, row), 1 / SECONDS_PER_DAY));
    const entry = cache + ENTRY_BYTES * inline.always(entryOfDay(day, zone, mask));
    if (intAt(entry, 0) !== day || intAt(entry, 1) !== zone) return row;
    if (intAt(entry, 2) !== 0) setFloat(seconds, row, floatAt(seconds, row) + f64(direction * intAt(entry, 2)));
  }
  return count;
}
