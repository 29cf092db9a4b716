import type { Allocator } from '../memory';
import { copy, inputAddress, outputAddress, zeroed } from '../memory/addresses';
import { ByteBuilder, compareBytes, SLACK, viewOf } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import { BINARY } from '../types';
import { FixedVector, type ListVector, MapVector, StructVector, TextVector, type Vector } from '.';

// A sort key is a row's ORDER BY values as one run of bytes that compares as the values do. Sorting, merging and
// finding groups then need to know nothing of types. No key is a prefix of another of the same columns.

export interface Direction {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export const ASCENDING: Direction = { descending: false, nullsFirst: true };

// Each value starts with a byte that is 2 if the value is there, and otherwise one of these.
const NULL_FIRST = 1;
const NULL_LAST = 3;

/** The keys of a batch, written a column at a time. Each row has room for its longest possible key. */
export class SortKeys {
  private readonly vectors: readonly (FixedVector | TextVector)[];
  private readonly bytes: Buffer;
  private readonly view: DataView;
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  private written = 0;

  constructor(
    vectors: readonly Vector[],
    rows: number,
    private readonly allocator: Allocator,
  ) {
    this.vectors = vectors.map((vector) => comparableForm(vector, allocator));
    this.starts = zeroed(allocator.int32s(rows));
    for (const vector of this.vectors) {
      if (vector instanceof TextVector)
        kernel.addLengths(inputAddress(vector.starts), inputAddress(vector.ends), rows, 2, outputAddress(this.starts));
    }
    const fixed = this.vectors.reduce((sum, vector) => sum + fixedRoom(vector), 0);
    this.bytes = allocator.bytes(kernel.sizesToOffsets(outputAddress(this.starts), rows, fixed) + SLACK);
    this.ends = copy(this.starts, allocator.int32s(rows));
    this.view = viewOf(this.bytes);
  }

  /** Writes the next columns. */
  write(directions: readonly Direction[]): this {
    for (const { descending, nullsFirst } of directions) {
      const vector = this.vectors[this.written++];
      const flip = descending ? -1 : 0;
      const target = [
        vector.length,
        nullsFirst ? NULL_FIRST : NULL_LAST,
        flip,
        outputAddress(this.bytes),
        outputAddress(this.ends),
      ] as const;
      if (vector instanceof TextVector)
        kernel.writeTextKeys(...vector.addresses(), inputAddress(vector.nulls), ...target);
      else
        kernel.writeNumberKeys(vector.kernelLayout, inputAddress(vector.words), inputAddress(vector.nulls), ...target);
    }
    return this;
  }

  /** How long each key is so far. */
  lengths(): Int32Array {
    const lengths = zeroed(this.allocator.int32s(this.starts.length));
    kernel.addLengths(outputAddress(this.starts), outputAddress(this.ends), lengths.length, 1, outputAddress(lengths));
    return lengths;
  }

  vector(): TextVector {
    return new TextVector(BINARY, this.bytes, this.starts, this.ends, null, this.view);
  }
}

function fixedRoom(vector: FixedVector | TextVector): number {
  return vector instanceof FixedVector ? 1 + 4 * vector.stride : 2 + SLACK;
}

function ascendingKeys(vectors: readonly Vector[], rows: number, allocator: Allocator): TextVector {
  return new SortKeys(vectors, rows, allocator).write(vectors.map(() => ASCENDING)).vector();
}

/**
 * A vector that the kernel can hash, compare and sort. A nested value becomes the sort keys of its parts, end to end,
 * which compare as the value does, and are equal for equal values.
 */
export function comparableForm(vector: Vector, allocator: Allocator): FixedVector | TextVector {
  if (vector instanceof FixedVector || vector instanceof TextVector) return vector;
  if (!(vector instanceof StructVector)) return joinedItemKeys(vector, allocator);
  const { bytes, starts, ends, view } = ascendingKeys(vector.fields.vectors(), vector.length, allocator);
  return new TextVector(BINARY, bytes, starts, ends, vector.nulls, view);
}

function joinedItemKeys(vector: ListVector | MapVector, allocator: Allocator): TextVector {
  const keys = ascendingKeys(vector.packedChildren(allocator), vector.itemCount(), allocator);
  const { view, starts, ends } = keys;
  const byKey = (a: number, b: number): number => compareBytes(view, starts[a], ends[a], view, starts[b], ends[b]);
  const out = new ByteBuilder(allocator, keys.byteCount());
  const offsets = zeroed(allocator.int32s(vector.length + 1));
  for (let row = 0, next = 0; row < vector.length; row++) {
    const items: number[] = [];
    for (let place = vector.starts[row]; place < vector.ends[row]; place++) items.push(next++);
    // The order of a map's entries is no part of its value.
    if (vector instanceof MapVector) items.sort(byKey);
    for (const item of items) out.slice(keys, starts[item], ends[item]);
    offsets[row + 1] = out.length;
  }
  return TextVector.packed(BINARY, out.bytes, offsets, vector.nulls, out.view);
}
