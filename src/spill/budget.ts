import { HiveletError } from '../core/errors';
import type { Memory, MemoryPool, Reservation } from '../core/memory';
import { PAGE_BYTES, type PageHeap } from './page-heap';

// Shares of the budget. Results that wait for a later stage stop early, so that the stage still has room to work.
// The rest is left for the gaps between runs of pages.
const KEPT_SHARE = 0.55;
const WORKING_SHARE = 0.35;

/** However full the budget is, a working set may be this large: less would spill in crumbs. */
const MIN_WORKING_BYTES = 2 ** 20;

export interface BudgetTerms {
  /** The statement that the pages belong to. */
  readonly owner: number;
  readonly threads: number;
  /** Answer every question with no, so that small tests take the paths that spill. */
  readonly refuseAll: boolean;
}

/** One statement's view of the engine's memory, on one thread. */
export class Budget implements MemoryPool {
  private readonly reservations: PageReservation[] = [];

  constructor(
    readonly heap: PageHeap,
    readonly terms: BudgetTerms,
  ) {}

  get limit(): number {
    return this.heap.shared.limit;
  }

  reserve(holder: string): PageReservation {
    const reservation = new PageReservation(this, holder);
    this.reservations.push(reservation);
    return reservation;
  }

  canKeep(bytes: number): boolean {
    return !this.terms.refuseAll && this.heap.usedBytes + bytes <= KEPT_SHARE * this.limit;
  }

  canGrow(size: number, bytes: number): boolean {
    if (this.terms.refuseAll) return false;
    if (size + bytes <= MIN_WORKING_BYTES) return true;
    const isFair = size + bytes <= (WORKING_SHARE * this.limit) / this.terms.threads;
    return isFair && this.heap.usedBytes + bytes <= this.limit;
  }

  /** Gives the offset of pages that outlive their maker: whoever uses them last frees them. */
  allocate(bytes: number, holder: string): number {
    const offset = bytes < 2 ** 31 ? this.heap.allocate(bytes, this.terms.owner) : -1;
    if (offset >= 0) return offset;
    throw new HiveletError('limit', `${holder} needs ${Math.ceil(bytes / 2 ** 20)} MiB at once, and cannot spill it`, {
      hint: 'allow more with --memory',
    });
  }

  /** The most that each holder has had on this thread. */
  peaks(): [holder: string, bytes: number][] {
    return this.reservations.map(({ holder, peak }) => [holder, peak]);
  }

  releaseAll(): void {
    for (const reservation of this.reservations.splice(0)) reservation.release();
  }
}

class PageReservation implements Reservation {
  size = 0;
  peak = 0;
  private charged = 0;
  private readonly lengths = new Map<number, number>();
  private readonly buffer: SharedArrayBuffer;

  constructor(
    private readonly budget: Budget,
    readonly holder: string,
  ) {
    this.buffer = budget.heap.shared.buffer;
  }

  bytes(length: number): Buffer {
    return Buffer.from(this.buffer, this.claim(length), length);
  }

  int32s(length: number): Int32Array {
    return new Int32Array(this.buffer, this.claim(4 * length), length);
  }

  float64s(length: number): Float64Array {
    return new Float64Array(this.buffer, this.claim(8 * length), length);
  }

  free({ byteOffset, buffer }: Memory): void {
    const bytes = buffer === this.buffer ? this.lengths.get(byteOffset) : undefined;
    if (bytes === undefined) return;
    this.lengths.delete(byteOffset);
    this.size -= bytes;
    this.budget.heap.free(byteOffset);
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
    this.budget.heap.count(Math.floor(this.charged / PAGE_BYTES) - before);
  }

  release(): void {
    this.charge(-this.charged);
    for (const offset of this.lengths.keys()) this.budget.heap.free(offset);
    this.lengths.clear();
    this.size = 0;
  }

  private claim(bytes: number): number {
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
