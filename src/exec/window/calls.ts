// One call of a window function, or of an aggregate with OVER, in its two forms: a row at a time, and by kernels.
import { rebind } from '../../expr/rebind';
import type { WindowBinding } from '../../functions/definition';
import { functionsOf } from '../../functions/registry';
import type { Allocator, Reservation } from '../../memory';
import type { SortKey, WindowCall } from '../../planner/plan';
import type { QueryContext } from '../../settings';
import type { Value } from '../../types/values';
import type { EncodedVector, Vector } from '../../vectors';
import type { Batch } from '../../vectors/batch';
import { builderOf } from '../../vectors/builder';
import { aggregateKernel } from './aggregate-kernel';
import { framedAggregate } from './framed-aggregate';
import { type CallLayout, distanceFor, FramedPartition } from './frames';
import { BatchRows, type PartitionRows } from './partition';
import type { WholePartitions } from './whole-partitions';

export class BoundCall {
  private readonly binding: Pick<WindowBinding, 'open' | 'vectorized'>;
  private readonly distance: ((from: Value, to: Value) => number) | undefined;

  constructor(
    private readonly call: WindowCall,
    private readonly layout: CallLayout,
    orderBy: readonly SortKey[],
    context: QueryContext,
    memory: Reservation,
  ) {
    this.distance = layout.orderValue >= 0 ? distanceFor(orderBy[0]) : undefined;
    if (functionsOf(context).find(call.name)?.kind === 'window') this.binding = rebind('window', call, context);
    else {
      const { fold, vectorized } = rebind('aggregate', call, context);
      this.binding = {
        open: (partition) => framedAggregate(fold, call.args.length, call.distinct, partition),
        vectorized: vectorized && !call.distinct ? aggregateKernel(vectorized, call.frame, memory) : undefined,
      };
    }
  }

  /** The results for a batch that is made of those partitions. */
  onWhole(batch: Batch, whole: WholePartitions, allocator: Allocator): EncodedVector {
    const { call, layout } = this;
    const args = batch.pick(call.args.map((_, index) => layout.firstArgument + index));
    const computed = this.binding.vectorized?.(whole.seenBy(args, call.frame), allocator);
    if (computed) return computed;
    const results = builderOf(call.column.type, allocator);
    for (const [index, start] of whole.firstRows.entries()) {
      const size = (whole.firstRows[index + 1] ?? batch.length) - start;
      const evaluate = this.open(new BatchRows(batch, start, size));
      for (let row = 0; row < size; row++) results.push(evaluate(row));
    }
    return results.vector();
  }

  /** Starts on a partition of any size. What it returns gives the results for so many more rows. */
  onStored(rows: PartitionRows): (count: number, allocator: Allocator) => Vector {
    const evaluate = this.open(rows);
    let row = 0;
    return (count, allocator) => {
      const results = builderOf(this.call.column.type, allocator);
      while (results.length < count) results.push(evaluate(row++));
      return results.vector();
    };
  }

  private open(rows: PartitionRows): (row: number) => Value {
    return this.binding.open(new FramedPartition(rows, this.layout, this.call.frame, this.distance));
  }
}
