import type { Accumulator } from '../../functions/definition';
import { type Allocator, Arena, type Reservation } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type ArrayType, INT } from '../../types';
import { gatherInt32s, Int32Vector, type Vector } from '../../vectors';
import { ArrayVector } from '../../vectors/array-vector';
import { BATCH_ROWS, Batch, rowsFlagged } from '../../vectors/batch';
import { BatchBuilder } from '../../vectors/batch-builder';
import { GroupTable } from '../hash/group-table';

/** Runs `collect_list` and `collect_set` as one list of groups and values, which is sorted by group when it is read. */
export class CollectingAccumulator implements Accumulator {
  private readonly pairs: BatchBuilder;
  /** For a set. Its keys, which it keeps in the order of their first appearance, are the pairs. */
  private readonly distinct: GroupTable | undefined;
  private readonly scratch: Arena;
  private groupCount = 0;
  /** The numbers of the pairs by group, and where each group starts among them. */
  private sorted: { readonly order: Int32Array; readonly offsets: Int32Array } | undefined;

  constructor(
    private readonly type: ArrayType,
    isSet: boolean,
    private readonly memory: Reservation,
  ) {
    const types = [INT, type.element];
    this.distinct = isSet ? new GroupTable(types, memory) : undefined;
    this.pairs = this.distinct?.keys ?? new BatchBuilder(types, memory);
    this.scratch = new Arena(memory);
  }

  grow(groupCount: number): void {
    this.groupCount = groupCount;
    this.sorted = undefined;
  }

  update(groups: Int32Array, [values]: readonly Vector[]): void {
    const scratch = this.scratch.reset();
    const pairs = new Batch(groups.length, [new Int32Vector(INT, groups), values]);
    this.add(values.nulls ? pairs.take(rowsFlagged(values.nulls, 0, scratch), scratch) : pairs);
  }

  merge(groups: Int32Array, [state]: readonly Vector[]): void {
    const arrays = state as ArrayVector;
    const listing = new Arena(this.memory);
    for (const { rows, places } of arrays.unnest(BATCH_ROWS, listing)) {
      const scratch = this.scratch.reset();
      const owners = new Int32Vector(INT, gatherInt32s(groups, rows, scratch));
      this.add(new Batch(rows.length, [owners, arrays.elements.gather(places, scratch)]));
    }
    listing.release();
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.result(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    this.sorted ??= this.sortByGroup();
    const { order, offsets } = this.sorted;
    const packed = allocator.int32s(groups.length + 1).fill(0, 0, 1);
    groups.forEach((group, row) => {
      packed[row + 1] = packed[row] + offsets[group + 1] - offsets[group];
    });
    const places = allocator.int32s(packed[groups.length]);
    groups.forEach((group, row) => {
      for (let from = offsets[group], into = packed[row]; into < packed[row + 1]; ) places[into++] = order[from++];
    });
    return ArrayVector.packed(this.type, this.pairs.columns[1].vector().gather(places, allocator), packed);
  }

  private add(pairs: Batch): void {
    if (pairs.length === 0) return;
    if (this.distinct) this.distinct.groupsOf(pairs, this.scratch);
    else this.pairs.append(pairs);
  }

  private sortByGroup(): { order: Int32Array; offsets: Int32Array } {
    const { memory, groupCount } = this;
    const { values } = this.pairs.columns[0].vector() as Int32Vector;
    const [order, offsets] = [memory.int32s(values.length), zeroed(memory.int32s(groupCount + 2))];
    kernel.sortById(
      inputAddress(values),
      values.length,
      0,
      -1,
      groupCount,
      outputAddress(offsets) + 4,
      outputAddress(order),
    );
    return { order, offsets };
  }
}
