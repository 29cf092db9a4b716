import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { NullMask } from '../../vectors';
import type { Batch } from '../../vectors/batch';

const LINKING_ROWS = 16_384;

const bucketCount = (rows: number): number => 2 ** Math.ceil(Math.log2(Math.max(32, 1.5 * rows)));

/**
 * The index of a join's held rows: chains by hash, and a Bloom filter that is small enough to stay in the processor's
 * cache. It lies in one array, which threads can share.
 */
export class JoinIndex {
  readonly heads: Int32Array;
  /** For each row, its hash and the next row of its chain. */
  readonly links: Int32Array;
  private readonly filter: Int32Array;

  static lengthFor(rows: number): number {
    return 1.25 * bucketCount(rows) + 2 * rows;
  }

  constructor(
    memory: Int32Array,
    readonly rows: number,
  ) {
    const buckets = bucketCount(rows);
    this.heads = memory.subarray(0, buckets);
    this.filter = memory.subarray(buckets, 1.25 * buckets);
    this.links = memory.subarray(1.25 * buckets);
  }

  // An index is cleared, then given the hashes of all its rows, and then linked.

  clear(): void {
    kernel.fillMemory(outputAddress(this.heads), 0xff, this.heads.byteLength);
    zeroed(this.filter);
  }

  /** A row that is flagged in `skipped` matches nothing. */
  noteHashes(firstRow: number, hashes: Int32Array, skipped: NullMask): void {
    kernel.noteHashes(outputAddress(this.links), firstRow, hashes.length, inputAddress(hashes), inputAddress(skipped));
  }

  /** Links the rows of one of `parts` ranges of the filter's words. Each range has buckets of its own too. */
  link(part: number, parts: number, scratch: Allocator): void {
    const { heads, filter } = this;
    const links = outputAddress(this.links);
    const words = filter.length / parts;
    const rows = outputAddress(scratch.int32s(Math.min(this.rows, LINKING_ROWS)));
    for (let end = this.rows; end > 0; end -= LINKING_ROWS) {
      const count = kernel.listRowsOfPart(
        links,
        Math.max(0, end - LINKING_ROWS),
        end,
        (parts - 1) * words,
        part * words,
        rows,
      );
      kernel.linkRows(outputAddress(heads), outputAddress(filter), links, heads.length - 1, rows, count);
    }
  }

  /** The rows whose hash may be in the index. */
  sift(hashes: Int32Array, allocator: Allocator): Int32Array {
    const rows = allocator.int32s(hashes.length);
    return rows.subarray(
      0,
      kernel.siftRows(
        outputAddress(this.filter),
        this.heads.length - 1,
        outputAddress(hashes),
        hashes.length,
        outputAddress(rows),
      ),
    );
  }
}

export interface JoinTable {
  /** The held rows. If the join pads streamed rows, a row of NULLs follows them. */
  readonly batch: Batch;
  readonly index: JoinIndex;
  /** For each held row, whether it has matched. Threads only ever write 1, so they need no lock. */
  readonly matched: Uint8Array;
}
