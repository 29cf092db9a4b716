// Between columns of UTF-8 and JavaScript's strings. Each call into Node costs far more than the bytes that it converts.

import type { Allocator } from '../memory';
import { outputAddress } from '../memory/addresses';
import { ByteBuilder, SLACK } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import { decodeText, hasRawBytes } from '../memory/raw-bytes';
import type { DataType } from '../types';
import type { NullMask } from './layout';
import { TextVector } from './text';

/** Past this length, the call that decodes a value is a small part of what it costs. */
const SHORT_BYTES = 64;

/** A column's values as strings. Decoding short ones all at once and cutting them apart is several times faster. */
export class Strings {
  private joined: string | undefined = undefined;
  /** Each value's place in `joined`, or -1 if it has to be decoded on its own. */
  private starts = this.vector.starts;

  constructor(
    private readonly vector: TextVector,
    private readonly allocator: Allocator,
  ) {}

  at(row: number): string {
    const { bytes, starts, ends } = this.vector;
    this.joined ??= this.join();
    const start = this.joined === '' ? -1 : this.starts[row];
    return start < 0
      ? decodeText(bytes, starts[row], ends[row])
      : this.joined.slice(start, start + ends[row] - starts[row]);
  }

  private join(): string {
    const { vector, allocator } = this;
    const { length } = vector;
    const size = vector.byteCount();
    if (size > SHORT_BYTES * length) return '';
    const [packed, others] = [allocator.bytes(size + SLACK), allocator.int32s(length)];
    this.starts = allocator.int32s(length + 1).fill(0, 0, 1);
    kernel.packText(...vector.addresses(), length, outputAddress(packed), outputAddress(this.starts));
    for (const row of others.subarray(0, kernel.findNonAscii(...vector.addresses(), length, outputAddress(others))))
      this.starts[row] = -1;
    return packed.toString('latin1', 0, size);
  }
}

/** Few enough that the strings are written before the collector has to move them. */
const PENDING_UNITS = 8192;

/** Makes a column of strings, which are joined and encoded many at a time. */
export class StringsBuilder {
  private readonly text: ByteBuilder;
  /** Where each value ends: in `text` if it has been written, and otherwise in `pending`. */
  private readonly offsets: Int32Array;
  private pending = '';
  private count = 0;
  private written = 0;

  constructor(length: number, allocator: Allocator) {
    this.text = new ByteBuilder(allocator, 16 * length);
    this.offsets = allocator.int32s(length + 1).fill(0, 0, 1);
  }

  add(value: string): void {
    // The second half of a surrogate pair must not join a first half that ends the value before.
    if (value !== '' && (value.charCodeAt(0) & 0xfc00) === 0xdc00) this.flush();
    this.pending += value;
    this.offsets[++this.count] = this.pending.length;
    if (this.pending.length > PENDING_UNITS) this.flush();
  }

  vector(type: DataType, nulls: NullMask): TextVector {
    const { text, offsets } = this;
    this.flush();
    return TextVector.packed(type, text.bytes, offsets, nulls, text.view);
  }

  /** The kernel finds where values end by counting characters, which it can do only in UTF-8. */
  private writeOneByOne(): void {
    const { text, offsets, pending } = this;
    for (let index = this.written + 1, start = 0; index <= this.count; index++) {
      text.text(pending.slice(start, offsets[index]));
      start = offsets[index];
      offsets[index] = text.length;
    }
  }

  private flush(): void {
    const { text, offsets, written, count } = this;
    const start = text.length;
    if (hasRawBytes(this.pending)) this.writeOneByOne();
    else {
      text.text(this.pending);
      const ends = outputAddress(offsets) + 4 * (written + 1);
      kernel.unitsToOffsets(outputAddress(text.bytes), start, text.length, ends, count - written);
    }
    this.pending = '';
    this.written = count;
  }
}
