import type { ScalarBinding } from '../../functions/definition';
import type { Allocator } from '../../memory';
import type { Vector } from '../../vectors';
import { Batch, type BatchColumn } from '../../vectors/batch';
import { repeated, vectorOf } from '../../vectors/builder';
import type { Column, Expr, Literal } from '../expr';
import { rebind } from '../rebind';
import { argsOf } from '../walk';
import { Emitter } from './emit';
import type { CompileEnvironment } from './environment';
import { Loop, type VectorSupplier } from './loop';
import { simpleTest } from './simple-tests';
import { emitStore } from './store';
import { vectorCast } from './vector-casts';

export type { CompileEnvironment };

/** Computes a column for each of some expressions. */
export type Projection = (batch: Batch, allocator: Allocator) => Batch;

/** Gives the rows for which a condition is TRUE. */
export type Selector = (batch: Batch, allocator: Allocator) => Int32Array;

/** V8 does not optimise very long functions, so a wide select list is split over several loops. */
const EXPRS_PER_LOOP = 16;

/** Each step of an expression that is computed a column at a time holds a vector, where a loop needs only a variable. */
const MAX_VECTORIZED = 64;

/** Compiles expressions over batches that hold the given columns. */
export class Compiler {
  private readonly positions: ReadonlyMap<number, number>;
  private vectorizedCount = 0;

  constructor(
    input: readonly Column[],
    private readonly environment: CompileEnvironment,
  ) {
    this.positions = new Map(input.map(({ id }, position) => [id, position]));
  }

  positionOf({ id, name }: Column): number {
    const position = this.positions.get(id);
    if (position === undefined) throw new Error(`column ${name} (#${id}) is not in the operator's input`);
    return position;
  }

  selector(condition: Expr): Selector {
    const test = simpleTest(condition);
    if (!test) return this.selectingLoop(condition);
    const operands = this.projection(test.operands);
    let fallback: Selector | undefined;
    return (batch, allocator) => {
      const rows = test.select(operands(batch, allocator).vectors(), allocator);
      if (rows) return rows;
      fallback ??= this.selectingLoop(condition);
      return fallback(batch, allocator);
    };
  }

  private selectingLoop(condition: Expr): Selector {
    const loop = new Loop();
    const [rows, count] = [loop.hoist('rows', 'allocator.int32s(length)'), loop.counter()];
    const holds = this.emitter(loop).holds(condition);
    loop.line(`${rows}[${count}] = i; ${count} += ${holds} ? 1 : 0;`);
    return loop.compile(`${rows}.subarray(0, ${count})`);
  }

  /** A column that only passes through is not fetched. */
  projection(exprs: readonly Expr[]): Projection {
    const computed: Expr[] = [];
    const pickers = exprs.map((expr): ((batch: Batch, allocator: Allocator, results: Vector[]) => BatchColumn) => {
      if (expr.kind === 'column') {
        const position = this.positionOf(expr);
        return (batch) => batch.columns[position];
      }
      if (expr.kind === 'literal') return repeater(expr);
      const vectorized = this.vectorizedFormOf(expr);
      if (vectorized) return this.supplierOf(expr, vectorized);
      const index = computed.push(expr) - 1;
      return (_batch, _allocator, results) => results[index];
    });
    const loops = Array.from({ length: Math.ceil(computed.length / EXPRS_PER_LOOP) }, (_, index) =>
      this.loopOf(computed.slice(index * EXPRS_PER_LOOP, (index + 1) * EXPRS_PER_LOOP)),
    );
    return (batch, allocator) => {
      const results = loops.flatMap((loop) => loop(batch, allocator));
      return new Batch(
        batch.length,
        pickers.map((pick) => pick(batch, allocator, results)),
      );
    };
  }

  private loopOf(exprs: readonly Expr[]): (batch: Batch, allocator: Allocator) => Vector[] {
    const loop = new Loop();
    const emitter = this.emitter(loop);
    return loop.compile(`[${exprs.map((expr) => emitStore(expr, loop, emitter)).join(', ')}]`);
  }

  private emitter(loop: Loop): Emitter {
    const { environment } = this;
    return new Emitter(loop, {
      context: environment.context,
      notice: (topic, rank, message) => environment.notice(topic, rank, message),
      supplierOf: (expr, vectorized) => this.supplierOf(expr, vectorized),
    });
  }

  private vectorizedFormOf(expr: Expr): ScalarBinding['vectorized'] {
    const { environment } = this;
    if ((expr.kind !== 'cast' && expr.kind !== 'call') || this.vectorizedCount >= MAX_VECTORIZED) return undefined;
    const form =
      expr.kind === 'cast' ? vectorCast(expr, environment) : rebind('scalar', expr, environment.context).vectorized;
    if (form) this.vectorizedCount++;
    return form;
  }

  private supplierOf(expr: Expr, vectorized?: ScalarBinding['vectorized']): VectorSupplier {
    if (!vectorized) {
      const position = this.positionOf(expr as Column);
      return (batch) => batch.vector(position);
    }
    const args = this.projection(argsOf(expr));
    return (batch, allocator) => vectorized(args(batch, allocator).vectors(), allocator);
  }
}

function repeater({ type, value }: Literal): VectorSupplier {
  const single = vectorOf(type, [value]);
  return (batch, allocator) => repeated(single, batch.length, allocator);
}
