import type { Accumulator } from '../../functions/definition';
import { type Allocator, Arena, type Reservation } from '../../memory';
import { inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type ArrayType, arrayOf, type DataType, INT } from '../../types';
import { ConstantVector, gatherInt32s, Int32Vector, type ListVector, SpanVector, type Vector } from '../../vectors';
import { BATCH_ROWS, Batch, rowsFlagged } from '../../vectors/batch';
import { BatchBuilder } from '../../vectors/batch-builder';
import { builderOf, type VectorBuilder } from '../../vectors/builder';
import { GroupTable } from '../hash/group-table';

/** A group's values, and the piece of the input that each came from. */
export const collectedStateOf = (type: ArrayType): DataType[] => [type, arrayOf(INT)];

/** The numbers of some pairs, sorted by an id, and where each id starts among them. */
interface Sorted {
  readonly order: Int32Array;
  readonly offsets: Int32Array;
}

/**
 * Runs `collect_list` and `collect_set` as one list of pairs of a group and a value, which is sorted when it is read.
 * Each pair remembers its piece, so the lists of several threads merge into the order that one thread would have given.
 */
export class CollectingAccumulator implements Accumulator {
  private readonly pairs: BatchBuilder;
  private readonly pieces: VectorBuilder;
  /** Finds repeats, for `collect_set` only. Its keys, kept in the order of their first appearance, serve as `pairs`. */
  private readonly distinct: GroupTable | undefined;
  private readonly scratch: Arena;
  private groupCount = 0;
  private isMerged = false;
  private byGroup: Sorted | undefined;

  constructor(
    private readonly type: ArrayType,
    isSet: boolean,
    private readonly memory: Reservation,
  ) {
    const types = [INT, type.element];
    this.distinct = isSet ? new GroupTable(types, memory) : undefined;
    this.pairs = this.distinct?.keys ?? new BatchBuilder(types, memory);
    this.pieces = builderOf(INT, memory);
    this.scratch = new Arena(memory);
  }

  grow(groupCount: number): void {
    this.groupCount = groupCount;
    this.byGroup = undefined;
  }

  update(groups: Int32Array, [values]: readonly Vector[], piece: number): void {
    const { pairs, pieces, distinct } = this;
    const scratch = this.scratch.reset();
    const all = new Batch(groups.length, [new Int32Vector(INT, groups), values]);
    const present = values.nulls ? all.take(rowsFlagged(values.nulls, 0, scratch), scratch) : all;
    if (present.length === 0) return;
    if (distinct) distinct.groupsOf(present, scratch);
    else pairs.append(present);
    pieces.append(new ConstantVector(INT, piece, pairs.length - pieces.length, scratch).flat());
  }

  /** A set keeps repeats for now, since only the order of all its pieces tells which came first. */
  merge(groups: Int32Array, state: readonly Vector[]): void {
    const [values, pieces] = state as readonly ListVector[];
    const scratch = this.scratch.reset();
    const owners = new Int32Vector(INT, gatherInt32s(groups, values.items(scratch).rows, scratch));
    this.pairs.append(new Batch(owners.length, [owners, ...values.packedChildren(scratch)]));
    this.pieces.append(pieces.packedChildren(scratch)[0]);
    this.isMerged = true;
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return this.listsOf(groups, [this.pairs.columns[1], this.pieces], allocator);
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    return this.listsOf(groups, [this.pairs.columns[1]], allocator)[0];
  }

  private listsOf(groups: Int32Array, columns: readonly VectorBuilder[], allocator: Allocator): Vector[] {
    this.byGroup ??= this.sortByGroup();
    const { order, offsets } = this.byGroup;
    const spans = SpanVector.packed(arrayOf(INT), [new Int32Vector(INT, order)], offsets).gather(groups, allocator);
    const packed = spans.packOffsets(zeroed(allocator.int32s(groups.length + 1)));
    const [{ values: pairs }] = spans.packedChildren(allocator) as Int32Vector[];
    return columns.map((column) =>
      SpanVector.packed(arrayOf(column.type), [column.vector().gather(pairs, allocator)], packed),
    );
  }

  private sortByGroup(): Sorted {
    const { values: groups } = this.pairs.columns[0].vector() as Int32Vector;
    if (!this.isMerged) return this.sortById(groups, this.groupCount);
    const { values: pieces, kernelLayout } = this.pieces.vector() as Int32Vector;
    const byPiece = this.sortById(
      pieces,
      2 ** kernel.magnitudeBits(kernelLayout, inputAddress(pieces), pieces.length),
    ).order;
    const kept = this.distinct ? this.withoutRepeats(byPiece) : byPiece;
    const { order, offsets } = this.sortById(gatherInt32s(groups, kept, this.memory), this.groupCount);
    return { order: gatherInt32s(kept, order, this.memory), offsets };
  }

  /** Keeps the first of equal pairs, in place. */
  private withoutRepeats(order: Int32Array): Int32Array {
    const seen = new GroupTable([INT, this.type.element], this.memory);
    const isKept = zeroed(this.memory.bytes(order.length));
    let count = 0;
    for (let start = 0; start < order.length; start += BATCH_ROWS) {
      const scratch = this.scratch.reset();
      const pairs = order.subarray(start, start + BATCH_ROWS);
      const numbers = seen.groupsOf(this.pairs.batch().take(pairs, scratch), scratch);
      for (let i = 0; i < pairs.length; i++) {
        if (!isKept[numbers[i]]) order[count++] = pairs[i];
        isKept[numbers[i]] = 1;
      }
    }
    return order.subarray(0, count);
  }

  private sortById(ids: Int32Array, idCount: number): Sorted {
    const [order, offsets] = [this.memory.int32s(ids.length), zeroed(this.memory.int32s(idCount + 2))];
    kernel.sortById(inputAddress(ids), ids.length, 0, -1, idCount, outputAddress(offsets) + 4, outputAddress(order));
    return { order, offsets: offsets.subarray(0, -1) };
  }
}
