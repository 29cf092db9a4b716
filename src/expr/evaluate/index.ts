// Expressions are evaluated a column at a time. Each node of the tree becomes a function from a batch to a column, so the
// cost of walking the tree is paid once a batch, and no code is generated.
//
// Every function, cast and comparison has one plain definition, on single values, and may add a kernel for whole vectors
// (`./operation`). CASE, AND and OR evaluate each part on only the rows that reach it (`./branches`). Constant folding is
// this same evaluator, run on a batch of one row.
import { type Allocator, Arena, unpooled } from '../../memory';
import type { QueryContext } from '../../settings';
import type { Value } from '../../types/values';
import { ConstantVector } from '../../vectors';
import { BATCH_ROWS, Batch, type BatchColumn } from '../../vectors/batch';
import { BatchBuilder } from '../../vectors/batch-builder';
import type { Column, Expr } from '../expr';
import { isVolatileCall, rebind } from '../rebind';
import { argsOf, columnsIn } from '../walk';
import { caseNode, coalesceNode, junctionNode } from './branches';
import { castOperation } from './casts';
import { comparisonOperation, membershipOperation } from './comparisons';
import { iterationNode } from './lambdas';
import { type ColumnScope, type Evaluation, type EvaluationEnvironment, type Selector, toVector } from './node';
import { operationNode } from './operation';
import { selectorOf } from './selection';

export type { Selector };

/** Computes a column for each of some expressions. */
export type Projection = (batch: Batch, allocator: Allocator) => Batch;

/** Each node may hold a vector, so a very large expression takes its batch a slice at a time, to hold this many values. */
const MAX_LIVE_VALUES = 2 ** 20;
const MIN_SLICE_ROWS = 64;

const nodeCount = (exprs: readonly Expr[]): number => exprs.reduce((sum, expr) => sum + 1 + nodeCount(argsOf(expr)), 0);

/** For a batch of some length, how many rows to take at a time. A long batch is cut into no more slices than a usual one. */
function slicingFor(exprs: readonly Expr[]): (length: number) => number {
  const rows = Math.max(MIN_SLICE_ROWS, Math.floor(MAX_LIVE_VALUES / nodeCount(exprs)));
  return (length) => rows * Math.max(1, Math.ceil(length / BATCH_ROWS));
}

/** Prepares expressions over batches that hold the given columns. */
export class Evaluator implements ColumnScope {
  private readonly positions: ReadonlyMap<number, number>;

  constructor(
    input: readonly Column[],
    private readonly environment: EvaluationEnvironment,
  ) {
    this.positions = new Map(input.map(({ id }, position) => [id, position]));
  }

  /** Gives the rows for which a condition is TRUE. */
  selector(condition: Expr): Selector {
    const select = selectorOf(condition, this);
    const sliceRowsFor = slicingFor([condition]);
    return (batch, allocator) => {
      const sliceRows = sliceRowsFor(batch.length);
      if (batch.length > 0 && batch.length <= sliceRows) return select(batch, allocator);
      const kept = allocator.int32s(batch.length);
      let count = 0;
      for (const { slice, start, scratch } of slicesOf(batch, sliceRows, allocator)) {
        for (const row of select(slice, scratch)) kept[count++] = start + row;
      }
      return kept.subarray(0, count);
    };
  }

  /** A column that only passes through is not fetched. */
  projection(exprs: readonly Expr[]): Projection {
    const computed = exprs.filter((expr) => expr.kind !== 'column' && expr.kind !== 'literal');
    const compute = this.computation(computed);
    const positions = exprs.map((expr) => (expr.kind === 'column' ? this.positionOf(expr) : -1));
    return (batch, allocator) => {
      const results = compute(batch, allocator);
      let next = 0;
      const columns = exprs.map((expr, index): BatchColumn => {
        if (expr.kind === 'literal') return new ConstantVector(expr.type, expr.value, batch.length, allocator);
        return expr.kind === 'column' ? batch.columns[positions[index]] : results[next++];
      });
      return new Batch(batch.length, columns);
    };
  }

  node(expr: Expr): Evaluation {
    const { environment } = this;
    const args = (): Evaluation[] => argsOf(expr).map((arg) => this.node(arg));
    switch (expr.kind) {
      case 'column': {
        const position = this.positionOf(expr);
        return (batch) => batch.encoded(position);
      }
      case 'literal':
        return (batch, allocator) => new ConstantVector(expr.type, expr.value, batch.length, allocator);
      case 'call':
        return operationNode(rebind('scalar', expr, environment.context), args(), isVolatileCall(expr));
      case 'cast':
        return operationNode(castOperation(expr, environment), args());
      case 'comparison':
        return operationNode(comparisonOperation(expr), args());
      case 'in':
        return operationNode(membershipOperation(expr), args());
      case 'and':
      case 'or':
        return junctionNode(expr, this);
      case 'case':
        return caseNode(expr, this);
      case 'coalesce':
        return coalesceNode(expr, this);
      case 'iteration':
        return iterationNode(expr, this);
      case 'lambda':
      case 'parameter':
        throw new Error(`the plan has a ${expr.kind} outside an iteration`);
    }
  }

  arena(): Arena | undefined {
    return this.environment.arena?.();
  }

  over(columns: readonly Column[]): Evaluator {
    return new Evaluator(columns, this.environment);
  }

  narrowedTo(expr: Expr): { scope: ColumnScope; positions: number[] } {
    const columns = columnsIn([expr]);
    return {
      scope: new Evaluator(columns, this.environment),
      positions: columns.map((column) => this.positionOf(column)),
    };
  }

  private computation(exprs: readonly Expr[]): (batch: Batch, allocator: Allocator) => readonly BatchColumn[] {
    const nodes = exprs.map((expr) => this.node(expr));
    const types = exprs.map(({ type }) => type);
    const sliceRowsFor = slicingFor(exprs);
    const compute = (batch: Batch, allocator: Allocator): BatchColumn[] =>
      nodes.map((node, index) => toVector(node(batch, allocator), types[index], batch.length, allocator));
    return (batch, allocator) => {
      const sliceRows = sliceRowsFor(batch.length);
      if (batch.length > 0 && batch.length <= sliceRows) return compute(batch, allocator);
      const results = new BatchBuilder(types, allocator);
      for (const column of results.columns) column.reserve(batch.length);
      for (const { slice, scratch } of slicesOf(batch, sliceRows, allocator)) {
        results.append(new Batch(slice.length, compute(slice, scratch)));
      }
      return results.batch().columns;
    };
  }

  private positionOf({ id, name }: Column): number {
    const position = this.positions.get(id);
    if (position === undefined) throw new Error(`column ${name} (#${id}) is not in the operator's input`);
    return position;
  }
}

/** What is made for one slice is overwritten by the next. */
function* slicesOf(
  batch: Batch,
  rows: number,
  allocator: Allocator,
): Generator<{ slice: Batch; start: number; scratch: Allocator }> {
  const scratch = new Arena(allocator);
  for (let start = 0; start < batch.length; start += rows) {
    yield { slice: batch.slice(start, Math.min(batch.length, start + rows)), start, scratch: scratch.reset() };
  }
}

/** The value of an operation on constants. They stay constant vectors throughout, so no memory is needed. */
export function constantValueOf(expr: Expr, context: QueryContext): Value {
  const node = new Evaluator([], { context, notice: () => undefined }).node(expr);
  return (node(new Batch(1, []), unpooled) as ConstantVector).value;
}
