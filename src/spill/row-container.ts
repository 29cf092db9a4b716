import type { DataType } from '../types';
import { Batch } from '../vectors/batch';
import { BatchBuilder } from '../vectors/batch-builder';
import { BLOCK_BYTES, type Block, type BlockStore, isInMemory } from './block-store';

/**
 * Rows in the order that they came, to be read any number of times. The first `cacheRows` stay in memory if the budget
 * agrees; later ones go to a scratch file in whole blocks. Rows of no columns are only counted.
 */
export class RowContainer {
  length = 0;
  private blocks: Block[] = [];
  private cachedRows = 0;
  /** Small batches gather here until they are worth a block. */
  private readonly tail: BatchBuilder;

  constructor(
    private readonly store: BlockStore,
    readonly types: readonly DataType[],
    private readonly cacheRows = Number.POSITIVE_INFINITY,
  ) {
    this.tail = new BatchBuilder(types, store.budget.arena());
  }

  add(batch: Batch): void {
    const { tail, store } = this;
    this.length += batch.length;
    if (this.types.length === 0) return;
    if (tail.length + batch.length > store.batchRows) this.flush();
    if (tail.length === 0 && 2 * batch.length >= store.batchRows) this.keep(batch);
    else tail.append(batch);
    if (tail.length >= this.cacheRows || tail.byteSize >= BLOCK_BYTES) this.flush();
  }

  *read(): Generator<Batch> {
    if (this.types.length > 0) {
      yield* this.store.read(this.blocks, this.types);
      if (this.tail.length > 0) yield this.tail.batch();
      return;
    }
    for (let left = this.length; left > 0; left -= this.store.batchRows) {
      yield new Batch(Math.min(left, this.store.batchRows), []);
    }
  }

  /** Hands the rows over as blocks, which the caller must free, and leaves the container empty. */
  takeBlocks(): Block[] {
    if (this.types.length === 0) this.blocks = Array.from(this.read(), (batch) => this.store.put([batch], 'memory'));
    this.flush();
    const { blocks } = this;
    this.blocks = [];
    this.clear();
    return blocks;
  }

  /** Frees the memory that the rows take, for a container that will not be read soon. */
  moveToDisk(): void {
    const { store } = this;
    this.flush();
    this.blocks = this.blocks.flatMap((block) =>
      isInMemory(block)
        ? Array.from(store.read([block], this.types, true), (batch) => store.put([batch], 'disk'))
        : block,
    );
  }

  clear(): void {
    this.store.free(this.blocks.splice(0));
    this.tail.clear();
    this.length = this.cachedRows = 0;
  }

  private flush(): void {
    if (this.tail.length > 0) this.keep(this.tail.batch());
    this.tail.clear();
  }

  private keep(batch: Batch): void {
    this.cachedRows += batch.length;
    this.blocks.push(this.store.put([batch], this.cachedRows <= this.cacheRows ? 'anywhere' : 'disk'));
  }
}
