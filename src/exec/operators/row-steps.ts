import { and, type Column, conjuncts, type Expr } from '../../expr/expr';
import { columnsIn } from '../../expr/walk';
import type { Batch } from '../../vectors/batch';
import type { Step } from '../operator';
import type { Workspace } from '../workspace';

/** Terms are tested in turn, and a column that only a later one reads is converted for the surviving rows alone. */
export function filterStep(condition: Expr, input: readonly Column[], workspace: Workspace): Step {
  const rounds: Expr[][] = [];
  const read = new Set<number>();
  for (const term of conjuncts(condition)) {
    const known = read.size;
    for (const { id } of columnsIn([term])) read.add(id);
    if (rounds.length === 0 || read.size > known) rounds.push([]);
    rounds[rounds.length - 1].push(term);
  }
  const evaluator = workspace.evaluator(input);
  const selectors = rounds.map((terms) => evaluator.selector(and(terms)));
  const arena = workspace.arena();
  return {
    push(batch) {
      arena.reset();
      let kept = batch;
      for (const select of selectors) {
        const rows = select(kept, arena);
        if (rows.length === 0) return [];
        if (rows.length < kept.length) kept = kept.take(rows, arena);
      }
      return [kept];
    },
  };
}

/** One batch for each list of expressions: SEL has one list, and the expansion for grouping sets has several. */
export function projectionStep(
  lists: readonly (readonly Expr[])[],
  input: readonly Column[],
  workspace: Workspace,
): Step {
  const evaluator = workspace.evaluator(input);
  const projections = lists.map((exprs) => evaluator.projection(exprs));
  const arena = workspace.arena();
  return {
    *push(batch) {
      for (const project of projections) yield project(batch, arena.reset());
    },
  };
}

export class LimitStep implements Step {
  constructor(
    private readonly offset: number,
    private readonly count: number,
    private readonly progress: { rowsLimited: number },
  ) {}

  get satisfied(): boolean {
    return this.progress.rowsLimited >= this.offset + this.count;
  }

  push(batch: Batch): Batch[] {
    const start = Math.max(0, this.offset - this.progress.rowsLimited);
    const end = Math.min(batch.length, this.offset + this.count - this.progress.rowsLimited);
    this.progress.rowsLimited += batch.length;
    return start < end ? [batch.slice(start, end)] : [];
  }
}
