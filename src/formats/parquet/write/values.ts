// A leaf's values in their physical form, and the statistics that are made of them.
import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { SLACK } from '../../../memory/bytes';
import { heapBuffer, kernel } from '../../../memory/kernel';
import { secondsOf, timestampOf } from '../../../time';
import { toInstant } from '../../../time/zone';
import { BINARY, isFloating } from '../../../types';
import { type FixedVector, TextVector } from '../../../vectors';
import { extremesOf } from '../../columnar/extremes';
import { shiftTimes } from '../../columnar/time-shifts';
import type { SchemaElement, Statistics } from '../metadata/structures';

/** Longer bounds would swell the footer, and rarely rule more out. */
const MAX_BOUND_BYTES = 256;

/** Each value as the bytes that PLAIN has for it, less any length. A boolean takes four. */
export function physicalValues(
  values: FixedVector | TextVector,
  element: SchemaElement,
  allocator: Allocator,
): TextVector {
  if (values instanceof TextVector) return values;
  const { length, words, stride } = values;
  const offsets = allocator.int32s(length + 1);
  const sliced = (address: number, width: number): TextVector => {
    kernel.evenOffsets(width, length, outputAddress(offsets));
    return TextVector.packed(BINARY, Buffer.from(heapBuffer, address, length * width + SLACK), offsets, null);
  };
  const written = (width: number, write: (out: number) => void): TextVector => {
    const address = outputAddress(allocator.bytes(length * width + SLACK));
    write(address);
    return sliced(address, width);
  };
  const { type, typeLength } = element;
  if (typeLength)
    return written(typeLength, (out) =>
      kernel.writeBigEndian(inputAddress(words), 4 * stride, length, typeLength, out),
    );
  if (type === 'FLOAT') return written(4, (out) => kernel.writeFloats(inputAddress(words), length, out));
  if (type !== 'INT96') return sliced(outputAddress(words), 4 * stride);
  const instants = shiftTimes(values, (seconds) => secondsOf(toInstant(timestampOf(seconds))) - seconds, allocator);
  return written(12, (out) => kernel.writeInt96s(inputAddress(instants.words), length, out));
}

export function statisticsOf(
  values: FixedVector | TextVector,
  nullCount: number,
  element: SchemaElement,
  allocator: Allocator,
): Statistics | undefined {
  if (values.length === 0 || element.type === 'INT96') return { nullCount };
  const extremes = extremesOf(values, allocator);
  if (isFloating(values.type)) {
    const numbers = (extremes as FixedVector).values as Float64Array;
    // Readers differ on NaN, and some would take bounds that are missing for zeros.
    if (Number.isNaN(numbers[1])) return undefined;
    // The two zeros are equal, so a bound at zero must allow for both.
    numbers.set([numbers[0] || -0, numbers[1] || 0]);
  }
  const { bytes, starts, ends } = physicalValues(extremes, element, allocator);
  const [min, max] = [0, 1].map((row) =>
    bytes.subarray(starts[row], element.type === 'BOOLEAN' ? starts[row] + 1 : ends[row]),
  );
  if (Math.max(min.length, max.length) > MAX_BOUND_BYTES) return { nullCount };
  return element.type?.endsWith('BYTE_ARRAY')
    ? { nullCount, min, max }
    : { nullCount, min, max, signedMin: min, signedMax: max };
}
