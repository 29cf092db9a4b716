import { Evaluator } from '../../expr/evaluate';
import { and, conjuncts, type Expr, or, TRUE } from '../../expr/expr';
import { isVolatile } from '../../expr/rebind';
import { readsOnly } from '../../expr/walk';
import { Arena } from '../../memory';
import { threadMemory } from '../../memory/addresses';
import type { QueryContext } from '../../settings';
import { narrowed, type PartitionFilter } from '../../sources/table-source';
import { BATCH_ROWS, Batch } from '../../vectors/batch';
import { partitionPredicate } from '../partition-predicate';
import type { Filter, Plan, Scan } from '../plan';
import { columnOf, idsOf, mapInputs } from '../tree';
import { mapTrees, type Rule } from './rule';

const arena = new Arena(threadMemory);

/** Tests a table's filter on its partitions' values, so that the files of those that fail are never even listed. */
export const prunePartitions: Rule = (plan, context) => {
  const visit = (node: Plan): Plan => {
    if (node.kind === 'filter' && node.input.kind === 'scan') return prune(node, node.input, context);
    return node.kind === 'scan' ? { ...node, source: narrowed(node.source) } : mapInputs(node, visit);
  };
  return mapTrees(plan, visit);
};

function prune({ condition }: Filter, scan: Scan, context: QueryContext): Plan {
  const keys = scan.columns.flatMap(({ column, source }) =>
    source.kind === 'partition' ? [{ column, index: source.index }] : [],
  );
  const ids = idsOf(keys.map(columnOf));
  const isDecided = (term: Expr): boolean => readsOnly(term, ids) && !isVolatile(term);
  // The parts that read other columns are taken as TRUE, so a partition is dropped only if none of its rows can pass.
  const relaxed = (expr: Expr): Expr => {
    if (expr.kind === 'and') return and(expr.args.map(relaxed));
    if (expr.kind !== 'or') return isDecided(expr) ? expr : TRUE;
    const branches = expr.args.map(relaxed);
    return branches.includes(TRUE) ? TRUE : or(branches);
  };

  const test = relaxed(condition);
  const filter: PartitionFilter = (partitions) => {
    const select = new Evaluator(keys.map(columnOf), { context, notice: () => undefined }).selector(test);
    const types = keys.map(({ column }) => column.type);
    return Array.from({ length: Math.ceil(partitions.length / BATCH_ROWS) }).flatMap((_, part) => {
      const some = partitions.slice(part * BATCH_ROWS, (part + 1) * BATCH_ROWS);
      const values = Batch.fromRows(
        types,
        some.map((partition) => keys.map(({ index }) => partition.values[index])),
      );
      return Array.from(select(values, arena.reset()), (row) => some[row]);
    });
  };
  const source = test === TRUE ? narrowed(scan.source) : narrowed(scan.source, filter, partitionPredicate(test, scan));
  const input = { ...scan, source };
  const rest = conjuncts(condition).filter((term) => !isDecided(term));
  return rest.length > 0 ? { kind: 'filter', input, condition: and(rest) } : input;
}
