import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { encodeText } from '../../memory/raw-bytes';
import { arrayOf, STRING } from '../../types';
import { SpanVector, TextVector } from '../../vectors';
import type { ScalarBinding } from '../definition';

/** Splits at a separator that is plain text. The pieces stay slices of their row's bytes. */
export function splitter(separator: string): ScalarBinding['vectorized'] {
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
