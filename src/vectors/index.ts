import type { Allocator, Memory } from '../memory';
import { inputAddress, isInHeap, outputAddress } from '../memory/addresses';
import { type ByteSource, viewOf } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import type { DataType } from '../types';
import type { Value } from '../types/values';

/** How a type's values lie in a vector. `exact` is `float64` plus a side table for the values that are `bigint`s. */
export type Layout = 'int32' | 'float64' | 'exact' | 'text' | 'object';

const layouts: Record<DataType['kind'], Layout> = {
  void: 'int32',
  boolean: 'int32',
  tinyint: 'int32',
  smallint: 'int32',
  int: 'int32',
  date: 'int32',
  interval_year_month: 'int32',
  float: 'float64',
  double: 'float64',
  bigint: 'exact',
  decimal: 'exact',
  timestamp: 'exact',
  interval_day_time: 'exact',
  string: 'text',
  varchar: 'text',
  char: 'text',
  binary: 'text',
  array: 'object',
  map: 'object',
  struct: 'object',
  opaque: 'object',
};

export function layoutOf(type: DataType): Layout {
  return layouts[type.kind];
}

/** 1 for each row that is NULL, or absent when none is. Under a NULL lies a zero or an empty slice. */
export type NullMask = Uint8Array | null;

/** One column of values. */
export type Vector = Int32Vector | Float64Vector | TextVector | ObjectVector;

export class Int32Vector {
  readonly length: number;

  constructor(
    readonly type: DataType,
    readonly values: Int32Array,
    readonly nulls: NullMask = null,
  ) {
    this.length = values.length;
  }

  get(row: number): Value {
    if (this.nulls?.[row]) return null;
    return this.type.kind === 'boolean' ? this.values[row] !== 0 : this.values[row];
  }

  gather(rows: Int32Array, allocator: Allocator): Int32Vector {
    return new Int32Vector(
      this.type,
      gatherInt32s(this.values, rows, allocator),
      gatherFlags(this.nulls, rows, allocator),
    );
  }

  slice(start: number, end: number): Int32Vector {
    return new Int32Vector(this.type, this.values.subarray(start, end), this.nulls?.subarray(start, end));
  }
}

/** The `bigint`s of an exact column, by row. Where there is one, the column's own slot holds NaN. */
export type WideValues = (bigint | undefined)[] | null;

export class Float64Vector {
  readonly length: number;

  constructor(
    readonly type: DataType,
    readonly values: Float64Array,
    readonly nulls: NullMask = null,
    readonly wide: WideValues = null,
  ) {
    this.length = values.length;
  }

  get(row: number): number | bigint | null {
    return this.nulls?.[row] ? null : (this.wide?.[row] ?? this.values[row]);
  }

  gather(rows: Int32Array, allocator: Allocator): Float64Vector {
    const { values, wide } = this;
    const gathered = allocator.float64s(rows.length);
    if (areInHeap(values, gathered))
      kernel.gatherFloats(outputAddress(values), inputAddress(rows), rows.length, outputAddress(gathered));
    else for (let i = 0; i < rows.length; i++) gathered[i] = values[rows[i]];
    const nulls = gatherFlags(this.nulls, rows, allocator);
    return new Float64Vector(this.type, gathered, nulls, wide && gatherItems(wide, rows));
  }

  slice(start: number, end: number): Float64Vector {
    const { type, values, nulls, wide } = this;
    return new Float64Vector(type, values.subarray(start, end), nulls?.subarray(start, end), wide?.slice(start, end));
  }
}

/** Strings as slices of UTF-8, or binary values. `bytes` ends in `SLACK` spare bytes. */
export class TextVector implements ByteSource {
  readonly length: number;

  constructor(
    readonly type: DataType,
    readonly bytes: Buffer,
    readonly starts: Int32Array,
    readonly ends: Int32Array,
    readonly nulls: NullMask = null,
    readonly view: DataView = viewOf(bytes),
  ) {
    this.length = starts.length;
  }

  /** Values that lie end to end, each from its own offset to the next. */
  static packed(type: DataType, bytes: Buffer, offsets: Int32Array, nulls: NullMask, view?: DataView): TextVector {
    return new TextVector(type, bytes, offsets.subarray(0, -1), offsets.subarray(1), nulls, view);
  }

  get(row: number): string | Uint8Array | null {
    if (this.nulls?.[row]) return null;
    if (this.type.kind === 'binary') return new Uint8Array(this.bytes.subarray(this.starts[row], this.ends[row]));
    return this.bytes.toString(undefined, this.starts[row], this.ends[row]);
  }

  gather(rows: Int32Array, allocator: Allocator): TextVector {
    const starts = gatherInt32s(this.starts, rows, allocator);
    const ends = gatherInt32s(this.ends, rows, allocator);
    return new TextVector(this.type, this.bytes, starts, ends, gatherFlags(this.nulls, rows, allocator), this.view);
  }

  slice(start: number, end: number): TextVector {
    const { type, bytes, starts, ends, nulls, view } = this;
    return new TextVector(
      type,
      bytes,
      starts.subarray(start, end),
      ends.subarray(start, end),
      nulls?.subarray(start, end),
      view,
    );
  }

  /** The total length of the values. */
  byteCount(): number {
    return kernel.countTextBytes(inputAddress(this.starts), inputAddress(this.ends), this.length);
  }

  /** The first three arguments of a kernel that takes text. */
  addresses(): [text: number, starts: number, ends: number] {
    return [inputAddress(this.bytes), inputAddress(this.starts), inputAddress(this.ends)];
  }
}

/** Arrays, maps and structs. Whoever receives one of the values must not change it. */
export class ObjectVector {
  readonly length: number;
  readonly nulls: NullMask;

  constructor(
    readonly type: DataType,
    private readonly boxed: readonly Value[],
    nulls?: NullMask,
  ) {
    this.length = boxed.length;
    this.nulls =
      nulls === undefined && boxed.includes(null)
        ? new Uint8Array(boxed.map((value) => +(value === null)))
        : (nulls ?? null);
  }

  get values(): readonly Value[] {
    return this.boxed;
  }

  get(row: number): Value {
    return this.values[row];
  }

  gather(rows: Int32Array, _allocator: Allocator): ObjectVector {
    return new ObjectVector(this.type, gatherItems(this.boxed, rows));
  }

  slice(start: number, end: number): ObjectVector {
    return new ObjectVector(this.type, this.values.slice(start, end));
  }
}

const areInHeap = (source: Memory, target: Memory): boolean => isInHeap(source) && isInHeap(target);

/** `Array.from` would go through an iterator, which is several times slower. */
export function gatherItems<T>(items: readonly T[], rows: Int32Array): T[] {
  const gathered: T[] = [];
  for (let i = 0; i < rows.length; i++) gathered.push(items[rows[i]]);
  return gathered;
}

export function gatherInt32s(values: Int32Array, rows: Int32Array, allocator: Allocator): Int32Array {
  const gathered = allocator.int32s(rows.length);
  if (areInHeap(values, gathered))
    kernel.gatherInts(outputAddress(values), inputAddress(rows), rows.length, outputAddress(gathered));
  else for (let i = 0; i < rows.length; i++) gathered[i] = values[rows[i]];
  return gathered;
}

/** Gives null if none of the gathered flags is set. */
export function gatherFlags(nulls: NullMask, rows: Int32Array, allocator: Allocator): NullMask {
  if (nulls === null) return null;
  const gathered = allocator.bytes(rows.length);
  if (areInHeap(nulls, gathered))
    return kernel.gatherFlags(outputAddress(nulls), inputAddress(rows), rows.length, outputAddress(gathered))
      ? gathered
      : null;
  let any = 0;
  for (let i = 0; i < rows.length; i++) {
    gathered[i] = nulls[rows[i]];
    any |= gathered[i];
  }
  return any ? gathered : null;
}
