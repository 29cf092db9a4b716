import type { Allocator, Reservation } from '../../memory';
import { inputAddress, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { type DataType, DOUBLE } from '../../types';
import { type Exact, exact } from '../../types/values';
import { Float64Vector, type NullMask, type Vector, type WideValues } from '../../vectors';
import { builderOf } from '../../vectors/builder';
import type { Accumulator } from '../definition';
import { Counter, NumberPerGroup } from './counter';

/**
 * A sum starts as -0 and each term is added as `term + 0`, which is never -0. Only a sum of no terms is then still -0,
 * and the loops need not store a flag for each row.
 */
const NO_TERMS = -0;

const CARRY_BYTES = 80;

abstract class Summer extends NumberPerGroup implements Accumulator {
  constructor(allocator: Allocator) {
    super(allocator, NO_TERMS);
  }

  abstract update(groups: Int32Array, args: readonly Vector[]): void;
  abstract sums(groups: Int32Array, allocator: Allocator): Float64Vector;

  merge(groups: Int32Array, state: readonly Vector[]): void {
    this.update(groups, state);
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.sums(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    return this.sums(groups, allocator);
  }
}

/** Turns the sums of no terms into NULLs. */
function takeNulls(sums: Float64Array, allocator: Allocator): NullMask {
  let nulls: NullMask = null;
  for (let i = 0; i < sums.length; i++) {
    if (!Object.is(sums[i], NO_TERMS)) continue;
    nulls ??= allocator.bytes(sums.length).fill(0);
    nulls[i] = 1;
    sums[i] = 0;
  }
  return nulls;
}

export class DoubleSummer extends Summer {
  update(groups: Int32Array, args: readonly Vector[]): void {
    const { values, nulls } = args[0] as Float64Vector;
    kernel.sumFloats(
      this.addressOf(groups),
      inputAddress(values),
      inputAddress(nulls),
      groups.length,
      outputAddress(this.numbers),
    );
  }

  sums(groups: Int32Array, allocator: Allocator): Float64Vector {
    const sums = this.gather(groups, allocator);
    return new Float64Vector(DOUBLE, sums, takeNulls(sums, allocator));
  }
}

/** Sums integers without bound. It adds doubles while they are exact, and moves a sum into a carry before it is not. */
export class ExactSummer extends Summer {
  private readonly carries = new Map<number, bigint>();

  constructor(
    private readonly type: DataType,
    private readonly memory: Reservation,
  ) {
    super(memory);
  }

  update(groups: Int32Array, args: readonly Vector[]): void {
    const { values, nulls, wide } = args[0] as Float64Vector;
    const rows = [this.addressOf(groups), inputAddress(values), inputAddress(nulls)] as const;
    const addFrom = (row: number): number =>
      kernel.sumSafeIntegers(...rows, row, groups.length, outputAddress(this.numbers));
    for (let i = addFrom(0); i < groups.length; i = addFrom(i + 1))
      this.carry(groups[i], wide?.[i] ?? BigInt(values[i]));
  }

  sums(groups: Int32Array, allocator: Allocator): Float64Vector {
    const sums = this.gather(groups, allocator);
    const nulls = takeNulls(sums, allocator);
    let wide: WideValues = null;
    for (let i = 0; this.carries.size > 0 && i < groups.length; i++) {
      const carry = this.carries.get(groups[i]);
      if (carry === undefined) continue;
      const total = exact(carry + BigInt(sums[i]));
      sums[i] = typeof total === 'number' ? total : Number.NaN;
      if (typeof total === 'number') continue;
      wide ??= [];
      wide[i] = total;
    }
    return new Float64Vector(this.type, sums, nulls, wide);
  }

  private carry(group: number, term: bigint): void {
    const carry = this.carries.get(group);
    if (carry === undefined) this.memory.charge(CARRY_BYTES);
    this.carries.set(group, (carry ?? 0n) + BigInt(this.numbers[group]) + term);
    this.numbers[group] = 0;
  }
}

/** An exact sum that is fitted to its type at the end, so that the order of the rows cannot make it overflow. */
export class BoundedSummer extends ExactSummer {
  constructor(
    stateType: DataType,
    memory: Reservation,
    private readonly resultType: DataType,
    private readonly narrow: (sum: Exact) => Exact | null,
  ) {
    super(stateType, memory);
  }

  override result(groups: Int32Array, allocator: Allocator): Vector {
    const sums = this.sums(groups, allocator);
    const { resultType, narrow } = this;
    if (sums.wide === null && sums.values.every((sum) => narrow(sum) === sum)) {
      return new Float64Vector(resultType, sums.values, sums.nulls);
    }
    return mapSums(sums, resultType, allocator, narrow);
  }
}

export class Averager implements Accumulator {
  private readonly counter: Counter;

  constructor(
    private readonly summer: Summer,
    memory: Reservation,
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

  merge(groups: Int32Array, [sums, counts]: readonly Vector[]): void {
    this.summer.merge(groups, [sums]);
    this.counter.merge(groups, [counts]);
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.summer.sums(groups, allocator), this.counter.result(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    const counts = this.counter.result(groups, allocator).values;
    const sums = this.summer.sums(groups, allocator);
    return mapSums(sums, this.type, allocator, (sum, row) => this.divide(sum, counts[row]));
  }
}

function mapSums(
  sums: Float64Vector,
  type: DataType,
  allocator: Allocator,
  convert: (sum: Exact, row: number) => Exact | null,
): Vector {
  const builder = builderOf(type, allocator);
  builder.reserve(sums.length, 0);
  for (let row = 0; row < sums.length; row++) {
    const sum = sums.get(row);
    builder.push(sum === null ? null : convert(sum, row));
  }
  return builder.vector();
}
