import { type Allocator, Arena, unpooled } from '../memory';
import { copy, ensureCapacity, isInHeap, outputAddress, threadMemory } from '../memory/addresses';
import { ByteBuilder } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import type { DataType } from '../types';
import type { Value } from '../types/values';
import type { Vector } from '.';
import { Batch } from './batch';
import { allocateFixed, type FixedVector } from './fixed';
import { layoutOf, type NullMask } from './layout';
import { childTypesOf, type ListVector, type MapVector, SpanVector, StructVector } from './nested';
import { TextVector } from './text';

const NO_BYTES = new Uint8Array(0);

/** A column that grows, and owns a copy of all that it is given. */
export abstract class VectorBuilder<V extends Vector = Vector> {
  length = 0;
  private nullMask: Uint8Array = NO_BYTES;
  private hasNulls = false;

  constructor(
    readonly type: DataType,
    protected readonly allocator: Allocator,
  ) {}

  abstract get byteSize(): number;

  push(value: Value): void {
    this.store(value);
    if (value === null || this.hasNulls) this.maskFor(1)[this.length] = value === null ? 1 : 0;
    this.length++;
  }

  append(vector: V): void {
    this.copy(vector);
    if (vector.nulls) copy(vector.nulls, this.maskFor(vector.length), this.length);
    else if (this.hasNulls) this.maskFor(vector.length).fill(0, this.length, this.length + vector.length);
    this.length += vector.length;
  }

  /** The rows so far. The vector is valid until the builder next changes. */
  abstract vector(): V;

  /** Makes room for this many rows and bytes of text in all, to save growing in steps. */
  abstract reserve(rows: number, textBytes?: number): void;

  clear(): void {
    this.length = 0;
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

class FixedBuilder extends VectorBuilder<FixedVector> {
  /** The rows so far, followed by room for more. */
  private room = allocateFixed(this.type, 0, unpooled);

  get byteSize(): number {
    return 4 * this.room.stride * this.length;
  }

  vector(): FixedVector {
    const filled = this.room.slice(0, this.length);
    return this.nulls ? filled.relabelled(this.type, this.nulls) : filled;
  }

  reserve(rows: number): void {
    const { room, allocator } = this;
    if (rows <= room.length) return;
    this.room = allocateFixed(this.type, Math.max(rows, 2 * room.length), allocator);
    if (room.length === 0) return;
    copy(room.words, this.room.words);
    allocator.free(room.words);
  }

  protected store(value: Value): void {
    this.reserve(this.length + 1);
    this.room.set(this.length, value ?? 0);
  }

  protected copy({ words, length, stride }: FixedVector): void {
    this.reserve(this.length + length);
    copy(words, this.room.words, stride * this.length);
  }
}

class TextBuilder extends VectorBuilder<TextVector> {
  private readonly text = new ByteBuilder(this.allocator);
  private offsets = this.allocator.int32s(1).fill(0);

  get byteSize(): number {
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

/** Lists and maps. */
class SpanBuilder extends VectorBuilder<ListVector | MapVector> {
  private readonly children = childTypesOf(this.type).map((type) => builderOf(type, this.allocator));
  private offsets = this.allocator.int32s(1).fill(0);

  get byteSize(): number {
    return this.children.reduce((sum, child) => sum + child.byteSize, 4 * this.length);
  }

  vector(): ListVector | MapVector {
    const children = this.children.map((child) => child.vector());
    return SpanVector.packed(this.type, children, this.offsets.subarray(0, this.length + 1), this.nulls);
  }

  reserve(rows: number): void {
    this.offsets = ensureCapacity(this.offsets, rows + 1, this.allocator);
  }

  override clear(): void {
    super.clear();
    for (const child of this.children) child.clear();
  }

  protected store(value: Value): void {
    const [first, second] = this.children;
    if (value instanceof Map) {
      for (const [key, item] of value) {
        first.push(key);
        second.push(item);
      }
    } else if (value !== null) for (const element of value as Value[]) first.push(element);
    this.reserve(this.length + 1);
    this.offsets[this.length + 1] = first.length;
  }

  protected copy(vector: ListVector | MapVector): void {
    this.reserve(this.length + vector.length);
    vector.packOffsets(this.offsets.subarray(this.length));
    const scratch = new Arena(threadMemory);
    try {
      for (const [index, child] of vector.packedChildren(scratch).entries()) this.children[index].append(child);
    } finally {
      scratch.release();
    }
  }
}

class StructBuilder extends VectorBuilder<StructVector> {
  private readonly fields = childTypesOf(this.type).map((type) => builderOf(type, this.allocator));

  get byteSize(): number {
    return this.fields.reduce((sum, field) => sum + field.byteSize, 0);
  }

  vector(): StructVector {
    const fields = this.fields.map((field) => field.vector());
    return new StructVector(this.type, new Batch(this.length, fields), this.nulls);
  }

  reserve(rows: number): void {
    for (const field of this.fields) field.reserve(rows);
  }

  override clear(): void {
    super.clear();
    for (const field of this.fields) field.clear();
  }

  protected store(value: Value): void {
    const { fields } = this;
    for (let index = 0; index < fields.length; index++) fields[index].push((value as Value[] | null)?.[index] ?? null);
  }

  protected copy(vector: StructVector): void {
    for (const [index, field] of this.fields.entries()) field.append(vector.fields.vector(index));
  }
}

export function builderOf(type: DataType, allocator: Allocator = unpooled): VectorBuilder {
  const layout = layoutOf(type);
  if (layout === 'text') return new TextBuilder(type, allocator);
  if (layout === 'struct') return new StructBuilder(type, allocator);
  return layout === 'list' || layout === 'map' ? new SpanBuilder(type, allocator) : new FixedBuilder(type, allocator);
}

export function vectorOf(type: DataType, values: readonly Value[], allocator: Allocator = unpooled): Vector {
  const builder = builderOf(type, allocator);
  builder.reserve(values.length);
  for (const value of values) builder.push(value);
  return builder.vector();
}
