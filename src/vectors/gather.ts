// Copying chosen items of typed arrays. The kernel does it in the heap; the few arrays outside it take a plain loop.
import type { Allocator, Memory } from '../memory';
import { inputAddress, isInHeap, outputAddress } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import type { NullMask } from './layout';

const areInHeap = (source: Memory, target: Memory): boolean => isInHeap(source) && isInHeap(target);

/** Each row's value is `stride` 32-bit words long. */
export function gatherWords(words: Int32Array, stride: number, rows: Int32Array, gathered: Int32Array): Int32Array {
  if (areInHeap(words, gathered)) {
    kernel.gatherValues(inputAddress(words), 4 * stride, inputAddress(rows), rows.length, outputAddress(gathered));
    return gathered;
  }
  for (let i = 0; i < rows.length; i++) {
    for (let word = 0; word < stride; word++) gathered[i * stride + word] = words[rows[i] * stride + word];
  }
  return gathered;
}

export function gatherInt32s(values: Int32Array, rows: Int32Array, allocator: Allocator): Int32Array {
  return gatherWords(values, 1, rows, allocator.int32s(rows.length));
}

/** Gives null if none of the gathered flags is set. */
export function gatherFlags(nulls: NullMask, rows: Int32Array, allocator: Allocator): NullMask {
  if (nulls === null) return null;
  const gathered = allocator.bytes(rows.length);
  if (areInHeap(nulls, gathered)) {
    const isAnySet = kernel.gatherFlags(inputAddress(nulls), inputAddress(rows), rows.length, outputAddress(gathered));
    return isAnySet ? gathered : null;
  }
  for (let i = 0; i < rows.length; i++) gathered[i] = nulls[rows[i]];
  return gathered.includes(1) ? gathered : null;
}
