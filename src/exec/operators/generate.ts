import type { Column } from '../../expr/expr';
import { rebind } from '../../expr/rebind';
import type { GenerateOperator } from '../../planner/physical';
import type { Value } from '../../types/values';
import type { SpanVector } from '../../vectors';
import { Batch } from '../../vectors/batch';
import { readerOf } from '../../vectors/row-values';
import { type Step, typesOf } from '../operator';
import type { Workspace } from '../workspace';
import { Unnester } from './unnest';

/** Hive's UDTF operator. It gives each input row beside each row that a table function makes of it. */
export function generateStep(op: GenerateOperator, input: readonly Column[], workspace: Workspace): Step {
  const { rows: generate, unnests, vectorized } = rebind('table', op, workspace.context);
  const evaluate = workspace.evaluator(input).projection(op.args);
  const types = typesOf(op.columns.slice(input.length));
  const padding: readonly Value[] = types.map(() => null);
  const [inputArena, outputArena] = [workspace.arena(), workspace.arena()];
  const unnester = unnests && new Unnester(unnests, op.outer, workspace);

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

  return {
    push(batch) {
      const args = evaluate(batch, inputArena.reset());
      const columns = vectorized?.(args.vectors(), inputArena);
      if (columns) return [batch.beside(columns)];
      return unnester?.unnest(batch, args.vector(0) as SpanVector) ?? rowByRow(batch, args);
    },
  };
}
