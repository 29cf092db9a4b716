import type { Arena } from '../../memory';
import type { Block, BlockStore } from '../../spill/block-store';
import type { DataType } from '../../types';
import type { Value } from '../../types/values';
import type { Batch } from '../../vectors/batch';

/** The rows of one partition, by number. */
export interface PartitionRows {
  readonly size: number;
  value(column: number, row: number): Value;
}

/** A partition that lies within one batch. */
export class BatchRows implements PartitionRows {
  constructor(
    private readonly batch: Batch,
    private readonly start: number,
    readonly size: number,
  ) {}

  value(column: number, row: number): Value {
    return this.batch.vector(column).get(this.start + row);
  }
}

/** This many blocks are cached, which is enough for the current row and both edges of several frames. */
const CACHED_BLOCKS = 12;

interface CachedBlock {
  readonly start: number;
  readonly batch: Batch;
  readonly arena: Arena;
}

/** A partition of any size. Functions move through it steadily, so a few cached blocks serve nearly every read. */
export class StoredRows implements PartitionRows {
  readonly size: number;
  private readonly starts: number[] = [0];
  /** The cached blocks, with the most recently used first. */
  private readonly cache: CachedBlock[] = [];

  constructor(
    private readonly blocks: readonly Block[],
    private readonly types: readonly DataType[],
    private readonly store: BlockStore,
  ) {
    for (const [index, block] of blocks.entries()) this.starts.push(this.starts[index] + block.rows);
    this.size = this.starts[blocks.length];
  }

  value(column: number, row: number): Value {
    const { cache } = this;
    let at = 0;
    while (at < cache.length && (row < cache[at].start || row >= cache[at].start + cache[at].batch.length)) at++;
    if (at === cache.length) cache.unshift(this.load(row));
    else if (at > 2) cache.unshift(...cache.splice(at, 1));
    else return cache[at].batch.vector(column).get(row - cache[at].start);
    return this.value(column, row);
  }

  release(): void {
    for (const { arena } of this.cache.splice(0)) arena.release();
  }

  private load(row: number): CachedBlock {
    const index = this.starts.findLastIndex((start) => start <= row);
    const arena =
      (this.cache.length === CACHED_BLOCKS ? this.cache.pop()?.arena : undefined) ?? this.store.budget.arena();
    return { start: this.starts[index], batch: this.store.get(this.blocks[index], this.types, arena.reset()), arena };
  }
}
