// Lists, maps and structs are held as child vectors, so their parts lie in the heap, under the budget, like any column.
// Choosing rows of a list copies only its starts and ends: the children stay where they are. They may stay encoded
// too, so that the elements of a file's lists reach a GROUP BY as the codes of the file's dictionary.
import type { Allocator } from '../memory';
import { inputAddress, isInHeap, outputAddress } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import type { DataType } from '../types';
import type { Value } from '../types/values';
import type { Vector } from '.';
import type { Batch } from './batch';
import { type EncodedVector, flatten } from './encoded';
import { gatherFlags, gatherInt32s } from './gather';
import type { NullMask } from './layout';

/** How many items are measured to estimate the size of all. */
const SAMPLED_ITEMS = 1024;

/** The kernel lists places four at a time. */
const SPARE_PLACES = 4;

/** The items of some rows: for each, its row, and its place in the child vectors. */
export interface Items {
  readonly rows: Int32Array;
  readonly places: Int32Array;
}

export function itemsOfSpans(starts: Int32Array, ends: Int32Array, allocator: Allocator): Items {
  const count = kernel.countTextBytes(inputAddress(starts), inputAddress(ends), starts.length);
  const [rows, places] = [allocator.int32s(count + SPARE_PLACES), allocator.int32s(count + SPARE_PLACES)];
  kernel.listPlaces(
    inputAddress(starts),
    inputAddress(ends),
    starts.length,
    outputAddress(places),
    outputAddress(rows),
  );
  return { rows: rows.subarray(0, count), places: places.subarray(0, count) };
}

/** What lists and maps share: each row is a span of the child vectors, from its start up to its end. */
export abstract class SpanVector {
  readonly length: number;

  protected constructor(
    readonly type: DataType,
    readonly encodedChildren: readonly EncodedVector[],
    readonly starts: Int32Array,
    readonly ends: Int32Array,
    readonly nulls: NullMask,
  ) {
    this.length = starts.length;
  }

  get children(): Vector[] {
    return this.encodedChildren.map(flatten);
  }

  /** A list or a map, as the type says. */
  static of(
    type: DataType,
    [first, second]: readonly EncodedVector[],
    starts: Int32Array,
    ends: Int32Array,
    nulls: NullMask,
  ): ListVector | MapVector {
    return type.kind === 'map'
      ? new MapVector(type, first, second, starts, ends, nulls)
      : new ListVector(type, first, starts, ends, nulls);
  }

  /** Spans that lie end to end, each from its own offset to the next. */
  static packed(
    type: DataType,
    children: readonly EncodedVector[],
    offsets: Int32Array,
    nulls: NullMask = null,
  ): ListVector | MapVector {
    return SpanVector.of(type, children, offsets.subarray(0, -1), offsets.subarray(1), nulls);
  }

  gather(rows: Int32Array, allocator: Allocator): ListVector | MapVector {
    const [starts, ends] = [this.starts, this.ends].map((offsets) => gatherInt32s(offsets, rows, allocator));
    return SpanVector.of(this.type, this.encodedChildren, starts, ends, gatherFlags(this.nulls, rows, allocator));
  }

  slice(start: number, end: number): ListVector | MapVector {
    const { type, encodedChildren, starts, ends, nulls } = this;
    return SpanVector.of(
      type,
      encodedChildren,
      starts.subarray(start, end),
      ends.subarray(start, end),
      nulls?.subarray(start, end) ?? null,
    );
  }

  itemCount(): number {
    return kernel.countTextBytes(inputAddress(this.starts), inputAddress(this.ends), this.length);
  }

  /** An estimate, since the children may be far longer than the spans that these rows use. */
  byteSize(): number {
    const items = this.itemCount();
    if (items === 0) return 4 * this.length;
    const start = this.starts.find((first, row) => first < this.ends[row]) as number;
    const end = Math.min(this.encodedChildren[0].length, start + Math.min(items, SAMPLED_ITEMS));
    const sampled = this.encodedChildren.reduce((sum, child) => sum + flatten(child.slice(start, end)).byteSize(), 0);
    return 4 * this.length + (items * sampled) / (end - start);
  }

  items(allocator: Allocator): Items {
    return itemsOfSpans(this.starts, this.ends, allocator);
  }

  /** The children of just these rows, in row order. */
  packedChildren(allocator: Allocator): Vector[] {
    const { children, starts, ends, length } = this;
    if (length === 0) return children.map((child) => child.slice(0, 0));
    if (kernel.areAdjacent(inputAddress(starts), inputAddress(ends), length)) {
      return children.map((child) => child.slice(starts[0], ends[length - 1]));
    }
    const { places } = this.items(allocator);
    return children.map((child) => child.gather(places, allocator));
  }

  /** Notes where each row ends among its `packedChildren`, counting on from `offsets[0]`. */
  packOffsets(offsets: Int32Array): Int32Array {
    const { starts, ends, length } = this;
    if (isInHeap(offsets)) kernel.packOffsets(inputAddress(starts), inputAddress(ends), length, outputAddress(offsets));
    else for (let row = 0; row < length; row++) offsets[row + 1] = offsets[row] + ends[row] - starts[row];
    return offsets;
  }
}

export class ListVector extends SpanVector {
  constructor(type: DataType, elements: EncodedVector, starts: Int32Array, ends: Int32Array, nulls: NullMask = null) {
    super(type, [elements], starts, ends, nulls);
  }

  get elements(): Vector {
    return flatten(this.encodedChildren[0]);
  }

  get(row: number): Value[] | null {
    if (this.nulls?.[row]) return null;
    const { elements } = this;
    const list: Value[] = [];
    for (let place = this.starts[row]; place < this.ends[row]; place++) list.push(elements.get(place));
    return list;
  }
}

export class MapVector extends SpanVector {
  constructor(
    type: DataType,
    keys: EncodedVector,
    values: EncodedVector,
    starts: Int32Array,
    ends: Int32Array,
    nulls: NullMask = null,
  ) {
    super(type, [keys, values], starts, ends, nulls);
  }

  get(row: number): Map<Value, Value> | null {
    if (this.nulls?.[row]) return null;
    const [keys, values] = this.children;
    const map = new Map<Value, Value>();
    for (let place = this.starts[row]; place < this.ends[row]; place++) map.set(keys.get(place), values.get(place));
    return map;
  }
}

/** Its fields are a batch, so one that no expression reads is never fetched. Under a NULL struct every field is NULL. */
export class StructVector {
  readonly length: number;

  constructor(
    readonly type: DataType,
    readonly fields: Batch,
    readonly nulls: NullMask = null,
  ) {
    this.length = fields.length;
  }

  get(row: number): Value[] | null {
    return this.nulls?.[row] ? null : this.fields.row(row);
  }

  gather(rows: Int32Array, allocator: Allocator): StructVector {
    return new StructVector(this.type, this.fields.take(rows, allocator), gatherFlags(this.nulls, rows, allocator));
  }

  slice(start: number, end: number): StructVector {
    return new StructVector(this.type, this.fields.slice(start, end), this.nulls?.subarray(start, end));
  }

  byteSize(): number {
    return this.fields.byteSize();
  }
}

/** The types of the child vectors of a list, a map or a struct. */
export function childTypesOf(type: DataType): DataType[] {
  if (type.kind === 'array') return [type.element];
  if (type.kind === 'map') return [type.key, type.value];
  return type.kind === 'struct' ? type.fields.map((field) => field.type) : [];
}
