import type { Allocator } from '../../memory';
import { ensureCapacity, inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { BIGINT } from '../../types';
import { Float64Vector, type Vector } from '../../vectors';
import type { Accumulator } from '../definition';
import { combinedNulls } from '../kernels';

/** One number for each group, in an array that grows. */
export abstract class NumberPerGroup {
  protected numbers: Float64Array = new Float64Array(0);
  private groupCount = 0;

  constructor(
    private readonly allocator: Allocator,
    private readonly initial: number,
  ) {}

  grow(groupCount: number): void {
    if (groupCount <= this.groupCount) return;
    this.numbers = ensureCapacity(this.numbers, groupCount, this.allocator).fill(
      this.initial,
      this.groupCount,
      groupCount,
    );
    this.groupCount = groupCount;
  }

  /** The kernel is faster when it is told that there is only one group. */
  protected addressOf(groups: Int32Array): number {
    return this.groupCount === 1 ? 0 : inputAddress(groups);
  }

  protected gather(groups: Int32Array, allocator: Allocator): Float64Array {
    return new Float64Vector(BIGINT, this.numbers).gather(groups, allocator).values;
  }
}

/** Counts the rows in which no argument is NULL. */
export class Counter extends NumberPerGroup implements Accumulator {
  constructor(allocator: Allocator) {
    super(allocator, 0);
  }

  update(groups: Int32Array, args: readonly Vector[]): void {
    kernel.countRows(
      this.addressOf(groups),
      inputAddress(combinedNulls(args)),
      groups.length,
      outputAddress(this.numbers),
    );
  }

  merge(groups: Int32Array, state: readonly Vector[]): void {
    kernel.sumFloats(
      inputAddress(groups),
      inputAddress((state[0] as Float64Vector).values),
      0,
      groups.length,
      outputAddress(this.numbers),
    );
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.result(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): Float64Vector {
    return new Float64Vector(BIGINT, this.gather(groups, allocator));
  }
}
