import { encodeText } from '../../memory/raw-bytes';

const continues = (byte: number): boolean => (byte & 0xc0) === 0x80;

/** The offset `count` characters after `start`, or `end` if there are fewer. */
export function skipForward(bytes: Uint8Array, start: number, end: number, count: number): number {
  if (count >= end - start) return end;
  let at = start;
  for (let left = count; left > 0 && at < end; left--) {
    at++;
    while (at < end && continues(bytes[at])) at++;
  }
  return at;
}

/** The offset `count` characters before `end`, or -1 if there are fewer. */
export function skipBack(bytes: Uint8Array, start: number, end: number, count: number): number {
  let at = end;
  for (let left = count; left > 0; left--) {
    if (at === start) return -1;
    at--;
    while (at > start && continues(bytes[at])) at--;
  }
  return at;
}

/** Text to look for in UTF-8, by Horspool's method: a mismatch skips up to the needle's whole length. */
export class Needle {
  readonly length: number;
  private readonly bytes: Uint8Array;
  /** How far to move on, by the byte that lies under the needle's last. */
  private readonly shifts: Uint8Array;

  constructor(text: string) {
    this.bytes = encodeText(text);
    this.length = this.bytes.length;
    this.shifts = Buffer.allocUnsafe(256).fill(Math.min(this.length, 255));
    for (let i = 0; i < this.length - 1; i++) this.shifts[this.bytes[i]] = Math.min(this.length - 1 - i, 255);
  }

  isAt(haystack: Uint8Array, at: number, end: number): boolean {
    const { bytes, length } = this;
    if (at + length > end) return false;
    for (let i = 0; i < length; i++) if (haystack[at + i] !== bytes[i]) return false;
    return true;
  }

  /** The offset of the first occurrence, or -1. */
  find(haystack: Uint8Array, start: number, end: number): number {
    const { shifts, length } = this;
    if (length === 0) return start;
    const last = this.bytes[length - 1];
    for (let at = start + length - 1; at < end; ) {
      const byte = haystack[at];
      if (byte === last && this.isAt(haystack, at - length + 1, end)) return at - length + 1;
      at += shifts[byte];
    }
    return -1;
  }
}
