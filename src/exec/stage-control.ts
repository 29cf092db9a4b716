import { CANCELLED } from './workspace';

// The slots that a stage's threads share.
const NEXT_PIECE = 0;
const LAST_PIECE = 1;
const PIECES_DONE = 2;
const WORKERS = 3;

/** The main thread stores this in `WORKERS` when the stage is over, so that a late worker knows not to join. */
const CLOSED = 2 ** 30;

/** Thrown on a thread whose piece is no longer wanted. */
export class Abandoned extends Error {}

/** How threads share out the pieces of one stage. Pieces are claimed in order. */
export class StageControl {
  /** The piece that this thread is on. */
  piece = -1;

  constructor(
    private readonly slots: Int32Array,
    private readonly jobCounters: Int32Array,
  ) {}

  static create(firstPiece: number, pieces: number): Int32Array {
    const slots = new Int32Array(new SharedArrayBuffer(16));
    slots[NEXT_PIECE] = slots[PIECES_DONE] = firstPiece;
    slots[LAST_PIECE] = pieces - 1;
    return slots;
  }

  get isCancelled(): boolean {
    return Atomics.load(this.jobCounters, CANCELLED) !== 0;
  }

  get isAbandoned(): boolean {
    return this.piece > Atomics.load(this.slots, LAST_PIECE) || this.isCancelled;
  }

  claim(): boolean {
    this.piece = Atomics.add(this.slots, NEXT_PIECE, 1);
    return !this.isAbandoned;
  }

  markDone(): void {
    Atomics.add(this.slots, PIECES_DONE, 1);
  }

  areDoneBefore(piece: number): boolean {
    return Atomics.load(this.slots, PIECES_DONE) >= piece;
  }

  /** Earlier pieces still run to their end, so of several errors the first in the data is always found. */
  abandonLaterPieces(): void {
    this.endWith(this.piece);
  }

  /** Makes this piece the stage's last, so that threads abandon any later ones. */
  endWith(piece: number): void {
    for (let last = Atomics.load(this.slots, LAST_PIECE); last > piece; last = Atomics.load(this.slots, LAST_PIECE)) {
      Atomics.compareExchange(this.slots, LAST_PIECE, last, piece);
    }
  }

  /** Blocks the thread until `isReady`, which is asked every millisecond, or until its piece is abandoned. */
  waitUntil(isReady: () => boolean): void {
    while (!isReady()) {
      if (this.isAbandoned) throw new Abandoned();
      Atomics.wait(this.jobCounters, CANCELLED, 0, 1);
    }
  }

  /** Blocks the thread until a slot is set. It spins, so use it only where an earlier piece is about to set the slot. */
  waitForNonZero(array: Int32Array, index: number): number {
    for (let spins = 0; Atomics.load(array, index) === 0; spins++) {
      if (this.isAbandoned) throw new Abandoned();
      if (spins > 2000) Atomics.wait(array, index, 0, 10);
    }
    return array[index];
  }

  /** Signs a worker up for the stage. It gives false to one that started so late that the stage is already over. */
  join(): boolean {
    return Atomics.add(this.slots, WORKERS, 1) < CLOSED;
  }

  /** Lets no more workers join, and gives how many did, which is how many the main thread must wait for. */
  close(): number {
    return Atomics.exchange(this.slots, WORKERS, CLOSED);
  }
}
