import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { FixedVector, NullMask, Vector } from '../../vectors';
import { type Batch, rowRange } from '../../vectors/batch';
import { hashRows } from '../hash/hash-rows';
import type { KeyBounds } from './key-bounds';

const LINKING_ROWS = 16_384;

/** A dense index may have this many buckets for each row, or this many in all, which still fit the processor's cache. */
const DENSE_BUCKETS_PER_ROW = 4;
const DENSE_BUCKETS = 2 ** 17;

/** The Bloom filter is given up if it has seen this many rows, and has passed more than this share of them. */
const TRIAL_ROWS = 100_000;
const USELESS_SHARE = 0.9;

const spanOf = ({ min, max }: KeyBounds): number => max - min + 1;

function isDense(rows: number, bounds: KeyBounds | undefined): bounds is KeyBounds {
  return bounds !== undefined && spanOf(bounds) < Math.max(DENSE_BUCKETS, DENSE_BUCKETS_PER_ROW * rows);
}

/** A dense index has one more bucket, always empty, for all the keys outside its bounds. */
function bucketCount(rows: number, bounds: KeyBounds | undefined): number {
  return 2 ** Math.ceil(Math.log2(Math.max(32, isDense(rows, bounds) ? spanOf(bounds) + 1 : 1.5 * rows)));
}

/**
 * The index of a join's held rows: chains by hash, and a Bloom filter that is small enough to stay in the processor's
 * cache. It lies in one array, which threads can share.
 *
 * Integer keys that lie close together, as ids and dates do, get a **dense** index, where a key's distance from the
 * least key stands for its hash. Rows of one chain then have one key, so a match needs no checking.
 */
export class JoinIndex {
  readonly heads: Int32Array;
  /** For each row, its hash and the next row of its chain. */
  readonly links: Int32Array;
  private readonly filter: Int32Array;
  readonly denseBounds: KeyBounds | undefined;
  private hasRepeatedKey: boolean | undefined = undefined;
  /** How many rows this thread has put to the filter, and how many of them passed. */
  private readonly sifted = { rows: 0, passed: 0 };

  static lengthFor(rows: number, bounds?: KeyBounds): number {
    return 1.25 * bucketCount(rows, bounds) + 2 * rows;
  }

  constructor(
    memory: Int32Array,
    readonly rows: number,
    bounds?: KeyBounds,
  ) {
    const buckets = bucketCount(rows, bounds);
    this.heads = memory.subarray(0, buckets);
    this.filter = memory.subarray(buckets, 1.25 * buckets);
    this.links = memory.subarray(1.25 * buckets);
    this.denseBounds = isDense(rows, bounds) ? bounds : undefined;
  }

  hashesOf(keys: readonly Vector[], length: number, allocator: Allocator): Int32Array {
    const bounds = this.denseBounds;
    if (!bounds) return hashRows(keys, length, allocator);
    const { kernelLayout, words, nulls } = keys[0] as FixedVector;
    const offsets = allocator.int32s(length);
    kernel.offsetKeys(
      kernelLayout,
      inputAddress(words),
      inputAddress(nulls),
      length,
      bounds.min,
      spanOf(bounds),
      outputAddress(offsets),
    );
    return offsets;
  }

  /** Whether a bucket holds nothing but its key's one row, as for a table's own ids. Ask only once it is linked. */
  get isDirect(): boolean {
    if (!this.denseBounds) return false;
    this.hasRepeatedKey ??= kernel.hasLongChain(inputAddress(this.links), this.rows);
    return !this.hasRepeatedKey;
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

  /** The hashes of some keys, and the rows whose key may be in the index. */
  sift(keys: readonly Vector[], length: number, allocator: Allocator): { hashes: Int32Array; rows: Int32Array } {
    const { heads, filter, sifted, denseBounds } = this;
    const hashes = this.hashesOf(keys, length, allocator);
    // A filter that nearly all rows pass costs each a cache miss, and saves none.
    if (!denseBounds && sifted.rows > TRIAL_ROWS && sifted.passed > USELESS_SHARE * sifted.rows) {
      return { hashes, rows: rowRange(0, length, allocator) };
    }
    const rows = allocator.int32s(length);
    const rest = [inputAddress(hashes), length, outputAddress(rows)] as const;
    const count = denseBounds
      ? kernel.siftOffsets(inputAddress(heads), ...rest)
      : kernel.siftRows(inputAddress(filter), heads.length - 1, ...rest);
    sifted.rows += length;
    sifted.passed += count;
    return { hashes, rows: rows.subarray(0, count) };
  }
}

export interface JoinTable {
  /** The held rows. If the join pads streamed rows, a row of NULLs follows them. */
  readonly batch: Batch;
  readonly index: JoinIndex;
  /** For each held row, whether it has matched. Threads only ever write 1, so they need no lock. */
  readonly matched: Uint8Array;
}
