// Finding one item in each list or map of a column, without making the lists.
import type { Allocator } from '../../memory';
import { DictionaryVector, type SpanVector, type Vector } from '../../vectors';
import { builderOf } from '../../vectors/builder';
import type { MemberMarker } from '../../vectors/members';
import { withoutRepeats } from '../../vectors/repeats';

export const NOT_FOUND = -1;

/** For each row, the place of its last element or key that `mark` marks. */
export function placesOfMarked(spans: SpanVector, mark: MemberMarker, allocator: Allocator): Int32Array {
  const {
    starts,
    ends,
    length,
    children: [child],
  } = spans;
  // The child may hold a whole table's items, of which these rows use a few.
  const searchesAll = child.length <= 2 * spans.itemCount();
  const marks = mark(searchesAll ? child : child.gather(spans.items(allocator).places, allocator), allocator);
  const found = allocator.int32s(length);
  for (let row = 0, listed = 0; row < length; row++) {
    found[row] = NOT_FOUND;
    for (let place = starts[row]; place < ends[row]; place++) {
      if (marks[searchesAll ? place : listed++]) found[row] = place;
    }
  }
  return found;
}

/** The items at those places, and NULL for each that was not found. It overwrites `places`. */
export function itemsAt(child: Vector, places: Int32Array, allocator: Allocator): DictionaryVector {
  if (!places.includes(NOT_FOUND)) return new DictionaryVector(child, places, allocator);
  const found = allocator.int32s(places.length);
  let count = 0;
  for (let row = 0; row < places.length; row++) {
    if (places[row] !== NOT_FOUND) found[count++] = places[row];
    places[row] = places[row] === NOT_FOUND ? 0 : count;
  }
  const items = new DictionaryVector(child, found.subarray(0, count), allocator);
  const distinct = withoutRepeats(items, allocator);
  if (distinct) places.set(places.map((code) => code && 1 + distinct.codes[code - 1]));
  const entries = builderOf(child.type, allocator);
  entries.push(null);
  entries.append(distinct?.entries ?? items.flat());
  return new DictionaryVector(entries.vector(), places, allocator);
}
