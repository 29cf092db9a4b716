import type { Allocator } from '../memory';
import { outputAddress } from '../memory/addresses';
import { compareBytes } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import type { TextVector } from '../vectors';

const WORK_BYTES_PER_ROW = 26;
const WORK_BYTES = 8208;

/** Memory that `sortedRows` takes for each row. */
export const SORT_BYTES_PER_ROW = WORK_BYTES_PER_ROW + 4;

export function compareKeys(a: TextVector, aRow: number, b: TextVector, bRow: number): number {
  return compareBytes(a.view, a.starts[aRow], a.ends[aRow], b.view, b.starts[bRow], b.ends[bRow]);
}

/** The rows in the order of their sort keys. Ties keep their order. The caller frees the result. */
export function sortedRows(keys: TextVector, allocator: Allocator): Int32Array {
  const rows = allocator.int32s(keys.length);
  const work = allocator.bytes(WORK_BYTES_PER_ROW * keys.length + WORK_BYTES);
  kernel.sortRows(...keys.addresses(), keys.length, outputAddress(work), outputAddress(rows));
  allocator.free(work);
  return rows;
}
