import { type Allocator, alignTo8, PageAllocator } from '../memory';
import { copy, outputAddress, zeroed } from '../memory/addresses';
import { SLACK } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import type { DataType } from '../types';
import { allocateFixed, FixedVector, layoutOf, SpanVector, StructVector, TextVector, type Vector } from '../vectors';
import { Batch } from '../vectors/batch';
import { childTypesOf } from '../vectors/nested';

// A block is a batch as one run of bytes, the same in memory and on disk, and is read in place.
// It starts with two numbers a column: whether it has NULLs, and the length of its variable part. Then, for each column
// and each aligned to 8 bytes, come its null mask, its fixed-width values or its offsets, and its variable part:
// text, or the child vectors of a nested type, as a block of their own.

function childrenOf(vector: Vector, scratch: Allocator): Batch | undefined {
  if (vector instanceof StructVector) return vector.fields;
  return vector instanceof SpanVector ? new Batch(vector.itemCount(), vector.packedChildren(scratch)) : undefined;
}

/** One column of a block, from the same column of one or more batches. */
class ColumnWriter {
  readonly hasNulls: boolean;
  readonly variableBytes: number;
  readonly size: number;
  private readonly children: BlockWriter | undefined;

  constructor(
    private readonly parts: readonly Vector[],
    private readonly rows: number,
    scratch: Allocator,
  ) {
    const [first] = parts;
    const children = parts.flatMap((part) => childrenOf(part, scratch) ?? []);
    this.children = children.length > 0 ? new BlockWriter(children, scratch) : undefined;
    this.hasNulls = parts.some((part) => part.nulls);
    this.variableBytes =
      first instanceof TextVector
        ? parts.reduce((sum, part) => sum + (part as TextVector).byteCount(), SLACK)
        : (this.children?.size ?? 0);
    const words = first instanceof FixedVector ? first.stride * rows : first instanceof StructVector ? 0 : rows + 1;
    this.size = alignTo8(this.hasNulls ? rows : 0) + alignTo8(4 * words) + alignTo8(this.variableBytes);
  }

  writeTo(bytes: Buffer): void {
    const { parts, rows } = this;
    const [first] = parts;
    const cursor = new Cursor(bytes);
    if (this.hasNulls) {
      const nulls = zeroed(cursor.bytes(rows));
      this.eachPart((part, row) => part.nulls && copy<Uint8Array>(part.nulls, nulls, row));
    }
    if (first instanceof FixedVector) {
      const words = cursor.int32s(first.stride * rows);
      this.eachPart<FixedVector>((part, row) => copy(part.words, words, first.stride * row));
    } else if (first instanceof TextVector) {
      const [offsets, packed] = [cursor.int32s(rows + 1).fill(0, 0, 1), cursor.bytes(this.variableBytes)];
      this.eachPart<TextVector>((part, row) =>
        kernel.packText(...part.addresses(), part.length, outputAddress(packed), outputAddress(offsets) + 4 * row),
      );
    } else if (first instanceof SpanVector) {
      const offsets = cursor.int32s(rows + 1).fill(0, 0, 1);
      this.eachPart<SpanVector>((part, row) => part.packOffsets(offsets.subarray(row)));
    }
    this.children?.writeTo(cursor.bytes(this.variableBytes));
  }

  private eachPart<Part = Vector>(write: (part: Part, firstRow: number) => void): void {
    let row = 0;
    for (const part of this.parts) {
      write(part as Part, row);
      row += part.length;
    }
  }
}

/** Batches that are about to become one block: the size is known before any byte is written. */
export class BlockWriter {
  readonly rows: number;
  readonly size: number;
  private readonly columns: readonly ColumnWriter[];

  constructor(batches: readonly Batch[], scratch: Allocator) {
    this.rows = batches.reduce((sum, batch) => sum + batch.length, 0);
    const partsOf = (index: number): Vector[] => batches.map((batch) => batch.vector(index));
    this.columns = batches[0].columns.map((_, index) => new ColumnWriter(partsOf(index), this.rows, scratch));
    this.size = this.columns.reduce((sum, column) => sum + 8 + column.size, 0);
  }

  /** Several threads may each write their own columns of one block. */
  writeTo(block: Buffer, isWanted: (column: number) => boolean = () => true): void {
    const cursor = new Cursor(block);
    const header = cursor.int32s(2 * this.columns.length);
    this.columns.forEach((column, index) => {
      const bytes = cursor.bytes(column.size);
      if (!isWanted(index)) return;
      header[2 * index] = Number(column.hasNulls);
      header[2 * index + 1] = column.variableBytes;
      column.writeTo(bytes);
    });
  }
}

export function readBlock(block: Buffer, rows: number, types: readonly DataType[]): Batch {
  const cursor = new Cursor(block);
  const header = cursor.int32s(2 * types.length);
  const read = (type: DataType, index: number): Vector => {
    const nulls = header[2 * index] ? cursor.bytes(rows) : null;
    const variablePart = (): Buffer => cursor.bytes(header[2 * index + 1]);
    switch (layoutOf(type)) {
      case 'text': {
        const offsets = cursor.int32s(rows + 1);
        return TextVector.packed(type, variablePart(), offsets, nulls);
      }
      case 'list':
      case 'map': {
        const offsets = cursor.int32s(rows + 1);
        const children = readBlock(variablePart(), offsets[rows], childTypesOf(type));
        return SpanVector.packed(type, children.vectors(), offsets, nulls);
      }
      case 'struct':
        return new StructVector(type, readBlock(variablePart(), rows, childTypesOf(type)), nulls);
      default:
        return allocateFixed(type, rows, cursor, nulls);
    }
  };
  return new Batch(rows, types.map(read));
}

/** Reads or writes a block's parts in order. */
class Cursor extends PageAllocator {
  private offset: number;

  constructor(block: Buffer) {
    super(block.buffer);
    this.offset = block.byteOffset;
  }

  free(): void {}

  protected claim(bytes: number): number {
    this.offset += alignTo8(bytes);
    return this.offset - alignTo8(bytes);
  }
}
