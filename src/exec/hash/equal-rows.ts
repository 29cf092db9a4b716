import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { comparatorFor } from '../../types/compare';
import { Float64Vector, Int32Vector, TextVector, type Vector } from '../../vectors';

/**
 * Compares row `aRows[i]` of some key columns with row `bRows[i]` of others, a column at a time. NULL equals NULL.
 * Gives a 1 for each pair that differs, or null if none does, which after a match of hashes is nearly always.
 */
export function findUnequal(
  a: readonly Vector[],
  aRows: Int32Array,
  b: readonly Vector[],
  bRows: Int32Array,
  allocator: Allocator,
): Uint8Array | null {
  const count = aRows.length;
  const unequal = zeroed(allocator.bytes(count));
  const flags = outputAddress(unequal);
  a.forEach((left, index) => {
    const right = b[index];
    if (left instanceof Int32Vector && right instanceof Int32Vector) {
      kernel.flagUnequalInts(
        inputAddress(left.values),
        inputAddress(aRows),
        inputAddress(right.values),
        inputAddress(bRows),
        count,
        flags,
      );
    } else if (left instanceof Float64Vector && right instanceof Float64Vector && !(left.wide && right.wide)) {
      kernel.flagUnequalFloats(
        inputAddress(left.values),
        inputAddress(aRows),
        inputAddress(right.values),
        inputAddress(bRows),
        count,
        flags,
      );
    } else if (left instanceof TextVector && right instanceof TextVector) {
      kernel.flagUnequalText(
        ...left.addresses(),
        inputAddress(aRows),
        ...right.addresses(),
        inputAddress(bRows),
        count,
        flags,
      );
    } else {
      const compare = comparatorFor(left.type);
      for (let i = 0; i < count; i++) if (compare(left.get(aRows[i]), right.get(bRows[i])) !== 0) unequal[i] = 1;
    }
    if (left.nulls || right.nulls)
      kernel.flagUnequalNulls(
        inputAddress(left.nulls),
        inputAddress(aRows),
        inputAddress(right.nulls),
        inputAddress(bRows),
        count,
        flags,
      );
  });
  return kernel.hasAnyFlag(flags, count) ? unequal : null;
}
