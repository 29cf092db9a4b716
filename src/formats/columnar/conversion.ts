// A table may declare a column as another type than a file holds, as after an ALTER TABLE.
import { castFunction } from '../../casts';
import type { Allocator } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type DataType, isInteger, sameType } from '../../types';
import { asDecimal } from '../../types/coercion';
import type { Value } from '../../types/values';
import { allocateFixed, type FixedVector, layoutOf, TextVector, type Vector } from '../../vectors';
import { vectorFromReader } from '../../vectors/row-values';

export type Conversion = (vector: Vector, allocator: Allocator) => Vector;

/** Converts values that are not nested as CAST does, or gives nothing where there is no such cast. */
export function conversionOf(from: DataType, to: DataType): Conversion | undefined {
  if (sameType(from, to)) return (vector) => vector;
  if (layoutOf(from) === 'text' && (to.kind === 'string' || (to.kind === 'binary' && from.kind !== 'char'))) {
    return (vector) => {
      const { bytes, starts, ends, nulls, view } = vector as TextVector;
      return new TextVector(to, bytes, starts, ends, nulls, view);
    };
  }
  if (onlyWidens(from, to)) return (vector, allocator) => widened(vector as FixedVector, to, allocator);
  const cast = castFunction(from, to);
  return cast && rowByRow(to, cast);
}

/** `convert` is given each value that is not NULL. */
export function rowByRow(type: DataType, convert: (value: never) => Value): Conversion {
  return (vector, allocator) => {
    const read = (row: number): Value => (vector.nulls?.[row] ? null : convert(vector.get(row) as never));
    return vectorFromReader(type, vector.length, read, allocator);
  };
}

/** Whether every value stays the same number, with the same unscaled digits. */
export function onlyWidens(from: DataType, to: DataType): boolean {
  if (from.kind === 'float') return to.kind === 'double';
  const isExact = isInteger(from)
    ? isInteger(to) || to.kind === 'decimal'
    : from.kind === 'decimal' && to.kind === 'decimal';
  if (!isExact) return false;
  const [narrow, wide] = [asDecimal(from), asDecimal(to)];
  return narrow.scale === wide.scale && narrow.precision <= wide.precision;
}

function widened(vector: FixedVector, type: DataType, allocator: Allocator): FixedVector {
  if (layoutOf(vector.type) === layoutOf(type)) return vector.relabelled(type);
  const wide = allocateFixed(type, vector.length, allocator, vector.nulls);
  kernel.resizeIntegers(
    vector.kernelLayout,
    inputAddress(vector.words),
    vector.length,
    wide.kernelLayout,
    outputAddress(wide.words),
  );
  return wide;
}
