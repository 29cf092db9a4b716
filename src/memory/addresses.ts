import { HiveletError } from '../errors';
import { type Allocator, Arena, type Memory, PageAllocator } from '.';
import { CHECKS_MEMORY } from './checks';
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

/** Inputs are staged in turn, so this many can be in use at once. A test holds every kernel's signature to it. */
export const MAX_KERNEL_ADDRESSES = 12;

const stagingArenas = Array.from({ length: MAX_KERNEL_ADDRESSES }, () => new Arena(threadMemory));
let staged = 0;

function addressInHeap({ byteOffset, byteLength }: Memory): number {
  if (CHECKS_MEMORY && byteLength > 0 && heap.isFree(byteOffset))
    throw new Error(`address ${byteOffset} has been freed`);
  return byteOffset;
}

/** The address of a kernel's input. One that lies outside the heap, such as a constant, is copied in for the call. */
export function inputAddress(array: Memory | null): number {
  if (array === null) return 0;
  if (isInHeap(array)) return addressInHeap(array);
  const copy = stagingArenas[staged++ % stagingArenas.length].reset().bytes(array.byteLength);
  copy.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  return copy.byteOffset;
}

/** The address of a kernel's output, which must come from an arena or a reservation. */
export function outputAddress(array: Memory): number {
  if (!isInHeap(array)) throw new Error("a kernel's output lies outside the heap");
  return addressInHeap(array);
}

// V8 copies and fills shared memory slowly, a word or an item at a time.

export function copy<T extends Memory>(source: T, target: T, index = 0): T {
  if (source.length > 64 && isInHeap(source) && isInHeap(target)) {
    kernel.copyMemory(
      addressInHeap(target) + index * target.BYTES_PER_ELEMENT,
      addressInHeap(source),
      source.byteLength,
    );
  } else target.set(source as never, index);
  return target;
}

export function zeroed<T extends Memory>(array: T): T {
  if (isInHeap(array)) kernel.fillMemory(addressInHeap(array), 0, array.byteLength);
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
