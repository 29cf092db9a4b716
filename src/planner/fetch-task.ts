import { HiveletError } from '../errors';
import { readsOnly } from '../expr/walk';
import { type QueryContext, setting } from '../settings';
import { narrowedConstant } from './bind/expressions/literals';
import type { Filter, LogicalPlan, Output, Plan, Scan } from './plan';
import { columnOf, idsOf, outputOf, rewriteUp } from './tree';

/** Whether a query is simple enough to stream its rows. It is judged as written, before any rule has run. */
export function isFetchTask({ shared, outputs }: LogicalPlan, context: QueryContext): boolean {
  const conversion = setting(context, 'hive.fetch.task.conversion');
  if (!['none', 'minimal', 'more'].includes(conversion)) {
    throw new HiveletError('semantic', `hive.fetch.task.conversion must be none, minimal or more, not '${conversion}'`);
  }
  const [output] = outputs;
  if (conversion === 'none' || shared.length > 0 || output.target) return false;

  let node: Plan = output.input.kind === 'limit' ? output.input.input : output.input;
  if (node.kind === 'project') node = node.input;
  const filters: Filter[] = [];
  for (; node.kind === 'filter'; node = node.input) filters.push(node);
  if (conversion === 'more') return node.kind === 'scan' || node.kind === 'values';
  return node.kind === 'scan' && isMinimal(node, filters, output);
}

function isMinimal({ columns, sample }: Scan, filters: readonly Filter[], output: Output): boolean {
  const stored = columns.filter(({ source }) => source.kind === 'field' || source.kind === 'partition');
  const partitionIds = idsOf(stored.filter(({ source }) => source.kind === 'partition').map(columnOf));
  const isStar =
    output.columns.length === stored.length &&
    stored.every(({ column }, index) => output.columns[index].id === column.id);
  return isStar && !sample && filters.every(({ condition }) => readsOnly(condition, partitionIds));
}

/** A fetch task in Hive's shell prints a constant DECIMAL without the zeros that its type would add. */
export function trimConstants(plan: LogicalPlan, context: QueryContext): LogicalPlan {
  if (!isFetchTask(plan, context)) return plan;
  const [output] = plan.outputs;
  const input = rewriteUp(output.input, (node) => {
    if (node.kind !== 'project') return node;
    const assignments = node.assignments.map(({ column, expr }) => {
      const narrowed = narrowedConstant(expr, context);
      return { column: { ...column, type: narrowed.type }, expr: narrowed };
    });
    return { ...node, assignments };
  });
  const types = new Map(outputOf(input).map(({ id, type }) => [id, type]));
  const columns = output.columns.map((column) => ({ ...column, type: types.get(column.id) ?? column.type }));
  return { ...plan, outputs: [{ ...output, input, columns }] };
}
