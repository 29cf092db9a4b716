import type { Accumulator, AggregateBinding } from '../../functions/definition';
import { type Allocator, heapSize, type Reservation } from '../../memory';
import { OPAQUE } from '../../types';
import type { Value } from '../../types/values';
import { gatherItems, ObjectVector, type Vector } from '../../vectors';
import { vectorOf } from '../../vectors/builder';

/** Runs an aggregate that has no vectorized form, with one state on the heap for each group. */
export class FoldAccumulator implements Accumulator {
  private readonly states: unknown[] = [];
  private charged = 0;
  private work = 0;
  private nextMeasure = 0;

  constructor(
    private readonly binding: AggregateBinding,
    private readonly memory: Reservation,
  ) {}

  grow(groupCount: number): void {
    while (this.states.length < groupCount) this.states.push(this.binding.fold.start());
  }

  update(groups: Int32Array, args: readonly Vector[]): void {
    const { states } = this;
    const { fold } = this.binding;
    const values: Value[] = args.map(() => null);
    for (let row = 0; row < groups.length; row++) {
      for (let index = 0; index < args.length; index++) values[index] = args[index].get(row);
      states[groups[row]] = fold.add(states[groups[row]], values);
    }
    this.account(groups.length);
  }

  merge(groups: Int32Array, [partials]: readonly Vector[]): void {
    const { states } = this;
    for (let row = 0; row < groups.length; row++) {
      states[groups[row]] = this.binding.fold.merge(states[groups[row]], partials.get(row));
    }
    this.account(groups.length);
  }

  state(groups: Int32Array): Vector[] {
    return [new ObjectVector(OPAQUE, gatherItems(this.states, groups) as Value[], null)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    const { fold, result } = this.binding;
    return vectorOf(
      result,
      gatherItems(this.states, groups).map((state) => fold.finish(state)),
      allocator,
    );
  }

  /** Measuring walks every state, so it is done at growing intervals, which keeps its cost in proportion. */
  private account(rows: number): void {
    this.work += rows;
    if (this.work < this.nextMeasure) return;
    this.nextMeasure = 1.25 * this.work;
    const size = heapSize(this.states);
    this.memory.charge(size - this.charged);
    this.charged = size;
  }
}
