import type { Allocator, Arena } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { Vector } from '../../vectors';
import type { Batch } from '../../vectors/batch';
import { combinedNulls } from '../../vectors/kernels';
import { hashRows } from '../hash/hash-rows';

const HASHING_ROWS = 16_384;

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

  /** A row with a NULL in one of the `nullRejecting` keys is left out: it matches nothing. */
  build(keys: readonly Vector[], nullRejecting: readonly Vector[], arena: Arena): void {
    const { heads, links, filter } = this;
    kernel.fillMemory(outputAddress(heads), 0xff, heads.byteLength);
    zeroed(filter);
    for (let end = this.rows; end > 0; end -= HASHING_ROWS) {
      const start = Math.max(0, end - HASHING_ROWS);
      const slice = (key: Vector): Vector => key.slice(start, end);
      const hashes = hashRows(keys.map(slice), end - start, arena.reset());
      const skipped = combinedNulls(nullRejecting.map(slice), arena);
      kernel.linkRows(
        outputAddress(heads),
        outputAddress(filter),
        outputAddress(links),
        heads.length - 1,
        start,
        end - start,
        outputAddress(hashes),
        inputAddress(skipped),
      );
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
