// What the code around kernels shares. A kernel pays no heed to NULLs, and flags the rows that it is unsure of, such as
// an overflow or a division by zero. `settle` then has the function's plain definition decide those few.
import type { Allocator } from '../memory';
import { copy, inputAddress, outputAddress, zeroed } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import type { DataType } from '../types';
import { powerOfTen } from '../types/decimal';
import type { Value } from '../types/values';
import type { Vector } from '.';
import { rowsFlagged } from './batch';
import { allocateFixed, type FixedVector } from './fixed';
import { layoutOf, type NullMask } from './layout';

/** Marks the rows in which any of the vectors is NULL. It may be one vector's own mask. */
export function combinedNulls(vectors: readonly Vector[], allocator: Allocator): NullMask {
  let combined: NullMask = null;
  for (const { nulls, length } of vectors) {
    if (nulls === null || combined === null) {
      combined ??= nulls;
      continue;
    }
    const either = allocator.bytes(length);
    kernel.uniteFlags(inputAddress(combined), inputAddress(nulls), length, outputAddress(either));
    combined = either;
  }
  return combined;
}

/** Puts back the zeros that must lie under NULLs, after a loop that paid them no heed. Each row has `stride` words. */
export function zeroUnderNulls(words: Int32Array, nulls: NullMask, stride = 1): Int32Array {
  if (nulls) kernel.zeroFlagged(outputAddress(words), 4 * stride, inputAddress(nulls), words.length / stride);
  return words;
}

/** Gives a kernel's output its mask. */
export function withNulls(output: FixedVector, nulls: NullMask): FixedVector {
  zeroUnderNulls(output.words, nulls, output.stride);
  return nulls ? output.relabelled(output.type, nulls) : output;
}

export function setFlags(flags: Uint8Array, rows: Int32Array): void {
  kernel.setFlags(outputAddress(flags), inputAddress(rows), rows.length);
}

/** Flags the integers that have more digits than that. */
export function flagTooLarge({ kernelLayout, words, length }: FixedVector, digits: number, flags: Uint8Array): void {
  const bound = BigInt(powerOfTen(digits));
  kernel.flagTooLarge(
    kernelLayout,
    inputAddress(words),
    length,
    BigInt.asIntN(64, bound),
    bound >> 64n,
    outputAddress(flags),
  );
}

/** Finishes a kernel's output: it is NULL where an argument is, and what `call` gives where the kernel was unsure. */
export function settle(
  output: FixedVector,
  unsure: Uint8Array,
  args: readonly Vector[],
  call: (...values: never[]) => Value,
  allocator: Allocator,
): FixedVector {
  const given = combinedNulls(args, allocator);
  if (!kernel.hasAnyFlag(inputAddress(unsure), unsure.length)) return withNulls(output, given);
  const nulls = given ? copy<Uint8Array>(given, allocator.bytes(given.length)) : zeroed(allocator.bytes(unsure.length));
  for (const row of rowsFlagged(nulls, 0, allocator, rowsFlagged(unsure, 1, allocator))) {
    const value = call(...(args.map((arg) => arg.get(row)) as never[]));
    if (value === null) nulls[row] = 1;
    else output.set(row, value);
  }
  return withNulls(output, nulls.includes(1) ? nulls : null);
}

/** Integers in the layout of another type. A narrower one keeps their low bits. It may share the vector's memory. */
export function resized(integers: FixedVector, type: DataType, allocator: Allocator): FixedVector {
  if (layoutOf(type) === layoutOf(integers.type)) return integers.relabelled(type);
  const { kernelLayout, words, length, nulls } = integers;
  const output = allocateFixed(type, length, allocator, nulls);
  kernel.resizeIntegers(kernelLayout, inputAddress(words), length, output.kernelLayout, outputAddress(output.words));
  return output;
}
