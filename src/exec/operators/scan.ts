import type { FileFormat, FileReader, Seams } from '../../formats/format';
import { formatFor, textFormatFor } from '../../formats/registry';
import { type ReadColumn, STDIN } from '../../formats/spec';
import { zeroed } from '../../memory/addresses';
import type { ScanFile, TableScan } from '../../planner/physical';
import { setting } from '../../settings';
import { STRING } from '../../types';
import type { Float64Vector, Vector } from '../../vectors';
import { type Batch, type BatchColumn, type Flow, Selected, settled } from '../../vectors/batch';
import { vectorOf } from '../../vectors/builder';
import type { Source } from '../operator';
import { type SpoolHandle, sizeReaching } from '../spool';
import type { StageControl } from '../stage-control';
import { KILOBYTES_READ, type Workspace } from '../workspace';

/** The pieces of all the files are numbered in one sequence. */
export interface ScanSpec {
  readonly kind: 'scan';
  readonly op: TableScan;
  /** For each file, the number of its first piece; and last, the count of all. */
  readonly firstPieces: readonly number[];
  /** Shared. For each piece, 1 more than the overhang into it, or 0 while that is unknown. */
  readonly seams: Int32Array;
  /** Standard input, if it is being copied to a scratch file, and the size at which the plan found that. */
  readonly spool?: SpoolHandle & { readonly size: number };
}

/** The count of pieces in a spool that has not ended. */
export const OPEN_ENDED = 2 ** 24;

export const pieceBytesOf = (workspace: Workspace): number =>
  Math.max(1, setting(workspace.context, 'hivelet.piece.bytes'));

/** The file, or the copy that is read in its place. */
function readable({ file }: ScanFile, spool: ScanSpec['spool']): ScanFile['file'] {
  if (file.path !== STDIN || !spool) return file;
  return { ...file, path: spool.path, size: spool.size, encoding: undefined, compression: undefined };
}

export async function planScan(
  op: TableScan,
  workspace: Workspace,
  spool?: ScanSpec['spool'],
  isGrowing = false,
): Promise<ScanSpec> {
  const firstPieces = [0];
  for (const scanFile of op.files) {
    const file = readable(scanFile, spool);
    const pieces = isGrowing ? OPEN_ENDED : await (await formatFor(file.format)).pieces(file, pieceBytesOf(workspace));
    firstPieces.push(firstPieces[firstPieces.length - 1] + pieces);
  }
  const seams = new Int32Array(new SharedArrayBuffer(4 * (firstPieces[op.files.length] + 1)));
  return { kind: 'scan', op, firstPieces, seams, spool };
}

/** Where a source is in its piece, so that a fetch task can go on from there with wider types. */
export interface ScanProgress {
  rowsRead: number;
  rowsToSkip: number;
}

export class ScanSource implements Source {
  private fileIndex = -1;
  private reader: FileReader | undefined;
  /** For each column that has one value throughout the file, a vector of that value. */
  private constants: (Vector | undefined)[] = [];
  private readonly readColumns: ReadColumn[];
  private readonly arena = this.workspace.arena();
  private readonly readerArena = this.workspace.arena();
  private readonly zeros: Int32Array;
  /** What TABLESAMPLE still allows of this file: rows, or the offset at which to stop. */
  private allowance = Number.POSITIVE_INFINITY;
  private sampleBytesLeft: number;

  constructor(
    private readonly spec: ScanSpec,
    private readonly workspace: Workspace,
    private readonly control: StageControl,
    private readonly progress: ScanProgress,
  ) {
    const { sources, columns, sample, files } = spec.op;
    this.readColumns = sources.flatMap((source, index): ReadColumn[] => {
      if (source.kind === 'field') return [{ ...source, kind: 'field', type: columns[index].type }];
      return source.kind === 'offset' ? [{ kind: 'offset' }] : [];
    });
    if (sample && sample.kind !== 'rows') this.readColumns.push({ kind: 'offset' });
    const totalBytes = (): number => files.reduce((sum, file) => sum + readable(file, spec.spool).size, 0);
    this.sampleBytesLeft = sample?.kind === 'percent' ? (totalBytes() * sample.amount) / 100 : (sample?.amount ?? 0);
    this.zeros = zeroed(workspace.arena().int32s(workspace.batchRows));
  }

  *read(piece: number): Flow {
    const { firstPieces, op, spool } = this.spec;
    const { progress } = this;
    let index = Math.max(0, this.fileIndex);
    while (firstPieces[index + 1] <= piece) index++;
    if (index !== this.fileIndex) {
      const { format } = op.files[index].file;
      // Another thread may be blocked on this piece's seam, so text is opened without a pause.
      this.open(index, format.kind === 'parquet' ? yield* settled(formatFor(format)) : textFormatFor(format));
    }
    if (this.allowance <= 0) return;

    const { path, size } = readable(op.files[index], spool);
    for (const item of (this.reader as FileReader).read(piece - firstPieces[index])) {
      if (item instanceof Promise) {
        // Standard input forgets the rows that it has given up before each wait.
        if (path === STDIN && progress.rowsToSkip === 0) progress.rowsRead = 0;
        yield item;
        continue;
      }
      const skipped = Math.min(item.length, progress.rowsToSkip);
      progress.rowsToSkip -= skipped;
      progress.rowsRead += item.length;
      const sampled = this.sampledRows(item);
      yield this.complete(item.slice(Math.min(skipped, sampled), sampled));
      if (this.allowance <= 0) break;
    }
    const pieces = firstPieces[index + 1] - firstPieces[index];
    const bytes = pieces === OPEN_ENDED ? pieceBytesOf(this.workspace) : size / pieces;
    Atomics.add(this.workspace.job.counters, KILOBYTES_READ, Math.round(bytes / 1024));
  }

  close(): void {
    this.reader?.close();
    this.reader = undefined;
  }

  private open(index: number, format: FileFormat): void {
    const { workspace } = this;
    const { op, spool, firstPieces } = this.spec;
    const { partition } = op.files[index];
    const file = readable(op.files[index], spool);
    this.close();
    this.fileIndex = index;
    if (op.sample?.kind === 'rows') this.allowance = op.sample.amount;
    else if (op.sample) {
      this.allowance = this.sampleBytesLeft;
      this.sampleBytesLeft -= file.size;
    }
    const { path } = op.files[index].file;
    this.constants = op.sources.map((source, column) => {
      if (source.kind === 'partition') return vectorOf(op.columns[column].type, [partition[source.index]]);
      return source.kind === 'fileName' ? vectorOf(STRING, [path === STDIN ? path : `file:${path}`]) : undefined;
    });
    this.reader = format.open({
      file,
      columns: this.readColumns,
      pieceBytes: pieceBytesOf(workspace),
      batchRows: workspace.batchRows,
      bounds: op.bounds,
      arena: this.readerArena,
      stream: file.path === STDIN ? workspace.openStdin?.() : undefined,
      sizeReaching: spool && ((bytes) => sizeReaching(spool, bytes, this.control)),
      seams: this.seamsFrom(firstPieces[index]),
      notice: (topic, rank, message) => workspace.notice(topic, rank, message),
    });
  }

  private seamsFrom(firstPiece: number): Seams {
    const { seams } = this.spec;
    return {
      overhangInto: (piece) => this.control.waitForNonZero(seams, firstPiece + piece) - 1,
      setOverhangInto: (piece, bytes) => {
        Atomics.store(seams, firstPiece + piece, bytes + 1);
        Atomics.notify(seams, firstPiece + piece);
      },
    };
  }

  private sampledRows(batch: Batch): number {
    const { sample } = this.spec.op;
    if (!sample) return batch.length;
    if (sample.kind === 'rows') {
      const rows = Math.min(batch.length, this.allowance);
      this.allowance -= rows;
      return rows;
    }
    const { values: offsets } = batch.vector(this.readColumns.length - 1) as Float64Vector;
    const rows = offsets.findIndex((offset) => offset >= this.allowance);
    if (rows < 0) return batch.length;
    this.allowance = 0;
    return rows;
  }

  private complete(batch: Batch): Batch {
    const zeros = this.zeros.subarray(0, batch.length);
    const arena = this.arena.reset();
    let next = 0;
    const columns = this.constants.map(
      (constant): BatchColumn => (constant ? new Selected(constant, zeros, arena) : batch.columns[next++]),
    );
    return batch.pick([]).beside(columns);
  }
}
