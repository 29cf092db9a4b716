import { spell } from '../../expr/walk';
import type { Fold, WindowPartition } from '../../functions/definition';
import type { Value } from '../../types/values';

/** Up to this many rows, adding a frame up afresh is the cheapest way. */
export const NARROW_FRAME = 8;
const STRETCH_ROWS = 4096;

/**
 * An aggregate over a moving frame, in amortised constant time a row, for any fold: nothing is ever subtracted.
 * The frame is in two parts. Rows that enter are added to `back`. Rows leave from `front`, which holds the state of each
 * of its suffixes, and is made anew from the rest of the frame when it runs out.
 */
export function framedAggregate(
  fold: Fold,
  arity: number,
  distinct: boolean,
  partition: WindowPartition,
): (row: number) => Value {
  const args: Value[] = new Array(arity).fill(null);
  const seen = distinct ? new Set<unknown>() : undefined;
  const add = (state: unknown, row: number): unknown => {
    for (let index = 0; index < arity; index++) args[index] = partition.argument(index, row);
    if (seen) {
      const identity = identityOf(args);
      if (seen.has(identity)) return state;
      seen.add(identity);
    }
    return fold.add(state, args);
  };

  let [start, end] = [0, 0];
  let front: Suffixes | undefined;
  let back = fold.start();
  let result: Value | undefined;
  return (row) => {
    const from = partition.frameStart(row);
    const to = Math.max(from, partition.frameEnd(row));
    if (result !== undefined && from === start && to === end) return result;
    if (from > (front?.end ?? start)) {
      back = fold.start();
      seen?.clear();
      end = distinct || to - from <= NARROW_FRAME ? from : to;
      front = end > from ? new Suffixes(fold, add, from, end) : undefined;
    }
    for (start = from; end < to; end++) back = add(back, end);
    result = fold.finish(
      front && from < front.end ? fold.merge(fold.merge(fold.start(), front.from(from)), back) : back,
    );
    return result;
  };
}

/** The state of each suffix of some rows. Only those of one stretch are held, and the first of each later stretch. */
class Suffixes {
  private readonly firstOfStretch: unknown[] = [];
  /** The states are in reverse order: that of the last row comes first. */
  private states: unknown[] = [];
  private stretch = 0;

  constructor(
    private readonly fold: Fold,
    private readonly add: (state: unknown, row: number) => unknown,
    private readonly start: number,
    readonly end: number,
  ) {
    for (let stretch = this.stretchOf(end - 1); stretch >= 0; stretch--) this.load(stretch);
  }

  from(row: number): unknown {
    if (this.stretchOf(row) !== this.stretch) this.load(this.stretchOf(row));
    return this.states[this.states.length - 1 - ((row - this.start) % STRETCH_ROWS)];
  }

  private stretchOf(row: number): number {
    return Math.floor((row - this.start) / STRETCH_ROWS);
  }

  private load(stretch: number): void {
    const { fold, end } = this;
    const first = this.start + stretch * STRETCH_ROWS;
    let later = this.firstOfStretch[stretch + 1];
    this.stretch = stretch;
    this.states = [];
    for (let row = Math.min(end, first + STRETCH_ROWS) - 1; row >= first; row--) {
      const own = this.add(fold.start(), row);
      later = row + 1 < end ? fold.merge(own, later) : own;
      this.states.push(later);
    }
    this.firstOfStretch[stretch] = later;
  }
}

function identityOf(args: readonly Value[]): unknown {
  return args.length === 1 && typeof args[0] !== 'object' ? args[0] : spell(args);
}
