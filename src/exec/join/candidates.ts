import type { Allocator } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { JoinIndex } from './join-table';

/** Streamed and held rows that go together, as two lists of one length. */
export interface Pairs {
  readonly streamed: Int32Array;
  readonly held: Int32Array;
}

/** Walks the chains of some streamed rows, giving the pairs whose hashes are equal, a batch's worth at a time. */
export class Candidates {
  /** One number: the place in `rows` at which to go on. */
  private readonly cursor: Int32Array;
  /** For each of `rows`, the next held row to look at. */
  private readonly entries: Int32Array;

  constructor(
    private readonly index: JoinIndex,
    private readonly hashes: Int32Array,
    private readonly rows: Int32Array,
    allocator: Allocator,
  ) {
    const { heads } = index;
    this.cursor = zeroed(allocator.int32s(1));
    this.entries = allocator.int32s(rows.length);
    kernel.findChains(
      outputAddress(heads),
      heads.length - 1,
      outputAddress(hashes),
      inputAddress(rows),
      rows.length,
      outputAddress(this.entries),
    );
    if (index.denseBounds) return;
    const chains = [inputAddress(index.links), inputAddress(hashes), inputAddress(rows), rows.length] as const;
    kernel.settleShortChains(...chains, outputAddress(this.entries), outputAddress(allocator.int32s(3 * rows.length)));
  }

  /** The streamed row whose pairs come next, if any is left. */
  get currentRow(): number | undefined {
    return this.rows.at(this.cursor[0]);
  }

  skipCurrentRow(): void {
    this.cursor[0]++;
  }

  next(limit: number, firstOnly: boolean, allocator: Allocator): Pairs {
    const { index, rows, hashes, entries, cursor } = this;
    if (index.isDirect) {
      const start = cursor[0];
      cursor[0] = Math.min(rows.length, start + limit);
      return { streamed: rows.subarray(start, cursor[0]), held: entries.subarray(start, cursor[0]) };
    }
    const [streamed, held] = [allocator.int32s(limit), allocator.int32s(limit)];
    const walk = [
      outputAddress(index.links),
      outputAddress(hashes),
      inputAddress(rows),
      rows.length,
      outputAddress(entries),
      outputAddress(cursor),
    ] as const;
    const count = kernel.walkChains(...walk, limit, firstOnly, outputAddress(streamed), outputAddress(held));
    return { streamed: streamed.subarray(0, count), held: held.subarray(0, count) };
  }
}
