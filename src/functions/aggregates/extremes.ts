import type { Allocator, Reservation } from '../../memory';
import { ensureCapacity, inputAddress, outputAddress } from '../../memory/addresses';
import { ByteBuilder, SLACK } from '../../memory/bytes';
import { kernel } from '../../memory/kernel';
import type { DataType } from '../../types';
import { type FixedVector, gatherInt32s, TextVector, type Vector } from '../../vectors';
import { builderOf } from '../../vectors/builder';
import type { Accumulator } from '../definition';
import { NullableGroupSlots } from './group-slots';

/** 1 keeps the greatest value, and -1 the least. */
export type Extreme = 1 | -1;

/** MIN or MAX of any type of fixed width. */
export class NumberExtreme implements Accumulator {
  private readonly best: NullableGroupSlots;

  constructor(
    type: DataType,
    private readonly direction: Extreme,
    memory: Allocator,
  ) {
    this.best = new NullableGroupSlots(type, memory);
  }

  grow(groupCount: number): void {
    this.best.grow(groupCount);
  }

  update(groups: Int32Array, args: readonly Vector[]): void {
    const { best, direction } = this;
    const { kernelLayout, words, nulls } = args[0] as FixedVector;
    const rows = [best.addressOfGroups(groups), inputAddress(words), inputAddress(nulls), groups.length] as const;
    kernel.keepExtremes(kernelLayout, direction, ...rows, ...best.addresses);
  }

  merge(groups: Int32Array, state: readonly Vector[]): void {
    this.update(groups, state);
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.result(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    return this.best.gather(groups, allocator);
  }

  cumulate(firsts: Int32Array): void {
    const { best, direction } = this;
    kernel.cumulateExtremes(best.kernelLayout, direction, inputAddress(firsts), firsts.length, ...best.addresses);
  }
}

/** MIN or MAX of text or binary values. `kernel/functions/extremes.ts` describes its state. */
export class TextExtreme implements Accumulator {
  private readonly text: ByteBuilder;
  private starts: Int32Array = new Int32Array(0);
  private ends: Int32Array = new Int32Array(0);
  /** 0 for a group that has no value yet. */
  private capacities: Int32Array = new Int32Array(0);
  private groupCount = 0;

  constructor(
    private readonly type: DataType,
    private readonly direction: Extreme,
    private readonly memory: Reservation,
  ) {
    this.text = new ByteBuilder(memory);
  }

  grow(groupCount: number): void {
    if (groupCount <= this.groupCount) return;
    const extend = (array: Int32Array): Int32Array =>
      ensureCapacity(array, groupCount, this.memory).fill(0, this.groupCount, groupCount);
    this.starts = extend(this.starts);
    this.ends = extend(this.ends);
    this.capacities = extend(this.capacities);
    this.groupCount = groupCount;
  }

  update(groups: Int32Array, [values]: readonly Vector[]): void {
    this.keep(groups, values as TextVector);
  }

  /** Sets a flag in `won` for each row that beats all the earlier ones of its group. */
  keep(groups: Int32Array, values: TextVector, won?: Uint8Array): void {
    if (groups.length === 0) return;
    const { text, direction } = this;
    const [starts, ends, capacities] = [this.starts, this.ends, this.capacities].map(outputAddress);
    for (let row = 0; ; text.reserve(2 * (values.ends[row] - values.starts[row]) + 8)) {
      kernel.selectTextExtremes(
        outputAddress(text.bytes),
        text.length,
        text.bytes.length - SLACK,
        starts,
        ends,
        capacities,
      );
      const input = [inputAddress(groups), ...values.addresses(), inputAddress(values.nulls)] as const;
      row = kernel.keepTextExtremes(direction, ...input, row, groups.length, won ? outputAddress(won) : 0);
      text.length = kernel.textExtremeBytes();
      if (row === groups.length) return;
    }
  }

  merge(groups: Int32Array, state: readonly Vector[]): void {
    this.update(groups, state);
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.result(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    const { type, text, capacities } = this;
    const nulls = Uint8Array.from(groups, (group) => Number(capacities[group] === 0));
    const starts = gatherInt32s(this.starts, groups, allocator);
    const ends = gatherInt32s(this.ends, groups, allocator);
    const copy = builderOf(type, allocator);
    copy.append(new TextVector(type, text.bytes, starts, ends, nulls.includes(1) ? nulls : null, text.view));
    return copy.vector();
  }
}
