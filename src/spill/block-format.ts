import { alignTo8, PageAllocator } from '../memory';
import { copy, outputAddress, zeroed } from '../memory/addresses';
import { SLACK } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import type { DataType } from '../types';
import { Float64Vector, Int32Vector, layoutOf, ObjectVector, TextVector, type Vector } from '../vectors';
import { ArrayVector } from '../vectors/array-vector';
import { Batch } from '../vectors/batch';

// A block is a batch as one run of bytes, the same in memory and on disk, and is read in place.
// It starts with two numbers a column: its flags, and the length of its variable part. Then, for each column and each
// aligned to 8 bytes, come its null mask, its fixed-width values or offsets, and its variable part: text, a block of
// array elements, or whatever does not fit a typed array, in V8's serialisation.

const HAS_NULLS = 1;
const HAS_ELEMENTS = 2;

const v8 = (): typeof import('node:v8') => require('node:v8');

function fixedBytes(type: DataType, rows: number): number {
  const layout = layoutOf(type);
  if (layout === 'object') return 0;
  return layout === 'text' ? 4 * (rows + 1) : layout === 'int32' ? 4 * rows : 8 * rows;
}

function serialisedPart(parts: readonly Vector[]): Uint8Array | undefined {
  if (!parts.some((part) => part instanceof ObjectVector || (part instanceof Float64Vector && part.wide)))
    return undefined;
  const boxed: unknown[] = [];
  for (const part of parts) {
    const values = part instanceof ObjectVector ? part.values : (part as Float64Vector).wide;
    for (let row = 0; row < part.length; row++) boxed.push(values?.[row]);
  }
  return v8().serialize(boxed);
}

function elementsOf(parts: readonly Vector[]): BlockWriter | undefined {
  if (!parts.every((part) => part instanceof ArrayVector) || !parts.every((part) => part.isPacked)) return undefined;
  const stretches = parts.map(({ elements, starts, ends, length }) => elements.slice(starts[0], ends[length - 1]));
  return new BlockWriter(stretches.map((elements) => new Batch(elements.length, [elements])));
}

/** One column of a block, from the same column of one or more batches. */
class ColumnWriter {
  readonly flags: number;
  readonly variableBytes: number;
  readonly size: number;
  private readonly elements: BlockWriter | undefined;
  private readonly serialised: Uint8Array | undefined;

  constructor(
    private readonly parts: readonly Vector[],
    private readonly rows: number,
  ) {
    const hasNulls = parts.some((part) => part.nulls);
    this.elements = elementsOf(parts);
    this.serialised = this.elements ? undefined : serialisedPart(parts);
    this.flags = (hasNulls ? HAS_NULLS : 0) | (this.elements ? HAS_ELEMENTS : 0);
    this.variableBytes =
      parts[0] instanceof TextVector
        ? parts.reduce((sum, part) => sum + (part as TextVector).byteCount(), SLACK)
        : (this.elements?.size ?? this.serialised?.length ?? 0);
    const fixed = this.elements ? 4 * (rows + 1) : fixedBytes(parts[0].type, rows);
    this.size = alignTo8(hasNulls ? rows : 0) + alignTo8(fixed) + alignTo8(this.variableBytes);
  }

  write(cursor: Cursor): void {
    const { parts, rows } = this;
    const layout = layoutOf(parts[0].type);
    const eachPart = <V extends Vector>(write: (part: V, row: number) => void): void => {
      parts.reduce((row, part) => {
        write(part as V, row);
        return row + part.length;
      }, 0);
    };
    if (this.flags & HAS_NULLS) {
      const nulls = zeroed(cursor.bytes(rows));
      eachPart((part, row) => part.nulls && copy<Uint8Array>(part.nulls, nulls, row));
    }
    if (layout === 'text') {
      const [offsets, packed] = [cursor.int32s(rows + 1), cursor.bytes(this.variableBytes)];
      offsets[0] = 0;
      eachPart<TextVector>((part, row) =>
        kernel.packText(...part.addresses(), part.length, outputAddress(packed), outputAddress(offsets) + 4 * row),
      );
    } else if (this.elements) {
      const offsets = cursor.int32s(rows + 1).fill(0, 0, 1);
      eachPart<ArrayVector>(({ starts, ends, length }, row) => {
        for (let i = 0; i < length; i++) offsets[row + i + 1] = offsets[row] + ends[i] - starts[0];
      });
      this.elements.writeTo(cursor.bytes(this.variableBytes));
    } else if (layout !== 'object') {
      const values = layout === 'int32' ? cursor.int32s(rows) : cursor.float64s(rows);
      eachPart<Int32Vector | Float64Vector>((part, row) => copy(part.values, values, row));
    }
    if (this.serialised) cursor.bytes(this.variableBytes).set(this.serialised);
  }
}

/** Batches that are about to become one block: the size is known before any byte is written. */
export class BlockWriter {
  readonly rows: number;
  readonly size: number;
  private readonly columns: readonly ColumnWriter[];

  constructor(batches: readonly Batch[]) {
    this.rows = batches.reduce((sum, batch) => sum + batch.length, 0);
    this.columns = batches[0].columns.map(
      (_, index) =>
        new ColumnWriter(
          batches.map((batch) => batch.vector(index)),
          this.rows,
        ),
    );
    this.size = this.columns.reduce((sum, column) => sum + 8 + column.size, 0);
  }

  writeTo(block: Buffer): void {
    const cursor = new Cursor(block);
    const header = cursor.int32s(2 * this.columns.length);
    this.columns.forEach((column, index) => {
      header[2 * index] = column.flags;
      header[2 * index + 1] = column.variableBytes;
      column.write(cursor);
    });
  }
}

export function readBlock(block: Buffer, rows: number, types: readonly DataType[]): Batch {
  const cursor = new Cursor(block);
  const header = cursor.int32s(2 * types.length);
  const read = (type: DataType, index: number): Vector => {
    const nulls = header[2 * index] & HAS_NULLS ? cursor.bytes(rows) : null;
    const variableBytes = header[2 * index + 1];
    // Copied, because V8 would leave binary values pointing into the block.
    const boxed = <T>(): T => v8().deserialize(Buffer.from(cursor.bytes(variableBytes)));
    if (header[2 * index] & HAS_ELEMENTS && type.kind === 'array') {
      const offsets = cursor.int32s(rows + 1);
      const elements = readBlock(cursor.bytes(variableBytes), offsets[rows], [type.element]).vector(0);
      return ArrayVector.packed(type, elements, offsets, nulls);
    }
    switch (layoutOf(type)) {
      case 'int32':
        return new Int32Vector(type, cursor.int32s(rows), nulls);
      case 'text': {
        const offsets = cursor.int32s(rows + 1);
        return TextVector.packed(type, cursor.bytes(variableBytes), offsets, nulls);
      }
      case 'object':
        return new ObjectVector(type, boxed(), nulls);
      default:
        return new Float64Vector(type, cursor.float64s(rows), nulls, variableBytes > 0 ? boxed() : null);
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
