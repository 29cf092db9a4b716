import type { Allocator } from '../memory';
import type { DataType } from '../types';
import type { Value } from '../types/values';
import { gatherFlags, gatherInt32s, type NullMask, ObjectVector, type Vector } from '.';
import { valuesOf } from './strings';

/**
 * Arrays held by column: each is a stretch of one vector of elements, none of which is NULL. Code that knows this form
 * reads it in place. To all other code it is an `ObjectVector`, whose JavaScript arrays are made when first asked for.
 */
export class ArrayVector extends ObjectVector {
  override readonly length: number;
  private arrays: Value[] | undefined;

  constructor(
    type: DataType,
    readonly elements: Vector,
    readonly starts: Int32Array,
    readonly ends: Int32Array,
    nulls: NullMask = null,
  ) {
    super(type, [], nulls);
    this.length = starts.length;
  }

  /** Arrays that lie end to end, each from its own offset to the next. */
  static packed(type: DataType, elements: Vector, offsets: Int32Array, nulls: NullMask = null): ArrayVector {
    return new ArrayVector(type, elements, offsets.subarray(0, -1), offsets.subarray(1), nulls);
  }

  get isPacked(): boolean {
    const { starts, ends } = this;
    return this.length > 0 && starts.buffer === ends.buffer && starts.byteOffset + 4 === ends.byteOffset;
  }

  override get values(): readonly Value[] {
    if (this.arrays) return this.arrays;
    const { starts, ends, nulls, length } = this;
    const first = starts.reduce((least, start) => Math.min(least, start), this.elements.length);
    const last = ends.reduce((most, end) => Math.max(most, end), first);
    const elements = valuesOf(this.elements.slice(first, last));
    const arrays: Value[] = [];
    for (let row = 0; row < length; row++) {
      // After a lateral view or a join, one array fills many rows in turn.
      const repeats = row > 0 && starts[row] === starts[row - 1] && ends[row] === ends[row - 1];
      arrays.push(
        nulls?.[row] ? null : (repeats && arrays[row - 1]) || elements.slice(starts[row] - first, ends[row] - first),
      );
    }
    this.arrays = arrays;
    return arrays;
  }

  override gather(rows: Int32Array, allocator: Allocator): ArrayVector {
    const [starts, ends] = [this.starts, this.ends].map((offsets) => gatherInt32s(offsets, rows, allocator));
    return new ArrayVector(this.type, this.elements, starts, ends, gatherFlags(this.nulls, rows, allocator));
  }

  override slice(start: number, end: number): ArrayVector {
    const { type, elements, starts, ends, nulls } = this;
    return new ArrayVector(
      type,
      elements,
      starts.subarray(start, end),
      ends.subarray(start, end),
      nulls?.subarray(start, end),
    );
  }

  /** Lists the elements, at most `limit` at a time: the row of each, and its place in `elements`. Each list overwrites the last. */
  *unnest(limit: number, allocator: Allocator): Generator<{ rows: Int32Array; places: Int32Array }> {
    const { starts, ends, length } = this;
    const [rows, places] = [allocator.int32s(limit), allocator.int32s(limit)];
    let count = 0;
    for (let row = 0; row < length; row++) {
      for (let place = starts[row]; place < ends[row]; place++) {
        rows[count] = row;
        places[count++] = place;
        if (count < limit) continue;
        yield { rows, places };
        count = 0;
      }
    }
    if (count > 0) yield { rows: rows.subarray(0, count), places: places.subarray(0, count) };
  }
}
