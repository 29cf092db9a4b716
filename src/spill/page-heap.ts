import { totalmem } from 'node:os';
import { HiveletError } from '../core/errors';

export const PAGE_BYTES = 1024;

/** Room beyond the budget, for what cannot be spilled, such as one very long row. Untouched pages cost nothing. */
const OVERDRAFT_BYTES = 2 ** 30;

// The slots of `counters`.
const LOCK = 0;
const USED_PAGES = 1;
const GAP_COUNT = 2;

/** All that a thread needs to use the heap. */
export interface SharedHeap {
  readonly buffer: SharedArrayBuffer;
  readonly limit: number;
  readonly counters: Int32Array;
  /** The free runs of pages, in order, as pairs of start and end. */
  readonly gaps: Int32Array;
  /** For the first page of each run in use, its length and its owner. */
  readonly runs: Int32Array;
}

/** Heaps whose engines have closed. A process that mapped a new one each time would soon be too large to fork. */
const spareHeaps: SharedHeap[] = [];

export function returnHeap(heap: SharedHeap): void {
  spareHeaps.push(heap);
}

export function obtainHeap(wanted: number): SharedHeap {
  // Linux refuses a mapping that is larger than the machine's memory, even if it is never touched.
  const size = Math.min(wanted + OVERDRAFT_BYTES, 0.9 * totalmem());
  const limit = Math.min(wanted, 0.9 * size);
  const spare = spareHeaps.findIndex((heap) => heap.buffer.byteLength >= size);
  return spare < 0 ? createHeap(size, limit) : { ...spareHeaps.splice(spare, 1)[0], limit };
}

function createHeap(size: number, limit: number): SharedHeap {
  const pages = Math.ceil(size / PAGE_BYTES);
  const int32s = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));
  try {
    const buffer = new SharedArrayBuffer(pages * PAGE_BYTES);
    const heap = { buffer, limit, counters: int32s(3), gaps: int32s(pages + 2), runs: int32s(2 * pages) };
    heap.gaps.set([0, pages]);
    heap.counters[GAP_COUNT] = 1;
    return heap;
  } catch {
    throw new HiveletError('limit', `the system refuses to set aside ${Math.round(limit / 2 ** 20)} MiB of memory`, {
      hint: 'ask for less with --memory',
    });
  }
}

/**
 * One stretch of shared memory, handed out as runs of pages. A freed page is ready for any thread at once, with no wait
 * for a garbage collector, and the lowest gap is filled first, so the process never grows past its high-water mark.
 */
export class PageHeap {
  constructor(readonly shared: SharedHeap) {}

  get usedBytes(): number {
    return Atomics.load(this.shared.counters, USED_PAGES) * PAGE_BYTES;
  }

  /** Gives the offset of the new run in `buffer`, or -1 if no gap is long enough. */
  allocate(bytes: number, owner: number): number {
    const { counters, gaps, runs } = this.shared;
    const pages = Math.max(1, Math.ceil(bytes / PAGE_BYTES));
    return this.locked(() => {
      const end = 2 * counters[GAP_COUNT];
      let gap = 0;
      while (gap < end && gaps[gap + 1] - gaps[gap] < pages) gap += 2;
      if (gap === end) return -1;
      const page = gaps[gap];
      gaps[gap] += pages;
      if (gaps[gap] === gaps[gap + 1]) this.removeGap(gap);
      runs[2 * page] = pages;
      runs[2 * page + 1] = owner;
      this.count(pages);
      return page * PAGE_BYTES;
    });
  }

  free(offset: number): void {
    this.locked(() => this.freeRun(offset / PAGE_BYTES));
  }

  /** Frees whatever a statement still holds, wherever its threads left it. */
  freeAllOf(owner: number): void {
    const { counters, gaps, runs, buffer } = this.shared;
    this.locked(() => {
      const owned: number[] = [];
      for (let page = 0, gap = 0; page < buffer.byteLength / PAGE_BYTES; ) {
        if (gap < 2 * counters[GAP_COUNT] && gaps[gap] === page) {
          page = gaps[gap + 1];
          gap += 2;
        } else {
          if (runs[2 * page + 1] === owner) owned.push(page);
          page += runs[2 * page];
        }
      }
      for (const page of owned) this.freeRun(page);
    });
  }

  /** Counts pages as used, or as free again, without touching any. */
  count(pages: number): void {
    Atomics.add(this.shared.counters, USED_PAGES, pages);
  }

  private freeRun(start: number): void {
    const { counters, gaps, runs } = this.shared;
    const end = start + runs[2 * start];
    this.count(start - end);
    const gapsEnd = 2 * counters[GAP_COUNT];
    let next = 0;
    while (next < gapsEnd && gaps[next] < start) next += 2;
    const joinsPrevious = next > 0 && gaps[next - 1] === start;
    const joinsNext = next < gapsEnd && gaps[next] === end;
    if (joinsPrevious) {
      gaps[next - 1] = joinsNext ? gaps[next + 1] : end;
      if (joinsNext) this.removeGap(next);
    } else if (joinsNext) gaps[next] = start;
    else {
      gaps.copyWithin(next + 2, next, gapsEnd);
      gaps[next] = start;
      gaps[next + 1] = end;
      counters[GAP_COUNT]++;
    }
  }

  private removeGap(gap: number): void {
    const { counters, gaps } = this.shared;
    gaps.copyWithin(gap, gap + 2, 2 * counters[GAP_COUNT]--);
  }

  private locked<T>(action: () => T): T {
    const { counters } = this.shared;
    // The lock is held for a microsecond, unless its holder has lost its core: spin first, then sleep.
    for (let spins = 0; Atomics.compareExchange(counters, LOCK, 0, 1) !== 0; spins++) {
      if (spins > 1000) Atomics.wait(counters, LOCK, 1, 0.1);
    }
    try {
      return action();
    } finally {
      Atomics.store(counters, LOCK, 0);
    }
  }
}
