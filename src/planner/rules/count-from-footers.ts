import { type Column, literal } from '../../expr/expr';
import { isVolatile } from '../../expr/rebind';
import { readsOnly } from '../../expr/walk';
import { formatOfSpec } from '../../formats/registry';
import { BIGINT } from '../../types';
import type { Aggregate, AggregateCall, Assignment, ColumnIds, Plan, Scan } from '../plan';
import { columnOf, exprsOf, idsOf, outputOf, passThrough, rewriteUp } from '../tree';
import { mapTrees, type Rule } from './rule';

/**
 * Answers an aggregate that reads no stored column from the row counts in its files' footers. The scan gives one row
 * for each file, with that count, and `count(*)` becomes their sum. It may be grouped or filtered by partition columns,
 * and stand beside their `min`, `max` and DISTINCT aggregates, to which repeated rows make no difference.
 */
export const countFromFooters: Rule = (plan) =>
  mapTrees(plan, (tree) =>
    rewriteUp(tree, (node) =>
      node.kind === 'aggregate' && node.input.kind === 'scan' && needsOnlyCounts(node, node.input)
        ? overCounts(node, node.input, plan.columnIds)
        : node,
    ),
  );

const countsRows = ({ name, args, distinct }: AggregateCall): boolean =>
  name === 'count' && !distinct && args.every((arg) => arg.kind === 'literal' && arg.value !== null);

const ignoresRepeats = ({ name, distinct }: AggregateCall): boolean => distinct || name === 'min' || name === 'max';

const isConstantInFile = ({ source }: Scan['columns'][number]): boolean =>
  source.kind === 'partition' || source.kind === 'fileName';

function needsOnlyCounts(aggregate: Aggregate, { columns, source, sample }: Scan): boolean {
  if (sample || !aggregate.aggregates.every((call) => countsRows(call) || ignoresRepeats(call))) return false;
  const constants = idsOf(columns.filter(isConstantInFile).map(columnOf));
  if (!exprsOf(aggregate).every((expr) => readsOnly(expr, constants) && !isVolatile(expr))) return false;
  const files = source.files(source.partitions()).flat();
  return files.length > 0 && files.every(({ format, isPipe }) => !isPipe && formatOfSpec(format).countsRows);
}

function overCounts(aggregate: Aggregate, scan: Scan, ids: ColumnIds): Plan {
  const rows = ids.create('_rows', BIGINT);
  const input: Scan = {
    ...scan,
    columns: [...scan.columns.filter(isConstantInFile), { column: rows, source: { kind: 'rowCount' } }],
  };
  const sums = new Map<number, Column>(
    aggregate.aggregates.filter(countsRows).map(({ column }) => [column.id, ids.create('sum', BIGINT)]),
  );
  const aggregates = aggregate.aggregates.map((call) => {
    const sum = sums.get(call.column.id);
    return sum ? { ...call, column: sum, name: 'sum', args: [rows] } : call;
  });
  // The sum of no rows is NULL, but their count is 0.
  const assignments = outputOf(aggregate).map((column): Assignment => {
    const sum = sums.get(column.id);
    return sum
      ? { column, expr: { kind: 'coalesce', type: BIGINT, args: [sum, literal(0, BIGINT)] } }
      : passThrough(column);
  });
  return { kind: 'project', input: { ...aggregate, input, aggregates }, assignments };
}
