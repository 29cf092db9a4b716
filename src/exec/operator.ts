import type { Column } from '../expr/expr';
import type { DataType } from '../types';
import type { Batch, Flow } from '../vectors/batch';

// Every operator is a source, a step or a sink. All are synchronous, and know nothing of threads. Work is divided into
// pieces, such as a megabyte of a file or one range of sorted keys, and each thread has its own set of operators.
// An operator that works for long without a row to give yields an empty batch, so that the driver can check for
// cancellation and let the event loop run.

export interface Source {
  read(piece: number): Flow;
  close?(): void;
}

export interface Step {
  push(batch: Batch): Flow;
  /** Gives whatever it has held back. Nothing is held from one piece to the next. */
  endPiece?(): Flow;
  /** Whether the step wants no more rows, as when a LIMIT has been reached. */
  readonly satisfied?: boolean;
}

/** What a sink yields: a promise to wait for, or nothing, which only lets the driver check for cancellation. */
export type Pauses<Result = void> = Generator<Promise<unknown> | undefined, Result>;

export interface Sink<Result> {
  push(batch: Batch, piece: number): Pauses | undefined;
  /** Called when the source is about to wait, and when a piece has ended. */
  flush?(piece: number, pieceEnded: boolean): Pauses | undefined;
  /** The result is plain data, which goes to the main thread. */
  finish(): Pauses<Result>;
}

/** For a sink that can finish without a pause. */
export function* atOnce<Result>(result: Result): Pauses<Result> {
  yield;
  return result;
}

export const typesOf = (columns: readonly Column[]): DataType[] => columns.map((column) => column.type);
