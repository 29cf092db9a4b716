// What the code around kernels that give text shares. See `./kernels` for the idea of settling.
import type { Allocator } from '../memory';
import { copy, inputAddress, outputAddress, zeroed } from '../memory/addresses';
import { ByteBuilder, SLACK } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import { STRING } from '../types';
import type { Value } from '../types/values';
import type { Vector } from '.';
import { rowsFlagged } from './batch';
import type { FixedVector } from './fixed';
import { combinedNulls, zeroUnderNulls } from './kernels';
import type { NullMask } from './layout';
import { TextVector } from './text';

/** Strings whose slices of `bytes` a kernel is still to fill in. */
export function allocateSlices(
  bytes: Buffer,
  length: number,
  allocator: Allocator,
  nulls: NullMask = null,
): TextVector {
  return new TextVector(STRING, bytes, allocator.int32s(length), allocator.int32s(length), nulls);
}

/** Where a kernel writes the slices of such a vector. */
export const sliceAddresses = ({ starts, ends }: TextVector): [starts: number, ends: number] => [
  outputAddress(starts),
  outputAddress(ends),
];

/** Gives a kernel's slices their mask. */
export function textWithNulls({ type, bytes, starts, ends, view }: TextVector, nulls: NullMask): TextVector {
  return new TextVector(type, bytes, zeroUnderNulls(starts, nulls), zeroUnderNulls(ends, nulls), nulls, view);
}

/** Whether a kernel left so many rows that the plain definition would be faster on the whole batch. */
export function isMostlyUnsure(unsure: Uint8Array, args: readonly Vector[], allocator: Allocator): boolean {
  if (!kernel.hasAnyFlag(inputAddress(unsure), unsure.length)) return false;
  const [rows, nulls] = [rowsFlagged(unsure, 1, allocator), combinedNulls(args, allocator)];
  return 2 * (nulls ? rowsFlagged(nulls, 0, allocator, rows) : rows).length > unsure.length;
}

/** As `settle`, for text. The output may have NULLs of its own, and must have a valid slice in every row. */
export function settleText(
  output: TextVector,
  unsure: Uint8Array,
  args: readonly Vector[],
  call: (...values: never[]) => Value,
  allocator: Allocator,
): TextVector {
  const { length } = output;
  const known = textWithNulls(output, combinedNulls([output, ...args], allocator));
  if (!kernel.hasAnyFlag(inputAddress(unsure), length)) return known;
  const given = combinedNulls(args, allocator);
  const flagged = rowsFlagged(unsure, 1, allocator);
  const rows = given ? rowsFlagged(given, 0, allocator, flagged) : flagged;
  if (rows.length === 0) return known;

  // The slices may be of an argument's bytes, so they are copied to where more can be added.
  const text = new ByteBuilder(allocator, known.byteCount());
  const offsets = allocator.int32s(length + 1).fill(0, 0, 1);
  kernel.packText(...known.addresses(), length, outputAddress(text.bytes), outputAddress(offsets));
  text.length = offsets[length];
  const [starts, ends] = [offsets.subarray(0, length), copy(offsets.subarray(1), allocator.int32s(length))];
  const nulls = known.nulls ? copy<Uint8Array>(known.nulls, allocator.bytes(length)) : zeroed(allocator.bytes(length));
  for (const row of rows) {
    const value = call(...(args.map((arg) => arg.get(row)) as never[])) as string | null;
    nulls[row] = Number(value === null);
    starts[row] = text.length;
    text.text(value ?? '');
    ends[row] = text.length;
  }
  return new TextVector(output.type, text.bytes, starts, ends, nulls.includes(1) ? nulls : null, text.view);
}

/** For each count of words in a value: a sign, a point, and its digits, which are written eight at a time. */
const NUMBER_ROOM = [0, 18, 26, 0, 42];

/** Integers or DECIMALs as text. A cast drops the zeros that end a DECIMAL, and a file keeps them. */
export function printNumbers(numbers: FixedVector, dropsZeros: boolean, allocator: Allocator): TextVector {
  const { type, kernelLayout, words, stride, length, nulls } = numbers;
  const [scale, room] = [type.kind === 'decimal' ? type.scale : 0, NUMBER_ROOM[stride]];
  const text = allocateSlices(allocator.bytes(length * room + SLACK), length, allocator);
  const output = [outputAddress(text.bytes), ...sliceAddresses(text)] as const;
  kernel.printNumbers(kernelLayout, inputAddress(words), length, scale, dropsZeros, room, ...output);
  return textWithNulls(text, nulls);
}
