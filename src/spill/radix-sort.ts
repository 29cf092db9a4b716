import { rowRange } from '../core/batch';
import { compareBytes } from '../core/bytes';
import type { Allocator } from '../core/memory';
import type { TextVector } from '../core/vector';

const SMALL_RANGE = 24;
const MAX_DIGIT_BITS = 11;

const counts = new Int32Array((1 << MAX_DIGIT_BITS) + 1);

/** Memory that `sortedRows` takes for each row. */
export const SORT_BYTES_PER_ROW = 16;

export function compareKeys(a: TextVector, aRow: number, b: TextVector, bRow: number): number {
  return compareBytes(a.view, a.starts[aRow], a.ends[aRow], b.view, b.starts[bRow], b.ends[bRow]);
}

/** The rows in the order of their sort keys. Ties keep their order. The caller frees the result. */
export function sortedRows(keys: TextVector, allocator: Allocator): Int32Array {
  const rows = rowRange(0, keys.length, allocator);
  let row = 1;
  while (row < keys.length && compareKeys(keys, row - 1, keys, row) <= 0) row++;
  if (row < keys.length) new RadixSort(keys, rows, allocator).run();
  return rows;
}

/**
 * Most significant digit first. Four bytes of each key are cached beside its row, and a range is split on the highest
 * bits in which they differ, so bytes that all keys share cost one pass and no moves.
 */
class RadixSort {
  private readonly words: Int32Array;
  private readonly spareWords: Int32Array;
  private readonly spareRows: Int32Array;
  /** Ranges still to sort, as start, end, and the depth of their words. */
  private readonly pending: number[] = [];

  constructor(
    private readonly keys: TextVector,
    private readonly rows: Int32Array,
    private readonly allocator: Allocator,
  ) {
    this.words = allocator.int32s(rows.length);
    this.spareWords = allocator.int32s(rows.length);
    this.spareRows = allocator.int32s(rows.length);
  }

  run(): void {
    const { pending } = this;
    this.fetchWords(0, this.rows.length, 0);
    pending.push(0, this.rows.length, 0);
    while (pending.length > 0) {
      let depth = pending.pop() as number;
      const end = pending.pop() as number;
      const start = pending.pop() as number;
      let differing = this.differingBits(start, end);
      while (differing === 0 && this.fetchWords(start, end, depth + 4)) {
        depth += 4;
        differing = this.differingBits(start, end);
      }
      if (differing !== 0) this.split(start, end, depth, differing);
    }
    for (const array of [this.words, this.spareWords, this.spareRows]) this.allocator.free(array);
  }

  /** Gives whether any of the keys reaches that deep. */
  private fetchWords(start: number, end: number, depth: number): boolean {
    const { rows, words } = this;
    const { view, starts, ends } = this.keys;
    let any = false;
    for (let i = start; i < end; i++) {
      const at = starts[rows[i]] + depth;
      const left = ends[rows[i]] - at;
      words[i] = left >= 4 ? view.getInt32(at) : left > 0 ? view.getInt32(at) & ~(-1 >>> (left << 3)) : 0;
      any ||= left > 0;
    }
    return any;
  }

  private differingBits(start: number, end: number): number {
    const { words } = this;
    let bits = 0;
    for (let i = start + 1; i < end; i++) bits |= words[i] ^ words[start];
    return bits;
  }

  private split(start: number, end: number, depth: number, differing: number): void {
    const { rows, words, spareRows, spareWords } = this;
    const top = 32 - Math.clz32(differing);
    const bits = Math.min(top, MAX_DIGIT_BITS, 32 - Math.clz32(end - start));
    const shift = top - bits;
    const mask = (1 << bits) - 1;
    counts.fill(0, 0, mask + 2);
    counts[0] = start;
    for (let i = start; i < end; i++) counts[((words[i] >>> shift) & mask) + 1]++;
    for (let digit = 0; digit <= mask; digit++) counts[digit + 1] += counts[digit];
    for (let i = start; i < end; i++) {
      const to = counts[(words[i] >>> shift) & mask]++;
      spareWords[to] = words[i];
      spareRows[to] = rows[i];
    }
    for (let i = start; i < end; i++) {
      words[i] = spareWords[i];
      rows[i] = spareRows[i];
    }
    for (let digit = 0, from = start; digit <= mask; from = counts[digit++]) {
      if (counts[digit] - from > SMALL_RANGE) this.pending.push(from, counts[digit], depth);
      else if (counts[digit] - from > 1) this.insertionSort(from, counts[digit], depth);
    }
  }

  private insertionSort(start: number, end: number, depth: number): void {
    const { rows, words } = this;
    const { view, starts, ends } = this.keys;
    for (let i = start + 1; i < end; i++) {
      const row = rows[i];
      const word = words[i];
      let to = i;
      for (; to > start; to--) {
        const other = rows[to - 1];
        const staysBefore =
          words[to - 1] === word
            ? compareBytes(view, starts[other] + depth, ends[other], view, starts[row] + depth, ends[row]) <= 0
            : words[to - 1] >>> 0 < word >>> 0;
        if (staysBefore) break;
        rows[to] = other;
        words[to] = words[to - 1];
      }
      rows[to] = row;
      words[to] = word;
    }
  }
}
