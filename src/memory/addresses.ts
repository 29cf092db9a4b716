import { HiveletError } from '../errors';
import { type Allocator, Arena, type Memory, PageAllocator } from '.';
import { heap, heapBuffer, kernel, thread } from './kernel';

export const isInHeap = (array: Memory): boolean => array.buffer === heapBuffer;

/** Who owns the pages that a thread keeps for itself, between statements too. */
export const ownerOfThread = (id: number): number => -1 - id;

class ThreadMemory extends PageAllocator {
  free({ byteOffset }: Memory): void {
    heap.free(byteOffset);
  }

  protected claim(bytes: number): number {
    const address = heap.allocate(bytes, ownerOfThread(thread.id));
    if (address < 0)
      throw new HiveletError('limit', `there is no room in memory for ${Math.ceil(bytes / 2 ** 20)} MiB more`);
    this.buffer = heapBuffer;
    return address;
  }
}

/** Pages outside any budget, for a thread's own buffers. */
export const threadMemory = new ThreadMemory(new ArrayBuffer(0));

/** More than the inputs of any one call. */
const stagingArenas = Array.from({ length: 12 }, () => new Arena(threadMemory));
let staged = 0;

/** The address of a kernel's input. One that lies outside the heap, such as a constant, is copied in for the call. */
export function inputAddress(array: Memory | null): number {
  if (array === null) return 0;
  if (isInHeap(array)) return array.byteOffset;
  const copy = stagingArenas[staged++ % stagingArenas.length].reset().bytes(array.byteLength);
  copy.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  return copy.byteOffset;
}

/** The address of a kernel's output, which must come from an arena or a reservation. */
export function outputAddress(array: Memory): number {
  if (!isInHeap(array)) throw new Error("a kernel's output lies outside the heap");
  return array.byteOffset;
}

// V8 copies and fills shared memory slowly, a word or an item at a time.

export function copy<T extends Memory>(source: T, target: T, index = 0): T {
  if (source.length > 64 && isInHeap(source) && isInHeap(target)) {
    kernel.copyMemory(target.byteOffset + index * target.BYTES_PER_ELEMENT, source.byteOffset, source.byteLength);
  } else target.set(source as never, index);
  return target;
}

export function zeroed<T extends Memory>(array: T): T {
  if (isInHeap(array)) kernel.fillMemory(array.byteOffset, 0, array.byteLength);
  else new Uint8Array(array.buffer, array.byteOffset, array.byteLength).fill(0);
  return array;
}

/** An array of at least `length` items that starts with those of `array`. It is `array` itself if that is enough. */
export function ensureCapacity<T extends Memory>(array: T, length: number, allocator: Allocator): T {
  if (length <= array.length) return array;
  const capacity = Math.max(length, 2 * array.length, 16);
  const larger =
    array instanceof Float64Array
      ? allocator.float64s(capacity)
      : array instanceof BigInt64Array
        ? allocator.int64s(capacity)
        : array instanceof Int32Array
          ? allocator.int32s(capacity)
          : allocator.bytes(capacity);
  copy(array, larger as T);
  if (array.length > 0) allocator.free(array);
  return larger as T;
}
