import type { Batch } from '../core/batch';
import { BatchBuilder } from '../core/batch-builder';
import { Arena } from '../core/memory';
import { BINARY, type DataType } from '../core/types';
import type { TextVector } from '../core/vector';
import { vectorOf } from '../core/vector-builder';
import type { Block, BlockStore } from './block-store';
import { compareKeys, sortedRows } from './radix-sort';

/** The position of the sort key in a sorted batch. */
export const KEY = 0;
/** The position of the length of the key's leading part that names the row's group, such as a window's partition. */
export const GROUP_LENGTH = 1;
export const PAYLOAD = 2;

/** Parts of keys are held as Latin-1 strings, which JavaScript orders by their bytes. */
export interface RunBlock extends Block {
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

  constructor(private readonly batches: Iterator<Batch>) {}

  get length(): number {
    return this.batch?.length ?? 0;
  }

  /** Gives whether a row is left. It may move to the next batch, which voids what `take` gave. */
  hasRow(): boolean {
    while (this.row === this.length) {
      this.batch = this.batches.next().value;
      this.row = 0;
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

function* within(run: Run, { from, to }: KeyRange, store: BlockStore, types: readonly DataType[]): Generator<Batch> {
  const first =
    from === undefined
      ? 0
      : Math.max(
          0,
          run.findLastIndex((block) => block.firstGroup < from),
        );
  const blocks = run.slice(first).filter((block) => to === undefined || block.firstGroup < to);
  const batches = store.read(blocks, types);
  const cursor = new SortedCursor(batches);
  const [lower, upper] = [from, to].map((bound) =>
    bound === undefined ? undefined : (vectorOf(BINARY, [Buffer.from(bound, 'latin1')]) as TextVector),
  );
  while (cursor.hasRow()) {
    if (lower) cursor.take(cursor.search(lower, 0, false));
    const end = upper ? cursor.search(upper, 0, false) : cursor.length;
    const isLast = end < cursor.length;
    yield cursor.take(end);
    if (isLast) break;
  }
  batches.return(undefined);
}

/**
 * Merges a batch at a time, not a row at a time. Whichever run's current batch ends first sets a bound; no row that is
 * still unread can be below it, so the rows up to it are taken from every run, and sorted together.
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
  let cursors = runs.map((run) => new SortedCursor(within(run, range, store, types)));
  for (;;) {
    cursors = cursors.filter((cursor) => cursor.hasRow());
    if (cursors.length === 0) return memory.release();
    const first = cursors.reduce((a, b) => (compareKeys(b.keys, b.length - 1, a.keys, a.length - 1) < 0 ? b : a));
    const firstIndex = cursors.indexOf(first);
    // A later run keeps its rows that equal the bound, as the bounding run's next batch may have more: ties stay in order.
    const parts = cursors
      .map((cursor, index) => cursor.take(cursor.search(first.keys, first.length - 1, index <= firstIndex)))
      .filter((part) => part.length > 0);
    if (parts.length === 1) {
      yield parts[0];
      continue;
    }
    round.clear();
    for (const part of parts) round.append(part);
    const rows = round.batch();
    const order = sortedRows(rows.vector(KEY) as TextVector, orderArena.reset());
    const step = store.rowsPerBlock(round.length, round.byteSize);
    for (let at = 0; at < order.length; at += step) yield rows.take(order.subarray(at, at + step), batchArena.reset());
  }
}
