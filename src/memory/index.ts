// All the rows of a statement lie in one shared heap, which the kernel and every thread can address (`./kernel`). It is
// handed out as runs of pages (`./page-heap`), and each run has one owner, who frees it once. An operator's working set
// comes from a **reservation**, which the budget counts. What lives for only one batch comes from an **arena**, which
// forgets everything at once.
import { CHECKS_MEMORY, poison } from './checks';

export type Memory = Uint8Array | Int32Array | BigInt64Array | Float64Array;

/** Hands out typed arrays whose contents are arbitrary: whoever needs zeros fills them in. */
export interface Allocator {
  bytes(length: number): Buffer;
  int32s(length: number): Int32Array;
  int64s(length: number): BigInt64Array;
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
  int64s: (length) => new BigInt64Array(length),
  float64s: (length) => new Float64Array(length),
  free: () => undefined,
};

/** An allocator whose arrays are views of one buffer. */
export abstract class PageAllocator implements Allocator {
  constructor(protected buffer: ArrayBufferLike) {}

  bytes(length: number): Buffer {
    const offset = this.claim(length);
    return Buffer.from(this.buffer, offset, length);
  }

  int32s(length: number): Int32Array {
    const offset = this.claim(length * 4);
    return new Int32Array(this.buffer, offset, length);
  }

  int64s(length: number): BigInt64Array {
    const offset = this.claim(length * 8);
    return new BigInt64Array(this.buffer, offset, length);
  }

  float64s(length: number): Float64Array {
    const offset = this.claim(length * 8);
    return new Float64Array(this.buffer, offset, length);
  }

  abstract free(memory: Memory): void;

  /** Gives the offset in `buffer` of that many bytes. */
  protected abstract claim(bytes: number): number;
}

const EMPTY = new ArrayBuffer(0);

/** Scratch memory for one batch at a time: an operator resets its arena before it makes the next batch. */
export class Arena extends PageAllocator {
  /** The arena allocates from the last chunk. Earlier ones are full, and stay until the next reset. */
  private readonly chunks: Uint8Array[] = [];
  private start = 0;
  private next = 0;
  private end = 0;

  constructor(private readonly backing: Allocator = unpooled) {
    super(EMPTY);
  }

  free(): void {}

  reset(): this {
    while (this.chunks.length > 1) this.backing.free(this.chunks.shift() as Uint8Array);
    if (CHECKS_MEMORY) poison(this.buffer, this.start, this.next - this.start);
    this.next = this.start;
    return this;
  }

  /** Gives its memory back. It can be used again. */
  release(): void {
    for (const chunk of this.chunks.splice(0)) this.backing.free(chunk);
    this.start = this.next = this.end = 0;
  }

  protected claim(bytes: number): number {
    if (this.next + bytes >= this.end) this.grow(bytes);
    const offset = this.next;
    this.next += alignTo8(bytes);
    return offset;
  }

  private grow(bytes: number): void {
    const chunk = this.backing.bytes(alignTo8(Math.max(1.5 * (this.end - this.start) + bytes, 1024) + 8));
    this.chunks.push(chunk);
    this.buffer = chunk.buffer;
    this.start = this.next = chunk.byteOffset;
    this.end = this.start + chunk.length;
  }
}

export function alignTo8(bytes: number): number {
  return Math.ceil(bytes / 8) * 8;
}

/** A rough count of the heap bytes behind a value, or behind the state of an aggregate. */
export function heapSize(value: unknown): number {
  if (typeof value === 'string') return 24 + 2 * value.length;
  if (typeof value !== 'object' || value === null) return 16;
  if (ArrayBuffer.isView(value)) return 96 + value.byteLength;
  let size = 48;
  if (value instanceof Map) {
    // A map's iterator would make an array for each entry, so it is not used.
    value.forEach((item, key) => {
      size += 24 + heapSize(key) + heapSize(item);
    });
    return size;
  }
  for (const part of Symbol.iterator in value ? (value as Iterable<unknown>) : Object.values(value)) {
    size += heapSize(part);
  }
  return size;
}
