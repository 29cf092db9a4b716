// The accumulators of COUNT, SUM and AVG.
import { type Allocator, Arena } from '../../memory';
import { inputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { BIGINT, type DataType, DOUBLE, decimal, INT, MAX_PRECISION } from '../../types';
import { type Exact, exact } from '../../types/values';
import type { FixedVector, Vector } from '../../vectors';
import { combinedNulls, flagTooLarge, resized, settle } from '../../vectors/kernels';
import { vectorFromReader } from '../../vectors/row-values';
import type { Accumulator } from '../definition';
import { GroupSlots, NullableGroupSlots } from './group-slots';

/** Counts the rows in which no argument is NULL. */
export class Counter implements Accumulator {
  private readonly counts: GroupSlots;
  private readonly scratch: Arena;

  constructor(memory: Allocator) {
    this.counts = new GroupSlots(BIGINT, memory);
    this.scratch = new Arena(memory);
  }

  grow(groupCount: number): void {
    this.counts.grow(groupCount);
  }

  update(groups: Int32Array, args: readonly Vector[]): void {
    const { counts } = this;
    const nulls = combinedNulls(args, this.scratch.reset());
    kernel.countRows(counts.addressOfGroups(groups), inputAddress(nulls), groups.length, counts.address);
  }

  merge(groups: Int32Array, [state]: readonly Vector[]): void {
    kernel.mergeCounts(
      inputAddress(groups),
      inputAddress((state as FixedVector).words),
      groups.length,
      this.counts.address,
    );
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.result(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): FixedVector {
    return this.counts.gather(groups, allocator);
  }
}

interface Summer extends Accumulator {
  update(groups: Int32Array, args: readonly Vector[]): void;
  /** Reads the whole sum of each of the groups, or NULL where it has no terms. */
  totals(groups: Int32Array, allocator: Allocator): (row: number) => Exact | null;
}

export class DoubleSummer implements Summer {
  private readonly sums: NullableGroupSlots;

  constructor(memory: Allocator) {
    this.sums = new NullableGroupSlots(DOUBLE, memory);
  }

  grow(groupCount: number): void {
    this.sums.grow(groupCount);
  }

  update(groups: Int32Array, args: readonly Vector[]): void {
    const { sums } = this;
    const { words, nulls } = args[0] as FixedVector;
    kernel.sumDoubles(
      sums.addressOfGroups(groups),
      inputAddress(words),
      inputAddress(nulls),
      groups.length,
      ...sums.addresses,
    );
  }

  merge(groups: Int32Array, state: readonly Vector[]): void {
    this.update(groups, state);
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.result(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): FixedVector {
    return this.sums.gather(groups, allocator);
  }

  totals(groups: Int32Array, allocator: Allocator): (row: number) => number | null {
    const sums = this.result(groups, allocator);
    return (row) => sums.get(row) as number | null;
  }
}

/** Holds any integer of 128 bits, though that may have a digit more than its name says. */
const INT128 = decimal(MAX_PRECISION, 0);

/** The low 128 bits of a sum, and how often it has wrapped around. */
export const EXACT_SUM_STATE = [INT128, INT];

/** Sums BIGINTs or DECIMALs. A sum is fitted to its type only at the end, so the order of the rows cannot make it overflow. */
export class ExactSummer implements Summer {
  private readonly sums: NullableGroupSlots;
  private readonly wraps: GroupSlots;

  constructor(
    private readonly type: DataType,
    memory: Allocator,
  ) {
    this.sums = new NullableGroupSlots(INT128, memory);
    this.wraps = new GroupSlots(INT, memory);
  }

  grow(groupCount: number): void {
    this.sums.grow(groupCount);
    this.wraps.grow(groupCount);
  }

  update(groups: Int32Array, args: readonly Vector[]): void {
    const { sums, wraps } = this;
    const { kernelLayout, words, nulls } = args[0] as FixedVector;
    const rows = [sums.addressOfGroups(groups), inputAddress(words), inputAddress(nulls), groups.length] as const;
    kernel.sumIntegers(kernelLayout, ...rows, ...sums.addresses, wraps.address);
  }

  merge(groups: Int32Array, [sums, wraps]: readonly Vector[]): void {
    this.update(groups, [sums]);
    kernel.mergeWraps(
      inputAddress(groups),
      inputAddress((wraps as FixedVector).words),
      groups.length,
      this.wraps.address,
    );
  }

  state(groups: Int32Array, allocator: Allocator): FixedVector[] {
    return [this.sums.gather(groups, allocator), this.wraps.gather(groups, allocator)];
  }

  /** A BIGINT keeps the low bits, as Java's does. A DECIMAL with too many digits is NULL. */
  result(groups: Int32Array, allocator: Allocator): Vector {
    const { type } = this;
    const [sums, wraps] = this.state(groups, allocator);
    if (type.kind !== 'decimal') return resized(sums, type, allocator);
    const tooLarge = allocator.bytes(groups.length);
    for (let row = 0; row < groups.length; row++) tooLarge[row] = wraps.words[row] === 0 ? 0 : 1;
    flagTooLarge(sums, type.precision, tooLarge);
    return settle(resized(sums, type, allocator), tooLarge, [sums], () => null, allocator);
  }

  totals(groups: Int32Array, allocator: Allocator): (row: number) => Exact | null {
    const [sums, wraps] = this.state(groups, allocator);
    return (row) => {
      const sum = sums.get(row) as Exact | null;
      return sum === null || wraps.words[row] === 0 ? sum : exact(BigInt(sum) + (BigInt(wraps.words[row]) << 128n));
    };
  }
}

/** Its state is the count, followed by the summer's. */
export class Averager implements Accumulator {
  private readonly counter: Counter;

  constructor(
    private readonly summer: Summer,
    memory: Allocator,
    private readonly type: DataType,
    private readonly divide: (sum: Exact, count: number) => Exact | null,
  ) {
    this.counter = new Counter(memory);
  }

  grow(groupCount: number): void {
    this.summer.grow(groupCount);
    this.counter.grow(groupCount);
  }

  update(groups: Int32Array, args: readonly Vector[]): void {
    this.summer.update(groups, args);
    this.counter.update(groups, args);
  }

  merge(groups: Int32Array, [counts, ...sums]: readonly Vector[]): void {
    this.counter.merge(groups, [counts]);
    this.summer.merge(groups, sums);
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.counter.result(groups, allocator), ...this.summer.state(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    const counts = this.counter.result(groups, allocator);
    const totalOf = this.summer.totals(groups, allocator);
    const meanOf = (row: number): Exact | null => {
      const total = totalOf(row);
      return total === null ? null : this.divide(total, counts.get(row) as number);
    };
    return vectorFromReader(this.type, groups.length, meanOf, allocator);
  }
}
