// Columns of LazyBinary values, which are decoded when they are first read.
import { castFunction } from '../../casts';
import type { Allocator } from '../../memory';
import { zeroed } from '../../memory/addresses';
import { type DataType, isComplex, sameType } from '../../types';
import { ConstantVector, gatherInt32s, TextVector } from '../../vectors';
import type { ColumnSource } from '../../vectors/batch';
import { builderOf } from '../../vectors/builder';
import { damaged } from '../columnar/errors';
import { Cursor } from '../hadoop/writables';
import type { FieldColumn, LazyBinarySpec } from '../spec';
import { contentsReader } from './values';

/** In an RCFile an empty cell is NULL, so the empty STRING is spelt as this byte, which is not UTF-8. */
export const EMPTY_STRING_MARK = 0xbf;

/** Where the contents of one column's values lie. A NULL ends before it starts. */
export interface BinaryCells {
  /** They are in the heap, and have `SLACK` after the last value. */
  readonly bytes: Buffer;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

export function binaryColumn(
  spec: LazyBinarySpec,
  { index, name, type }: FieldColumn,
  cells: () => BinaryCells,
): ColumnSource {
  const stored = spec.fields[index]?.type;
  const convert = stored && castFunction(stored, type);
  if (!convert) return { gather: (rows, allocator) => new ConstantVector(type, null, rows.length, allocator) };
  const isRetyped = !sameType(stored, type);
  if (!isRetyped && (type.kind === 'string' || type.kind === 'binary')) {
    return { gather: (rows, allocator) => slices(type, cells(), rows, allocator) };
  }
  const read = contentsReader(stored);
  return {
    gather(rows, allocator) {
      const { bytes, starts, ends } = cells();
      const cursor = new Cursor(bytes);
      const builder = builderOf(type, allocator);
      builder.reserve(rows.length, 0);
      for (let i = 0; i < rows.length; i++) {
        cursor.at = starts[rows[i]];
        cursor.end = ends[rows[i]];
        const value = cursor.remaining < 0 ? null : read(cursor);
        // A struct may have fields that its type has lost since.
        if (cursor.remaining > 0 && !isComplex(stored)) throw damaged(`a value of ${name} is not of the column's type`);
        builder.push(isRetyped && value !== null ? convert(value as never) : value);
      }
      return builder.vector();
    },
  };
}

function slices(type: DataType, cells: BinaryCells, rows: Int32Array, allocator: Allocator): TextVector {
  const starts = gatherInt32s(cells.starts, rows, allocator);
  const ends = gatherInt32s(cells.ends, rows, allocator);
  let nulls: Uint8Array | null = null;
  for (let i = 0; i < rows.length; i++) {
    if (ends[i] >= starts[i]) continue;
    nulls ??= zeroed(allocator.bytes(rows.length));
    nulls[i] = 1;
    ends[i] = starts[i];
  }
  return new TextVector(type, cells.bytes, starts, ends, nulls);
}
