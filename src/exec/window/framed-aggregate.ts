import type { Value } from '../../core/values';
import { spell } from '../../expr/walk';
import type { Fold, WindowPartition } from '../../functions/definition';

/** Up to this many rows, adding a frame up afresh is the cheapest way. */
const NARROW_FRAME = 8;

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
  const front: unknown[] = [];
  let back = fold.start();
  let result: Value | undefined;
  return (row) => {
    const from = partition.frameStart(row);
    const to = Math.max(from, partition.frameEnd(row));
    if (result !== undefined && from === start && to === end) return result;
    if (from - start <= front.length) front.length -= from - start;
    else {
      front.length = 0;
      back = fold.start();
      seen?.clear();
      end = distinct || to - from <= NARROW_FRAME ? from : to;
      for (let at = end - 1; at >= from; at--) {
        const own = add(fold.start(), at);
        front.push(front.length > 0 ? fold.merge(own, front[front.length - 1]) : own);
      }
    }
    for (start = from; end < to; end++) back = add(back, end);
    result = fold.finish(front.length > 0 ? fold.merge(fold.merge(fold.start(), front[front.length - 1]), back) : back);
    return result;
  };
}

function identityOf(args: readonly Value[]): unknown {
  return args.length === 1 && typeof args[0] !== 'object' ? args[0] : spell(args);
}
