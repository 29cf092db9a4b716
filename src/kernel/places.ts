// A place is the number of a row in some vector, or `NOWHERE`, as for a key that a map lacks.
import { intAt, setInt } from './arrays';

export const NOWHERE = -1;

/** Flags the places that are `NOWHERE`, and copies the places with 0 for those. Gives how many it flagged. */
export function flagNowhere(places: usize, count: i32, flags: usize, out: usize): i32 {
  let flagged = 0;
  for (let row = 0; row < count; row++) {
    const place = intAt(places, row);
    store<u8>(flags + row, u8(place === NOWHERE));
    setInt(out, row, place & ~(place >> 31));
    flagged += i32(place === NOWHERE);
  }
  return flagged;
}

/** The integer at each place, or `otherwise`. */
export function intsAtPlaces(values: usize, places: usize, count: i32, otherwise: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    const place = intAt(places, row);
    setInt(out, row, select<i32>(otherwise, intAt(values, place & ~(place >> 31)), place === NOWHERE));
  }
}

/** Replaces each place by 1, or by 0 if it is `NOWHERE`. */
export function markSomewhere(places: usize, count: i32): void {
  for (let row = 0; row < count; row++) setInt(places, row, i32(intAt(places, row) !== NOWHERE));
}
