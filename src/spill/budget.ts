// A statement must finish within its memory budget, however large its input. So an operator asks the budget before it
// grows, and when the answer is no it **spills**: it writes batches to a scratch file as blocks (`./block-store`), and
// reads them back later. Sorting (`./external-sort`) and holding rows (`./row-container`) are built on those blocks.
import { HiveletError } from '../errors';
import { Arena, type Memory, type MemoryPool, PageAllocator, type Reservation } from '../memory';
import { heap, heapBuffer } from '../memory/kernel';
import { PAGE_BYTES, pagesFor } from '../memory/page-heap';

// Shares of the budget. Results that wait for a later stage stop early, so that the stage still has room to work.
// The rest is left for the gaps between runs of pages.
const KEPT_SHARE = 0.55;
const WORKING_SHARE = 0.35;

/** However full the budget is, a working set may be this large. A smaller one would spill many tiny blocks. */
const MIN_WORKING_BYTES = 2 ** 20;

/** The budget may take only this much of the heap. The rest is for what cannot be spilled, such as a very long row. */
export const maxBudget = (): number => 0.75 * heapBuffer.byteLength;

export interface BudgetTerms {
  readonly limit: number;
  /** One shared counter of the pages that all the engine's statements hold. */
  readonly usedPages: Int32Array;
  /** The statement that the pages belong to. */
  readonly owner: number;
  readonly threads: number;
  /** Whether to refuse every request for more memory, so that small tests take the paths that spill. */
  readonly refuseAll: boolean;
}

/** One statement's view of the engine's memory, on one thread. */
export class Budget implements MemoryPool {
  private readonly reservations: PageReservation[] = [];

  private trackedArenas: Arena[] | undefined;
  private readonly batches = this.reserve('a batch');

  constructor(readonly terms: BudgetTerms) {}

  get limit(): number {
    return this.terms.limit;
  }

  private get usedBytes(): number {
    return Atomics.load(this.terms.usedPages, 0) * PAGE_BYTES;
  }

  /** Makes an arena, which lasts until the end of the stage unless it is released sooner. */
  arena(): Arena {
    const arena = new Arena(this.batches);
    this.trackedArenas?.push(arena);
    return arena;
  }

  /** Adds to `arenas` each one that `build` asks for, so that they can be released when what it built is done. */
  trackArenas<T>(arenas: Arena[], build: () => T): T {
    this.trackedArenas = arenas;
    try {
      return build();
    } finally {
      this.trackedArenas = undefined;
    }
  }

  reserve(holder: string): PageReservation {
    const reservation = new PageReservation(this, holder);
    this.reservations.push(reservation);
    return reservation;
  }

  canKeep(bytes: number): boolean {
    return !this.terms.refuseAll && this.usedBytes + bytes <= KEPT_SHARE * this.limit;
  }

  canGrow(size: number, bytes: number): boolean {
    if (this.terms.refuseAll) return false;
    if (size + bytes <= MIN_WORKING_BYTES) return true;
    const isFair = size + bytes <= (WORKING_SHARE * this.limit) / this.terms.threads;
    return isFair && this.usedBytes + bytes <= this.limit;
  }

  /** Gives the offset of pages that outlive their maker: whoever uses them last frees them. */
  allocate(bytes: number, holder: string): number {
    const offset = bytes < 2 ** 31 ? heap.allocate(bytes, this.terms.owner) : -1;
    if (offset >= 0) {
      this.count(pagesFor(bytes));
      return offset;
    }
    throw new HiveletError('limit', `${holder} needs ${Math.ceil(bytes / 2 ** 20)} MiB at once, and there is no room`);
  }

  free(offset: number): void {
    this.count(-heap.free(offset));
  }

  /** Frees all that the statement holds, on any thread. */
  freeAll(): void {
    this.count(-heap.freeAllOf(this.terms.owner));
  }

  count(pages: number): void {
    Atomics.add(this.terms.usedPages, 0, pages);
  }

  /** The most that each holder has had on this thread. */
  peaks(): [holder: string, bytes: number][] {
    return this.reservations.slice(1).map(({ holder, peak }) => [holder, peak]);
  }

  releaseAll(): void {
    for (const reservation of [this.batches, ...this.reservations.splice(1)]) reservation.release();
  }
}

class PageReservation extends PageAllocator implements Reservation {
  size = 0;
  peak = 0;
  private charged = 0;
  private readonly lengths = new Map<number, number>();

  constructor(
    private readonly budget: Budget,
    readonly holder: string,
  ) {
    super(heapBuffer);
  }

  free({ byteOffset, buffer }: Memory): void {
    const bytes = buffer === this.buffer ? this.lengths.get(byteOffset) : undefined;
    if (bytes === undefined) return;
    this.lengths.delete(byteOffset);
    this.size -= bytes;
    this.budget.free(byteOffset);
  }

  canGrow(bytes: number): boolean {
    return this.budget.canGrow(this.size, bytes);
  }

  canKeep(bytes: number): boolean {
    return this.budget.canKeep(bytes);
  }

  charge(bytes: number): void {
    const before = Math.floor(this.charged / PAGE_BYTES);
    this.charged += bytes;
    this.resize(bytes);
    this.budget.count(Math.floor(this.charged / PAGE_BYTES) - before);
  }

  release(): void {
    this.charge(-this.charged);
    for (const offset of this.lengths.keys()) this.budget.free(offset);
    this.lengths.clear();
    this.size = 0;
  }

  protected claim(bytes: number): number {
    const offset = this.budget.allocate(bytes, this.holder);
    this.lengths.set(offset, bytes);
    this.resize(bytes);
    return offset;
  }

  private resize(bytes: number): void {
    this.size += bytes;
    this.peak = Math.max(this.peak, this.size);
  }
}
