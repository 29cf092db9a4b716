import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { Int32Vector, Int64Vector, type Vector } from '../../vectors';

/** The least and the greatest of a join's held keys, where those are single integers. */
export interface KeyBounds {
  readonly min: number;
  readonly max: number;
}

/** Gives nothing unless the parts of the key column are integers, not all NULL, that doubles hold exactly. */
export function boundsOfKeys(parts: readonly Vector[], scratch: Allocator): KeyBounds | undefined {
  const ends = scratch.float64s(2);
  ends.set([Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]);
  for (const part of parts) {
    if (!(part instanceof Int32Vector || part instanceof Int64Vector)) return undefined;
    kernel.widenRange(
      part.kernelLayout,
      inputAddress(part.words),
      inputAddress(part.nulls),
      part.length,
      outputAddress(ends),
    );
  }
  const [min, max] = ends;
  return Number.isSafeInteger(min) && Number.isSafeInteger(max) ? { min, max } : undefined;
}
