// How Hadoop spells numbers and strings. Fixed-width numbers are big-endian. A **vint** from -112 to 127 is one byte;
// any other starts with a byte that gives its sign and its length, and a negative one is stored as its complement.
import type { ByteBuilder } from '../../memory/bytes';
import { type Exact, exact } from '../../types/values';
import { damaged } from '../columnar/errors';

const LEAST_SHORT_VINT = -112;
/** The first bytes below this one start a negative number. */
const LEAST_POSITIVE_MARK = -120;
/** A double holds any integer of this many bytes. */
const SAFE_BYTES = 6;

/** Reads a stretch of bytes from `at` to `end`, and never past it. */
export class Cursor {
  constructor(
    public bytes: Buffer,
    public at = 0,
    public end = bytes.length,
  ) {}

  get remaining(): number {
    return this.end - this.at;
  }

  /** Passes over bytes, and gives where they start. */
  skip(count: number): number {
    if (count < 0 || count > this.end - this.at) throw this.overrun();
    this.at += count;
    return this.at - count;
  }

  take(count: number): Buffer {
    return this.bytes.subarray(this.skip(count), this.at);
  }

  byte(): number {
    return (this.bytes[this.skip(1)] << 24) >> 24;
  }

  int(): number {
    return this.bytes.readInt32BE(this.skip(4));
  }

  vlong(): Exact {
    const first = this.byte();
    if (first >= LEAST_SHORT_VINT) return first;
    const isNegative = first < LEAST_POSITIVE_MARK;
    const length = (isNegative ? LEAST_POSITIVE_MARK : LEAST_SHORT_VINT) - first;
    if (length > SAFE_BYTES) {
      const magnitude = BigInt(`0x${this.take(length).toString('hex')}`);
      return exact(BigInt.asIntN(64, isNegative ? ~magnitude : magnitude));
    }
    const magnitude = this.bytes.readUIntBE(this.skip(length), length);
    return isNegative ? -1 - magnitude : magnitude;
  }

  vint(): number {
    const value = this.vlong();
    if (typeof value === 'number' && value === (value | 0)) return value;
    throw damaged(`${value} stands where a 32-bit number should`);
  }

  string(): string {
    return this.take(this.vint()).toString();
  }

  protected overrun(): Error {
    return damaged('a value runs past the end of what holds it');
  }
}

export function writeInt(value: number, out: ByteBuilder): void {
  out.reserve(4);
  out.view.setInt32(out.length, value);
  out.length += 4;
}

export function writeVlong(value: Exact, out: ByteBuilder): void {
  if (value >= LEAST_SHORT_VINT && value <= 127) {
    out.byte(Number(value));
    return;
  }
  const magnitude = value >= 0 ? value : typeof value === 'number' ? -1 - value : ~value;
  let length = 1;
  while (length < 8 && magnitude >= 256 ** length) length++;
  out.byte((value < 0 ? LEAST_POSITIVE_MARK : LEAST_SHORT_VINT) - length);
  out.reserve(8);
  if (length <= SAFE_BYTES) out.bytes.writeUIntBE(Number(magnitude), out.length, length);
  else out.view.setBigUint64(out.length, BigInt(magnitude) << BigInt(64 - 8 * length));
  out.length += length;
}

/** Bytes after their length, as strings are spelt. */
export function writeSized(bytes: Uint8Array, out: ByteBuilder): void {
  writeVlong(bytes.length, out);
  out.binary(bytes);
}
