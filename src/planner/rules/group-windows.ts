import { and, type Column, compare, type Expr } from '../../expr/expr';
import { takesAnyOrder } from '../../expr/rebind';
import { substitute } from '../../expr/walk';
import { functionsOf } from '../../functions/registry';
import type { QueryContext } from '../../settings';
import { isComplex, isFloating } from '../../types';
import { Estimator, keysOf } from '../estimate';
import type { Assignment, ColumnIds, Plan, Window, WindowCall } from '../plan';
import { columnOf, keyColumnsOf, outputOf, passThrough, rewriteUp } from '../tree';
import { inReadingOrder, type Rule } from './rule';

/** A smaller input is sorted quickly enough, and then comes out in the order that Hive gives it. */
const MIN_ROWS = 100_000;
/** Small partitions are many, and a table of them all is no cheaper than a sort. */
const MIN_ROWS_PER_PARTITION = 100;

/**
 * Computes `sum(x) over (partition by k)`, which has no order, as a GROUP BY of `k` that is joined back to the rows.
 * The rows are stored once and read twice, on all threads, and are never sorted.
 */
export const groupWindows: Rule = (plan, context) => {
  const shared = [...plan.shared];
  const estimator = new Estimator(shared);
  const rewrite = (tree: Plan): Plan =>
    rewriteUp(tree, (node) =>
      node.kind === 'window' && isGrouping(node, context) && hasLargePartitions(node, estimator)
        ? joinedToGroups(node, shared, plan.columnIds)
        : node,
    );
  for (const [index, tree] of plan.shared.entries()) shared[index] = rewrite(tree);
  const outputs = plan.outputs.map((output) => ({ ...output, input: rewrite(output.input) }));
  return shared.length === plan.shared.length ? plan : inReadingOrder({ ...plan, shared, outputs });
};

function hasLargePartitions({ input, partitionBy }: Window, estimator: Estimator): boolean {
  const estimate = estimator.of(input);
  return estimate.rows >= Math.max(MIN_ROWS, MIN_ROWS_PER_PARTITION * keysOf(partitionBy, estimate).distinct);
}

function isGrouping({ partitionBy, orderBy, calls }: Window, context: QueryContext): boolean {
  const isPlainAggregate = (call: WindowCall): boolean => {
    if (functionsOf(context).find(call.name)?.kind !== 'aggregate') return false;
    const { start, end } = call.frame;
    return start === -end && end === Number.POSITIVE_INFINITY && takesAnyOrder(call, context);
  };
  // A join and a sort need not agree on which doubles, or which nested values, are equal.
  const isPlainKey = ({ type }: Expr): boolean => !isFloating(type) && !isComplex(type);
  return orderBy.length === 0 && partitionBy.every(isPlainKey) && calls.every(isPlainAggregate);
}

/** Adds the window's input, with a column for each of its keys, to the shared results. */
function joinedToGroups({ input, partitionBy, calls }: Window, shared: Plan[], ids: ColumnIds): Plan {
  const copyOf = (column: Column): Assignment => ({ column: ids.create(column.name, column.type), expr: column });
  const { keys, computed } = keyColumnsOf(partitionBy, ids);
  const assignments = [...outputOf(input).map(passThrough), ...computed];
  const place = shared.push({ kind: 'project', input, assignments }) - 1;
  const columns = assignments.map(columnOf);
  const copies = columns.map(copyOf);
  const twins = new Map(columns.map(({ id }, index) => [id, copies[index].column]));
  const groupKeys = keys.map(({ id }) => copyOf(twins.get(id) as Column));
  return {
    kind: 'join',
    join: 'inner',
    left: { kind: 'reference', shared: place, assignments: columns.map(passThrough) },
    right: {
      kind: 'aggregate',
      input: { kind: 'reference', shared: place, assignments: copies },
      keys: groupKeys,
      aggregates: calls.map(({ column, name, args, distinct }) => ({
        column,
        name,
        distinct,
        args: args.map((arg) => substitute(arg, twins)),
      })),
    },
    condition: and(keys.map((key, index) => compare('<=>', key, groupKeys[index].column))),
  };
}
