// A window needs each partition in order, but no order among partitions. So a large input is dealt out by the hash of its
// partition keys, and each share is sorted once. A full sort would sort every row twice: in its run, and in the merge.
import { piecesOf, unite } from '../hash/partitions';
import type { SortSpec } from '../operators/sort';
import type { StageRunner } from '../scheduler';
import { type Stream, streamOf } from '../stream';

/** An input of fewer pieces is small enough for a full sort. */
const MIN_PIECES = 8;
/** The bits of the hash that choose a share. More shares sort faster, in the processor's cache, but are dearer to deal. */
const [MIN_BITS, MAX_BITS] = [7, 9];

/** Gives nothing, and leaves the rows unread, where a full sort is better: its runs can drop all but the top ranks. */
export async function dealtForSorting(rows: Stream, sort: SortSpec, runner: StageRunner): Promise<Stream | undefined> {
  const { id, input, partitionBy = [], topRanks } = sort;
  const keys = partitionBy.filter((key) => key.kind === 'column');
  const inputPieces = rows.pipelines.reduce((sum, { pieces }) => sum + pieces, 0);
  if (topRanks || keys.length === 0 || inputPieces < MIN_PIECES) return undefined;
  const bits = Math.min(MAX_BITS, Math.max(MIN_BITS, Math.floor(Math.log2(inputPieces))));
  const side = { columns: input, keys, unpairedRows: 'none' } as const;
  const pieces = piecesOf(unite(await runner.run(rows, { kind: 'partition', id, side, bits })));
  // A few rows make one piece, and so come out in key order, as they do from Hive's one reducer.
  return {
    ...streamOf({ kind: 'dealtSort', sort, pieces, countAs: id }, pieces.length),
    isSorted: pieces.length === 1,
  };
}
