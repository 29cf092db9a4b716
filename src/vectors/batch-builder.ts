import type { Allocator } from '../memory';
import type { DataType } from '../types';
import { Batch } from './batch';
import { builderOf, type VectorBuilder } from './builder';

/** Copies of many batches, joined into one of any length. */
export class BatchBuilder {
  length = 0;
  readonly columns: readonly VectorBuilder[];

  constructor(types: readonly DataType[], allocator: Allocator) {
    this.columns = types.map((type) => builderOf(type, allocator));
  }

  get byteSize(): number {
    return this.columns.reduce((sum, column) => sum + column.byteSize, 0);
  }

  append(batch: Batch): void {
    this.columns.forEach((column, index) => {
      column.append(batch.vector(index));
    });
    this.length += batch.length;
  }

  /** Valid until the builder next changes. */
  batch(): Batch {
    return new Batch(
      this.length,
      this.columns.map((column) => column.vector()),
    );
  }

  clear(): void {
    for (const column of this.columns) column.clear();
    this.length = 0;
  }
}
