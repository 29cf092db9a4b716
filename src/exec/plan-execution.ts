import { HiveletError } from '../errors';
import type { RowEncoding } from '../formats/output/encoding';
import type { FileSink, PhysicalPlan, Skipped } from '../planner/physical';
import type { Block } from '../spill/block-store';
import type { Batch } from '../vectors/batch';
import type { StageOutcome } from './driver';
import type { Execution, ExecutionOptions, FetchPosition, OperatorStatistics, WrittenFile } from './execution';
import { errorOf } from './failure';
import { Inbox } from './inbox';
import { typesOf } from './operator';
import { pieceBytesOf } from './operators/scan-pieces';
import { isOpenEnded, PipeScans } from './pipe-scans';
import { Scheduler, type StageRunner } from './scheduler';
import type { ResultOf, SinkSpec, Stage } from './stage';
import { StageControl } from './stage-control';
import type { Stream } from './stream';
import type { ChunkReceiver, WorkerPool } from './threads/worker-pool';
import { CANCELLED, KILOBYTES_READ, type Notice, noStatistics, type Report, type Workspace } from './workspace';

/** What a run needs of its engine. */
export interface ExecutionHost {
  readonly workers: WorkerPool;
  /** Starts a job. The caller must call `end` for it, however the run ends. */
  begin(): void;
  end(spilled: boolean): void;
}

const START: FetchPosition = { piece: 0, rowsRead: 0, rowsLimited: 0 };

/** A fetch task that starts in the middle of a file needs what the readers of the earlier splits found out. */
function resumed(rows: Stream, shared: readonly unknown[]): Stream {
  const [first, ...others] = rows.pipelines;
  if (first?.source.kind !== 'scan') return rows;
  const files = first.source.files.map((file, index) => ({ ...file, shared: shared[index] }));
  return { ...rows, pipelines: [{ ...first, source: { ...first.source, files } }, ...others] };
}

export class PlanExecution implements Execution, StageRunner {
  position: FetchPosition;
  readonly statistics: ReadonlyMap<string, OperatorStatistics>;
  readonly pipeScans: PipeScans;
  private readonly scheduler: Scheduler;
  private readonly sinks: readonly FileSink[];
  private readonly told = new Set<string>();
  private readonly inputBytes: number;
  private inbox: Inbox | undefined;

  constructor(
    private readonly plan: PhysicalPlan,
    readonly workspace: Workspace,
    private readonly options: ExecutionOptions,
    private readonly host: ExecutionHost,
  ) {
    this.position = options.resumeAt ?? START;
    this.statistics = new Map(plan.operators.map(({ id }) => [id, noStatistics()]));
    this.pipeScans = new PipeScans(options.pipes ?? new Map(), plan, workspace);
    this.scheduler = new Scheduler(plan, this);
    this.sinks = plan.operators.filter((op) => op.kind === 'fileSink');
    const files = plan.operators.flatMap((op) => (op.kind === 'scan' ? op.files : []));
    this.inputBytes = files.reduce((sum, { file }) => sum + (file.isPipe ? 0 : file.size), 0);
  }

  async *batches(): AsyncGenerator<Batch> {
    const [{ id, columns }] = this.sinks;
    const arena = this.workspace.arena();
    for await (const block of this.deliver(undefined))
      yield this.workspace.store(id).get(block, typesOf(columns), arena);
  }

  async *encoded(encoding: RowEncoding): AsyncGenerator<{ bytes: Uint8Array; rows: number }> {
    const store = this.workspace.store(this.sinks[0].id);
    for await (const block of this.deliver(encoding)) yield { bytes: store.pagesOf(block), rows: block.rows };
  }

  async write(folders: readonly string[]): Promise<WrittenFile[][]> {
    this.begin();
    try {
      const written: WrittenFile[][] = [];
      for (const [index, op] of this.sinks.entries()) {
        const { id, columns: fields, target } = op;
        if (!target) throw new Error(`${id} has nowhere to write`);
        const rows = await this.scheduler.open(op);
        // Each thread writes files of its own, which would break up sorted rows and give a bucket two files.
        const isSerial = rows.isSerial || rows.isSorted || target.buckets !== undefined;
        written.push(
          (await this.run({ ...rows, isSerial }, { kind: 'write', id, fields, target, folder: folders[index] })).flat(),
        );
      }
      return written;
    } finally {
      this.end();
    }
  }

  progress(): { done: number; total: number } {
    const done = 1024 * Atomics.load(this.workspace.job.counters, KILOBYTES_READ);
    const total = this.inputBytes + this.pipeScans.copiedBytes;
    return { done: Math.min(done, total), total };
  }

  async run<Spec extends SinkSpec>(
    stream: Stream,
    sink: Spec,
    receive: ChunkReceiver = async () => undefined,
  ): Promise<ResultOf<Spec>[]> {
    const { releases, isSerial } = stream;
    // Pieces are numbered in one sequence, so only a pipeline that is alone can start before they are counted.
    const isAlone = stream.pipelines.length === 1 && !isSerial;
    const pipelines = isAlone ? stream.pipelines : await this.pipeScans.counted(stream.pipelines);
    const pieces = pipelines.reduce((sum, pipeline) => sum + pipeline.pieces, 0);
    const { resumeAt } = this.options;
    const stage: Stage = { pipelines, sink, control: StageControl.create(resumeAt?.piece ?? 0, pieces), resumeAt };
    if (!isSerial) this.host.workers.prepareFor(pieces);
    const control = new StageControl(stage.control, this.workspace.job.counters);
    // The workers scan a spool while this thread fills it.
    const prepare = async (): Promise<void> => control.endWith((await this.pipeScans.counted(pipelines))[0].pieces - 1);
    const outcomes = await this.host.workers.run(stage, this.workspace, {
      isShared: !isSerial && pieces > 1,
      receive,
      prepare: pipelines.some(isOpenEnded) ? prepare : undefined,
    });
    for (const release of releases) release();
    this.record(outcomes.map(({ report }) => report));
    this.checkNotCancelled();
    this.throwFirstFailure(outcomes);
    return outcomes.map(({ result }) => result as ResultOf<Spec>);
  }

  /** A fetch task delivers rows as it finds them. A staged plan first runs into a result buffer, and delivers that. */
  private async *deliver(encoding: RowEncoding | undefined): AsyncGenerator<Block> {
    const [op] = this.sinks;
    const { scheduler, position } = this;
    const inbox = new Inbox(position.piece);
    let stage: Promise<unknown> | undefined;
    this.inbox = inbox;
    this.begin();
    try {
      let rows = await scheduler.open(op);
      if (this.plan.mode === 'staged') rows = scheduler.replay(await scheduler.collect(rows, op.id, op.columns), op);
      if (position.shared) rows = resumed(rows, position.shared);
      const source = rows.pipelines[0]?.source;
      const shared = source?.kind === 'scan' ? source.files.map((file) => file.shared) : undefined;
      stage = this.run(rows, { kind: 'deliver', id: op.id, fields: op.columns, encoding }, inbox.receive);
      stage.then(
        () => inbox.complete(),
        () => inbox.complete(),
      );
      for await (const { piece, endsPiece, rowsRead, rowsLimited, block } of inbox.chunks()) {
        if (block) yield block;
        if (block) this.workspace.store(op.id).free([block]);
        const next = endsPiece ? piece + 1 : piece;
        this.position = {
          piece: next,
          shared,
          rowsRead: endsPiece ? 0 : rowsRead,
          rowsLimited,
        };
      }
      await stage;
    } finally {
      this.cancel();
      // No page may be freed while a thread is still using it.
      await stage?.catch(() => undefined);
      this.end();
    }
  }

  private readonly cancel = (): void => {
    Atomics.store(this.workspace.job.counters, CANCELLED, 1);
    this.inbox?.shut();
    this.workspace.interrupt();
  };

  private begin(): void {
    this.host.begin();
    this.options.signal?.addEventListener('abort', this.cancel);
    if (this.options.signal?.aborted) this.cancel();
    // Workers start now, so that they are ready by the time that the large table is reached.
    const stopsEarly = this.plan.mode === 'fetch' && this.plan.operators.some((op) => op.kind === 'limit');
    if (!stopsEarly) this.host.workers.prepareFor(this.inputBytes / pieceBytesOf(this.workspace));
  }

  private end(): void {
    this.options.signal?.removeEventListener('abort', this.cancel);
    this.record([this.workspace.endStage()]);
    this.host.end([...this.statistics.values()].some(({ spilledBytes }) => spilledBytes > 0));
  }

  private checkNotCancelled(): void {
    if (Atomics.load(this.workspace.job.counters, CANCELLED))
      throw new HiveletError('cancelled', 'the statement was cancelled');
  }

  private throwFirstFailure(outcomes: readonly StageOutcome[]): void {
    const [failure] = outcomes.flatMap((outcome) => outcome.failure ?? []).sort((a, b) => a.piece - b.piece);
    if (failure) throw errorOf(failure);
  }

  private record(reports: readonly Report[]): void {
    const notices = new Map<string, Notice>();
    for (const report of reports) {
      for (const [id, part] of report.statistics) {
        const total = this.statistics.get(id) as OperatorStatistics;
        total.rows += part.rows;
        total.spilledBytes += part.spilledBytes;
        total.milliseconds += part.milliseconds;
        total.peakBytes += part.peakBytes;
        for (const unit of Object.keys(part.skipped) as (keyof Skipped)[]) total.skipped[unit] += part.skipped[unit];
      }
      for (const [topic, notice] of report.notices) {
        if (!this.told.has(topic) && notice.rank < (notices.get(topic)?.rank ?? Number.POSITIVE_INFINITY))
          notices.set(topic, notice);
      }
    }
    for (const [topic, { message }] of notices) {
      this.told.add(topic);
      this.options.onNotice?.(message);
    }
  }
}
