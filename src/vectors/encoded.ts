// Vectors that hold each value once, however many rows have it. An operator that knows these forms does its work once
// a value; any other asks for them flat, and the copy is made then, in the allocator of whoever made the vector.
import type { Allocator } from '../memory';
import { inputAddress, isInHeap, outputAddress, zeroed } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import type { DataType } from '../types';
import type { Value } from '../types/values';
import type { Vector } from '.';
import { vectorOf } from './builder';
import { allocateFixed, FixedVector } from './fixed';
import { gatherInt32s } from './gather';

export type EncodedVector = Vector | ConstantVector | DictionaryVector;

export class ConstantVector {
  private flattened: Vector | undefined = undefined;

  constructor(
    readonly type: DataType,
    readonly value: Value,
    readonly length: number,
    private readonly allocator: Allocator,
  ) {}

  flat(): Vector {
    this.flattened ??= this.repeat();
    return this.flattened;
  }

  gather(rows: Int32Array, allocator: Allocator): ConstantVector {
    return new ConstantVector(this.type, this.value, rows.length, allocator);
  }

  slice(start: number, end: number): ConstantVector {
    return new ConstantVector(this.type, this.value, end - start, this.allocator);
  }

  private repeat(): Vector {
    const { type, value, length, allocator } = this;
    const single = vectorOf(type, [value], allocator);
    if (!(single instanceof FixedVector && value !== null && isInHeap(single.words))) {
      return single.gather(zeroed(allocator.int32s(length)), allocator);
    }
    const filled = allocateFixed(type, length, allocator);
    kernel.fillValues(inputAddress(single.words), 4 * single.stride, length, outputAddress(filled.words));
    return filled;
  }
}

/**
 * Row `i` is `entries[codes[i]]`. A file's dictionary page gives one, and so does choosing rows of any vector, as a
 * filter or a join does. Entries may thus repeat, be NULL, or be used by no row.
 */
export class DictionaryVector {
  readonly type: DataType;
  readonly length: number;
  private flattened: Vector | undefined = undefined;

  constructor(
    readonly entries: Vector,
    readonly codes: Int32Array,
    private readonly allocator: Allocator,
  ) {
    this.type = entries.type;
    this.length = codes.length;
  }

  flat(): Vector {
    this.flattened ??= this.entries.gather(this.codes, this.allocator);
    return this.flattened;
  }

  /** Its flat copy, if that has been made and is the smaller, and so the more likely to be in the processor's cache. */
  smallestForm(): EncodedVector {
    return this.flattened && this.entries.length > this.length ? this.flattened : this;
  }

  gather(rows: Int32Array, allocator: Allocator): DictionaryVector {
    return new DictionaryVector(this.entries, gatherInt32s(this.codes, rows, allocator), allocator);
  }

  slice(start: number, end: number): EncodedVector {
    return (
      this.flattened?.slice(start, end) ??
      new DictionaryVector(this.entries, this.codes.subarray(start, end), this.allocator)
    );
  }
}

export function flatten(vector: EncodedVector): Vector {
  return vector instanceof DictionaryVector || vector instanceof ConstantVector ? vector.flat() : vector;
}
