// The executor turns a physical plan into rows. The scheduler (`./scheduler`) cuts the plan into **stages**, each of
// which is a source, some steps and a sink (`./operator`). A stage's input is divided into **pieces**, and on every
// thread a driver (`./driver`) takes the next free piece and pushes its batches through that thread's own operators.
//
// The engine owns what outlasts a statement: the memory budget and the worker threads.
import { openHeap } from '../memory/kernel';
import type { PhysicalPlan } from '../planner/physical';
import { type QueryContext, setting } from '../settings';
import { maxBudget } from '../spill/budget';
import { removeScratchFiles, ScratchFile, type ScratchPlace, scratchPrefix, sweepScratchFiles } from '../spill/scratch';
import type { EngineOptions, Execution, ExecutionOptions } from './execution';
import { PlanExecution } from './plan-execution';
import { WorkerPool } from './threads/worker-pool';
import { Workspace } from './workspace';

// Every engine of a process shares one heap, whose pages are owned by job.
let enginesMade = 0;
let jobsMade = 0;

/** Runs plans. All the statements that it runs, at once or in turn, share its memory budget and its threads. */
export class Engine {
  private readonly usedPages = new Int32Array(new SharedArrayBuffer(4));
  private readonly options: EngineOptions;
  private workers: WorkerPool;
  private readonly scratch: ScratchPlace;
  private readonly lastingFiles: ScratchFile[] = [];
  private hasSwept = false;
  /** For each job that has begun, the call that ends it. */
  private readonly running = new Set<(spilled: boolean) => void>();

  constructor(options: EngineOptions) {
    this.options = { ...options, threads: Math.min(options.threads, openHeap().maxThreads) };
    this.workers = new WorkerPool(this.options);
    this.scratch = { directory: options.spillDirectory, prefix: scratchPrefix(`${enginesMade++}`) };
  }

  get memoryBudget(): number {
    return Math.min(this.options.memory, maxBudget());
  }

  /** Says that this much is likely to be read soon, so that workers can start while the statement is being planned. */
  expect(bytes: number, context: QueryContext): void {
    this.workers.prepareFor(bytes / setting(context, 'hivelet.piece.bytes'));
  }

  execute(plan: PhysicalPlan, context: QueryContext, options: ExecutionOptions = {}): Execution {
    const id = ++jobsMade;
    if (!this.hasSwept) sweepScratchFiles(this.scratch.directory);
    this.hasSwept = true;
    const { threads } = this.options;
    const refuseAll = setting(context, 'hivelet.spill.force');
    const budget = { limit: this.memoryBudget, usedPages: this.usedPages, owner: id, threads, refuseAll };
    const scratch = { ...this.scratch, prefix: `${this.scratch.prefix}-${id}` };
    const counters = new Int32Array(new SharedArrayBuffer(8));
    const job = { id, context, budget, scratch, analyze: options.analyze ?? false, counters };
    const workspace = new Workspace(job);
    const end = (spilled: boolean): void => {
      this.running.delete(end);
      workspace.close();
      this.workers.endJob(id);
      workspace.budget.freeAll();
      if (spilled) removeScratchFiles(scratch);
      this.watchExit();
    };
    return new PlanExecution(plan, workspace, options, {
      workers: this.workers,
      begin: () => {
        this.running.add(end);
        this.watchExit();
      },
      end,
    });
  }

  /** Ends the jobs that did not stop when they were cancelled. Any worker may be stuck in one, so all are replaced. */
  async abandonJobs(): Promise<void> {
    await this.workers.close();
    this.workers = new WorkerPool(this.options);
    for (const end of this.running) end(true);
  }

  close(): void {
    this.workers.close();
    for (const file of this.lastingFiles.splice(0)) file.remove();
    this.watchExit();
  }

  /** A scratch file that outlives a statement. It is removed at the latest when the engine closes. */
  newScratchFile(): ScratchFile {
    const file = new ScratchFile(this.scratch);
    this.lastingFiles.push(file);
    this.watchExit();
    return file;
  }

  /** For as long as there may be scratch files, an exit removes them. */
  private watchExit(): void {
    process.off('exit', this.removeScratch);
    if (this.running.size > 0 || this.lastingFiles.length > 0) process.on('exit', this.removeScratch);
  }

  private readonly removeScratch = (): void => removeScratchFiles(this.scratch);
}
