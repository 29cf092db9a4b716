// Taking values by their places in a vector, where some rows may have no place: `list[9]`, `map['key']`, `lag(x)`.
import type { Allocator } from '../memory';
import { inputAddress, outputAddress } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import type { NullMask } from '.';
import { rowRange, rowsFlagged } from './batch';
import { builderOf } from './builder';
import { ConstantVector, DictionaryVector, type EncodedVector, flatten } from './encoded';
import { FixedVector } from './fixed';
import { gatherInt32s } from './gather';
import { withNulls } from './kernels';
import { withoutRepeats } from './repeats';
import { TextVector } from './text';
import { textWithNulls } from './text-results';

/** The place of a row that has none, as in `../kernel/places.ts`. */
const NOWHERE = -1;

/** The values at those places, and NULL for a row that has none. A small dictionary stays one. */
export function valuesAt(column: EncodedVector, places: Int32Array, allocator: Allocator): EncodedVector {
  const { length } = places;
  const [missing, rows] = [allocator.bytes(length), allocator.int32s(length)];
  const missingCount = kernel.flagNowhere(inputAddress(places), length, outputAddress(missing), outputAddress(rows));
  if (missingCount === length) return new ConstantVector(column.type, null, length, allocator);
  if (missingCount === 0) return chosen(column, rows, allocator);
  if (column instanceof DictionaryVector && 4 * column.entries.length <= length) {
    const { entries, codes } = column;
    const eachAndNone = rowRange(0, entries.length + 1, allocator).fill(NOWHERE, entries.length);
    const withNull = flatten(valuesAt(entries, eachAndNone, allocator));
    return new DictionaryVector(withNull, intsAt(codes, places, entries.length, allocator), allocator);
  }
  const values = chosen(column, rows, allocator).flat();
  if (values instanceof FixedVector) return withNulls(values, united(missing, values.nulls));
  if (values instanceof TextVector) return textWithNulls(values, united(missing, values.nulls));
  return nestedWithNulls(column, rows, missing, allocator);
}

/** The integers at those places, and `otherwise` for a row that has none. */
export function intsAt(values: Int32Array, places: Int32Array, otherwise: number, allocator: Allocator): Int32Array {
  const found = allocator.int32s(places.length);
  kernel.intsAtPlaces(inputAddress(values), inputAddress(places), places.length, otherwise, outputAddress(found));
  return found;
}

/** The places that the given places point to in a list of places. */
export const placesAt = (list: Int32Array, places: Int32Array, allocator: Allocator): Int32Array =>
  intsAt(list, places, NOWHERE, allocator);

function chosen(column: EncodedVector, rows: Int32Array, allocator: Allocator): ConstantVector | DictionaryVector {
  const isEncoded = column instanceof DictionaryVector || column instanceof ConstantVector;
  return isEncoded ? column.gather(rows, allocator) : new DictionaryVector(column, rows, allocator);
}

/** Adds the mask to the flags, in place. */
function united(flags: Uint8Array, nulls: NullMask): Uint8Array {
  if (nulls) kernel.uniteFlags(inputAddress(flags), inputAddress(nulls), flags.length, outputAddress(flags));
  return flags;
}

/** A nested NULL must be NULL all the way down, so the values are copied after one that a builder makes. */
function nestedWithNulls(
  column: EncodedVector,
  rows: Int32Array,
  missing: Uint8Array,
  allocator: Allocator,
): DictionaryVector {
  const present = rowsFlagged(missing, 0, allocator);
  const values = chosen(column, gatherInt32s(rows, present, allocator), allocator);
  const distinct = withoutRepeats(values, allocator);
  const codes = allocator.int32s(rows.length).fill(0);
  for (const [index, row] of present.entries()) codes[row] = 1 + (distinct?.codes[index] ?? index);
  const entries = builderOf(column.type, allocator);
  entries.push(null);
  entries.append(distinct?.entries ?? values.flat());
  return new DictionaryVector(entries.vector(), codes, allocator);
}
