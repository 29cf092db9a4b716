import { type Allocator, alignTo8, type Reservation } from '../../memory';
import { ensureCapacity, inputAddress } from '../../memory/addresses';
import { ByteBuilder, compareBytes } from '../../memory/bytes';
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
}

/** MIN or MAX of text or binary values. Each group has a slot in one buffer, and moves when it outgrows the slot. */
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

  update(groups: Int32Array, args: readonly Vector[]): void {
    const { text, starts, ends, capacities, direction } = this;
    const { view, starts: from, ends: to, nulls } = args[0] as TextVector;
    for (let i = 0; i < groups.length; i++) {
      if (nulls !== null && nulls[i] !== 0) continue;
      const group = groups[i];
      const gain = direction * compareBytes(view, from[i], to[i], text.view, starts[group], ends[group]);
      if (gain > 0 || capacities[group] === 0) this.keep(group, view, from[i], to[i] - from[i]);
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

  private keep(group: number, source: DataView, from: number, length: number): void {
    const { text, starts, capacities } = this;
    if (length >= capacities[group]) {
      capacities[group] = alignTo8(Math.max(length + 1, 2 * capacities[group]));
      text.reserve(capacities[group]);
      starts[group] = text.length;
      text.length += capacities[group];
    }
    const start = starts[group];
    for (let at = 0; at < length; at += 4) text.view.setInt32(start + at, source.getInt32(from + at, true), true);
    this.ends[group] = start + length;
  }
}
