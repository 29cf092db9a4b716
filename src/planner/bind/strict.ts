import type { Span } from '../../errors';
import { refuse } from '../../errors';
import type { Expr } from '../../expr/expr';
import { columnsIn } from '../../expr/walk';
import type { Ordering } from '../../parser/ast';
import { type QueryContext, setting } from '../../settings';
import { type DataType, typeName } from '../../types';
import type { Plan } from '../plan';
import { idsOf, inputsOf, outputOf } from '../tree';

type Check = 'cartesian.product' | 'large.query' | 'type.safety';

/** The setting that turns a check on, as a hint, or nothing if it is off. `hive.mapred.mode` overrides the others. */
function enabledBy(check: Check, context: QueryContext): string | undefined {
  const mode = setting(context, 'hive.mapred.mode');
  if (mode) return mode === 'strict' ? 'to allow it, SET hive.mapred.mode=nonstrict' : undefined;
  const name = `hive.strict.checks.${check}` as const;
  return setting(context, name) ? `to allow it, SET ${name}=false` : undefined;
}

export function checkComparison(a: DataType, b: DataType, span: Span, context: QueryContext): void {
  const loses = (x: DataType, y: DataType): boolean =>
    x.kind === 'bigint' && (y.kind === 'string' || y.kind === 'double');
  const hint = (loses(a, b) || loses(b, a)) && enabledBy('type.safety', context);
  if (hint)
    refuse(`strict mode refuses to compare ${typeName(a)} with ${typeName(b)}, which can lose digits`, span, hint);
}

export function checkOrdering({ orderBy, limit }: Ordering, context: QueryContext): void {
  const hint = orderBy.length > 0 && !limit && enabledBy('large.query', context);
  if (hint) refuse('strict mode refuses ORDER BY without LIMIT', orderBy[0].span, hint);
}

/** Refuses a join with no condition, and a scan of partitions that no condition chooses. */
export function checkPlan(root: Plan, shared: readonly Plan[], span: Span, context: QueryContext): void {
  const [cartesian, large] = [enabledBy('cartesian.product', context), enabledBy('large.query', context)];
  for (const node of cartesian || large ? unconditioned(root, shared) : []) {
    if (large && node.kind === 'scan')
      refuse(`strict mode refuses to read ${node.table} without a condition on its partitions`, span, large);
    if (cartesian && node.kind === 'join') refuse('strict mode refuses a join without a condition', span, cartesian);
  }
}

/** The inner joins that no condition ties together, and the scans whose partitions no condition chooses. */
export function unconditioned(root: Plan, shared: readonly Plan[]): Plan[] {
  const found: Plan[] = [];
  // `tested` holds the columns that some condition above the node depends on.
  const visit = (node: Plan, above: ReadonlySet<number>): void => {
    const tested = new Set([...above, ...idsOf(columnsIn(testedBy(node, above)))]);
    if (node.kind === 'scan') {
      const keys = node.columns.filter(({ source }) => source.kind === 'partition');
      if (keys.length > 0 && !keys.some(({ column }) => tested.has(column.id))) found.push(node);
    }
    if (node.kind === 'join' && node.join === 'inner') {
      const isFree = (side: Plan): boolean => !outputOf(side).some((column) => tested.has(column.id));
      if (inputsOf(node).some(isFree)) found.push(node);
    }
    if (node.kind !== 'reference') for (const input of inputsOf(node)) visit(input, tested);
    else {
      // A shared result may be reached by very many paths, which mostly test the same columns of it.
      const key = [node.shared, ...outputOf(shared[node.shared]).map(({ id }) => Number(tested.has(id)))].join();
      if (!visited.has(key)) visit(shared[node.shared], tested);
      visited.add(key);
    }
  };
  const visited = new Set<string>();
  visit(root, new Set());
  return found;
}

function testedBy(node: Plan, above: ReadonlySet<number>): readonly Expr[] {
  switch (node.kind) {
    case 'filter':
    case 'join':
      return [node.condition];
    case 'project':
    case 'reference':
      return node.assignments.flatMap(({ column, expr }) => (above.has(column.id) ? [expr] : []));
    case 'union':
      return node.branches.flatMap((branch) => branch.columns.filter((_, i) => above.has(node.columns[i].id)));
    default:
      return [];
  }
}
