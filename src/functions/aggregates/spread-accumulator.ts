import type { Allocator } from '../../memory';
import { inputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { DOUBLE } from '../../types';
import type { FixedVector, Vector } from '../../vectors';
import { vectorFromReader } from '../../vectors/row-values';
import type { Accumulator, VectorizedAggregate } from '../definition';
import { GroupSlots } from './group-slots';

export interface Spread {
  count: number;
  sum: number;
  /** The sum of squared distances from the mean. */
  squares: number;
}

const STATE_TYPES = [DOUBLE, DOUBLE, DOUBLE];

const addressOf = (vector: Vector): number => inputAddress((vector as FixedVector).words);

class SpreadAccumulator implements Accumulator {
  /** The three parts of a `Spread`. */
  private readonly slots: readonly GroupSlots[];

  constructor(
    private readonly finish: (spread: Spread) => number,
    memory: Allocator,
  ) {
    this.slots = STATE_TYPES.map((type) => new GroupSlots(type, memory));
  }

  grow(groupCount: number): void {
    for (const slots of this.slots) slots.grow(groupCount);
  }

  update(groups: Int32Array, [values]: readonly Vector[]): void {
    kernel.updateSpreads(
      inputAddress(groups),
      addressOf(values),
      inputAddress(values.nulls),
      groups.length,
      ...this.addresses(),
    );
  }

  merge(groups: Int32Array, state: readonly Vector[]): void {
    const [counts, sums, squares] = state.map(addressOf);
    kernel.mergeSpreads(inputAddress(groups), counts, sums, squares, groups.length, ...this.addresses());
  }

  state(groups: Int32Array, allocator: Allocator): FixedVector[] {
    return this.slots.map((slots) => slots.gather(groups, allocator));
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    const [counts, sums, squares] = this.state(groups, allocator).map(({ values }) => values as Float64Array);
    const resultOf = (row: number): number | null =>
      counts[row] === 0 ? null : this.finish({ count: counts[row], sum: sums[row], squares: squares[row] });
    return vectorFromReader(DOUBLE, groups.length, resultOf, allocator);
  }

  private addresses(): [counts: number, sums: number, squares: number] {
    const [counts, sums, squares] = this.slots;
    return [counts.address, sums.address, squares.address];
  }
}

/** An aggregate that follows from the spread of a group's values, and is NULL if there are none. */
export function spreadAggregate(finish: (spread: Spread) => number): VectorizedAggregate {
  return { stateTypes: STATE_TYPES, create: (memory) => new SpreadAccumulator(finish, memory) };
}
