import type { Column } from '../../../expr/expr';
import { substitute } from '../../../expr/walk';
import type { ColumnIds, Plan } from '../../plan';
import { mapExprs, rewriteUp } from '../../tree';

/** The same computation with new columns, so that both can stand in one plan. */
export function copyPlan(original: Plan, ids: ColumnIds): { readonly plan: Plan; copyOf(column: Column): Column } {
  const copies = new Map<number, Column>();
  const copyOf = (column: Column): Column => {
    const copy = copies.get(column.id) ?? ids.create(column.name, column.type);
    copies.set(column.id, copy);
    return copy;
  };
  const plan = rewriteUp(original, (node) =>
    mapColumns(
      mapExprs(node, (expr) => substitute(expr, copies)),
      copyOf,
    ),
  );
  return { plan, copyOf };
}

function mapColumns(plan: Plan, replace: (column: Column) => Column): Plan {
  const inItem = <T extends { readonly column: Column }>(item: T): T => ({ ...item, column: replace(item.column) });
  switch (plan.kind) {
    case 'filter':
    case 'sort':
    case 'limit':
      return plan;
    case 'scan':
      return { ...plan, columns: plan.columns.map(inItem) };
    case 'reference':
    case 'project':
      return { ...plan, assignments: plan.assignments.map(inItem) };
    case 'aggregate':
      return { ...plan, keys: plan.keys.map(inItem), aggregates: plan.aggregates.map(inItem) };
    case 'join':
      return { ...plan, mark: plan.mark && replace(plan.mark) };
    case 'window':
      return { ...plan, calls: plan.calls.map(inItem) };
    case 'union': {
      const branches = plan.branches.map((branch) => ({ ...branch, columns: branch.columns.map(replace) }));
      return { ...plan, columns: plan.columns.map(replace), branches };
    }
    case 'values':
    case 'expand':
    case 'generate':
    case 'script':
      return { ...plan, columns: plan.columns.map(replace) };
  }
}
