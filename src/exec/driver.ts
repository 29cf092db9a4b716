import { whileCancellable } from '../errors/interruption';
import type { Arena } from '../memory';
import { type Flow, inPortions } from '../vectors/batch';
import type { OperatorStatistics } from './execution';
import { failureOf, type StageFailure } from './failure';
import type { Pauses, Sink, Source, Step } from './operator';
import type { ResultChunk } from './operators/deliver';
import { createSink, createSource, createStep, type Pipeline, type SinkSpec, type Stage, type Turn } from './stage';
import { Abandoned, StageControl } from './stage-control';
import { CANCELLED, noStatistics, type Report, type Workspace } from './workspace';

/** The longest that the driver keeps the event loop waiting. */
const TIME_SLICE_MILLISECONDS = 8;

/** The time in milliseconds. It avoids `performance.now`, which would have Node load a dozen modules. */
const now = (): number => 1000 * process.uptime();

/** How one thread's part in a stage ended. */
export interface StageOutcome<Result = unknown> {
  readonly result?: Result;
  readonly failure?: StageFailure & { readonly piece: number };
  readonly report: Report;
}

/** Takes pieces of a stage until none is left. It never rejects. */
export async function runStage(
  stage: Stage,
  workspace: Workspace,
  send: (chunk: ResultChunk) => Promise<void>,
): Promise<StageOutcome> {
  const control = new StageControl(stage.control, workspace.job.counters);
  const progress = { rowsRead: 0, rowsToSkip: 0, rowsLimited: stage.resumeAt?.rowsLimited ?? 0 };
  const turn: Turn = { workspace, control, progress, send };
  try {
    const sink = await createSink(stage.sink, turn);
    await drive(runPieces(stage, sink, turn), workspace, () => control.isAbandoned);
    const result = await drive(sink.finish(), workspace, () => control.isCancelled);
    return { result, report: workspace.endStage() };
  } catch (error) {
    control.abandonLaterPieces();
    if (stage.sink.kind === 'deliver') send({ ...progress, piece: control.piece, endsPiece: false, hasFailed: true });
    return { failure: { ...failureOf(error), piece: control.piece }, report: workspace.endStage() };
  }
}

/** The one place where operators meet the event loop: it waits for their promises, and lets other work in. */
async function drive<Result>(
  work: Pauses<Result>,
  workspace: Workspace,
  shouldStop: () => boolean,
): Promise<Result | undefined> {
  let deadline = now() + TIME_SLICE_MILLISECONDS;
  const isCancelled = (): boolean => Atomics.load(workspace.job.counters, CANCELLED) !== 0;
  const step = work.next.bind(work);
  try {
    for (;;) {
      const { done, value } = whileCancellable(isCancelled, step);
      if (done) return value;
      if (value && !shouldStop()) await workspace.waitFor(value);
      if (now() > deadline) {
        await new Promise(setImmediate);
        deadline = now() + TIME_SLICE_MILLISECONDS;
      }
      if (shouldStop()) return undefined;
    }
  } catch (error) {
    if (error instanceof Abandoned) return undefined;
    throw error;
  } finally {
    work.return(undefined as Result);
  }
}

function* runPieces({ pipelines, sink: sinkSpec, resumeAt }: Stage, sink: Sink<unknown>, turn: Turn): Pauses {
  const { control, progress } = turn;
  let [index, firstPiece] = [0, 0];
  // A waiting pipeline knows only how many pieces are done, so no later piece may be counted before the earlier ones.
  let barrier = 0;
  let chain: Chain | undefined;
  try {
    while (control.claim()) {
      while (control.piece >= firstPiece + pipelines[index].pieces) {
        firstPiece += pipelines[index++].pieces;
        if (pipelines[index].waitsForEarlier) barrier = firstPiece;
        chain?.close();
        chain = undefined;
      }
      while (!control.areDoneBefore(barrier)) {
        yield new Promise((resolve) => setTimeout(resolve, 1));
      }
      progress.rowsRead = 0;
      progress.rowsToSkip = control.piece === resumeAt?.piece ? resumeAt.rowsRead : 0;
      chain ??= new Chain(pipelines[index], sink, sinkSpec, turn);
      yield* chain.run(control.piece - firstPiece);
      control.markDone();
    }
  } finally {
    chain?.close();
  }
}

/** One thread's operators for one pipeline. */
class Chain {
  private readonly source: Source;
  private readonly steps: readonly Step[];
  /** One entry for the source, one for each step, and one for the sink. */
  private readonly statistics: readonly OperatorStatistics[];
  private readonly limits: readonly number[];
  /** Every sink but an aggregate copies all that it is given. */
  private readonly isCopied: boolean;
  private readonly arenas: Arena[] = [];

  constructor(
    private readonly pipeline: Pipeline,
    private readonly sink: Sink<unknown>,
    sinkSpec: SinkSpec,
    private readonly turn: Turn,
  ) {
    const ids = [...[pipeline.source, ...pipeline.steps].map((spec) => spec.countAs), sinkSpec.id];
    this.isCopied = sinkSpec.kind !== 'groupBy';
    this.statistics = ids.map((id) => (id ? turn.workspace.statisticsOf(id) : noStatistics()));
    const { budget } = turn.workspace;
    this.steps = budget.trackArenas(this.arenas, () => pipeline.steps.map((spec) => createStep(spec, turn)));
    this.limits = pipeline.steps.flatMap(({ kind }, index) => (kind === 'limit' ? [index] : []));
    this.source = budget.trackArenas(this.arenas, () => createSource(pipeline.source, turn));
  }

  *run(piece: number): Pauses {
    const { steps, sink, pipeline } = this;
    const { control } = this.turn;
    yield* this.pour(this.source.read(piece), 0);
    for (const [index, step] of steps.entries()) if (step.endPiece) yield* this.pour(step.endPiece(), index + 1);
    if (pipeline.steps.some((spec, index) => spec.kind === 'limit' && spec.endsStage && steps[index].satisfied)) {
      control.abandonLaterPieces();
    }
    yield* sink.flush?.(control.piece, true) ?? [];
  }

  close(): void {
    this.source.close?.();
    // A stage has a pipeline for each branch of a union, and there may be thousands.
    for (const arena of this.arenas) arena.release();
  }

  /** Pushes each batch of a flow through the steps from `depth` on, and into the sink. */
  private *pour(flow: Flow, depth: number): Pauses {
    const { sink, steps, statistics } = this;
    const { control, workspace } = this.turn;
    for (const item of workspace.job.analyze ? this.timedFlow(flow, depth) : flow) {
      if (item instanceof Promise) {
        // The promise may fail while the sink is waiting; the driver hears of that below.
        item.catch(() => undefined);
        yield* sink.flush?.(control.piece, false) ?? [];
        yield item;
        continue;
      }
      statistics[depth].rows += item.length;
      if (item.length > 0 && depth < steps.length) {
        yield* this.pour(
          this.timed(depth + 1, () => steps[depth].push(item)),
          depth + 1,
        );
      } else if (item.length > 0) {
        for (const part of this.timed(depth + 1, () => (this.isCopied ? inPortions(item) : [item]))) {
          const pauses = this.timed(depth + 1, () => sink.push(part, control.piece));
          if (pauses) yield* pauses;
        }
      }
      if (this.limits.some((index) => index >= depth && steps[index].satisfied)) return;
      yield;
    }
  }

  private timed<T>(depth: number, action: () => T): T {
    if (!this.turn.workspace.job.analyze) return action();
    const start = now();
    const result = action();
    this.statistics[depth].milliseconds += now() - start;
    return result;
  }

  private timedFlow(flow: Flow, depth: number): Flow {
    const items = flow[Symbol.iterator]();
    return {
      [Symbol.iterator]: () => ({
        next: () => this.timed(depth, () => items.next()),
        return: items.return?.bind(items),
      }),
    };
  }
}
