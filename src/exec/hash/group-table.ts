// Grouping and joining both find equal keys in two passes over whole columns: they match rows by hash (`./hash-rows`),
// and then check the matches (`./equal-rows`). A table that outgrows the budget is split by hash (`./partitions`).
import { type Allocator, Arena } from '../../memory';
import { copy, ensureCapacity, inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import type { DataType } from '../../types';
import { gatherInt32s } from '../../vectors';
import { type Batch, rowRange, rowsFlagged } from '../../vectors/batch';
import { BatchBuilder } from '../../vectors/batch-builder';
import { CombinationMemo } from '../../vectors/combinations';
import { findUnequal } from './equal-rows';
import { hashRows } from './hash-rows';

/** Numbers distinct keys densely, in the order of their first appearance. */
export class GroupTable {
  /** The key of each group. */
  readonly keys: BatchBuilder;
  private groupHashes: Int32Array = new Int32Array(0);
  /** Open addressing, at most half full. A slot is a hash and a group. */
  private slots: Int32Array = new Int32Array(0);
  private readonly memo: CombinationMemo;

  constructor(
    types: readonly DataType[],
    private readonly memory: Allocator,
  ) {
    this.keys = new BatchBuilder(types, memory);
    this.memo = new CombinationMemo(new Arena(memory));
  }

  get size(): number {
    return this.keys.length;
  }

  get hashes(): Int32Array {
    return this.groupHashes.subarray(0, this.size);
  }

  /** The group of each row, which is made if it is new. Of rows with the same dictionary codes, one is looked up. */
  groupsOf(keys: Batch, scratch: Allocator): Int32Array {
    const columns = keys.columns.map((_, index) => keys.encoded(index));
    const lookUpRows = (rows: Int32Array): Int32Array => this.lookUp(keys.take(rows, scratch), scratch);
    return this.memo.numbersOf(columns, keys.length, scratch, lookUpRows) ?? this.lookUp(keys, scratch);
  }

  /** Makes a group of every row, whether or not its key is new. After this the table must not be searched. */
  addGroups(keys: Batch, scratch: Allocator): Int32Array {
    const { size } = this;
    this.groupHashes = ensureCapacity(this.groupHashes, size + keys.length, this.memory);
    copy(hashRows(keys.vectors(), keys.length, scratch), this.groupHashes, size);
    this.keys.append(keys);
    return rowRange(size, this.size, scratch);
  }

  /**
   * Rows are matched by hash first and checked afterwards, a column at a time. The rare row whose hash misled it goes
   * round again, from the first slot that it has not been turned away from.
   */
  private lookUp(keys: Batch, scratch: Allocator): Int32Array {
    const vectors = keys.vectors();
    const hashes = hashRows(vectors, keys.length, scratch);
    const groups = scratch.int32s(keys.length);
    this.reserve(this.size + keys.length);
    const nextSlots = copy(hashes, scratch.int32s(keys.length));
    let rows = rowRange(0, keys.length, scratch);
    for (let unsettled = this.guess(hashes, groups, scratch); ; unsettled = rows) {
      const fresh = this.probe(unsettled, hashes, nextSlots, groups, scratch);
      if (fresh.length > 0) this.keys.append(fresh.length === keys.length ? keys : keys.take(fresh, scratch));
      if (fresh.length === rows.length) return groups;
      const found = rows.length === keys.length ? groups : gatherInt32s(groups, rows, scratch);
      const unequal = findUnequal(vectors, rows, this.keys.batch().vectors(), found, scratch);
      if (!unequal) return groups;
      rows = gatherInt32s(rows, rowsFlagged(unequal, 1, scratch), scratch);
    }
  }

  /** Gives the rows whose group is not in the first slot that they try. */
  private guess(hashes: Int32Array, groups: Int32Array, scratch: Allocator): Int32Array {
    const { slots } = this;
    const missed = scratch.int32s(hashes.length);
    const rows = [inputAddress(hashes), hashes.length, outputAddress(groups), outputAddress(missed)] as const;
    return missed.subarray(0, kernel.guessGroups(outputAddress(slots), slots.length / 2 - 1, ...rows));
  }

  /** Gives the rows that started a group. */
  private probe(
    rows: Int32Array,
    hashes: Int32Array,
    nextSlots: Int32Array,
    groups: Int32Array,
    scratch: Allocator,
  ): Int32Array {
    const { slots, groupHashes, size } = this;
    const fresh = scratch.int32s(rows.length);
    const table = [outputAddress(slots), slots.length / 2 - 1, outputAddress(groupHashes), size] as const;
    return fresh.subarray(
      0,
      kernel.findGroups(
        ...table,
        inputAddress(rows),
        rows.length,
        outputAddress(hashes),
        outputAddress(nextSlots),
        outputAddress(groups),
        outputAddress(fresh),
      ),
    );
  }

  reserve(groups: number): void {
    const { memory, size } = this;
    this.groupHashes = ensureCapacity(this.groupHashes, groups, memory);
    if (4 * groups <= this.slots.length) return;
    memory.free(this.slots);
    const capacity = 2 ** Math.ceil(Math.log2(2 * groups));
    this.slots = memory.int32s(2 * capacity);
    kernel.placeGroups(outputAddress(this.slots), capacity - 1, outputAddress(this.groupHashes), size);
  }
}
