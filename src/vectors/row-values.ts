// Between vectors and single values, for the code that takes a row at a time: a function's plain definition, a fold.
import type { Allocator } from '../memory';
import { zeroed } from '../memory/addresses';
import { type DataType, isText } from '../types';
import type { Value } from '../types/values';
import type { Vector } from '.';
import { builderOf } from './builder';
import { ConstantVector, type EncodedVector, flatten } from './encoded';
import { allocateFixed, Float64Vector, Int32Vector } from './fixed';
import { isFixedWidth, type NullMask } from './layout';
import { SpanVector, StructVector } from './nested';
import { Strings, StringsBuilder } from './strings';
import { TextVector } from './text';

/** Gives the value of a row. Whoever receives an array, a map or a struct must not change it. */
export type ValueReader = (row: number) => Value;

/** Faster than `get` for reading most of a vector's rows. */
export function readerOf(column: EncodedVector, allocator: Allocator): ValueReader {
  if (column instanceof ConstantVector) return () => column.value;
  const vector = flatten(column);
  const read = presentReader(vector, allocator);
  const { nulls } = vector;
  return nulls ? (row) => (nulls[row] ? null : read(row)) : read;
}

function presentReader(vector: Vector, allocator: Allocator): ValueReader {
  if (vector instanceof Float64Vector || (vector instanceof Int32Vector && vector.type.kind !== 'boolean')) {
    const { values } = vector;
    return (row) => values[row];
  }
  if (vector instanceof TextVector && isText(vector.type)) {
    const strings = new Strings(vector, allocator);
    return (row) => strings.at(row);
  }
  if (vector instanceof StructVector) {
    const fields = vector.fields.vectors().map((field) => readerOf(field, allocator));
    return (row) => fields.map((read) => read(row));
  }
  const isMostlyUsed = vector instanceof SpanVector && vector.children[0].length <= 4 * vector.itemCount();
  return isMostlyUsed ? spanReader(vector, allocator) : (row) => vector.get(row);
}

function spanReader({ children, starts, ends }: SpanVector, allocator: Allocator): ValueReader {
  const [first, second] = children.map((child) => readerOf(child, allocator));
  let [start, end] = [-1, -1];
  let last: Value[] | Map<Value, Value> = [];
  return (row) => {
    // After a lateral view or a join, one list fills many rows in turn.
    if (starts[row] === start && ends[row] === end) return last;
    start = starts[row];
    end = ends[row];
    last = children.length > 1 ? new Map() : [];
    for (let place = start; place < end; place++) {
      if (last instanceof Map) last.set(first(place), second(place));
      else last.push(first(place));
    }
    return last;
  };
}

/** Reads each row once, in order. The allocator must lie in the heap. */
export function vectorFromReader(type: DataType, length: number, read: ValueReader, allocator: Allocator): Vector {
  if (!isFixedWidth(type) && !isText(type)) {
    const builder = builderOf(type, allocator);
    builder.reserve(length);
    for (let row = 0; row < length; row++) builder.push(read(row));
    return builder.vector();
  }
  const output = isText(type) ? new StringsBuilder(length, allocator) : allocateFixed(type, length, allocator);
  let nulls: NullMask = null;
  for (let row = 0; row < length; row++) {
    const value = read(row);
    if (value === null) {
      nulls ??= zeroed(allocator.bytes(length));
      nulls[row] = 1;
    }
    if (output instanceof StringsBuilder) output.add((value as string | null) ?? '');
    else output.set(row, value ?? 0);
  }
  return output instanceof StringsBuilder ? output.vector(type, nulls) : output.relabelled(type, nulls);
}
