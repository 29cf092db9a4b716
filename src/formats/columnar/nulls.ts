// Columnar files store only the values that are not NULL, where a vector has a place for every row.
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { allocateFixed, FixedVector, TextVector } from '../../vectors';

/** Deals integers out to the rows that are not NULL, and gives the others `filler`. */
export function spreadInt32s(values: Int32Array, nulls: Uint8Array, filler: number, allocator: Allocator): Int32Array {
  const spread = allocator.int32s(nulls.length);
  kernel.spreadValues(inputAddress(values), 4, inputAddress(nulls), nulls.length, filler, outputAddress(spread));
  return spread;
}

/** Deals values out to the rows that are not NULL, of which there must be just as many. */
export function spreadVector(
  values: FixedVector | TextVector,
  nulls: Uint8Array,
  allocator: Allocator,
): FixedVector | TextVector {
  let mask = nulls;
  if (values.nulls) {
    mask = allocator.bytes(nulls.length);
    kernel.spreadValues(inputAddress(values.nulls), 1, inputAddress(nulls), nulls.length, 1, outputAddress(mask));
  }
  if (values instanceof FixedVector) {
    const spread = allocateFixed(values.type, nulls.length, allocator, mask);
    kernel.spreadValues(
      inputAddress(values.words),
      4 * values.stride,
      inputAddress(nulls),
      nulls.length,
      0,
      outputAddress(spread.words),
    );
    return spread;
  }
  const [starts, ends] = [values.starts, values.ends].map((offsets) => spreadInt32s(offsets, nulls, 0, allocator));
  return new TextVector(values.type, values.bytes, starts, ends, mask, values.view);
}
