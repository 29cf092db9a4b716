import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { FixedVector, type TextVector } from '../../vectors';

/** The least and the greatest value of a vector that has some rows, and no NULLs. NaN is the greatest number. */
export function extremesOf<V extends FixedVector | TextVector>(vector: V, allocator: Allocator): V {
  const rows = allocator.int32s(2);
  if (vector instanceof FixedVector) {
    kernel.findExtremeValues(vector.kernelLayout, inputAddress(vector.words), vector.length, outputAddress(rows));
  } else kernel.findExtremeTexts(...vector.addresses(), vector.length, outputAddress(rows));
  return vector.gather(rows, allocator) as V;
}
