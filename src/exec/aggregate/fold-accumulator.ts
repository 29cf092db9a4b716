import { deserialize, serialize } from 'node:v8';
import type { Accumulator, AggregateBinding } from '../../functions/definition';
import { type Allocator, Arena, heapSize, type Reservation } from '../../memory';
import { BINARY } from '../../types';
import type { Value } from '../../types/values';
import type { Vector } from '../../vectors';
import { readerOf, vectorFromReader } from '../../vectors/row-values';

/**
 * Runs an aggregate that has no vectorized form, with one JavaScript object for each group, charged to the budget.
 * A batch of such states travels as one BINARY value, in its first row, since each call of the serialiser is slow.
 */
export class FoldAccumulator implements Accumulator {
  private readonly states: unknown[] = [];
  private readonly scratch = new Arena(this.memory);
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
    const scratch = this.scratch.reset();
    const readers = args.map((arg) => readerOf(arg, scratch));
    const values: Value[] = args.map(() => null);
    for (let row = 0; row < groups.length; row++) {
      for (let index = 0; index < args.length; index++) values[index] = readers[index](row);
      states[groups[row]] = fold.add(states[groups[row]], values);
    }
    this.account(groups.length);
  }

  merge(groups: Int32Array, [state]: readonly Vector[]): void {
    const partials: unknown[] = deserialize(state.get(0) as Uint8Array);
    const { states } = this;
    for (let row = 0; row < groups.length; row++) {
      states[groups[row]] = this.binding.fold.merge(states[groups[row]], partials[row]);
    }
    this.account(groups.length);
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    const bytes = serialize(Array.from(groups, (group) => this.states[group]));
    return [vectorFromReader(BINARY, groups.length, (row) => (row === 0 ? bytes : null), allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    const { fold, result } = this.binding;
    return vectorFromReader(result, groups.length, (row) => fold.finish(this.states[groups[row]]), allocator);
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
