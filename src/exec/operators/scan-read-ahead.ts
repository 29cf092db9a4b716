// A remote store is slow to answer, so a scan of its files says beforehand which bytes each piece will read.
import { HiveletError } from '../../errors';
import type { FormatCode, SplitRequest, Splits } from '../../formats/format';
import type { ReadColumn } from '../../formats/spec';
import type { ByteRange, ListedFile } from '../../storage';
import { endRangesOf } from '../../storage/reading';
import { fetchAhead } from '../../storage/s3/read-ahead';
import type { Workspace } from '../workspace';

/** A format that reads all of a file is fetched in multiples of this, however small its splits are. */
const GRAIN_BYTES = 2 ** 20;

/** Enough for every thread to start on, and little to waste if a LIMIT ends the scan at once. */
const FIRST_SPLITS = 4;

/** The first rows travel while the other files' footers are read, and the stage is made ready. */
export function fetchFirstSplits(file: ListedFile, splits: readonly ByteRange[][]): void {
  fetchAhead(file, splits.slice(0, FIRST_SPLITS).flat());
}

/** What the reader of each of a file's splits will want. */
export async function rangesOfSplits(
  code: FormatCode,
  request: SplitRequest,
  { count, shared }: Splits,
  { id, columns }: { readonly id: string; readonly columns: readonly ReadColumn[] },
  workspace: Workspace,
): Promise<ByteRange[][]> {
  const { size } = request.source;
  const boundary = (split: number): number => GRAIN_BYTES * Math.floor((size * split) / count / GRAIN_BYTES);
  // A split's last row may reach into the next.
  const stretchOf = (split: number): ByteRange[] => [[boundary(split) - 1, boundary(split + 1) + 2 * GRAIN_BYTES]];
  if (!code.ranges) return Array.from({ length: count }, (_, split) => stretchOf(split));
  // The reader that answers is made as any other, but reads no rows.
  const [arena, memory] = [workspace.arena(), workspace.budget.reserve(id)];
  const idle = { batchRows: workspace.batchRows, awaitSlot: () => 0, notice: () => undefined };
  try {
    const ranges = await code.ranges({ ...request, ...idle, shared, columns, arena, memory });
    // The file is opened again by each thread that reads it, perhaps long after its footer was first fetched.
    ranges[0]?.push(endRangesOf(size)[1]);
    return ranges;
  } catch (error) {
    // A fault in the file is for its reader to report, if the scan gets that far.
    if (error instanceof HiveletError && error.kind !== 'io' && error.kind !== 'cancelled') return [];
    throw error;
  } finally {
    arena.release();
    memory.release();
  }
}
