import { to } from '../../core/addresses';
import { SLACK } from '../../core/bytes';
import { kernel } from '../../core/kernel';
import type { Allocator } from '../../core/memory';
import type { TextVector } from '../../core/vector';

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
      ? bytes.toString(undefined, starts[row], ends[row])
      : this.joined.slice(start, start + ends[row] - starts[row]);
  }

  private join(): string {
    const { vector, allocator } = this;
    const { length } = vector;
    const size = vector.byteCount();
    if (size > SHORT_BYTES * length) return '';
    const [packed, others] = [allocator.bytes(size + SLACK), allocator.int32s(length)];
    this.starts = allocator.int32s(length + 1).fill(0, 0, 1);
    kernel.packText(...vector.addresses(), length, to(packed), to(this.starts));
    for (const row of others.subarray(0, kernel.findNonAscii(...vector.addresses(), length, to(others))))
      this.starts[row] = -1;
    return packed.toString('latin1', 0, size);
  }
}
