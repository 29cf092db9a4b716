import { type Allocator, alignTo8, type Reservation } from '../../memory';
import { ensureCapacity } from '../../memory/addresses';
import { ByteBuilder, compareBytes } from '../../memory/bytes';
import type { DataType } from '../../types';
import type { Value } from '../../types/values';
import { type Float64Vector, gatherInt32s, type Int32Vector, TextVector, type Vector } from '../../vectors';
import { builderOf } from '../../vectors/builder';
import type { Accumulator } from '../definition';
import { NumberPerGroup } from './counter';

/** 1 keeps the greatest value, and -1 the least. */
export type Direction = 1 | -1;

const UNUSUAL_BYTES = 80;

/** MIN or MAX of any type that is held as numbers. */
export class NumberExtreme extends NumberPerGroup implements Accumulator {
  /** Where a group's number is NaN, it holds this `bigint` or true NaN, or else nothing yet. */
  private readonly unusual = new Map<number, number | bigint>();

  constructor(
    private readonly type: DataType,
    private readonly direction: Direction,
    private readonly compare: (a: Value, b: Value) => number,
    private readonly memory: Reservation,
  ) {
    super(memory, Number.NaN);
  }

  update(groups: Int32Array, args: readonly Vector[]): void {
    const { numbers: best, direction } = this;
    const vector = args[0] as Int32Vector | Float64Vector;
    const { values, nulls } = vector;
    for (let i = 0; i < groups.length; i++) {
      if (nulls !== null && nulls[i] !== 0) continue;
      const gain = direction * (values[i] - best[groups[i]]);
      if (gain > 0) best[groups[i]] = values[i];
      else if (Number.isNaN(gain)) this.offer(groups[i], vector.get(i));
    }
  }

  merge(groups: Int32Array, state: readonly Vector[]): void {
    this.update(groups, state);
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    return [this.result(groups, allocator)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    const builder = builderOf(this.type, allocator);
    builder.reserve(groups.length, 0);
    for (let i = 0; i < groups.length; i++) builder.push(this.held(groups[i]));
    return builder.vector();
  }

  private held(group: number): number | bigint | null {
    const number = this.numbers[group];
    return Number.isNaN(number) ? (this.unusual.get(group) ?? null) : number;
  }

  private offer(group: number, value: Value): void {
    const held = this.held(group);
    if (held !== null && this.direction * this.compare(value, held) <= 0) return;
    const number = typeof value === 'bigint' ? Number.NaN : Number(value);
    this.numbers[group] = number;
    if (!Number.isNaN(number)) return;
    if (!this.unusual.has(group)) this.memory.charge(UNUSUAL_BYTES);
    this.unusual.set(group, value as number | bigint);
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
    private readonly direction: Direction,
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
