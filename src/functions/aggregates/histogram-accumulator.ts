import type { Allocator } from '../../memory';
import { copy, ensureCapacity, outputAddress } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { arrayOf, type DataType, DOUBLE, INT } from '../../types';
import type { Value } from '../../types/values';
import { Float64Vector, gatherInt32s, Int32Vector, ListVector, type Vector } from '../../vectors';
import { vectorFromReader } from '../../vectors/row-values';
import type { Accumulator, VectorizedAggregate } from '../definition';
import { addHistogram, emptyHistogram, type Histogram, MOST_FOR_SINGLE_ROWS } from './histogram';

const DOUBLES = arrayOf(DOUBLE);
const FIRST_ROOM = 4;

/** Reads a histogram as the kernel lays it out: a centre and a height for each bin, and then the pending values. */
function histogramOf(doubles: Float64Array, start: number, end: number, binCount: number): Histogram {
  const histogram = emptyHistogram();
  const { bins, pending } = histogram;
  let at = start;
  while (at < start + 2 * binCount) {
    bins.centres.push(doubles[at++]);
    bins.heights.push(doubles[at++]);
  }
  while (at < end) pending.push(doubles[at++]);
  return histogram;
}

/**
 * Histograms of many bins, each a stretch of one array in the heap. One that outgrows its stretch moves to a new one of
 * twice the size. The kernel does what recurs with the rows, and the plain definition what is done once for a group.
 */
class HistogramAccumulator implements Accumulator {
  private doubles: Float64Array = new Float64Array(0);
  private used = 0;
  private scratch: Float64Array | undefined = undefined;
  // For each group: where its stretch starts, how far it is filled, where it ends, and how many bins it has.
  private starts: Int32Array = new Int32Array(0);
  private ends: Int32Array = new Int32Array(0);
  private limits: Int32Array = new Int32Array(0);
  private binCounts: Int32Array = new Int32Array(0);
  private groupCount = 0;

  constructor(
    private readonly capacity: number,
    private readonly type: DataType,
    private readonly finish: (histogram: Histogram) => Value,
    private readonly memory: Allocator,
  ) {}

  grow(groupCount: number): void {
    if (groupCount <= this.groupCount) return;
    [this.starts, this.ends, this.limits, this.binCounts] = [this.starts, this.ends, this.limits, this.binCounts].map(
      (array) => ensureCapacity(array, groupCount, this.memory).fill(0, this.groupCount, groupCount),
    );
    this.groupCount = groupCount;
  }

  update(groups: Int32Array, [argument]: readonly Vector[]): void {
    const { values, nulls } = argument as Float64Vector;
    const { starts, ends, limits, binCounts, capacity } = this;
    for (let row = 0; row < groups.length; row++) {
      if (nulls !== null && nulls[row] !== 0) continue;
      const group = groups[row];
      if (ends[group] === limits[group]) this.makeRoom(group, ends[group] - starts[group] + 1);
      this.doubles[ends[group]++] = values[row];
      if (ends[group] - starts[group] - 2 * binCounts[group] === capacity) this.settle(group);
    }
  }

  merge(groups: Int32Array, [binCounts, lists]: readonly Vector[]): void {
    const { elements, starts, ends } = lists as ListVector;
    const { values } = elements as Float64Vector;
    for (const [row, group] of groups.entries())
      this.add(group, histogramOf(values, starts[row], ends[row], binCounts.get(row) as number));
  }

  state(groups: Int32Array, allocator: Allocator): Vector[] {
    const [starts, ends, binCounts] = [this.starts, this.ends, this.binCounts].map((array) =>
      gatherInt32s(array, groups, allocator),
    );
    const doubles = new Float64Vector(DOUBLE, this.doubles.subarray(0, this.used));
    return [new Int32Vector(INT, binCounts), new ListVector(DOUBLES, doubles, starts, ends)];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    return vectorFromReader(this.type, groups.length, (row) => this.finish(this.read(groups[row])), allocator);
  }

  private read(group: number): Histogram {
    return histogramOf(this.doubles, this.starts[group], this.ends[group], this.binCounts[group]);
  }

  private settle(group: number): void {
    const { capacity } = this;
    this.scratch ??= this.memory.float64s(6 * capacity + 1024);
    const address = outputAddress(this.doubles) + 8 * this.starts[group];
    const binCount = kernel.settleHistogram(address, this.binCounts[group], capacity, outputAddress(this.scratch));
    if (binCount < 0) this.add(group, emptyHistogram());
    else copy(this.scratch.subarray(0, 2 * binCount), this.replaceBins(group, binCount));
  }

  private add(group: number, other: Histogram): void {
    const histogram = this.read(group);
    addHistogram(histogram, other, this.capacity);
    const { centres, heights } = histogram.bins;
    const bins = this.replaceBins(group, centres.length);
    for (let bin = 0; bin < centres.length; bin++) {
      bins[2 * bin] = centres[bin];
      bins[2 * bin + 1] = heights[bin];
    }
  }

  /** Leaves a group with that many bins, which are still to be filled in, and no pending values. */
  private replaceBins(group: number, binCount: number): Float64Array {
    this.makeRoom(group, 2 * binCount);
    this.binCounts[group] = binCount;
    this.ends[group] = this.starts[group] + 2 * binCount;
    return this.doubles.subarray(this.starts[group], this.ends[group]);
  }

  private makeRoom(group: number, size: number): void {
    const { starts, ends, limits, used } = this;
    const room = limits[group] - starts[group];
    if (size <= room) return;
    this.used += Math.max(size, Math.min(2 * room, 3 * this.capacity), FIRST_ROOM);
    this.doubles = ensureCapacity(this.doubles, this.used, this.memory);
    this.doubles.copyWithin(used, starts[group], ends[group]);
    ends[group] += used - starts[group];
    starts[group] = used;
    limits[group] = this.used;
  }
}

/** An aggregate that follows from a group's histogram, if that has bins enough to take its rows in bulk. */
export function histogramAggregate(
  capacity: number,
  type: DataType,
  finish: (histogram: Histogram) => Value,
): VectorizedAggregate | undefined {
  if (capacity <= MOST_FOR_SINGLE_ROWS) return undefined;
  return { stateTypes: [INT, DOUBLES], create: (memory) => new HistogramAccumulator(capacity, type, finish, memory) };
}
