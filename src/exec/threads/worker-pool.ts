// Threads share the heap, but no JavaScript objects. So the main thread sends each worker a stage as plain data
// (`./messages`), and the worker builds its own operators from it (`./worker`). Rows pass between them as places in the
// heap.
import { Worker } from 'node:worker_threads';
import { packagePath } from '../../assets';
import { HiveletError } from '../../errors';
import { expectCleanup } from '../../errors/interruption';
import { ownerOfThread } from '../../memory/addresses';
import { heap, openHeap, type Thread } from '../../memory/kernel';
import { runStage, type StageOutcome } from '../driver';
import type { EngineOptions } from '../execution';
import type { ResultChunk } from '../operators/deliver';
import type { Stage } from '../stage';
import { StageControl } from '../stage-control';
import { CANCELLED, type Job, type Workspace } from '../workspace';
import type { FromWorker, ToWorker } from './messages';
import { restrainOptimiser } from './optimiser';

/** Takes a chunk, and fulfils the promise once the client has had it. */
export type ChunkReceiver = (chunk: ResultChunk) => Promise<void>;

/** Starting a worker costs about as much as scanning this many pieces. */
export const PIECES_WORTH_A_WORKER = 16;

interface StageOptions {
  /** Whether workers may take part. */
  readonly isShared: boolean;
  readonly receive: ChunkReceiver;
  /** What the main thread has to do before it takes part itself. */
  readonly prepare?: () => Promise<void>;
}

interface RunningStage {
  readonly job: Job;
  readonly receive: ChunkReceiver;
  readonly outcomes: StageOutcome[];
  crash?: Error;
  preparationFailure?: Error;
  wake?: () => void;
}

let workersMade = 0;

/** The main thread and its workers. All of them run the same stage, each taking the next piece when it is free. */
export class WorkerPool {
  private workers: Worker[] = [];
  private readonly running = new Map<number, RunningStage>();
  private stagesStarted = 0;
  private workersStarted = 0;

  constructor(private readonly options: Pick<EngineOptions, 'threads' | 'runsPlugins'>) {}

  /** Starts the workers if that much work is worth it. It does not wait: a worker joins in when it is ready. */
  prepareFor(pieces: number): void {
    const { threads, runsPlugins } = this.options;
    if (pieces < PIECES_WORTH_A_WORKER) return;
    if (threads === 1) restrainOptimiser();
    while (this.workers.length < threads - 1) {
      const workerData: Thread = { id: ++workersMade, runtime: openHeap() };
      const worker = new Worker(packagePath('bin/worker.js'), {
        workerData,
        execArgv: [],
        // Without this limit, V8 would set aside half a gigabyte of addresses for each worker's machine code.
        resourceLimits: { codeRangeSizeMb: 64 },
        // Any thread may read a scratch file by its descriptor, so none belongs to the worker that opened it.
        trackUnmanagedFds: false,
        // Only a plugin might print, and passing a worker's output on takes milliseconds to set up.
        stdout: !runsPlugins,
        stderr: !runsPlugins,
      });
      worker.on('message', (message: FromWorker) => this.receive(message, worker));
      worker.on('error', (error) => this.crash(error, worker));
      const owner = ownerOfThread(workerData.id);
      worker.on('exit', () => heap.freeAllOf(owner));
      worker.unref();
      this.workers.push(worker);
    }
  }

  /** Gives the outcome of each thread that took part. */
  async run(stage: Stage, workspace: Workspace, { isShared, receive, prepare }: StageOptions): Promise<StageOutcome[]> {
    if (!isShared || this.workers.length === 0) {
      await prepare?.();
      return [await runStage(stage, workspace, receive)];
    }
    const { job } = workspace;
    const stageId = this.stagesStarted++;
    const running: RunningStage = { job, receive, outcomes: [] };
    this.running.set(stageId, running);
    for (const worker of this.workers) worker.ref();
    this.broadcast({ kind: 'stage', stageId, job, stage });

    await prepare?.().catch((error) => {
      running.preparationFailure = error;
      Atomics.store(job.counters, CANCELLED, 1);
    });
    const own = await runStage(stage, workspace, receive);
    const helpers = new StageControl(stage.control, job.counters).close();
    while (running.outcomes.length < helpers && !running.crash) {
      await new Promise<void>((wake) => {
        running.wake = wake;
      });
    }
    this.running.delete(stageId);
    if (this.running.size === 0) for (const worker of this.workers) worker.unref();
    const failure = running.crash ?? running.preparationFailure;
    if (failure) throw failure;
    return [own, ...running.outcomes];
  }

  endJob(jobId: number): void {
    this.broadcast({ kind: 'jobEnded', jobId });
  }

  /** Resolves once no worker runs. */
  async close(): Promise<void> {
    await Promise.all(this.workers.splice(0).map((worker) => worker.terminate()));
  }

  private broadcast(message: ToWorker): void {
    for (const worker of this.workers) worker.postMessage(message);
  }

  private receive(message: FromWorker, worker: Worker): void {
    if (message.kind === 'started') {
      if (++this.workersStarted === this.options.threads - 1) restrainOptimiser();
      return;
    }
    if (message.kind === 'expectCleanup') {
      expectCleanup();
      return;
    }
    const { stageId } = message;
    const running = this.running.get(stageId);
    if (message.kind === 'chunk') {
      running?.receive(message.chunk).then(() => worker.postMessage({ kind: 'taken', stageId } satisfies ToWorker));
    } else {
      running?.outcomes.push(message.outcome);
      running?.wake?.();
    }
  }

  private crash(error: NodeJS.ErrnoException, worker: Worker): void {
    this.workers = this.workers.filter((other) => other !== worker);
    const isOutOfMemory = error.code === 'ERR_WORKER_OUT_OF_MEMORY';
    for (const running of this.running.values()) {
      running.crash = isOutOfMemory ? new HiveletError('limit', 'a value outgrew the memory of its thread') : error;
      Atomics.store(running.job.counters, CANCELLED, 1);
      running.wake?.();
    }
  }
}
