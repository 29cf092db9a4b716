import type { Allocator } from '../../memory';
import { copy, ensureCapacity, inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import type { DataType } from '../../types';
import { allocateFixed, type FixedVector, gatherFlags } from '../../vectors';

/** An accumulator's state: one fixed-width value for each group, at first zero, which a kernel changes in place. */
export class GroupSlots {
  private vector: FixedVector;
  protected groupCount = 0;

  constructor(
    type: DataType,
    protected readonly memory: Allocator,
  ) {
    this.vector = allocateFixed(type, 1, memory);
  }

  get address(): number {
    return outputAddress(this.vector.words);
  }

  get kernelLayout(): number {
    return this.vector.kernelLayout;
  }

  grow(groupCount: number): void {
    if (groupCount <= this.groupCount) return;
    const { vector, memory } = this;
    if (groupCount > vector.length) {
      this.vector = allocateFixed(vector.type, Math.max(groupCount, 2 * vector.length), memory);
      copy(vector.words, this.vector.words);
      memory.free(vector.words);
    }
    zeroed(this.vector.words.subarray(this.groupCount * vector.stride, groupCount * vector.stride));
    this.groupCount = groupCount;
  }

  /** A kernel takes no list of groups when there is only one, and is then faster. */
  addressOfGroups(groups: Int32Array): number {
    return this.groupCount === 1 ? 0 : inputAddress(groups);
  }

  gather(groups: Int32Array, allocator: Allocator): FixedVector {
    return this.vector.gather(groups, allocator);
  }
}

/** Slots that are NULL until a kernel gives them their first value. */
export class NullableGroupSlots extends GroupSlots {
  private isEmpty: Uint8Array = new Uint8Array(0);

  /** The last two arguments of such a kernel. */
  get addresses(): [values: number, isEmpty: number] {
    return [this.address, inputAddress(this.isEmpty)];
  }

  override grow(groupCount: number): void {
    if (groupCount <= this.groupCount) return;
    this.isEmpty = ensureCapacity(this.isEmpty, groupCount, this.memory).fill(1, this.groupCount, groupCount);
    super.grow(groupCount);
  }

  override gather(groups: Int32Array, allocator: Allocator): FixedVector {
    const values = super.gather(groups, allocator);
    return values.relabelled(values.type, gatherFlags(this.isEmpty, groups, allocator));
  }
}
