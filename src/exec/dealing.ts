// Some operators need the rows of each key together, but no order among the keys. Their input is dealt out by the hash
// of the keys, and each share is then a piece, which one thread finishes alone.
import type { Column } from '../expr/expr';
import type { ReduceSink } from '../planner/physical';
import type { Block } from '../spill/block-store';
import { piecesOf, unite } from './hash/partitions';
import { typesOf } from './operator';
import type { SortSpec } from './operators/sort';
import type { StageRunner } from './scheduler';
import { type Stream, streamOf } from './stream';

/** An input of fewer pieces is small enough for a full sort. */
const MIN_PIECES = 8;
/** The bits of the hash that choose a share. More shares are finished faster, in the processor's cache, but are dearer to deal. */
const [MIN_BITS, MAX_BITS] = [7, 9];

const piecesIn = ({ pipelines }: Stream): number => pipelines.reduce((sum, { pieces }) => sum + pieces, 0);

async function deal(
  rows: Stream,
  id: string,
  columns: readonly Column[],
  keys: readonly Column[],
  runner: StageRunner,
): Promise<Block[][]> {
  const bits = Math.min(MAX_BITS, Math.max(MIN_BITS, Math.floor(Math.log2(piecesIn(rows)))));
  const side = { columns, keys, unpairedRows: 'none' } as const;
  return piecesOf(unite(await runner.run(rows, { kind: 'partition', id, side, bits })));
}

export async function dealtByKeys(rows: Stream, op: ReduceSink, runner: StageRunner): Promise<Stream> {
  const { id, columns, partitionBy } = op;
  const pieces = await deal(rows, id, columns, partitionBy as readonly Column[], runner);
  return streamOf(
    { kind: 'blocks', id, types: typesOf(columns), pieces, isLastRead: true, countAs: id },
    pieces.length,
  );
}

/**
 * For a window, each share is sorted once, where a full sort would sort every row twice: in its run, and in the merge.
 * Gives nothing, and leaves the rows unread, where a full sort is better: its runs can drop all but the top ranks.
 */
export async function dealtForSorting(rows: Stream, sort: SortSpec, runner: StageRunner): Promise<Stream | undefined> {
  const { id, input, partitionBy = [], topRanks } = sort;
  const keys = partitionBy.filter((key) => key.kind === 'column');
  if (topRanks || keys.length === 0 || piecesIn(rows) < MIN_PIECES) return undefined;
  const pieces = await deal(rows, id, input, keys, runner);
  // A few rows make one piece, and so come out in key order, as they do from Hive's one reducer.
  return {
    ...streamOf({ kind: 'dealtSort', sort, pieces, countAs: id }, pieces.length),
    isSorted: pieces.length === 1,
  };
}
