// After a join or a lateral view, thousands of rows may point to one long string or list. Copying such a column row by
// row could take gigabytes, so whoever builds a dictionary from it copies each value once.
import type { Allocator } from '../memory';
import { ConstantVector, DictionaryVector, type EncodedVector, flatten } from './encoded';
import { SpanVector } from './nested';
import { TextVector } from './text';

/** A smaller column is copied in less time than its repeats would take to find. */
const MIN_BYTES = 4 * 2 ** 20;

/** The same rows as a dictionary in which no stored value is pointed to twice, if the column is large enough to need it. */
export function withoutRepeats(column: EncodedVector, allocator: Allocator): DictionaryVector | undefined {
  if (column instanceof ConstantVector) return undefined;
  const flat = flatten(column);
  const identityOf = flat.byteSize() >= MIN_BYTES && rowIdentity(column);
  if (!identityOf) return undefined;
  const [codes, firstRows] = [allocator.int32s(flat.length), allocator.int32s(flat.length)];
  const known = new Map<number | string, number>();
  for (let row = 0; row < flat.length; row++) {
    const identity = identityOf(row);
    if (!known.has(identity)) {
      firstRows[known.size] = row;
      known.set(identity, known.size);
    }
    codes[row] = known.get(identity) as number;
  }
  return new DictionaryVector(flat.gather(firstRows.subarray(0, known.size), allocator), codes, allocator);
}

/** Gives what is the same for two rows that point to one stored value. */
function rowIdentity(column: EncodedVector): ((row: number) => number | string) | undefined {
  const flat = flatten(column);
  if (flat instanceof TextVector || flat instanceof SpanVector) {
    return (row) => (flat.nulls?.[row] ? 'NULL' : `${flat.starts[row]} ${flat.ends[row]}`);
  }
  return column instanceof DictionaryVector ? (row) => column.codes[row] : undefined;
}
