import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { flatten } from '../../spill/sort-key';
import { Float64Vector, Int32Vector, ObjectVector, type Vector } from '../../vectors';

/** One hash for each row of the key columns. All its bits are usable. */
export function hashRows(keys: readonly Vector[], rows: number, allocator: Allocator): Int32Array {
  const hashes = zeroed(allocator.int32s(rows));
  for (const key of keys) {
    if (key instanceof Int32Vector) kernel.hashInts(inputAddress(key.values), rows, outputAddress(hashes));
    else if (key instanceof Float64Vector)
      kernel.hashFloats(inputAddress(hashableValues(key)), rows, outputAddress(hashes));
    else
      kernel.hashText(
        ...(key instanceof ObjectVector ? flatten(key, allocator) : key).addresses(),
        rows,
        outputAddress(hashes),
      );
    if (key.nulls) kernel.hashNulls(inputAddress(key.nulls), rows, outputAddress(hashes));
  }
  return hashes;
}

/** A wide value is hashed as the sum of its parts, since its nearest double would be its neighbours' too. */
function hashableValues({ values, wide }: Float64Vector): Float64Array {
  const folded = (big: bigint): number => Number(BigInt.asIntN(48, big + (big >> 48n) + (big >> 96n)));
  return wide ? values.map((value, row) => (wide[row] === undefined ? value : folded(wide[row]))) : values;
}
