import type { WindowPartition } from '../../functions/definition';
import type { Frame, SortKey } from '../../planner/plan';
import { secondsOf } from '../../time';
import { type DataType, isFloating, isInteger } from '../../types';
import type { Exact, Nanos, Value } from '../../types/values';
import type { PartitionRows } from './partition';

/** Where a window's own columns are in the rows of a partition. */
export interface CallLayout {
  /** TRUE where a row differs from the one before it under ORDER BY. */
  readonly startsPeers: number;
  /** The first ORDER BY value, for a RANGE with an offset. */
  readonly orderValue: number;
  readonly firstArgument: number;
}

/** How far `to` is above `from`, in the unit of a RANGE's offsets. Values that have no distance are infinitely far. */
export function distanceFor({ expr: { type }, descending }: SortKey): (from: Value, to: Value) => number {
  const above = ascendingDistance(type);
  return descending ? (from, to) => above(to as never, from as never) : (above as (from: Value, to: Value) => number);
}

function ascendingDistance(type: DataType): (from: never, to: never) => number {
  // Hive measures in whole seconds, so rows within one of them share a frame.
  if (type.kind.startsWith('timestamp')) return (from: Nanos, to: Nanos) => secondsOf(to) - secondsOf(from);
  if (type.kind === 'decimal') {
    const unit = 10 ** type.scale;
    // Hive drops the fraction of a distance, though it still tells apart values that are nearer than 1.
    return (from: Exact, to: Exact) => Math.trunc(difference(from, to) / unit) || difference(from, to) / unit;
  }
  return isInteger(type) || isFloating(type) || type.kind === 'date' ? difference : () => Number.NaN;
}

function difference(from: Exact, to: Exact): number {
  return typeof from === 'number' && typeof to === 'number' ? to - from : Number(BigInt(to) - BigInt(from));
}

/** In Hive a RANGE that starts at `n FOLLOWING` leaves out the rows at exactly `n`, as does one that ends at `n PRECEDING`. */
const isBefore = (offset: number, start: number): boolean => (start > 0 ? offset <= start : offset < start);

/** One call's view of one partition. Each edge only moves forwards, so finding them all takes one pass. */
export class FramedPartition implements WindowPartition {
  readonly size: number;
  private peersFrom = 0;
  private peersTo = 0;
  private rangeFrom = 0;
  private rangeTo = 0;

  constructor(
    private readonly rows: PartitionRows,
    private readonly layout: CallLayout,
    private readonly frame: Frame,
    private readonly distance: ((from: Value, to: Value) => number) | undefined,
  ) {
    this.size = rows.size;
  }

  argument(index: number, row: number): Value {
    return this.rows.value(this.layout.firstArgument + index, row);
  }

  peersStart(row: number): number {
    this.peersEnd(row);
    return this.peersFrom;
  }

  peersEnd(row: number): number {
    while (this.peersTo <= row) {
      this.peersFrom = this.peersTo++;
      while (this.peersTo < this.size && !this.rows.value(this.layout.startsPeers, this.peersTo)) this.peersTo++;
    }
    return this.peersTo;
  }

  frameStart(row: number): number {
    const { unit, start } = this.frame;
    if (unit === 'rows' || !Number.isFinite(start)) return Math.max(0, Math.min(this.size, row + start));
    while (this.rangeFrom < this.size && isBefore(this.offsetOf(this.rangeFrom, row), start)) this.rangeFrom++;
    return this.rangeFrom;
  }

  frameEnd(row: number): number {
    const { unit, end } = this.frame;
    if (unit === 'rows' || !Number.isFinite(end)) return Math.max(0, Math.min(this.size, row + end + 1));
    while (this.rangeTo < this.size && !isBefore(-this.offsetOf(this.rangeTo, row), -end)) this.rangeTo++;
    return this.rangeTo;
  }

  /** How far `other` lies after `row` in the window's order. A NULL is infinitely far from all but its peers. */
  private offsetOf(other: number, row: number): number {
    if (other >= this.peersStart(row) && other < this.peersEnd(row)) return 0;
    const far = other < row ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
    if (!this.distance) return far;
    const [from, to] = [this.rows.value(this.layout.orderValue, row), this.rows.value(this.layout.orderValue, other)];
    const distance = from === null || to === null ? Number.NaN : this.distance(from, to);
    return Number.isNaN(distance) ? far : distance;
  }
}
