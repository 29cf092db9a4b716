import { type Allocator, unpooled } from '../core/memory';
import type { NullMask, Vector } from '../core/vector';

/** Marks the rows in which any of the vectors is NULL. It may be one vector's own mask. */
export function combinedNulls(vectors: readonly Vector[], allocator: Allocator = unpooled): NullMask {
  let combined: NullMask = null;
  for (const { nulls } of vectors) {
    if (nulls === null) continue;
    combined = combined === null ? nulls : union(combined, nulls, allocator);
  }
  return combined;
}

function union(left: Uint8Array, right: Uint8Array, allocator: Allocator): Uint8Array {
  const either = allocator.bytes(left.length);
  for (let row = 0; row < either.length; row++) either[row] = left[row] | right[row];
  return either;
}

/** Puts back the zeros that must lie under NULLs, after a loop that paid them no heed. */
export function zeroUnderNulls(values: Int32Array, nulls: NullMask): Int32Array {
  if (nulls !== null) for (let row = 0; row < values.length; row++) values[row] &= nulls[row] - 1;
  return values;
}
