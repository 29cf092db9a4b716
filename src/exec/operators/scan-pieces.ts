// Before a scan starts, each file's format divides it into splits. Those are the pieces that the threads share out.
import { cancellation } from '../../errors';
import { recognisedFile } from '../../formats/declared';
import type { Splits } from '../../formats/format';
import { codeFor } from '../../formats/registry';
import type { InputFile, ReadColumn } from '../../formats/spec';
import type { TableScan } from '../../planner/physical';
import { setting } from '../../settings';
import type { SpoolHandle } from '../../sources/spool';
import { type ByteRange, mapFiles, type OpenFile, withOpenFile } from '../../storage';
import { endReadAhead, planReadAhead, type ReadAhead } from '../../storage/s3/read-ahead';
import { CANCELLED, type Workspace } from '../workspace';
import { fetchFirstSplits, rangesOfSplits } from './scan-read-ahead';

/** A file as it will be read, and how it divides. */
export interface DividedFile extends Splits {
  readonly file: InputFile;
}

interface PlannedFile extends DividedFile {
  /** For a remote file, what each split will read. */
  readonly ranges?: readonly ByteRange[][];
}

/** The splits of all the files are numbered in one sequence, and each is a piece of the stage. */
export interface ScanSpec {
  readonly kind: 'scan';
  readonly op: TableScan;
  /** There is one entry for each of the operator's files. */
  readonly files: readonly DividedFile[];
  /** For each file, the number of its first piece; and last, the count of all. */
  readonly firstPieces: readonly number[];
  /** The copy that is read in place of the file, if that is a pipe. */
  readonly spool?: SpoolHandle;
  /** It fetches remote files ahead of their readers. Its steps are the pieces. */
  readonly readAhead?: ReadAhead;
}

export const pieceBytesOf = (workspace: Workspace): number =>
  Math.max(1, setting(workspace.context, 'hivelet.piece.bytes'));

export async function planScan(scan: TableScan, workspace: Workspace, spool?: ScanSpec['spool']): Promise<ScanSpec> {
  // Positions are counted, so a reader that skipped rows would give the later ones those of others.
  const op = scan.sources.some(({ kind }) => kind === 'position') ? { ...scan, bounds: [] } : scan;
  const listed = op.files.map(({ file }) => (spool ? { ...file, size: spool.size } : file));
  // The code that reads a remote file is loaded while its footer is on the way.
  if (listed[0]?.remote) await codeFor(listed[0].format);
  const divided = await mapFiles(listed, async (file) => {
    const planned = await divide(file, spool, op, workspace);
    if (file === listed[0] && planned.ranges) fetchFirstSplits(file, planned.ranges);
    return planned;
  });
  const files = divided.map(({ ranges: _, ...file }) => file);
  const firstPieces = [0];
  for (const [index, { count }] of files.entries()) firstPieces.push(firstPieces[index] + count);
  if (!listed.some(({ remote }) => remote)) return { kind: 'scan', op, files, firstPieces, spool };

  const readAhead = planReadAhead(
    divided.flatMap(({ file, count, ranges }) =>
      Array.from({ length: count }, (_, split) => ranges?.[split] && { file, ranges: ranges[split] }),
    ),
  );
  if (readAhead) workspace.onClose(() => endReadAhead(readAhead));
  return { kind: 'scan', op, files, firstPieces, readAhead };
}

/** Whether the file's own count of its rows is all that the scan needs of it. */
export const isCounted = ({ sources }: TableScan, { rows }: Splits): boolean =>
  rows !== undefined && sources.some(({ kind }) => kind === 'rowCount');

async function divide(
  listed: InputFile,
  spool: SpoolHandle | undefined,
  op: TableScan,
  workspace: Workspace,
): Promise<PlannedFile> {
  if (listed.isPipe && !spool) return { file: listed, count: 1 };
  // An empty bucket is an empty file, whatever the format.
  if (listed.size === 0) return { file: listed, count: 0 };
  const isCancelled = (): boolean => Atomics.load(workspace.job.counters, CANCELLED) !== 0;
  if (isCancelled()) throw cancellation();
  const examine = async (source: OpenFile): Promise<PlannedFile> => {
    const file = await recognisedFile(source, listed);
    const code = await codeFor(file.format);
    const request = { file, source, splitBytes: pieceBytesOf(workspace), bounds: op.bounds };
    const splits = await code.splits(request);
    if (isCounted(op, splits)) return { file, rows: splits.rows, count: splits.rows ? 1 : 0 };
    if (!file.remote) return { file, ...splits };
    return {
      file,
      ...splits,
      ranges: await rangesOfSplits(code, request, splits, { id: op.id, columns: readColumnsOf(op) }, workspace),
    };
  };
  return withOpenFile({ ...listed, path: spool?.path ?? listed.path }, examine, isCancelled);
}

export function readColumnsOf({ sources, columns, sample }: TableScan): ReadColumn[] {
  const wanted = sources.flatMap((source, index): ReadColumn[] => {
    if (source.kind === 'field') return [{ ...source, kind: 'field', type: columns[index].type }];
    return source.kind === 'offset' ? [{ kind: 'offset' }] : [];
  });
  return sample && sample.kind !== 'rows' ? [...wanted, { kind: 'offset' }] : wanted;
}
