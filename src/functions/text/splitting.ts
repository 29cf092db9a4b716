import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { encodeText } from '../../memory/raw-bytes';
import { arrayOf, mapOf, STRING } from '../../types';
import { type ListVector, MapVector, SpanVector, TextVector, type Vector } from '../../vectors';
import { withUniqueKeys } from '../../vectors/map-keys';
import type { ScalarBinding } from '../definition';

/** Splits at a separator that is plain text. The pieces stay slices of their row's bytes. */
export function splitter(separator: string): (args: readonly Vector[], allocator: Allocator) => ListVector | MapVector {
  const needle = encodeText(separator);
  return ([column], allocator) => {
    const text = column as TextVector;
    const offsets = allocator.int32s(text.length + 1);
    // The pieces are listed as far as there is room, and counted all the same. A wrong guess costs a second pass.
    for (let room = text.length + (text.byteCount() >>> 2); ; ) {
      const [starts, ends] = [allocator.int32s(room), allocator.int32s(room)];
      const input = [
        ...text.addresses(),
        inputAddress(text.nulls),
        text.length,
        inputAddress(needle),
        needle.length,
      ] as const;
      const count = kernel.splitText(
        ...input,
        room,
        outputAddress(starts),
        outputAddress(ends),
        outputAddress(offsets),
      );
      if (count <= room) {
        const pieces = new TextVector(
          STRING,
          text.bytes,
          starts.subarray(0, count),
          ends.subarray(0, count),
          null,
          text.view,
        );
        return SpanVector.packed(arrayOf(STRING), [pieces], offsets, text.nulls);
      }
      room = count;
    }
  };
}

/** `str_to_map`, where both separators are plain text. Keys and values stay slices too. */
export function pairSplitter(between: string, within: string): ScalarBinding['vectorized'] {
  const [split, needle] = [splitter(between), encodeText(within)];
  return (args, allocator) => {
    const lists = split(args, allocator);
    const pairs = lists.children[0] as TextVector;
    const { bytes, starts, ends, length } = pairs;
    const [keyEnds, valueStarts, nulls] = [allocator.int32s(length), allocator.int32s(length), allocator.bytes(length)];
    const output = [outputAddress(keyEnds), outputAddress(valueStarts), outputAddress(nulls)] as const;
    kernel.splitPairs(...pairs.addresses(), length, inputAddress(needle), needle.length, ...output);
    const keys = new TextVector(STRING, bytes, starts, keyEnds);
    const values = new TextVector(STRING, bytes, valueStarts, ends, nulls);

    const listEnds = allocator.int32s(lists.length);
    const spans = [inputAddress(lists.starts), inputAddress(lists.ends), lists.length] as const;
    kernel.dropEmptyTails(inputAddress(starts), inputAddress(ends), ...spans, outputAddress(listEnds));
    return withUniqueKeys(new MapVector(mapOf(STRING, STRING), keys, values, lists.starts, listEnds), allocator);
  };
}
