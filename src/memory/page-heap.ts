export const PAGE_BYTES = 1024;

// The slots of `counters`.
const LOCK = 0;
const GAP_COUNT = 1;

/** Which pages are in use. All threads share it. */
export interface PageTable {
  readonly firstPage: number;
  readonly endPage: number;
  readonly counters: Int32Array;
  /** The free runs of pages, in order, as pairs of start and end. */
  readonly gaps: Int32Array;
  /** For the first page of each run in use, its length and its owner. For any other page the length is 0. */
  readonly runs: Int32Array;
}

export function createPageTable(start: number, end: number): PageTable {
  const [firstPage, endPage] = [start / PAGE_BYTES, end / PAGE_BYTES];
  const int32s = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length));
  const table = { firstPage, endPage, counters: int32s(2), gaps: int32s(endPage + 2), runs: int32s(2 * endPage) };
  table.gaps.set([firstPage, endPage]);
  table.counters[GAP_COUNT] = 1;
  return table;
}

export const pagesFor = (bytes: number): number => Math.max(1, Math.ceil(bytes / PAGE_BYTES));

/**
 * Hands the shared memory out as runs of pages. A freed page is ready for any thread at once, with no wait
 * for a garbage collector, and the lowest gap is filled first, so the process never grows past its high-water mark.
 */
export class PageHeap {
  constructor(
    private readonly shared: PageTable,
    /** Called before a freed run can be handed out again. */
    private readonly onFree?: (address: number, bytes: number) => void,
  ) {}

  /** Gives the address of the new run, or -1 if no gap is long enough. */
  allocate(bytes: number, owner: number): number {
    const { counters, gaps, runs } = this.shared;
    const pages = pagesFor(bytes);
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
      return page * PAGE_BYTES;
    });
  }

  /** Gives how many pages it freed. */
  free(address: number): number {
    return this.locked(() => this.freeRun(address / PAGE_BYTES));
  }

  isFree(address: number): boolean {
    const { counters, gaps } = this.shared;
    const page = address / PAGE_BYTES;
    return this.locked(() => {
      let gap = 0;
      while (gap < 2 * counters[GAP_COUNT] && gaps[gap + 1] <= page) gap += 2;
      return gap < 2 * counters[GAP_COUNT] && gaps[gap] <= page;
    });
  }

  /** Frees whatever an owner still holds, wherever it was left, and gives how many pages that was. */
  freeAllOf(owner: number): number {
    const { counters, gaps, runs, firstPage, endPage } = this.shared;
    return this.locked(() => {
      const owned: number[] = [];
      for (let page = firstPage, gap = 0; page < endPage; ) {
        if (gap < 2 * counters[GAP_COUNT] && gaps[gap] === page) {
          page = gaps[gap + 1];
          gap += 2;
        } else {
          if (runs[2 * page + 1] === owner) owned.push(page);
          page += runs[2 * page];
        }
      }
      return owned.reduce((pages, page) => pages + this.freeRun(page), 0);
    });
  }

  private freeRun(start: number): number {
    const { counters, gaps, runs } = this.shared;
    if (!(runs[2 * start] > 0)) throw new Error(`no run of pages is in use at address ${start * PAGE_BYTES}`);
    const end = start + runs[2 * start];
    runs[2 * start] = 0;
    this.onFree?.(start * PAGE_BYTES, (end - start) * PAGE_BYTES);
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
    return end - start;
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
