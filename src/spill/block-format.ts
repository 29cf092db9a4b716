import { Batch } from '../core/batch';
import { SLACK, viewOf } from '../core/bytes';
import { alignTo8 } from '../core/memory';
import type { DataType } from '../core/types';
import { Float64Vector, Int32Vector, layoutOf, ObjectVector, TextVector, type Vector } from '../core/vector';

// A block is a batch as one run of bytes, the same in memory and on disk, and is read in place.
// It starts with two numbers a column: whether it has NULLs, and the length of its variable part. Then, for each column
// and each aligned to 8 bytes, come its null mask, its fixed-width values or text offsets, and its variable part: text,
// or whatever does not fit a typed array, in V8's serialisation.

const v8 = (): typeof import('node:v8') => require('node:v8');

function fixedBytes(type: DataType, rows: number): number {
  const layout = layoutOf(type);
  if (layout === 'object') return 0;
  return layout === 'text' ? 4 * (rows + 1) : layout === 'int32' ? 4 * rows : 8 * rows;
}

function serialisedPart(vector: Vector): Uint8Array | undefined {
  const boxed = vector instanceof ObjectVector ? vector.values : vector instanceof Float64Vector ? vector.wide : null;
  return boxed ? v8().serialize(boxed) : undefined;
}

/** A batch that is about to become a block: the size is known before any byte is written. */
export class BlockWriter {
  readonly size: number;
  private readonly vectors: readonly Vector[];
  private readonly serialised: readonly (Uint8Array | undefined)[];
  private readonly variableBytes: readonly number[];

  constructor(batch: Batch) {
    this.vectors = batch.vectors();
    this.serialised = this.vectors.map(serialisedPart);
    this.variableBytes = this.vectors.map((vector, index) =>
      vector instanceof TextVector ? vector.byteCount() + SLACK : (this.serialised[index]?.length ?? 0),
    );
    this.size = this.vectors.reduce((sum, { type, nulls, length }, index) => {
      return (
        sum +
        8 +
        alignTo8(nulls ? length : 0) +
        alignTo8(fixedBytes(type, length)) +
        alignTo8(this.variableBytes[index])
      );
    }, 0);
  }

  writeTo(block: Buffer): void {
    const cursor = new Cursor(block);
    const header = cursor.int32s(2 * this.vectors.length);
    this.vectors.forEach((vector, index) => {
      const variableBytes = this.variableBytes[index];
      header[2 * index] = vector.nulls ? 1 : 0;
      header[2 * index + 1] = variableBytes;
      if (vector.nulls) cursor.bytes(vector.length).set(vector.nulls);
      if (vector instanceof Int32Vector) cursor.int32s(vector.length).set(vector.values);
      if (vector instanceof Float64Vector) cursor.float64s(vector.length).set(vector.values);
      if (vector instanceof TextVector) packText(vector, cursor.int32s(vector.length + 1), cursor.bytes(variableBytes));
      else if (variableBytes > 0) cursor.bytes(variableBytes).set(this.serialised[index] as Uint8Array);
    });
  }
}

export function readBlock(block: Buffer, rows: number, types: readonly DataType[]): Batch {
  const cursor = new Cursor(block);
  const header = cursor.int32s(2 * types.length);
  const read = (type: DataType, index: number): Vector => {
    const nulls = header[2 * index] ? cursor.bytes(rows) : null;
    const variableBytes = header[2 * index + 1];
    // Copied, because V8 would leave binary values pointing into the block.
    const boxed = <T>(): T => v8().deserialize(Buffer.from(cursor.bytes(variableBytes)));
    switch (layoutOf(type)) {
      case 'int32':
        return new Int32Vector(type, cursor.int32s(rows), nulls);
      case 'text': {
        const offsets = cursor.int32s(rows + 1);
        return new TextVector(type, cursor.bytes(variableBytes), offsets.subarray(0, rows), offsets.subarray(1), nulls);
      }
      case 'object':
        return new ObjectVector(type, boxed(), nulls);
      default:
        return new Float64Vector(type, cursor.float64s(rows), nulls, variableBytes > 0 ? boxed() : null);
    }
  };
  return new Batch(rows, types.map(read));
}

function packText({ bytes, view, starts, ends }: TextVector, offsets: Int32Array, packed: Buffer): void {
  const to = viewOf(packed);
  let length = 0;
  offsets[0] = 0;
  for (let row = 0; row < starts.length; ) {
    const start = starts[row];
    let end = start;
    for (; row < starts.length && starts[row] === end; row++) {
      end = ends[row];
      offsets[row + 1] = length + end - start;
    }
    if (end - start > 128) bytes.copy(packed, length, start, end);
    else for (let at = 0; at < end - start; at += 4) to.setInt32(length + at, view.getInt32(start + at, true), true);
    length += end - start;
  }
}

class Cursor {
  private readonly buffer: ArrayBufferLike;
  private offset: number;

  constructor(block: Buffer) {
    this.buffer = block.buffer;
    this.offset = block.byteOffset;
  }

  bytes(length: number): Buffer {
    return Buffer.from(this.buffer, this.skip(length), length);
  }

  int32s(length: number): Int32Array {
    return new Int32Array(this.buffer, this.skip(4 * length), length);
  }

  float64s(length: number): Float64Array {
    return new Float64Array(this.buffer, this.skip(8 * length), length);
  }

  private skip(bytes: number): number {
    this.offset += alignTo8(bytes);
    return this.offset - alignTo8(bytes);
  }
}
