// Finding one item in each list or map of a column, without making the lists.
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { DictionaryVector, type FixedVector, type SpanVector } from '../../vectors';
import { flatten } from '../../vectors/encoded';
import type { MemberMarker } from '../../vectors/members';
import { placesAt } from '../../vectors/places';

/** For each row, the place of its last element or key that `mark` marks, if it has one. */
export function placesOfMarked(spans: SpanVector, mark: MemberMarker, allocator: Allocator): Int32Array {
  const { starts, ends, length } = spans;
  const [child] = spans.encodedChildren;
  const lastMarked = (from: Int32Array, to: Int32Array, marks: Int32Array, codes: Int32Array | null): Int32Array => {
    const found = allocator.int32s(length);
    const marking = [inputAddress(codes), inputAddress(marks)] as const;
    kernel.lastMarkedPlaces(inputAddress(from), inputAddress(to), length, ...marking, outputAddress(found));
    return found;
  };
  // The child, or its dictionary, may hold a whole table's items, of which these rows use a few.
  const [values, codes] = child instanceof DictionaryVector ? [child.entries, child.codes] : [child, null];
  if (values.length <= 2 * spans.itemCount()) return lastMarked(starts, ends, mark(flatten(values), allocator), codes);
  const { places } = spans.items(allocator);
  const offsets = spans.packOffsets(zeroed(allocator.int32s(length + 1)));
  const marks = mark(flatten(child.gather(places, allocator)), allocator);
  return placesAt(places, lastMarked(offsets, offsets.subarray(1), marks, null), allocator);
}

/** For each row, the place of its element at the row's index, if it has one. */
export function placesAtIndexes({ starts, ends }: SpanVector, indexes: FixedVector, allocator: Allocator): Int32Array {
  const { kernelLayout, words, nulls, length } = indexes;
  const places = allocator.int32s(length);
  const wanted = [kernelLayout, inputAddress(words), inputAddress(nulls)] as const;
  kernel.placesAtIndexes(inputAddress(starts), inputAddress(ends), ...wanted, length, outputAddress(places));
  return places;
}
