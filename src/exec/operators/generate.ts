import type { Column } from '../../expr/expr';
import { rebind } from '../../expr/rebind';
import type { GenerateOperator } from '../../planner/physical';
import { INT } from '../../types';
import type { Value } from '../../types/values';
import { Int32Vector, type SpanVector, type StructVector } from '../../vectors';
import { Batch } from '../../vectors/batch';
import { readerOf } from '../../vectors/row-values';
import { type Step, typesOf } from '../operator';
import type { Workspace } from '../workspace';

/** Hive's UDTF operator. It gives each input row beside each row that a table function makes of it. */
export function generateStep(op: GenerateOperator, input: readonly Column[], workspace: Workspace): Step {
  const { rows: generate, unnests, vectorized } = rebind('table', op, workspace.context);
  const evaluate = workspace.evaluator(input).projection(op.args);
  const types = typesOf(op.columns.slice(input.length));
  const padding: readonly Value[] = types.map(() => null);
  const [inputArena, outputArena] = [workspace.arena(), workspace.arena()];

  function* rowByRow(batch: Batch, args: Batch): Generator<Batch> {
    const columns = args.columns.map((_, index) => readerOf(args.encoded(index), inputArena));
    const sources: number[] = [];
    const made: (readonly Value[])[] = [];
    const output = (): Batch => {
      const { columns } = Batch.fromRows(types, made.splice(0), outputArena.reset());
      return batch.take(Int32Array.from(sources.splice(0)), outputArena).beside(columns);
    };
    for (let row = 0; row < batch.length; row++) {
      let madeAny = false;
      for (const values of generate(...(columns.map((read) => read(row)) as never[]))) {
        madeAny = true;
        sources.push(row);
        if (made.push(values) === workspace.batchRows) yield output();
      }
      if (madeAny || !op.outer) continue;
      sources.push(row);
      if (made.push(padding) === workspace.batchRows) yield output();
    }
    yield output();
  }

  /** The items stay in their child vectors, and are only pointed to. */
  function itemRows(batch: Batch, spans: SpanVector, rows: Int32Array, places: Int32Array): Batch {
    const arena = outputArena.reset();
    const items = new Batch(spans.children[0].length, spans.children);
    const { columns } = (unnests === 'fields' ? (spans.children[0] as StructVector).fields : items).take(places, arena);
    if (unnests !== 'positions') return batch.take(rows, arena).beside(columns);
    const positions = arena.int32s(rows.length);
    for (let i = 0; i < rows.length; i++) positions[i] = places[i] - spans.starts[rows[i]];
    return batch.take(rows, arena).beside([new Int32Vector(INT, positions), ...columns]);
  }

  function* unnest(batch: Batch, spans: SpanVector): Generator<Batch> {
    const { starts, ends } = spans;
    const limit = workspace.batchRows;
    const [rows, places] = [inputArena.int32s(limit), inputArena.int32s(limit)];
    let count = 0;
    for (let row = 0; row < batch.length; row++) {
      for (let place = starts[row]; place < ends[row]; place++) {
        rows[count] = row;
        places[count++] = place;
        if (count < limit) continue;
        yield itemRows(batch, spans, rows, places);
        count = 0;
      }
    }
    if (count > 0) yield itemRows(batch, spans, rows.subarray(0, count), places.subarray(0, count));
  }

  return {
    push(batch) {
      const args = evaluate(batch, inputArena.reset());
      const columns = vectorized?.(args.vectors(), inputArena);
      if (columns) return [batch.beside(columns)];
      const spans = unnests && (args.vector(0) as SpanVector);
      const needsPadding = op.outer && spans?.starts.some((start, row) => start === spans.ends[row]);
      return spans && !needsPadding ? unnest(batch, spans) : rowByRow(batch, args);
    },
  };
}
