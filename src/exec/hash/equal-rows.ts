import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { FixedVector, TextVector, type Vector } from '../../vectors';
import { rowRange } from '../../vectors/batch';
import { comparableForm } from '../../vectors/sort-key';

/**
 * Compares row `aRows[i]` of some key columns with row `bRows[i]` of others, a column at a time. NULL equals NULL.
 * Gives a 1 for each pair that differs, or null if none does, which after a match of hashes is nearly always.
 */
export function findUnequal(
  a: readonly Vector[],
  aRows: Int32Array,
  b: readonly Vector[],
  bRows: Int32Array,
  allocator: Allocator,
): Uint8Array | null {
  const unequal = zeroed(allocator.bytes(aRows.length));
  a.forEach((left, index) => {
    flagUnequal(comparableSide(left, aRows, allocator), comparableSide(b[index], bRows, allocator), unequal);
  });
  return kernel.hasAnyFlag(inputAddress(unequal), unequal.length) ? unequal : null;
}

interface Side {
  readonly vector: FixedVector | TextVector;
  readonly rows: Int32Array;
}

/** Of a nested column, which may be a whole table's, only the rows to be compared are converted. */
function comparableSide(vector: Vector, rows: Int32Array, allocator: Allocator): Side {
  if (vector instanceof FixedVector || vector instanceof TextVector) return { vector, rows };
  return {
    vector: comparableForm(vector.gather(rows, allocator), allocator),
    rows: rowRange(0, rows.length, allocator),
  };
}

function flagUnequal({ vector: a, rows: aRows }: Side, { vector: b, rows: bRows }: Side, unequal: Uint8Array): void {
  const output = [unequal.length, outputAddress(unequal)] as const;
  if (a instanceof TextVector) {
    kernel.flagUnequalText(
      ...a.addresses(),
      inputAddress(aRows),
      ...(b as TextVector).addresses(),
      inputAddress(bRows),
      ...output,
    );
  } else {
    const { words } = b as FixedVector;
    kernel.flagUnequalValues(
      a.kernelLayout,
      inputAddress(a.words),
      inputAddress(aRows),
      inputAddress(words),
      inputAddress(bRows),
      ...output,
    );
  }
  if (a.nulls || b.nulls) {
    kernel.flagUnequalNulls(
      inputAddress(a.nulls),
      inputAddress(aRows),
      inputAddress(b.nulls),
      inputAddress(bRows),
      ...output,
    );
  }
}
