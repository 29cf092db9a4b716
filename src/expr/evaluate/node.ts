import type { Allocator, Arena } from '../../memory';
import type { QueryContext } from '../../settings';
import type { DataType } from '../../types';
import type { EncodedVector, Vector } from '../../vectors';
import type { Batch } from '../../vectors/batch';
import { flatten } from '../../vectors/encoded';
import { type ValueReader, vectorFromReader } from '../../vectors/row-values';
import type { Column, Expr } from '../expr';

export interface EvaluationEnvironment {
  readonly context: QueryContext;
  /** Tells the user something once: of one topic, the lowest rank is shown. */
  notice(topic: string, rank: number, message: () => string): void;
  /** For what is remembered from one batch to the next. Without it, nothing is. */
  arena?(): Arena;
}

/**
 * What a node gives: a vector, or a reader that computes each row when it is asked. A chain of plain definitions passes
 * readers along, so a string goes from one function to the next without becoming bytes in between.
 * Whoever takes a reader must read each row once, in order.
 */
export type Operand = EncodedVector | ValueReader;

/** Evaluates one expression, on a batch that is not empty. */
export type Evaluation = (batch: Batch, allocator: Allocator) => Operand;

/** Gives the rows for which a condition is TRUE, in order. */
export type Selector = (batch: Batch, allocator: Allocator) => Int32Array;

/** Makes the nodes of expressions over one list of columns. */
export interface ColumnScope {
  node(expr: Expr): Evaluation;
  projection(exprs: readonly Expr[]): (batch: Batch, allocator: Allocator) => Batch;
  arena(): Arena | undefined;
  /** A scope for batches of other columns. */
  over(columns: readonly Column[]): ColumnScope;
  /** A scope of only the columns that the expression reads, and where those are in this one. */
  narrowedTo(expr: Expr): { scope: ColumnScope; positions: number[] };
}

export function toVector(operand: Operand, type: DataType, length: number, allocator: Allocator): EncodedVector {
  return typeof operand === 'function' ? vectorFromReader(type, length, operand, allocator) : operand;
}

export function toFlatVector(operand: Operand, type: DataType, length: number, allocator: Allocator): Vector {
  return flatten(toVector(operand, type, length, allocator));
}

/** Prepares an expression to run on chosen rows of a batch, which must be in order. Only its own columns are taken. */
export function onChosenRows<Result>(
  expr: Expr,
  outer: ColumnScope,
  prepare: (scope: ColumnScope) => (batch: Batch, allocator: Allocator) => Result,
): (batch: Batch, rows: Int32Array, allocator: Allocator) => Result {
  const { scope, positions } = outer.narrowedTo(expr);
  const run = prepare(scope);
  return (batch, rows, allocator) => {
    const columns = batch.pick(positions);
    return run(rows.length === batch.length ? columns : columns.take(rows, allocator), allocator);
  };
}
