import type { Arena } from '../memory';
import { copy } from '../memory/addresses';
import { heapBuffer } from '../memory/kernel';
import type { DataType } from '../types';
import type { Batch } from '../vectors/batch';
import { BlockWriter, readBlock } from './block-format';
import type { Budget } from './budget';
import { readScratch, type ScratchFile } from './scratch';

/** Where a stored batch lies. It is plain data, so any thread can read or free it. */
export interface Block {
  readonly rows: number;
  readonly bytes: number;
  /** The descriptor of a scratch file, or `IN_MEMORY`. */
  readonly file: number;
  readonly offset: number;
}

const IN_MEMORY = -1;

/** Blocks are cut to about this size, so that reading one from each of many runs takes little memory. */
export const BLOCK_BYTES = 128 * 1024;

export const isInMemory = (block: Block): boolean => block.file === IN_MEMORY;
export const rowsIn = (blocks: readonly Block[]): number => blocks.reduce((sum, block) => sum + block.rows, 0);
export const bytesIn = (blocks: readonly Block[]): number => blocks.reduce((sum, block) => sum + block.bytes, 0);

/** Keeps one operator's batches: in pages while the budget allows, and after that in the thread's scratch file. */
export class BlockStore {
  private readonly staging = this.budget.arena();

  constructor(
    readonly budget: Budget,
    private readonly scratch: ScratchFile,
    readonly holder: string,
    readonly batchRows: number,
    private readonly statistics: { spilledBytes: number },
  ) {}

  put(batches: readonly Batch[], place: 'anywhere' | 'memory' | 'disk' = 'anywhere'): Block {
    const writer = new BlockWriter(batches, this.staging.reset());
    const { rows, size: bytes } = writer;
    if (place === 'memory' || (place === 'anywhere' && this.budget.canKeep(bytes))) {
      const block = this.allocate(writer);
      writer.writeTo(this.pagesOf(block));
      return block;
    }
    const staged = this.staging.bytes(bytes);
    writer.writeTo(staged);
    this.statistics.spilledBytes += bytes;
    return { rows, bytes, offset: this.scratch.append(staged), file: this.scratch.descriptor };
  }

  /** A block in memory, still to be written through `pagesOf`. */
  allocate({ rows, size }: Pick<BlockWriter, 'rows' | 'size'>): Block {
    return { rows, bytes: size, file: IN_MEMORY, offset: this.budget.allocate(size, this.holder) };
  }

  /** Keeps rows that are already text. `pagesOf` gives them back. */
  putBytes(bytes: Uint8Array, rows: number): Block {
    const block = this.allocate({ rows, size: bytes.length });
    copy(bytes, this.pagesOf(block));
    return block;
  }

  /** Gives a block's rows. One in memory is read in place, and one on disk is first read into the arena. */
  get(block: Block, types: readonly DataType[], arena: Arena): Batch {
    if (block.file === IN_MEMORY) return readBlock(this.pagesOf(block), block.rows, types);
    const bytes = arena.bytes(block.bytes);
    readScratch(block.file, block.offset, bytes);
    return readBlock(bytes, block.rows, types);
  }

  /** With `isLastRead`, each block is freed once it has been read. */
  *read(blocks: readonly Block[], types: readonly DataType[], isLastRead = false): Generator<Batch> {
    const arena = this.budget.arena();
    try {
      for (const block of blocks) {
        yield this.get(block, types, arena.reset());
        if (isLastRead) this.free([block]);
      }
    } finally {
      arena.release();
    }
  }

  free(blocks: readonly Block[]): void {
    for (const { file, offset } of blocks) if (file === IN_MEMORY) this.budget.free(offset);
  }

  /** How many rows of this average size make a block. */
  rowsPerBlock(rows: number, bytes: number): number {
    return Math.max(1, Math.min(this.batchRows, Math.floor((BLOCK_BYTES * rows) / (bytes + 1))));
  }

  pagesOf({ offset, bytes }: Block): Buffer {
    return Buffer.from(heapBuffer, offset, bytes);
  }
}
