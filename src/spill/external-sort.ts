import type { Allocator, Reservation } from '../memory';
import { inputAddress, outputAddress } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import { BINARY, type DataType, INT } from '../types';
import type { Int32Vector, TextVector } from '../vectors';
import { type Batch, inPortions } from '../vectors/batch';
import { BatchBuilder } from '../vectors/batch-builder';
import { vectorOf } from '../vectors/builder';
import { BLOCK_BYTES, type BlockStore } from './block-store';
import { GROUP_LENGTH, KEY, mergeRuns, type Run, type RunBlock } from './merge';
import { SORT_BYTES_PER_ROW, sortedRows } from './radix-sort';

/** The columns of a batch that is being sorted. */
export const keyedTypes = (payload: readonly DataType[]): DataType[] => [BINARY, INT, ...payload];

/** Of each group, only the rows that rank this high will be used. */
export interface TopRanks {
  readonly count: number;
  readonly ranking: 'row_number' | 'rank' | 'dense_rank';
}

export interface SortOptions {
  /** Only this many rows will be read. */
  readonly topRows?: number;
  readonly topRanks?: TopRanks;
  readonly runBytes?: number;
}

/** A run is kept this small even when the budget allows more, so that it is sorted in the processor's cache. */
const RUN_BYTES = 8 * 2 ** 20;

/** Under a limit, a run is cut once it has this many rows too many. Each cut tightens the cutoff. */
const SPARE_ROWS = 2048;

/** The first half of an external merge sort: batches go in, and sorted runs come out, few enough to merge at once. */
export class Sorter {
  private readonly memory: Reservation;
  private buffer: BatchBuilder;
  private readonly arena = this.store.budget.arena();
  private readonly runs: Run[] = [];
  private readonly limit: number;
  private readonly topRanks: TopRanks | undefined;
  private readonly runBytes: number;
  /** With a limit: the key of the last row that is still wanted. */
  private cutoff: TextVector | undefined;

  constructor(
    private readonly store: BlockStore,
    private readonly types: readonly DataType[],
    { topRows = Number.POSITIVE_INFINITY, topRanks, runBytes = RUN_BYTES }: SortOptions,
  ) {
    this.limit = topRows;
    this.topRanks = topRanks;
    this.runBytes = runBytes;
    this.memory = store.budget.reserve(store.holder);
    this.buffer = new BatchBuilder(types, this.memory);
  }

  /** Whether a limit has begun to turn rows away. */
  get hasCutoff(): boolean {
    return this.cutoff !== undefined;
  }

  /** The rows that may yet be within the limit, if that is known. Their keys may lack their later columns. */
  candidates(keys: TextVector, allocator: Allocator): Int32Array | undefined {
    if (!this.cutoff) return undefined;
    const rows = allocator.int32s(keys.length);
    const bound = [inputAddress(this.cutoff.bytes), this.cutoff.ends[0]] as const;
    return rows.subarray(0, kernel.selectKeysBelow(...keys.addresses(), keys.length, ...bound, outputAddress(rows)));
  }

  add(batch: Batch): void {
    const { buffer, memory } = this;
    const rows = this.candidates(batch.vector(KEY) as TextVector, this.arena.reset());
    buffer.append(rows ? batch.take(rows, this.arena) : batch);
    // The buffer's arrays double when they are full, so they may take up to twice what they hold.
    const needed = 2 * buffer.byteSize + SORT_BYTES_PER_ROW * buffer.length;
    const isFull = buffer.byteSize > this.runBytes || !memory.canGrow(needed - memory.size);
    if (isFull || buffer.length > 2 * this.limit + Math.min(this.store.batchRows, SPARE_ROWS)) this.writeRun();
  }

  *finish(): Generator<undefined, Run[]> {
    yield* this.shortenRuns();
    return this.runs;
  }

  /** In place of `finish`, for rows that no other thread has a share of. It can then be filled again. */
  *drain(): Generator<Batch> {
    const { buffer, store, runs, arena } = this;
    if (runs.length > 0) {
      for (const _ of this.shortenRuns()) yield this.buffer.batch();
      yield* mergeRuns(runs, {}, store, this.types);
      store.free(runs.splice(0).flat());
    } else if (buffer.length > 0) {
      const unsorted = buffer.batch();
      const order = sortedRows(unsorted.vector(KEY) as TextVector, this.memory);
      for (let at = 0; at < order.length; at += store.batchRows) {
        yield unsorted.take(order.subarray(at, at + store.batchRows), arena.reset());
      }
      this.memory.free(order);
      buffer.clear();
    }
  }

  /** Writes the last run, and merges runs until the rest can be merged at once. */
  private *shortenRuns(): Generator<undefined> {
    this.writeRun();
    this.memory.release();
    this.buffer = new BatchBuilder(this.types, this.memory);
    const { runs, store } = this;
    const { limit, terms } = store.budget;
    // Each thread will merge the runs of all threads, with two blocks of each in memory.
    const fanIn = terms.refuseAll ? 3 : Math.max(4, Math.floor(limit / 4 / (2 * BLOCK_BYTES) / terms.threads ** 2));
    for (let at = 0; runs.length > fanIn; at = at + 2 < runs.length ? at + 1 : 0) {
      // Only neighbouring runs are merged, so that rows with equal keys keep their order.
      const group = runs.slice(at, at + Math.min(fanIn, runs.length - fanIn + 1));
      const merged: RunBlock[] = [];
      for (const batch of mergeRuns(group, {}, store, this.types)) {
        for (const portion of inPortions(batch, 2 * BLOCK_BYTES)) merged.push(this.blockOf(portion));
        yield;
      }
      store.free(group.flat());
      runs.splice(at, group.length, merged);
    }
  }

  private writeRun(): void {
    const { buffer, store, arena } = this;
    if (buffer.length === 0) return;
    const unsorted = buffer.batch();
    const keys = unsorted.vector(KEY) as TextVector;
    const order = sortedRows(keys, this.memory);
    const wanted = this.wanted(order, unsorted);
    const step = store.rowsPerBlock(buffer.length, buffer.byteSize);
    const run: RunBlock[] = [];
    for (let at = 0; at < wanted.length; at += step) {
      run.push(this.blockOf(unsorted.take(wanted.subarray(at, at + step), arena.reset())));
    }
    this.runs.push(run);
    if (wanted.length === this.limit)
      this.cutoff = vectorOf(BINARY, [keys.get(wanted[wanted.length - 1])]) as TextVector;
    this.memory.free(order);
    buffer.clear();
  }

  /** A row ranks no better among all the rows than within its run, so one that misses the top here can go. */
  private wanted(order: Int32Array, unsorted: Batch): Int32Array {
    if (!this.topRanks) return order.subarray(0, Math.min(order.length, this.limit));
    const { count, ranking } = this.topRanks;
    const keys = (unsorted.vector(KEY) as TextVector).addresses();
    const groupLengths = outputAddress((unsorted.vector(GROUP_LENGTH) as Int32Vector).values);
    const [sharesRanks, skipsRanks] = [ranking !== 'row_number', ranking !== 'dense_rank'];
    return order.subarray(
      0,
      kernel.keepTopRanks(...keys, groupLengths, outputAddress(order), order.length, count, sharesRanks, skipsRanks),
    );
  }

  private blockOf(batch: Batch): RunBlock {
    const { bytes, starts, ends } = batch.vector(KEY) as TextVector;
    const firstKey = bytes.toString('latin1', starts[0], ends[0]);
    const groupLength = (batch.vector(GROUP_LENGTH) as Int32Vector).values[0];
    return { ...this.store.put([batch]), firstKey, firstGroup: firstKey.slice(0, groupLength) };
  }
}
