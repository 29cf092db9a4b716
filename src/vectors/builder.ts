import { type Allocator, heapSize, unpooled } from '../memory';
import { copy, ensureCapacity, isInHeap, outputAddress, zeroed } from '../memory/addresses';
import { ByteBuilder } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import type { DataType } from '../types';
import type { Value } from '../types/values';
import {
  Float64Vector,
  Int32Vector,
  layoutOf,
  type NullMask,
  ObjectVector,
  TextVector,
  type Vector,
  type WideValues,
} from '.';

const WIDE_VALUE_BYTES = 48;

/** A column that grows, and owns a copy of all that it is given. */
export abstract class VectorBuilder<V extends Vector = Vector> {
  length = 0;
  /** What it holds outside its allocator. */
  heapBytes = 0;
  private nullMask: Uint8Array = Buffer.alloc(0);
  private hasNulls = false;

  constructor(
    readonly type: DataType,
    protected readonly allocator: Allocator,
  ) {}

  get byteSize(): number {
    return this.heapBytes + this.length * (layoutOf(this.type) === 'int32' ? 4 : 8);
  }

  push(value: Value): void {
    this.store(value);
    if (value === null || this.hasNulls) this.maskFor(1)[this.length] = value === null ? 1 : 0;
    this.length++;
  }

  append(vector: V): void {
    this.copy(vector);
    if (vector.nulls) this.maskFor(vector.length).set(vector.nulls, this.length);
    else if (this.hasNulls) this.maskFor(vector.length).fill(0, this.length, this.length + vector.length);
    this.length += vector.length;
  }

  /** The rows so far. The vector is valid until the builder next changes. */
  abstract vector(): V;

  /** Makes room for this many rows and bytes of text in all, to save growing in steps. */
  abstract reserve(rows: number, textBytes: number): void;

  clear(): void {
    this.length = 0;
    this.heapBytes = 0;
    this.hasNulls = false;
  }

  protected abstract store(value: Value): void;
  protected abstract copy(vector: V): void;

  protected get nulls(): NullMask {
    return this.hasNulls ? this.nullMask.subarray(0, this.length) : null;
  }

  private maskFor(extra: number): Uint8Array {
    this.nullMask = ensureCapacity(this.nullMask, this.length + extra, this.allocator);
    if (!this.hasNulls) this.nullMask.fill(0, 0, this.length);
    this.hasNulls = true;
    return this.nullMask;
  }
}

class Int32Builder extends VectorBuilder<Int32Vector> {
  private values: Int32Array = new Int32Array(0);

  vector(): Int32Vector {
    return new Int32Vector(this.type, this.values.subarray(0, this.length), this.nulls);
  }

  reserve(rows: number): void {
    this.values = ensureCapacity(this.values, rows, this.allocator);
  }

  protected store(value: Value): void {
    this.reserve(this.length + 1);
    this.values[this.length] = Number(value);
  }

  protected copy({ values }: Int32Vector): void {
    this.reserve(this.length + values.length);
    copy(values, this.values, this.length);
  }
}

class Float64Builder extends VectorBuilder<Float64Vector> {
  private values: Float64Array = new Float64Array(0);
  private wide: WideValues = null;

  vector(): Float64Vector {
    return new Float64Vector(this.type, this.values.subarray(0, this.length), this.nulls, this.wide);
  }

  reserve(rows: number): void {
    this.values = ensureCapacity(this.values, rows, this.allocator);
  }

  override clear(): void {
    super.clear();
    this.wide = null;
  }

  protected store(value: Value): void {
    this.reserve(this.length + 1);
    if (typeof value === 'bigint') this.storeWide(this.length, value);
    else this.values[this.length] = (value as number | null) ?? 0;
  }

  protected copy({ values, wide }: Float64Vector): void {
    this.reserve(this.length + values.length);
    copy(values, this.values, this.length);
    wide?.forEach((value, row) => {
      if (value !== undefined) this.storeWide(this.length + row, value);
    });
  }

  private storeWide(row: number, value: bigint): void {
    this.wide ??= [];
    this.wide[row] = value;
    this.values[row] = Number.NaN;
    this.heapBytes += WIDE_VALUE_BYTES;
  }
}

class TextBuilder extends VectorBuilder<TextVector> {
  private readonly text = new ByteBuilder(this.allocator);
  private offsets = this.allocator.int32s(1).fill(0);

  override get byteSize(): number {
    return this.text.length + 4 * this.length;
  }

  vector(): TextVector {
    const { type, text, offsets, length, nulls } = this;
    return TextVector.packed(type, text.bytes, offsets.subarray(0, length + 1), nulls, text.view);
  }

  reserve(rows: number, textBytes = 0): void {
    this.offsets = ensureCapacity(this.offsets, rows + 1, this.allocator);
    this.text.reserve(textBytes - this.text.length);
  }

  override clear(): void {
    super.clear();
    this.text.clear();
  }

  protected store(value: Value): void {
    this.reserve(this.length + 1);
    if (typeof value === 'string') this.text.text(value);
    else if (value !== null) this.text.binary(value as Uint8Array);
    this.offsets[this.length + 1] = this.text.length;
  }

  protected copy(vector: TextVector): void {
    this.reserve(this.length + vector.length);
    const { text, offsets, length } = this;
    text.reserve(vector.byteCount());
    if (isInHeap(offsets)) {
      kernel.packText(
        ...vector.addresses(),
        vector.length,
        outputAddress(text.bytes),
        outputAddress(offsets) + 4 * length,
      );
      text.length = offsets[length + vector.length];
      return;
    }
    for (let row = 0; row < vector.length; row++) {
      text.slice(vector, vector.starts[row], vector.ends[row]);
      offsets[length + row + 1] = text.length;
    }
  }
}

class ObjectBuilder extends VectorBuilder<ObjectVector> {
  private values: Value[] = [];

  vector(): ObjectVector {
    return new ObjectVector(this.type, this.values, this.nulls);
  }

  reserve(): void {}

  override clear(): void {
    super.clear();
    this.values = [];
  }

  protected store(value: Value): void {
    this.values.push(value);
    this.heapBytes += heapSize(value);
  }

  protected copy({ values }: ObjectVector): void {
    for (const value of values) this.store(value);
  }
}

const builders = {
  int32: Int32Builder,
  float64: Float64Builder,
  exact: Float64Builder,
  text: TextBuilder,
  object: ObjectBuilder,
} as const;

export function builderOf(type: DataType, allocator: Allocator = unpooled): VectorBuilder {
  return new builders[layoutOf(type)](type, allocator);
}

export function vectorOf(type: DataType, values: readonly Value[], allocator: Allocator = unpooled): Vector {
  if (layoutOf(type) === 'object') return new ObjectVector(type, values);
  const builder = builderOf(type, allocator);
  builder.reserve(values.length, 0);
  for (const value of values) builder.push(value);
  return builder.vector();
}

export function constantVector(type: DataType, value: Value, length: number, allocator: Allocator = unpooled): Vector {
  return repeated(vectorOf(type, [value]), length, allocator);
}

/** The value of a one-row vector, that many times. */
export function repeated(single: Vector, length: number, allocator: Allocator): Vector {
  if (single instanceof Float64Vector && !single.nulls && !single.wide && allocator !== unpooled) {
    const values = allocator.float64s(length);
    kernel.fillFloats(single.values[0], length, outputAddress(values));
    return new Float64Vector(single.type, values);
  }
  // The kernel can gather only from the heap.
  const copied = builderOf(single.type, allocator);
  copied.append(single);
  return copied.vector().gather(zeroed(allocator.int32s(length)), allocator);
}
