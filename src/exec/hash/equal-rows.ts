import { equalBytes } from '../../core/bytes';
import { comparatorFor } from '../../core/compare';
import type { Allocator } from '../../core/memory';
import { Float64Vector, Int32Vector, type ObjectVector, TextVector, type Vector } from '../../core/vector';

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
  const unequal = allocator.bytes(aRows.length).fill(0);
  a.forEach((left, index) => {
    const right = b[index];
    if (left instanceof Int32Vector) markInt32s(left, aRows, right as Int32Vector, bRows, unequal);
    else if (left instanceof Float64Vector) markFloat64s(left, aRows, right as Float64Vector, bRows, unequal);
    else if (left instanceof TextVector) markText(left, aRows, right as TextVector, bRows, unequal);
    else markObjects(left, aRows, right as ObjectVector, bRows, unequal);
    if (left.nulls || right.nulls) markNulls(left, aRows, right, bRows, unequal);
  });
  return unequal.includes(1) ? unequal : null;
}

type Marker<V> = (a: V, aRows: Int32Array, b: V, bRows: Int32Array, unequal: Uint8Array) => void;

const markInt32s: Marker<Int32Vector> = ({ values: a }, aRows, { values: b }, bRows, unequal) => {
  for (let i = 0; i < aRows.length; i++) if (a[aRows[i]] !== b[bRows[i]]) unequal[i] = 1;
};

const markFloat64s: Marker<Float64Vector> = (a, aRows, b, bRows, unequal) => {
  const [left, right] = [a.values, b.values];
  for (let i = 0; i < aRows.length; i++) {
    // A NaN is either itself or stands for a bigint.
    if (left[aRows[i]] !== right[bRows[i]] && !Object.is(a.get(aRows[i]), b.get(bRows[i]))) unequal[i] = 1;
  }
};

const markText: Marker<TextVector> = (a, aRows, b, bRows, unequal) => {
  const { view: aView, starts: aStarts, ends: aEnds } = a;
  const { view: bView, starts: bStarts, ends: bEnds } = b;
  for (let i = 0; i < aRows.length; i++) {
    const aStart = aStarts[aRows[i]];
    const bStart = bStarts[bRows[i]];
    const length = aEnds[aRows[i]] - aStart;
    if (length !== bEnds[bRows[i]] - bStart || !equalBytes(aView, aStart, bView, bStart, length)) unequal[i] = 1;
  }
};

const markObjects: Marker<ObjectVector> = (a, aRows, b, bRows, unequal) => {
  const compare = comparatorFor(a.type);
  for (let i = 0; i < aRows.length; i++) if (compare(a.values[aRows[i]], b.values[bRows[i]]) !== 0) unequal[i] = 1;
};

const markNulls: Marker<Vector> = ({ nulls: a }, aRows, { nulls: b }, bRows, unequal) => {
  for (let i = 0; i < aRows.length; i++) unequal[i] |= (a ? a[aRows[i]] : 0) ^ (b ? b[bRows[i]] : 0);
};
