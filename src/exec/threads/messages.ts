import type { StageOutcome } from '../driver';
import type { ResultChunk } from '../operators/deliver';
import type { Stage } from '../stage';
import type { Job } from '../workspace';

export type ToWorker =
  | { readonly kind: 'stage'; readonly stageId: number; readonly job: Job; readonly stage: Stage }
  // The client has taken the oldest chunk that this worker sent for the stage.
  | { readonly kind: 'taken'; readonly stageId: number }
  | { readonly kind: 'jobEnded'; readonly jobId: number };

export type FromWorker =
  // Node has loaded all that it needs for this thread.
  | { readonly kind: 'started' }
  // It is about to make something that the main thread must remove if a signal ends the process.
  | { readonly kind: 'expectCleanup' }
  | { readonly kind: 'chunk'; readonly stageId: number; readonly chunk: ResultChunk }
  | { readonly kind: 'outcome'; readonly stageId: number; readonly outcome: StageOutcome };
