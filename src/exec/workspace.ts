import { Evaluator } from '../expr/evaluate';
import type { Column } from '../expr/expr';
import type { Arena } from '../memory';
import { type QueryContext, setting } from '../settings';
import type { Pipe } from '../sources/pipe';
import { BlockStore } from '../spill/block-store';
import { Budget, type BudgetTerms } from '../spill/budget';
import { ScratchFile, type ScratchPlace } from '../spill/scratch';
import { BATCH_ROWS } from '../vectors/batch';
import type { OperatorStatistics } from './execution';

/** What every thread knows of a running statement. */
export interface Job {
  readonly id: number;
  readonly context: QueryContext;
  readonly budget: BudgetTerms;
  readonly scratch: ScratchPlace;
  readonly analyze: boolean;
  /** Counters that all threads share. `CANCELLED` and `KILOBYTES_READ` are their indexes. */
  readonly counters: Int32Array;
}

export const CANCELLED = 0;
export const KILOBYTES_READ = 1;

/** A thread with this much of the budget has room for long batches. */
const ROOMY_BYTES = 128 * 2 ** 20;
const LONG_BATCH_ROWS = 4 * BATCH_ROWS;

export interface Notice {
  readonly rank: number;
  readonly message: string;
}

/** What one thread reports to the main thread after a stage. */
export interface Report {
  readonly statistics: ReadonlyMap<string, OperatorStatistics>;
  readonly notices: ReadonlyMap<string, Notice>;
}

export const noStatistics = (): OperatorStatistics => ({
  rows: 0,
  spilledBytes: 0,
  milliseconds: 0,
  peakBytes: 0,
  skipped: { partitions: 0, files: 0, stripes: 0, rowGroups: 0 },
});

/** What one thread's operators share while they work on one statement. */
export class Workspace {
  readonly context: QueryContext;
  readonly batchRows: number;
  readonly budget: Budget;
  /** The pipes that the plan reads, by path. Only the main thread has them. */
  pipes: ReadonlyMap<string, Pipe> = new Map();
  /** Ends the current `waitFor`, so that a silent pipe cannot hold up a cancellation. */
  interrupt: () => void = () => undefined;
  private readonly scratch: ScratchFile;
  private statistics = new Map<string, OperatorStatistics>();
  private readonly notices = new Map<string, Notice>();
  private readonly cleanups: (() => void)[] = [];

  constructor(readonly job: Job) {
    const { context } = job;
    this.context = context;
    this.batchRows = Math.max(1, Math.min(BATCH_ROWS, setting(context, 'hivelet.batch.rows')));
    this.budget = new Budget(job.budget);
    this.scratch = new ScratchFile(job.scratch);
  }

  /** What a scan of narrow rows may give at once, unless the budget is tight or the user has asked for short batches. */
  get longBatchRows(): number {
    const { batchRows, budget } = this;
    return batchRows === BATCH_ROWS && budget.limit / budget.terms.threads >= ROOMY_BYTES ? LONG_BATCH_ROWS : batchRows;
  }

  arena(): Arena {
    return this.budget.arena();
  }

  evaluator(input: readonly Column[]): Evaluator {
    return new Evaluator(input, this);
  }

  store(operator: string): BlockStore {
    return new BlockStore(this.budget, this.scratch, operator, this.batchRows, this.statisticsOf(operator));
  }

  statisticsOf(operator: string): OperatorStatistics {
    const statistics = this.statistics.get(operator) ?? noStatistics();
    this.statistics.set(operator, statistics);
    return statistics;
  }

  /** A thread meets rows in order, so its first notice on a topic is its lowest-ranked. */
  notice(topic: string, rank: number, message: () => string): void {
    if (!this.notices.has(topic)) this.notices.set(topic, { rank, message: message() });
  }

  waitFor(promise: Promise<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.interrupt = () => resolve(undefined);
      promise.then(resolve, reject);
    });
  }

  /** Ends a stage: working memory is freed, and only blocks remain. */
  endStage(): Report {
    for (const [holder, bytes] of this.budget.peaks()) this.statisticsOf(holder).peakBytes += bytes;
    this.budget.releaseAll();
    const { statistics, notices } = this;
    this.statistics = new Map();
    return { statistics, notices };
  }

  onClose(cleanup: () => void): void {
    this.cleanups.push(cleanup);
  }

  close(): void {
    for (const cleanup of this.cleanups.splice(0)) cleanup();
    this.budget.releaseAll();
    this.scratch.remove();
  }
}
