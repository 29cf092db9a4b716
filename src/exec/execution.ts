import type { RowEncoding } from '../formats/output/encoding';
import type { Skipped } from '../planner/physical';
import type { Pipe } from '../sources/pipe';
import type { Value } from '../types/values';
import type { Batch } from '../vectors/batch';

export interface EngineOptions {
  /** The budget for all running statements together, in bytes. */
  readonly memory: number;
  readonly threads: number;
  readonly spillDirectory: string;
  readonly runsPlugins: boolean;
}

export interface ExecutionOptions {
  /** The pipes that the plan reads, by path. */
  readonly pipes?: ReadonlyMap<string, Pipe>;
  readonly signal?: AbortSignal;
  /** Where an earlier run of the same fetch task met a `TypeMisfit`. */
  readonly resumeAt?: FetchPosition;
  /** Whether to measure the time that each operator takes. */
  readonly analyze?: boolean;
  readonly onNotice?: (message: string) => void;
}

/** How far a fetch task has delivered. */
export interface FetchPosition {
  readonly piece: number;
  /** What the readers of each file had come to share, such as where their splits' rows start. */
  readonly shared?: readonly unknown[];
  /** How many rows have been read from that piece. */
  readonly rowsRead: number;
  /** How many rows have reached the LIMIT operator, from all pieces so far. */
  readonly rowsLimited: number;
}

export interface WrittenFile {
  readonly path: string;
  /** The values of the dynamic partition columns. */
  readonly partition: readonly Value[];
  readonly bucket?: number;
  readonly rows: number;
}

export interface OperatorStatistics {
  rows: number;
  spilledBytes: number;
  milliseconds: number;
  peakBytes: number;
  readonly skipped: Skipped;
}

/** One run of a plan. Call one of `batches`, `encoded` and `write`. Its scratch files go when that ends, however it ends. */
export interface Execution {
  /** The result. Each batch is valid until the next is asked for. */
  batches(): AsyncGenerator<Batch>;
  /** The result as text, without a header, encoded on all threads. Each chunk is valid until the next is asked for. */
  encoded(encoding: RowEncoding): AsyncGenerator<{ readonly bytes: Uint8Array; readonly rows: number }>;
  /** Writes each output's files, unsynced, into the folder given for it, and lists them in the order of their rows. */
  write(folders: readonly string[]): Promise<WrittenFile[][]>;
  /** Input bytes read so far, and in all. */
  progress(): { readonly done: number; readonly total: number };
  readonly position: FetchPosition;
  /** The statistics of each operator, by its id. They are complete once the run has ended. */
  readonly statistics: ReadonlyMap<string, OperatorStatistics>;
}
