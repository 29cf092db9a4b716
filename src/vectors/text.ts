import type { Allocator } from '../memory';
import { inputAddress } from '../memory/addresses';
import { type ByteSource, viewOf } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import { decodeText } from '../memory/raw-bytes';
import type { DataType } from '../types';
import { gatherFlags, gatherInt32s } from './gather';
import type { NullMask } from './layout';

/** Strings as slices of UTF-8, or binary values. `bytes` ends in `SLACK` spare bytes. */
export class TextVector implements ByteSource {
  readonly length: number;

  constructor(
    readonly type: DataType,
    readonly bytes: Buffer,
    readonly starts: Int32Array,
    readonly ends: Int32Array,
    readonly nulls: NullMask = null,
    readonly view: DataView = viewOf(bytes),
  ) {
    this.length = starts.length;
  }

  /** Values that lie end to end, each from its own offset to the next. */
  static packed(type: DataType, bytes: Buffer, offsets: Int32Array, nulls: NullMask, view?: DataView): TextVector {
    return new TextVector(type, bytes, offsets.subarray(0, -1), offsets.subarray(1), nulls, view);
  }

  get(row: number): string | Uint8Array | null {
    if (this.nulls?.[row]) return null;
    if (this.type.kind === 'binary') return new Uint8Array(this.bytes.subarray(this.starts[row], this.ends[row]));
    return decodeText(this.bytes, this.starts[row], this.ends[row]);
  }

  gather(rows: Int32Array, allocator: Allocator): TextVector {
    const starts = gatherInt32s(this.starts, rows, allocator);
    const ends = gatherInt32s(this.ends, rows, allocator);
    return new TextVector(this.type, this.bytes, starts, ends, gatherFlags(this.nulls, rows, allocator), this.view);
  }

  slice(start: number, end: number): TextVector {
    const { type, bytes, starts, ends, nulls, view } = this;
    return new TextVector(
      type,
      bytes,
      starts.subarray(start, end),
      ends.subarray(start, end),
      nulls?.subarray(start, end),
      view,
    );
  }

  /** The total length of the values. */
  byteCount(): number {
    return kernel.countTextBytes(inputAddress(this.starts), inputAddress(this.ends), this.length);
  }

  byteSize(): number {
    return 4 * this.length + this.byteCount();
  }

  /** The first three arguments of a kernel that takes text. */
  addresses(): [text: number, starts: number, ends: number] {
    return [inputAddress(this.bytes), inputAddress(this.starts), inputAddress(this.ends)];
  }
}
