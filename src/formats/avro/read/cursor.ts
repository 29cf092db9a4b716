import { type Allocator, unpooled } from '../../../memory';
import { type OpenFile, whenReady } from '../../../storage';
import { damaged } from '../../columnar/errors';

/** Code that may have to wait for a file, and then gives a `T`. */
export type Reading<T> = Generator<Promise<unknown>, T>;

export const MAX_LONG_BYTES = 10;

/** A position in a file, with the bytes that follow it read ahead. */
export class FileCursor {
  position = 0;
  private buffer: Buffer | undefined;
  private window: Buffer = Buffer.alloc(0);
  private windowStart = 0;

  constructor(
    private readonly source: OpenFile,
    private readonly readAhead: number,
    private readonly allocator: Allocator = unpooled,
  ) {}

  get remaining(): number {
    return this.source.size - this.position;
  }

  /** Makes sure that the next `length` bytes, or all that are left, can be had without waiting. */
  *load(length: number): Reading<void> {
    const offset = this.position - this.windowStart;
    if (offset >= 0 && offset + Math.min(length, this.remaining) <= this.window.length) return;
    const wanted = Math.min(Math.max(length, this.readAhead), this.remaining);
    if (!this.buffer || this.buffer.length < wanted) {
      if (this.buffer) this.allocator.free(this.buffer);
      this.buffer = this.allocator.bytes(wanted);
    }
    this.windowStart = this.position;
    this.window = this.buffer.subarray(
      0,
      yield* whenReady(this.source.read(this.position, this.buffer.subarray(0, wanted))),
    );
  }

  /** Refuses a length that reaches past the end of the file. */
  checkRemaining(length: number): void {
    if (length > this.remaining) throw damaged('it is cut short, or a length in it is damaged');
  }

  /** They must have been loaded, and are valid until the next `load`. */
  bytes(length: number): Buffer {
    this.checkRemaining(length);
    const offset = this.position - this.windowStart;
    this.position += length;
    return this.window.subarray(offset, offset + length);
  }

  long(): number {
    let bits = 0;
    for (let index = 0; index < MAX_LONG_BYTES; index++) {
      this.checkRemaining(1);
      const byte = this.window[this.position++ - this.windowStart];
      bits += (byte & 0x7f) * 128 ** index;
      if (byte < 0x80) return bits % 2 === 0 ? bits / 2 : -(bits + 1) / 2;
    }
    throw damaged('a number is too long');
  }

  length(): number {
    const length = this.long();
    if (length < 0) throw damaged('a length or a count is negative');
    return length;
  }
}
