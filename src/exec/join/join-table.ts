import type { Batch } from '../../core/batch';
import { type Allocator, Arena } from '../../core/memory';
import type { Vector } from '../../core/vector';
import { hashRows } from '../hash/hash-rows';

export const END = -1;

const HASHING_ROWS = 8192;

const bucketCount = (rows: number): number => 2 ** Math.ceil(Math.log2(Math.max(16, 1.5 * rows)));

/** Two bits of one word, chosen by the hash's high bits; its low bits choose the word. */
const filterBits = (hash: number): number => (1 << (hash >>> 27)) | (1 << (hash >>> 22));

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
  build(keys: readonly Vector[], nullRejecting: readonly Vector[]): void {
    const { heads, links, filter } = this;
    const arena = new Arena();
    const masks = nullRejecting.flatMap(({ nulls }) => (nulls ? [nulls] : []));
    heads.fill(END);
    filter.fill(0);
    // Backwards, so that each chain is in the rows' own order.
    for (let end = this.rows; end > 0; end -= HASHING_ROWS) {
      const start = Math.max(0, end - HASHING_ROWS);
      const hashes = hashRows(
        keys.map((key) => key.slice(start, end)),
        end - start,
        arena.reset(),
      );
      for (let row = end - 1; row >= start; row--) {
        if (masks.length > 0 && isNullIn(masks, row)) continue;
        const hash = hashes[row - start];
        links[2 * row] = hash;
        links[2 * row + 1] = heads[hash & (heads.length - 1)];
        heads[hash & (heads.length - 1)] = row;
        filter[hash & (filter.length - 1)] |= filterBits(hash);
      }
    }
  }

  /** The rows whose hash may be in the index. */
  sift(hashes: Int32Array, allocator: Allocator): Int32Array {
    const { filter } = this;
    const mask = filter.length - 1;
    const rows = allocator.int32s(hashes.length);
    let count = 0;
    for (let row = 0; row < hashes.length; row++) {
      const bits = filterBits(hashes[row]);
      rows[count] = row;
      count += +((filter[hashes[row] & mask] & bits) === bits);
    }
    return rows.subarray(0, count);
  }
}

function isNullIn(masks: readonly Uint8Array[], row: number): boolean {
  return masks.some((mask) => mask[row] !== 0);
}

export interface JoinTable {
  /** The held rows. If the join pads streamed rows, a row of NULLs follows them. */
  readonly batch: Batch;
  readonly index: JoinIndex;
  /** For each held row, whether it has matched. Threads only ever write 1, so they need no lock. */
  readonly matched: Uint8Array;
}
