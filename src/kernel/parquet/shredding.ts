// From nested vectors to a leaf's entries, a level at a time. An entry has two levels, of a byte each, and a place in the
// vector that has been reached, which is negative once the entry has ended in a NULL or an empty list.
import { intAt, isNull, setInt } from '../arrays';

const ENDED = -1;

/** Ends the entries whose value is NULL, and raises the definition level of the others. */
export function enterOptional(
  definitions: usize,
  places: usize,
  count: i32,
  nulls: usize,
  outDefinitions: usize,
  outPlaces: usize,
): void {
  for (let i = 0; i < count; i++) {
    const place = intAt(places, i);
    const isPresent = place !== ENDED && !isNull(nulls, place);
    store<u8>(outDefinitions + i, load<u8>(definitions + i) + u8(isPresent));
    setInt(outPlaces, i, isPresent ? place : ENDED);
  }
}

/** Does the same where no value is NULL, so the places stay as they are. */
export function enterPresent(definitions: usize, places: usize, count: i32, outDefinitions: usize): void {
  let i = 0;
  for (; i + 16 <= count; i += 16) {
    const at = places + (i << 2);
    const first = i16x8.narrow_i32x4_s(v128.load(at), v128.load(at, 16));
    const second = i16x8.narrow_i32x4_s(v128.load(at, 32), v128.load(at, 48));
    const isPresent = i8x16.gt_s(i8x16.narrow_i16x8_s(first, second), i8x16.splat(i8(ENDED)));
    v128.store(outDefinitions + i, i8x16.sub(v128.load(definitions + i), isPresent));
  }
  for (; i < count; i++) store<u8>(outDefinitions + i, load<u8>(definitions + i) + u8(intAt(places, i) !== ENDED));
}

/** Gives each list an entry for each of its items, of which all but the first repeat at `level`. Gives their count. */
export function enterLists(
  repetitions: usize,
  definitions: usize,
  places: usize,
  count: i32,
  starts: usize,
  ends: usize,
  level: u8,
  outRepetitions: usize,
  outDefinitions: usize,
  outPlaces: usize,
): i32 {
  let written = 0;
  for (let i = 0; i < count; i++) {
    const place = intAt(places, i);
    const start = place === ENDED ? 0 : intAt(starts, place);
    const length = place === ENDED ? 0 : intAt(ends, place) - start;
    for (let item = 0; item < max(length, 1); item++, written++) {
      store<u8>(outRepetitions + written, item === 0 ? load<u8>(repetitions + i) : level);
      store<u8>(outDefinitions + written, load<u8>(definitions + i) + u8(length > 0));
      setInt(outPlaces, written, length > 0 ? start + item : ENDED);
    }
  }
  return written;
}

/** Lists the places of the entries that have not ended, and gives their count. */
export function listPresent(places: usize, count: i32, out: usize): i32 {
  let listed = 0;
  for (let i = 0; i < count; i++) {
    setInt(out, listed, intAt(places, i));
    listed += i32(intAt(places, i) !== ENDED);
  }
  return listed;
}
