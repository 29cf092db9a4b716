// The accumulators of COUNT, SUM and AVG.
import { type Allocator, Arena } from '../../memory';
import { inputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { BIGINT, type DataType, DOUBLE, decimal, INT, MAX_PRECISION } from '../../types';
import { asDecimal } from '../../types/coercion';
import { type Exact, exact } from '../../types/values';
import type { FixedVector, Vector } from '../../vectors';
import { ArithmeticOperator, DecimalSteps } from '../../vectors/decimal-steps';
import { combinedNulls, resized } from '../../vectors/kernels';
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

  cumulate(firsts: Int32Array): void {
    kernel.cumulateCounts(inputAddress(firsts), firsts.length, this.counts.address);
  }
}

/** The type of an average, and its plain definition. */
interface Mean {
  readonly type: DataType;
  readonly divide: (sum: Exact, count: number) => Exact | null;
}

interface Summer extends Accumulator {
  update(groups: Int32Array, args: readonly Vector[]): void;
  cumulate(firsts: Int32Array): void;
  /** Each group's sum over its count, in the type and with the rounding of `mean`. */
  means(groups: Int32Array, counts: FixedVector, mean: Mean, allocator: Allocator): Vector;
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

  cumulate(firsts: Int32Array): void {
    kernel.cumulateDoubles(inputAddress(firsts), firsts.length, ...this.sums.addresses);
  }

  means(groups: Int32Array, counts: FixedVector, { divide }: Mean, allocator: Allocator): Vector {
    const sums = this.result(groups, allocator);
    const steps = new DecimalSteps([sums, counts], allocator);
    return steps.settle(steps.divideDoubles(sums, steps.toDoubles(counts, 0)), divide);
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
    const steps = new DecimalSteps([sums], allocator);
    steps.limit(wraps, 0);
    return steps.settle(steps.fit(sums, type), () => null);
  }

  cumulate(firsts: Int32Array): void {
    kernel.cumulateIntegers(inputAddress(firsts), firsts.length, ...this.sums.addresses, this.wraps.address);
  }

  means(groups: Int32Array, counts: FixedVector, { type, divide }: Mean, allocator: Allocator): Vector {
    const [sums, wraps] = this.state(groups, allocator);
    const steps = new DecimalSteps([sums, wraps, counts], allocator);
    steps.limit(wraps, 0);
    const scaled = steps.shift(sums, asDecimal(type).scale - asDecimal(this.type).scale);
    const means = resized(steps.combine(ArithmeticOperator.Divide, scaled, counts), type, allocator);
    return steps.settle(means, (sum: Exact, turns: number, count: number) =>
      divide(exact(BigInt(sum) + (BigInt(turns) << 128n)), count),
    );
  }
}

/** Its state is the count, followed by the summer's. */
export class Averager implements Accumulator {
  private readonly counter: Counter;

  constructor(
    private readonly summer: Summer,
    memory: Allocator,
    private readonly mean: Mean,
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
    return this.summer.means(groups, this.counter.result(groups, allocator), this.mean, allocator);
  }

  cumulate(firsts: Int32Array): void {
    this.summer.cumulate(firsts);
    this.counter.cumulate(firsts);
  }
}
