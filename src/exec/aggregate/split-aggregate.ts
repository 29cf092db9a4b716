// The planner may split one aggregate in two, with other operators between them (`planner/rules/pre-aggregate.ts`).
// A group's state then travels from the first to the second as a struct.
import type { Accumulator, VectorizedAggregate } from '../../functions/definition';
import type { AggregateCall } from '../../planner/plan';
import { StructVector } from '../../vectors';
import { Batch } from '../../vectors/batch';

/** Makes an aggregate take states in place of rows, or give them in place of results, as its call says. */
export function splitAggregate(
  whole: VectorizedAggregate,
  { column, givesState, originalArgs }: AggregateCall,
): VectorizedAggregate {
  if (!givesState && !originalArgs) return whole;
  const adapt = (inner: Accumulator): Accumulator => ({
    grow: (groupCount) => inner.grow(groupCount),
    update: (groups, args, piece) =>
      originalArgs
        ? inner.merge(groups, (args[0] as StructVector).fields.vectors())
        : inner.update(groups, args, piece),
    merge: (groups, state) => inner.merge(groups, state),
    state: (groups, allocator) => inner.state(groups, allocator),
    result: (groups, allocator) =>
      givesState
        ? new StructVector(column.type, new Batch(groups.length, inner.state(groups, allocator)))
        : inner.result(groups, allocator),
  });
  return { stateTypes: whole.stateTypes, create: (memory) => adapt(whole.create(memory)) };
}
