import { type Allocator, unpooled } from '../memory';
import type { NullMask, Vector } from '../vectors';
import { vectorOf } from '../vectors/builder';
import type { ScalarBinding } from './definition';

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
export function zeroUnderNulls<T extends Int32Array | Float64Array>(values: T, nulls: NullMask): T {
  if (nulls !== null) for (let row = 0; row < values.length; row++) if (nulls[row]) values[row] = 0;
  return values;
}

/** For the rare batch that a function's vectorized form cannot take. */
export function rowByRow({ call, result }: ScalarBinding, args: readonly Vector[], allocator: Allocator): Vector {
  const results = Array.from({ length: args[0].length }, (_, row) => {
    const values = args.map((arg) => arg.get(row));
    return values.includes(null) ? null : call(...(values as never[]));
  });
  return vectorOf(result, results, allocator);
}
