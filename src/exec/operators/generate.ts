import type { Column } from '../../expr/expr';
import { rebind } from '../../expr/rebind';
import type { GenerateOperator } from '../../planner/physical';
import { INT } from '../../types';
import type { Value } from '../../types/values';
import { Int32Vector } from '../../vectors';
import { ArrayVector } from '../../vectors/array-vector';
import { Batch } from '../../vectors/batch';
import { valuesOf } from '../../vectors/strings';
import { type Step, typesOf } from '../operator';
import type { Workspace } from '../workspace';

/** UDTF: each input row, beside each row that a table function makes of it. */
export function generateStep(op: GenerateOperator, input: readonly Column[], workspace: Workspace): Step {
  const { rows: generate, unnests } = rebind('table', op, workspace.context);
  const evaluate = workspace.compiler(input).projection(op.args);
  const types = typesOf(op.columns.slice(input.length));
  const padding: readonly Value[] = types.map(() => null);
  const [inputArena, outputArena] = [workspace.arena(), workspace.arena()];

  function* rowByRow(batch: Batch, args: Batch): Generator<Batch> {
    const columns = args.vectors().map(valuesOf);
    const sources: number[] = [];
    const made: (readonly Value[])[] = [];
    const output = (): Batch => {
      const { columns } = Batch.fromRows(types, made.splice(0), outputArena.reset());
      return batch.take(Int32Array.from(sources.splice(0)), outputArena).beside(columns);
    };
    for (let row = 0; row < batch.length; row++) {
      let madeAny = false;
      for (const values of generate(...(columns.map((column) => column[row]) as never[]))) {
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

  function* unnest(batch: Batch, arrays: ArrayVector): Generator<Batch> {
    for (const { rows, places } of arrays.unnest(workspace.batchRows, inputArena)) {
      const elements = arrays.elements.gather(places, outputArena.reset());
      const positions = (): Int32Vector => {
        const values = outputArena.int32s(rows.length);
        for (let i = 0; i < rows.length; i++) values[i] = places[i] - arrays.starts[rows[i]];
        return new Int32Vector(INT, values);
      };
      yield batch.take(rows, outputArena).beside(types.length === 2 ? [positions(), elements] : [elements]);
    }
  }

  return {
    push(batch) {
      const args = evaluate(batch, inputArena.reset());
      const arrays = unnests && args.vector(0);
      const needsNoPadding = ({ starts, ends }: ArrayVector): boolean =>
        !op.outer || starts.every((start, row) => start < ends[row]);
      return arrays instanceof ArrayVector && needsNoPadding(arrays) ? unnest(batch, arrays) : rowByRow(batch, args);
    },
  };
}
