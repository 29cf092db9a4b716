import { type Allocator, unpooled } from '.';
import { copy, ensureCapacity } from './addresses';
import { encodeText, hasRawBytes } from './raw-bytes';

/** Text is read and copied sixteen bytes at a time, so every buffer of text has this many spare bytes at its end. */
export const SLACK = 16;

/** Past this length one native call beats a loop. */
const LONG_COPY = 128;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Bytes that can be read one by one or a word at a time. */
export interface ByteSource {
  readonly bytes: Buffer;
  readonly view: DataView;
}

export function byteSource(text: string | Uint8Array): ByteSource & { readonly length: number } {
  const bytes = Buffer.concat([typeof text === 'string' ? encodeText(text) : text, Buffer.alloc(SLACK)]);
  return { bytes, view: viewOf(bytes), length: bytes.length - SLACK };
}

export function equalBytes(a: DataView, aStart: number, b: DataView, bStart: number, length: number): boolean {
  let at = 0;
  for (; at + 4 <= length; at += 4) {
    if (a.getInt32(aStart + at, true) !== b.getInt32(bStart + at, true)) return false;
  }
  const tail = (1 << ((length - at) << 3)) - 1;
  return ((a.getInt32(aStart + at, true) ^ b.getInt32(bStart + at, true)) & tail) === 0;
}

/** Orders two slices by unsigned bytes, which for UTF-8 is the order of code points, and Hive's. */
export function compareBytes(
  a: DataView,
  aStart: number,
  aEnd: number,
  b: DataView,
  bStart: number,
  bEnd: number,
): number {
  const shared = Math.min(aEnd - aStart, bEnd - bStart);
  let at = 0;
  while (at + 4 <= shared && a.getInt32(aStart + at, true) === b.getInt32(bStart + at, true)) at += 4;
  for (; at < shared; at++) {
    const difference = a.getUint8(aStart + at) - b.getUint8(bStart + at);
    if (difference !== 0) return difference;
  }
  return aEnd - aStart - (bEnd - bStart);
}

/** A growing run of bytes. Hot loops may `reserve` room, then write to `bytes` and move `length` themselves. */
export class ByteBuilder implements ByteSource {
  bytes: Buffer;
  view: DataView;
  length = 0;

  constructor(
    private readonly allocator: Allocator = unpooled,
    capacity = 0,
  ) {
    this.bytes = allocator.bytes(capacity + SLACK);
    this.view = viewOf(this.bytes);
  }

  reserve(extra: number): void {
    if (this.length + extra + SLACK > this.bytes.length) this.grow(extra);
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  text(value: string): void {
    this.reserve(3 * value.length);
    const { bytes, length } = this;
    let at = 0;
    if (value.length <= 32) {
      for (let code = 0; at < value.length; at++) {
        code = value.charCodeAt(at);
        if (code > 127) break;
        bytes[length + at] = code;
      }
    }
    if (at === value.length) this.length += at;
    else if (hasRawBytes(value)) this.binary(encodeText(value));
    else this.length += bytes.write(value, length);
  }

  binary(value: Uint8Array): void {
    this.reserve(value.length);
    copy(value, this.bytes, this.length);
    this.length += value.length;
  }

  slice(source: ByteSource, start: number, end: number): void {
    const count = end - start;
    this.reserve(count);
    const { view, length } = this;
    if (count > LONG_COPY) source.bytes.copy(this.bytes, length, start, end);
    else for (let at = 0; at < count; at += 4) view.setInt32(length + at, source.view.getInt32(start + at, true), true);
    this.length = length + count;
  }

  /** What has been written. It is overwritten after a `clear`. */
  contents(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  clear(): void {
    this.length = 0;
  }

  private grow(extra: number): void {
    this.bytes = ensureCapacity(this.bytes, this.length + extra + SLACK, this.allocator);
    this.view = viewOf(this.bytes);
  }
}
