import type { Allocator, Arena } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type Block, type BlockStore, bytesIn, rowsIn } from '../../spill/block-store';
import type { Batch } from '../../vectors/batch';

/** The rows with each id from 0 up to `count`, in their order. `idOf` is `(ids[row] >>> shift) & mask`. */
export function rowsById(ids: Int32Array, count: number, allocator: Allocator, shift = 0, mask = -1): Int32Array[] {
  const [rows, ends] = [allocator.int32s(ids.length), zeroed(allocator.int32s(count + 1))];
  kernel.sortById(inputAddress(ids), ids.length, shift, mask, count, outputAddress(ends), outputAddress(rows));
  const byId = Array.from({ length: count }, (_, id) => rows.subarray(id === 0 ? 0 : ends[id - 1], ends[id]));
  allocator.free(ends);
  return byId;
}

/** Which bits of a hash choose the partition. They are the high ones, since tables use the low ones. */
export interface HashBits {
  /** How many of the highest bits an earlier partitioning has used up. */
  readonly used: number;
  readonly count: number;
}

/** Rows dealt out by the hash of their key, so that each partition can be finished on its own. */
export class Partitions {
  readonly blocks: Block[][];
  private readonly arena = this.store.budget.arena();

  constructor(
    private readonly store: BlockStore,
    private readonly bits: HashBits,
  ) {
    this.blocks = Array.from({ length: 2 ** bits.count }, () => []);
  }

  /** `bytes` is about what all the rows take. */
  deal(hashes: Int32Array, bytes: number, memory: Allocator, take: (rows: Int32Array, arena: Arena) => Batch): void {
    const { blocks, bits, store } = this;
    const step = store.rowsPerBlock(hashes.length, bytes);
    const partitions = rowsById(hashes, blocks.length, memory, 32 - bits.used - bits.count, blocks.length - 1);
    partitions.forEach((rows, partition) => {
      for (let from = 0; from < rows.length; from += step) {
        blocks[partition].push(store.put([take(rows.subarray(from, from + step), this.arena.reset())]));
      }
    });
    memory.free(partitions[0]);
  }
}

/** Each partition's blocks from all threads. */
export function unite(byThread: readonly (readonly (readonly Block[])[])[]): Block[][] {
  return byThread[0].map((_, partition) => byThread.flatMap((partitions) => partitions[partition]));
}

/** Partitions are put together until they have this many rows, which is worth a thread's while. */
const ROWS_PER_PIECE = 16_384;
/** It also stops at this many bytes, since a few rows can be large, as the groups of `collect_list` are. */
const BYTES_PER_PIECE = 4 * 2 ** 20;

/** Makes pieces of a useful size out of whole partitions. */
export function piecesOf(partitions: readonly (readonly Block[])[]): Block[][] {
  const pieces: Block[][] = [[]];
  for (const blocks of partitions) {
    const last = pieces[pieces.length - 1];
    if (rowsIn(last) >= ROWS_PER_PIECE || bytesIn(last) >= BYTES_PER_PIECE) pieces.push([]);
    pieces[pieces.length - 1] = pieces[pieces.length - 1].concat(blocks);
  }
  return pieces;
}
