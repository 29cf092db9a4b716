import type { Allocator } from '../memory';
import { inputAddress, outputAddress, zeroed } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import { encodeText } from '../memory/raw-bytes';
import type { DataType } from '../types';
import type { Exact, Value } from '../types/values';
import type { Vector } from '.';
import type { FixedVector } from './fixed';
import { zeroUnderNulls } from './kernels';
import { layoutOf } from './layout';
import type { TextVector } from './text';

/** The kernel makes a pass for each member, so a longer list is faster as a set. */
const MAX_MEMBERS = 16;

/** Gives 1 for each row whose value is a member, and 0 for any other, a NULL too. */
export type MemberMarker = (vector: Vector, allocator: Allocator) => Int32Array;

/** For a few constants, none of them NULL, if the kernel can look for their type. */
export function memberMarker(type: DataType, members: readonly Value[]): MemberMarker | undefined {
  const layout = layoutOf(type);
  if (members.length > MAX_MEMBERS || (layout !== 'text' && layout !== 'int32' && layout !== 'int64')) return undefined;
  const needles = members.map((member) => (layout === 'text' ? encodeText(member as string) : BigInt(member as Exact)));
  return (vector, allocator) => {
    const { length } = vector;
    const marks = zeroed(allocator.int32s(length));
    for (const needle of needles) {
      if (typeof needle === 'bigint') {
        const { kernelLayout, words } = vector as FixedVector;
        kernel.markEqualIntegers(kernelLayout, inputAddress(words), length, needle, outputAddress(marks));
      } else {
        const text = (vector as TextVector).addresses();
        kernel.markEqualText(...text, length, inputAddress(needle), needle.length, outputAddress(marks));
      }
    }
    return zeroUnderNulls(marks, vector.nulls);
  };
}
