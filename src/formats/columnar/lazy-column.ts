import type { Allocator } from '../../memory';
import type { EncodedVector } from '../../vectors';
import type { ColumnSource } from '../../vectors/batch';

/** A batch's column that is decoded when any of its rows is first asked for. If a filter drops them all, it never is. */
export class LazyColumn implements ColumnSource {
  private vector: EncodedVector | undefined = undefined;

  constructor(
    /** The selection of all the batch's rows, which needs no gathering. */
    private readonly allRows: Int32Array,
    private readonly decode: () => EncodedVector,
  ) {}

  gather(rows: Int32Array, allocator: Allocator): EncodedVector {
    this.vector ??= this.decode();
    return rows === this.allRows ? this.vector : this.vector.gather(rows, allocator);
  }
}
