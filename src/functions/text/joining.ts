import { LIMITS } from '../../errors/limits';
import { copy, inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { byteSource, SLACK } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import { STRING } from '../../types';
import { SpanVector, TextVector, type Vector } from '../../vectors';
import type { ScalarBinding } from '../definition';

const stringsOf = (part: Vector): TextVector => (part instanceof SpanVector ? part.children[0] : part) as TextVector;

const listAddresses = (part: Vector): [starts: number, ends: number] =>
  part instanceof SpanVector ? [inputAddress(part.starts), inputAddress(part.ends)] : [0, 0];

/** The plain definition spells these out. */
const hasNullElements = (part: Vector): boolean => part instanceof SpanVector && !!stringsOf(part).nulls?.includes(1);

/** `concat_ws` with a constant separator. */
export function joiner(separatorText: string): ScalarBinding['vectorized'] {
  const separator = byteSource(separatorText);
  return ([{ length }, ...parts], allocator) => {
    if (parts.some(hasNullElements)) return undefined;
    const starts = zeroed(allocator.int32s(length));
    for (const part of parts) {
      const strings = stringsOf(part);
      const slices = [inputAddress(strings.starts), inputAddress(strings.ends), ...listAddresses(part)] as const;
      if (kernel.measureJoined(...slices, length, separator.length, outputAddress(starts)) > LIMITS.rowBytes)
        return undefined;
    }
    const bytes = allocator.bytes(kernel.sizesToOffsets(outputAddress(starts), length, SLACK) + SLACK);
    const ends = copy(starts, allocator.int32s(length));
    for (const part of parts) {
      const strings = stringsOf(part);
      const input = [...strings.addresses(), inputAddress(strings.nulls), ...listAddresses(part), length] as const;
      kernel.appendJoined(
        ...input,
        inputAddress(separator.bytes),
        separator.length,
        outputAddress(bytes),
        outputAddress(ends),
      );
    }
    kernel.dropLastSeparators(inputAddress(starts), outputAddress(ends), length, separator.length);
    return new TextVector(STRING, bytes, starts, ends);
  };
}
