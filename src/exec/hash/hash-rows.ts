import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { TextVector, type Vector } from '../../vectors';
import { comparableForm } from '../../vectors/sort-key';

/** One hash for each row of the key columns. All its bits are usable. */
export function hashRows(keys: readonly Vector[], rows: number, allocator: Allocator): Int32Array {
  const hashes = zeroed(allocator.int32s(rows));
  for (const vector of keys) {
    const key = comparableForm(vector, allocator);
    if (key instanceof TextVector) kernel.hashText(...key.addresses(), rows, outputAddress(hashes));
    else kernel.hashValues(key.kernelLayout, inputAddress(key.words), rows, outputAddress(hashes));
    if (key.nulls) kernel.hashNulls(inputAddress(key.nulls), rows, outputAddress(hashes));
  }
  return hashes;
}
