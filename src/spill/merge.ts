import { Arena } from '../memory';
import { BINARY, type DataType } from '../types';
import type { TextVector } from '../vectors';
import type { Batch } from '../vectors/batch';
import { BatchBuilder } from '../vectors/batch-builder';
import { vectorOf } from '../vectors/builder';
import type { Block, BlockStore } from './block-store';
import { compareKeys, sortedRows } from './radix-sort';

/** The position of the sort key in a sorted batch. */
export const KEY = 0;
/** The position of the length of the key's leading part that names the row's group, such as a window's partition. */
export const GROUP_LENGTH = 1;
export const PAYLOAD = 2;

/** Parts of keys are held as Latin-1 strings, which JavaScript orders by their bytes. */
export interface RunBlock extends Block {
  readonly firstKey: string;
  readonly firstGroup: string;
}

export type Run = readonly RunBlock[];

/** The keys from `from` up to, but not including, `to`. A missing bound is no bound. */
export interface KeyRange {
  readonly from?: string;
  readonly to?: string;
}

/** Divides the keys into ranges that threads can merge on their own. No group spans two ranges. */
export function keyRanges(runs: readonly Run[]): KeyRange[] {
  const groups = runs.flatMap((run) => run.map((block) => block.firstGroup)).sort();
  // Both ends of a range cut through a block of each run, so a range must hold many blocks of each.
  const step = Math.max(16, 4 * runs.length);
  const bounds = [...new Set(groups.filter((_, index) => index > 0 && index % step === 0))];
  return [undefined, ...bounds].map((from, index) => ({ from, to: bounds[index] }));
}

/** A place in a sequence of sorted batches. */
export class SortedCursor {
  /** The rows of the current batch that have not been taken. There are none only at the end. */
  private batch: Batch | undefined;
  keys!: TextVector;
  row = 0;
  /** The number of the current batch. */
  index = -1;

  constructor(private readonly batches: Iterator<Batch>) {}

  get length(): number {
    return this.batch?.length ?? 0;
  }

  /** Gives whether a row is left. It may move to the next batch, after which the rows that `take` gave are invalid. */
  hasRow(): boolean {
    while (this.row === this.length) {
      this.batch = this.batches.next().value;
      this.row = 0;
      this.index++;
      if (!this.batch) return false;
      this.keys = this.batch.vector(KEY) as TextVector;
    }
    return true;
  }

  /** The first row of the batch, from here on, that is not below the key; or with `inclusive`, that is above it. */
  search(keys: TextVector, keyRow: number, inclusive: boolean): number {
    let [low, high] = [this.row, this.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      const order = compareKeys(this.keys, middle, keys, keyRow);
      if (order < 0 || (inclusive && order === 0)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  take(end: number): Batch {
    const taken = (this.batch as Batch).slice(this.row, end);
    this.row = end;
    return taken;
  }
}

/** A place in the merged order: the start of a block of a run. Rows with equal keys come in the order of their runs. */
interface Bound {
  /** It is absent for the place after the last row. */
  readonly key: TextVector | undefined;
  readonly run: number;
  readonly block: number;
}

/** A round of this many blocks is sorted in the processor's cache. */
const ROUND_BLOCKS = 16;

function boundAt(key: string | undefined, run = -1, block = 0): Bound {
  return { key: key === undefined ? key : (vectorOf(BINARY, [Buffer.from(key, 'latin1')]) as TextVector), run, block };
}

function blocksWithin(run: Run, { from, to }: KeyRange): Run {
  const first = from === undefined ? 0 : run.findLastIndex((block) => block.firstGroup < from);
  return run.slice(Math.max(0, first)).filter((block) => to === undefined || block.firstGroup < to);
}

/** Where each round ends. It cuts through a block of each run, so with many runs it must take in more blocks. */
function roundEnds(runs: readonly Run[], range: KeyRange): Bound[] {
  const step = Math.max(ROUND_BLOCKS, runs.length >> 1);
  const starts = runs
    .flatMap((blocks, run) => blocks.map(({ firstKey }, block) => ({ firstKey, run, block })))
    .sort((a, b) => (a.firstKey < b.firstKey ? -1 : a.firstKey > b.firstKey ? 1 : 0))
    .filter((_, index) => index > 0 && index % step === 0);
  return [...starts.map(({ firstKey, run, block }) => boundAt(firstKey, run, block)), boundAt(range.to)];
}

class RunCursor extends SortedCursor {
  constructor(
    batches: Iterator<Batch>,
    private readonly run: number,
  ) {
    super(batches);
  }

  isBefore(bound: Bound): boolean {
    return this.hasRow() && this.endBefore(bound) > this.row;
  }

  *takeBefore(bound: Bound): Generator<Batch> {
    while (this.isBefore(bound)) yield this.take(this.endBefore(bound));
  }

  skipTo(bound: Bound): void {
    while (this.isBefore(bound)) this.row = this.endBefore(bound);
  }

  private endBefore({ key, run, block }: Bound): number {
    if (run === this.run) return this.index < block ? this.length : this.row;
    return key ? this.search(key, 0, this.run < run) : this.length;
  }
}

/**
 * Merges in rounds, not a row at a time: the rows up to a bound are taken from every run, and sorted together.
 * The kernel does that in less time than a heap of runs would take to pick them.
 */
export function* mergeRuns(
  runs: readonly Run[],
  range: KeyRange,
  store: BlockStore,
  types: readonly DataType[],
): Generator<Batch> {
  const memory = store.budget.reserve(store.holder);
  const round = new BatchBuilder(types, memory);
  const [orderArena, batchArena] = [new Arena(memory), new Arena(memory)];
  const wanted = runs.map((run) => blocksWithin(run, range));
  const readers = wanted.map((blocks) => store.read(blocks, types));
  const cursors = readers.map((batches, run) => new RunCursor(batches, run));
  const start = boundAt(range.from ?? '');
  for (const cursor of cursors) cursor.skipTo(start);

  for (const bound of roundEnds(wanted, range)) {
    const live = cursors.filter((cursor) => cursor.isBefore(bound));
    if (live.length === 1) yield* live[0].takeBefore(bound);
    if (live.length <= 1) continue;
    round.clear();
    for (const cursor of live) for (const part of cursor.takeBefore(bound)) round.append(part);
    const rows = round.batch();
    const order = sortedRows(rows.vector(KEY) as TextVector, orderArena.reset());
    for (let at = 0; at < order.length; at += store.batchRows) {
      yield rows.take(order.subarray(at, at + store.batchRows), batchArena.reset());
    }
  }
  for (const reader of readers) reader.return(undefined);
  memory.release();
}
