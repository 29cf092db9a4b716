export type Memory = Uint8Array | Int32Array | Float64Array;

/** Hands out typed arrays whose contents are arbitrary: whoever needs zeros fills them in. */
export interface Allocator {
  bytes(length: number): Buffer;
  int32s(length: number): Int32Array;
  float64s(length: number): Float64Array;
  free(memory: Memory): void;
}

/** One holder's part of the budget. Allocation never fails for lack of budget: ask first, and spill on a no. */
export interface Reservation extends Allocator {
  readonly size: number;
  /** Whether a working set, such as a sort buffer, may grow by this much. */
  canGrow(bytes: number): boolean;
  /** Whether this much may stay in memory for a later stage. It leaves room for working sets. */
  canKeep(bytes: number): boolean;
  /** Counts memory that the holder keeps on the JavaScript heap. The amount may be negative. */
  charge(bytes: number): void;
  /** Frees everything. The reservation can be used again. */
  release(): void;
}

/** One budget, shared by all threads. */
export interface MemoryPool {
  readonly limit: number;
  reserve(holder: string): Reservation;
}

/** For small or rare arrays, which the garbage collector can look after. */
export const unpooled: Allocator = {
  bytes: (length) => Buffer.allocUnsafe(length),
  int32s: (length) => new Int32Array(length),
  float64s: (length) => new Float64Array(length),
  free: () => undefined,
};

const EMPTY = new ArrayBuffer(0);

/** Scratch memory for one batch at a time: an operator resets its arena before it makes the next batch. */
export class Arena implements Allocator {
  private buffer = EMPTY;
  private used = 0;

  bytes(length: number): Buffer {
    const offset = this.claim(length);
    return Buffer.from(this.buffer, offset, length);
  }

  int32s(length: number): Int32Array {
    const offset = this.claim(length * 4);
    return new Int32Array(this.buffer, offset, length);
  }

  float64s(length: number): Float64Array {
    const offset = this.claim(length * 8);
    return new Float64Array(this.buffer, offset, length);
  }

  free(): void {}

  reset(): this {
    this.used = 0;
    return this;
  }

  private claim(bytes: number): number {
    if (this.used + bytes > this.buffer.byteLength) {
      // Arrays already handed out keep the old buffer alive for as long as they need it.
      this.buffer = new ArrayBuffer(Math.max(2 * this.buffer.byteLength, alignTo8(bytes), 1024));
      this.used = 0;
    }
    const offset = this.used;
    this.used += alignTo8(bytes);
    return offset;
  }
}

export function alignTo8(bytes: number): number {
  return Math.ceil(bytes / 8) * 8;
}

/** An array of at least `length` items that starts with those of `array`. It is `array` itself if that is enough. */
export function grown<T extends Memory>(array: T, length: number, allocator: Allocator): T {
  if (length <= array.length) return array;
  const capacity = Math.max(length, 2 * array.length, 16);
  const larger =
    array instanceof Float64Array
      ? allocator.float64s(capacity)
      : array instanceof Int32Array
        ? allocator.int32s(capacity)
        : allocator.bytes(capacity);
  larger.set(array);
  if (array.length > 0) allocator.free(array);
  return larger as T;
}

/** A rough count of the heap bytes behind a value, or behind the state of an aggregate. */
export function heapSize(value: unknown): number {
  if (typeof value === 'string') return 24 + 2 * value.length;
  if (typeof value !== 'object' || value === null) return 16;
  if (ArrayBuffer.isView(value)) return 96 + value.byteLength;
  let size = 48;
  for (const part of Symbol.iterator in value ? (value as Iterable<unknown>) : Object.values(value)) {
    size += heapSize(part);
  }
  return size;
}
