// This folder holds the sources, steps and sinks that need only a file or a few. Most pipelines start with a table scan,
// which reads one split of a file as a piece (`./scan-pieces`), and adds the partition columns.
import { isAbsolute } from 'node:path';
import { rowLimitUnder } from '../../errors/limits';
import { type Literal, literal } from '../../expr/expr';
import { type FileReader, OPEN_ENDED } from '../../formats/format';
import { codeFor } from '../../formats/registry';
import type { InputFile, ReadColumn } from '../../formats/spec';
import { openSpool } from '../../sources/spool';
import { fileOfStream, type OpenFile, openFile, whenReady } from '../../storage';
import { beginStep, endStep, type ReadAhead } from '../../storage/s3/read-ahead';
import { BIGINT, INT, STRING } from '../../types';
import { ConstantVector, Int64Vector } from '../../vectors';
import { Batch, type BatchColumn, type Flow } from '../../vectors/batch';
import type { Source } from '../operator';
import type { StageControl } from '../stage-control';
import { KILOBYTES_READ, type Workspace } from '../workspace';
import { isCounted, pieceBytesOf, readColumnsOf, type ScanSpec } from './scan-pieces';

/** Where a source is in its piece, so that a fetch task can go on from there with wider types. */
export interface ScanProgress {
  rowsRead: number;
  rowsToSkip: number;
}

export class ScanSource implements Source {
  private fileIndex = -1;
  private source: OpenFile | undefined;
  private reader: FileReader | undefined;
  private readonly memory = this.workspace.budget.reserve(this.spec.op.id);
  /** For each column that has one value throughout the file, a vector of that value. */
  private constants: (Literal | undefined)[] = [];
  private readonly readColumns: ReadColumn[];
  private readonly arena = this.workspace.arena();
  private readonly readerArena = this.workspace.arena();
  /** What TABLESAMPLE still allows of this file: rows, or the offset at which to stop. */
  private allowance = Number.POSITIVE_INFINITY;
  private sampleBytesLeft: number;
  private readonly givesCounts = this.spec.op.sources.some(({ kind }) => kind === 'rowCount');

  constructor(
    private readonly spec: ScanSpec,
    private readonly workspace: Workspace,
    private readonly control: StageControl,
    private readonly progress: ScanProgress,
  ) {
    const { sample } = spec.op;
    this.readColumns = readColumnsOf(spec.op);
    const totalBytes = (): number => spec.files.reduce((sum, { file }) => sum + file.size, 0);
    this.sampleBytesLeft = sample?.kind === 'percent' ? (totalBytes() * sample.amount) / 100 : (sample?.amount ?? 0);
  }

  read(piece: number): Flow {
    const { readAhead } = this.spec;
    return readAhead ? this.readFetched(piece, readAhead) : this.readSplit(piece);
  }

  private *readFetched(piece: number, readAhead: ReadAhead): Flow {
    try {
      // A read would wait too, but would keep the thread from its events, such as a cancellation or a progress bar's.
      yield beginStep(readAhead, piece);
      yield* this.readSplit(piece);
    } finally {
      endStep(readAhead, piece);
    }
  }

  private *readSplit(piece: number): Flow {
    const { firstPieces, files } = this.spec;
    const { progress } = this;
    let index = Math.max(0, this.fileIndex);
    while (firstPieces[index + 1] <= piece) index++;
    if (index !== this.fileIndex) yield* this.open(index);
    if (this.allowance <= 0) return;
    if (isCounted(this.spec.op, files[index])) {
      yield this.counted(files[index].rows as number);
      return;
    }

    const { size } = files[index].file;
    // A position is the split's number, and then the row's in the split.
    let position = BigInt(piece - firstPieces[index]) << 32n;
    for (const item of (this.reader as FileReader).read(piece - firstPieces[index])) {
      if (item instanceof Promise) {
        // A pipe forgets the rows that it has given up before each wait.
        if (this.source?.stream && progress.rowsToSkip === 0) progress.rowsRead = 0;
        yield item;
        continue;
      }
      const skipped = Math.min(item.length, progress.rowsToSkip);
      progress.rowsToSkip -= skipped;
      progress.rowsRead += item.length;
      const sampled = this.sampledRows(item);
      if (!this.givesCounts) yield this.complete(item.slice(Math.min(skipped, sampled), sampled), position);
      else if (item.length > 0) yield this.counted(item.length);
      position += BigInt(item.length);
      if (this.allowance <= 0) break;
    }
    const pieces = firstPieces[index + 1] - firstPieces[index];
    const bytes = pieces === OPEN_ENDED ? pieceBytesOf(this.workspace) : size / pieces;
    Atomics.add(this.workspace.job.counters, KILOBYTES_READ, Math.round(bytes / 1024));
  }

  close(): void {
    this.reader?.close();
    this.source?.close();
    this.memory.release();
    this.reader = this.source = undefined;
  }

  private *open(index: number): Flow {
    const { workspace } = this;
    const { op, files } = this.spec;
    const { partition } = op.files[index];
    const { file, shared } = files[index];
    this.close();
    this.fileIndex = index;
    if (op.sample?.kind === 'rows') this.allowance = op.sample.amount;
    else if (op.sample) {
      this.allowance = this.sampleBytesLeft;
      this.sampleBytesLeft -= file.size;
    }
    const uri = isAbsolute(file.path) ? `file:${file.path}` : file.path;
    this.constants = op.sources.map((source, column) => {
      if (source.kind === 'partition') return literal(partition[source.index], op.columns[column].type);
      if (source.kind === 'number') return literal(file.numbers?.[source.of] ?? null, INT);
      return source.kind === 'fileName' ? literal(uri, STRING) : undefined;
    });
    if (isCounted(op, files[index])) return;
    const code = yield* whenReady(codeFor(file.format));
    this.source = this.sourceOf(file);
    const reader = code.open({
      file,
      source: this.source,
      shared,
      columns: this.readColumns,
      splitBytes: pieceBytesOf(workspace),
      batchRows: workspace.batchRows,
      longBatchRows: workspace.longBatchRows,
      rowLimit: rowLimitUnder(workspace.budget.limit),
      bounds: op.bounds,
      arena: this.readerArena,
      memory: this.memory,
      awaitSlot: (slots, slot) => this.control.waitForNonZero(slots, slot),
      noteSkipped: (unit) => void workspace.statisticsOf(op.id).skipped[unit]++,
      notice: (topic, rank, message) => workspace.notice(topic, rank, message),
    });
    this.reader = yield* whenReady(reader);
  }

  private sourceOf(file: InputFile): OpenFile {
    const { spool } = this.spec;
    if (spool) return openSpool(spool, file.name, (isReady) => this.control.waitUntil(isReady));
    const pipe = file.isPipe ? this.workspace.pipes.get(file.path) : undefined;
    return pipe ? fileOfStream(file.name, pipe.read()) : openFile(file);
  }

  private sampledRows(batch: Batch): number {
    const { sample } = this.spec.op;
    if (!sample) return batch.length;
    if (sample.kind === 'rows') {
      const rows = Math.min(batch.length, this.allowance);
      this.allowance -= rows;
      return rows;
    }
    const { values: offsets } = batch.vector(this.readColumns.length - 1) as Int64Vector;
    const rows = offsets.findIndex((offset) => offset >= this.allowance);
    if (rows < 0) return batch.length;
    this.allowance = 0;
    return rows;
  }

  /** One row that stands for this many of the file's. */
  private counted(rows: number): Batch {
    const types = this.spec.op.columns.map(({ type }) => type);
    return Batch.fromRows(types, [this.constants.map((constant) => (constant ? constant.value : rows))]);
  }

  private complete(batch: Batch, firstPosition: bigint): Batch {
    const arena = this.arena.reset();
    let next = 0;
    const columns = this.constants.map((constant, column): BatchColumn => {
      if (constant) return new ConstantVector(constant.type, constant.value, batch.length, arena);
      if (this.spec.op.sources[column].kind !== 'position') return batch.columns[next++];
      const positions = arena.int64s(batch.length);
      for (let row = 0; row < batch.length; row++) positions[row] = firstPosition + BigInt(row);
      return new Int64Vector(BIGINT, positions);
    });
    return batch.pick([]).beside(columns);
  }
}
