import { type Batch, rowRange } from '../../core/batch';
import { BatchBuilder } from '../../core/batch-builder';
import { type Allocator, grown } from '../../core/memory';
import type { DataType } from '../../core/types';
import { gatherInt32s } from '../../core/vector';
import { findUnequal } from './equal-rows';
import { hashRows } from './hash-rows';

const EMPTY = -1;

/** Numbers distinct keys densely, in the order of their first appearance. */
export class GroupTable {
  /** The key of each group. */
  readonly keys: BatchBuilder;
  private groupHashes: Int32Array = new Int32Array(0);
  /** Open addressing, at most half full. A slot is a hash and a group. */
  private slots: Int32Array = new Int32Array(0);

  constructor(
    types: readonly DataType[],
    private readonly memory: Allocator,
  ) {
    this.keys = new BatchBuilder(types, memory);
  }

  get size(): number {
    return this.keys.length;
  }

  get hashes(): Int32Array {
    return this.groupHashes.subarray(0, this.size);
  }

  /**
   * The group of each row, which is made if it is new. Rows are matched by hash first and checked afterwards, a column
   * at a time. The rare row whose hash misled it goes round again, from the next slot.
   */
  groupsOf(keys: Batch, scratch: Allocator): Int32Array {
    const vectors = keys.vectors();
    const hashes = hashRows(vectors, keys.length, scratch);
    const groups = scratch.int32s(keys.length);
    this.reserve(this.size + keys.length);
    const nextSlots = scratch.int32s(keys.length);
    nextSlots.set(hashes);
    let rows = rowRange(0, keys.length, scratch);
    for (;;) {
      const fresh = this.probe(rows, hashes, nextSlots, groups, scratch);
      if (fresh.length > 0) this.keys.append(fresh.length === keys.length ? keys : keys.take(fresh, scratch));
      if (fresh.length === rows.length) return groups;
      const found = rows.length === keys.length ? groups : gatherInt32s(groups, rows, scratch);
      const unequal = findUnequal(vectors, rows, this.keys.batch().vectors(), found, scratch);
      if (!unequal) return groups;
      rows = rows.filter((_, index) => unequal[index]);
    }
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
    const mask = (slots.length >> 1) - 1;
    const fresh = scratch.int32s(rows.length);
    let freshCount = 0;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const hash = hashes[row];
      let slot = nextSlots[row] & mask;
      while (slots[2 * slot] !== hash && slots[2 * slot + 1] !== EMPTY) slot = (slot + 1) & mask;
      if (slots[2 * slot + 1] === EMPTY) {
        slots[2 * slot] = groupHashes[size + freshCount] = hash;
        slots[2 * slot + 1] = size + freshCount;
        fresh[freshCount++] = row;
      }
      groups[row] = slots[2 * slot + 1];
      nextSlots[row] = slot + 1;
    }
    return fresh.subarray(0, freshCount);
  }

  reserve(groups: number): void {
    const { memory, size } = this;
    this.groupHashes = grown(this.groupHashes, groups, memory);
    if (4 * groups <= this.slots.length) return;
    memory.free(this.slots);
    const capacity = 2 ** Math.ceil(Math.log2(2 * groups));
    const slots = memory.int32s(2 * capacity).fill(EMPTY);
    const { groupHashes } = this;
    for (let group = 0; group < size; group++) {
      let slot = groupHashes[group] & (capacity - 1);
      while (slots[2 * slot + 1] !== EMPTY) slot = (slot + 1) & (capacity - 1);
      slots[2 * slot] = groupHashes[group];
      slots[2 * slot + 1] = group;
    }
    this.slots = slots;
  }
}
