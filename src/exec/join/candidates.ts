import type { Allocator } from '../../core/memory';
import { END, type JoinIndex } from './join-table';

/** Streamed and held rows that go together, as two lists of one length. */
export interface Pairs {
  readonly streamed: Int32Array;
  readonly held: Int32Array;
}

/** Walks the chains of some streamed rows, giving the pairs whose hashes are equal, a batch's worth at a time. */
export class Candidates {
  private at = 0;
  /** For each of `rows`, the next held row to look at. */
  private readonly entries: Int32Array;

  constructor(
    private readonly index: JoinIndex,
    private readonly hashes: Int32Array,
    private readonly rows: Int32Array,
    allocator: Allocator,
  ) {
    const { heads } = index;
    // In a loop of their own, these cache misses overlap.
    this.entries = allocator.int32s(rows.length);
    for (let i = 0; i < rows.length; i++) this.entries[i] = heads[hashes[rows[i]] & (heads.length - 1)];
  }

  /** The streamed row whose pairs come next, if any is left. */
  get currentRow(): number | undefined {
    return this.at < this.rows.length ? this.rows[this.at] : undefined;
  }

  skipCurrentRow(): void {
    this.at++;
  }

  next(limit: number, firstOnly: boolean, allocator: Allocator): Pairs {
    const { rows, hashes, entries } = this;
    const { links } = this.index;
    const [streamed, held] = [allocator.int32s(limit), allocator.int32s(limit)];
    let { at } = this;
    let count = 0;
    for (; at < rows.length; at++) {
      const row = rows[at];
      const hash = hashes[row];
      let entry = entries[at];
      for (; entry !== END && count < limit; entry = links[2 * entry + 1]) {
        if (links[2 * entry] !== hash) continue;
        streamed[count] = row;
        held[count++] = entry;
        if (firstOnly) break;
      }
      if (entry !== END && !firstOnly) {
        entries[at] = entry;
        break;
      }
    }
    this.at = at;
    return { streamed: streamed.subarray(0, count), held: held.subarray(0, count) };
  }
}
