import type { Allocator } from '../../memory';
import { ensureCapacity, inputAddress, outputAddress, zeroed } from '../../memory/addresses';
import { kernel } from '../../memory/kernel';
import { arrayOf, BIGINT, type DataType, DOUBLE } from '../../types';
import type { Value } from '../../types/values';
import { type FixedVector, Float64Vector, ListVector, type Vector } from '../../vectors';
import { vectorFromReader } from '../../vectors/row-values';
import type { Accumulator, VectorizedAggregate } from '../definition';
import { GroupSlots } from './group-slots';

/** Gives a group's result from how many values it has, which is at least one, and the value at each rank. */
export type FromRanks = (total: number, valueAt: (rank: number) => number) => Value;

const TALLIES = arrayOf(DOUBLE);
const ENTRY_DOUBLES = 3;

/** The grid is small enough for the processor's cache, and is not worth making for a few rows. */
const MAX_GRID_CELLS = 2 ** 17;
const MIN_GRID_ROWS = 1024;
/** The grid is emptied before a cell can overflow, and so many cells at a time, since each may need an entry. */
const MAX_GRID_ROWS = 2 ** 30;
const CELLS_AT_ONCE = 8192;

/** A count for each of the first groups and each integer of up to `bits` bits. */
interface Grid {
  readonly cells: Int32Array;
  readonly bits: number;
}

const NO_GRID: Grid = { cells: new Int32Array(0), bits: 0 };

/** Counts each group's distinct integers, in the table that `kernel/functions/tallies.ts` describes. */
class TallyAccumulator implements Accumulator {
  private readonly chains: GroupSlots;
  private entries: Float64Array = new Float64Array(0);
  private slots: Int32Array = new Int32Array(0);
  private size = 0;
  private groupCount = 0;
  private grid: Grid | undefined;
  private gridRows = 0;

  constructor(
    private readonly type: DataType,
    private readonly finish: FromRanks,
    private readonly memory: Allocator,
  ) {
    this.chains = new GroupSlots(BIGINT, memory);
  }

  grow(groupCount: number): void {
    this.chains.grow(groupCount);
    this.groupCount = groupCount;
  }

  update(groups: Int32Array, [integers]: readonly Vector[]): void {
    const { words, nulls, length } = integers as FixedVector;
    if (length >= MIN_GRID_ROWS) this.grid ??= this.gridFor(integers as FixedVector);
    if (this.gridRows > MAX_GRID_ROWS) this.emptyGrid();
    this.gridRows += length;
    this.selectWithRoom(length);
    const { cells, bits } = this.grid ?? NO_GRID;
    const rows = [inputAddress(groups), inputAddress(words), inputAddress(nulls), length] as const;
    this.size = kernel.tallyIntegers(...rows, cells.byteOffset, cells.length >> bits, bits);
  }

  merge(groups: Int32Array, [state]: readonly Vector[]): void {
    const lists = state as ListVector;
    this.selectWithRoom(lists.itemCount() / 2);
    const [doubles, starts, ends] = [(lists.elements as FixedVector).words, lists.starts, lists.ends].map(inputAddress);
    this.size = kernel.mergeTallies(inputAddress(groups), doubles, starts, ends, groups.length);
  }

  state(groups: Int32Array, allocator: Allocator): [ListVector] {
    const { length } = groups;
    const offsets = allocator.int32s(length + 1);
    if (this.gridRows > 0) this.emptyGrid();
    this.selectWithRoom(0);
    kernel.measureTallies(inputAddress(groups), length, outputAddress(offsets));
    const doubles = new Float64Vector(DOUBLE, allocator.float64s(offsets[length]));
    kernel.listTallies(inputAddress(groups), length, outputAddress(doubles.words));
    return [new ListVector(TALLIES, doubles, offsets.subarray(0, length), offsets.subarray(1))];
  }

  result(groups: Int32Array, allocator: Allocator): Vector {
    const [{ elements, starts, ends }] = this.state(groups, allocator);
    const { values } = elements as Float64Vector;
    const address = outputAddress(values);
    const resultOf = (row: number): Value => {
      const [start, end] = [starts[row], ends[row]];
      let total = 0;
      for (let at = start + 1; at < end; at += 2) total += values[at];
      return total === 0
        ? null
        : this.finish(total, (rank) => kernel.valueAtRank(address + 8 * start, (end - start) / 2, rank));
    };
    return vectorFromReader(this.type, groups.length, resultOf, allocator);
  }

  /** Guesses from one batch. A later group or integer that does not fit is only slower. */
  private gridFor({ kernelLayout, words, length }: FixedVector): Grid {
    const { groupCount, memory } = this;
    const needed = kernel.magnitudeBits(kernelLayout, inputAddress(words), length);
    // A few large values, as in a long tail, should not keep the many small ones out of the grid.
    const bits = Math.min(needed, Math.floor(Math.log2(MAX_GRID_CELLS / groupCount)));
    if (bits < 0 || needed > 2 * bits) return NO_GRID;
    return { cells: zeroed(memory.int32s(Math.min(MAX_GRID_CELLS, (2 * groupCount) << bits))), bits };
  }

  private emptyGrid(): void {
    const { cells, bits } = this.grid ?? NO_GRID;
    for (let first = 0; first < cells.length; first += CELLS_AT_ONCE) {
      this.selectWithRoom(CELLS_AT_ONCE);
      this.size = kernel.tallyCells(outputAddress(cells), first, Math.min(cells.length, first + CELLS_AT_ONCE), bits);
    }
    this.gridRows = 0;
  }

  /** Points the kernel at this table, once it can take that many more entries with half its slots still empty. */
  private selectWithRoom(extra: number): void {
    const { memory, size } = this;
    const wanted = Math.max(size + extra, 1);
    const isFull = 2 * wanted > this.slots.length;
    this.entries = ensureCapacity(this.entries, ENTRY_DOUBLES * wanted, memory);
    if (isFull) {
      if (this.slots.length > 0) memory.free(this.slots);
      this.slots = zeroed(memory.int32s(2 ** Math.ceil(Math.log2(2 * wanted))));
    }
    kernel.selectTallies(
      outputAddress(this.entries),
      size,
      outputAddress(this.slots),
      this.slots.length,
      this.chains.address,
    );
    if (isFull) kernel.indexTallies();
  }
}

/** An aggregate that follows from the sorted integers of a group, and is NULL if there are none. */
export function rankAggregate(type: DataType, finish: FromRanks): VectorizedAggregate {
  return { stateTypes: [TALLIES], create: (memory) => new TallyAccumulator(type, finish, memory) };
}
