import type { Column, Expr } from '../expr/expr';
import { columnsIn, fingerprint } from '../expr/walk';
import type { Assignment, ColumnIds, Expand, Plan, SortKey } from './plan';

export const passThrough = (column: Column): Assignment => ({ column, expr: column });
export const columnOf = ({ column }: { readonly column: Column }): Column => column;
export const idsOf = (columns: readonly Column[]): Set<number> => new Set(columns.map((column) => column.id));

export function outputOf(plan: Plan): readonly Column[] {
  switch (plan.kind) {
    case 'scan':
      return plan.columns.map(columnOf);
    case 'values':
    case 'expand':
    case 'union':
    case 'script':
      return plan.columns;
    case 'reference':
    case 'project':
      return plan.assignments.map(columnOf);
    case 'filter':
    case 'sort':
    case 'limit':
      return outputOf(plan.input);
    case 'aggregate':
      return [...plan.keys, ...plan.aggregates].map(columnOf);
    case 'join':
      if (plan.mark) return [...outputOf(plan.left), plan.mark];
      if (plan.join === 'semi' || plan.join === 'anti') return outputOf(plan.left);
      return [...outputOf(plan.left), ...outputOf(plan.right)];
    case 'window':
      return [...outputOf(plan.input), ...plan.calls.map(columnOf)];
    case 'generate':
      return [...outputOf(plan.input), ...plan.columns];
  }
}

export function inputsOf(plan: Plan): readonly Plan[] {
  if (plan.kind === 'join') return [plan.left, plan.right];
  if (plan.kind === 'union') return plan.branches.map((branch) => branch.input);
  return 'input' in plan ? [plan.input] : [];
}

export function nodesOf(plan: Plan, nodes: Plan[] = []): Plan[] {
  nodes.push(plan);
  for (const input of inputsOf(plan)) nodesOf(input, nodes);
  return nodes;
}

export function mapInputs(plan: Plan, replace: (input: Plan) => Plan): Plan {
  if (plan.kind === 'join') return { ...plan, left: replace(plan.left), right: replace(plan.right) };
  if (plan.kind === 'union') {
    return { ...plan, branches: plan.branches.map((branch) => ({ ...branch, input: replace(branch.input) })) };
  }
  return 'input' in plan ? { ...plan, input: replace(plan.input) } : plan;
}

/** Rewrites each node, after its inputs. */
export function rewriteUp(plan: Plan, rewrite: (node: Plan) => Plan): Plan {
  return rewrite(mapInputs(plan, (input) => rewriteUp(input, rewrite)));
}

/** The node with each expression that it computes over its inputs replaced. */
export function mapExprs(plan: Plan, replace: (expr: Expr) => Expr): Plan {
  const inExpr = <T extends Assignment | SortKey>(item: T): T => ({ ...item, expr: replace(item.expr) });
  const inArgs = <T extends { readonly args: readonly Expr[] }>(item: T): T => ({
    ...item,
    args: item.args.map((arg) => replace(arg)),
  });
  switch (plan.kind) {
    case 'scan':
    case 'reference':
    case 'union':
    case 'limit':
      return plan;
    case 'values':
    case 'expand':
      return { ...plan, rows: plan.rows.map((row) => row.map((expr) => replace(expr))) };
    case 'filter':
    case 'join':
      return { ...plan, condition: replace(plan.condition) };
    case 'project':
      return { ...plan, assignments: plan.assignments.map(inExpr) };
    case 'aggregate': {
      const aggregates = plan.aggregates.map((call) => ({
        ...inArgs(call),
        filter: call.filter && replace(call.filter),
      }));
      return { ...plan, keys: plan.keys.map(inExpr), aggregates };
    }
    case 'sort':
      return { ...plan, keys: plan.keys.map(inExpr) };
    case 'window': {
      const partitionBy = plan.partitionBy.map((expr) => replace(expr));
      return { ...plan, partitionBy, orderBy: plan.orderBy.map(inExpr), calls: plan.calls.map(inArgs) };
    }
    case 'generate':
    case 'script':
      return inArgs(plan);
  }
}

export function exprsOf(plan: Plan): Expr[] {
  const exprs: Expr[] = [];
  mapExprs(plan, (expr) => {
    exprs.push(expr);
    return expr;
  });
  return exprs;
}

/** The ids of the columns that a node must get from its inputs, if its reader wants `wanted`. Not for a union. */
export function neededFromInputs(plan: Plan, wanted: ReadonlySet<number>): Set<number> {
  const passesColumnsOn = ['filter', 'sort', 'limit', 'join', 'window', 'generate'].includes(plan.kind);
  return new Set([...(passesColumnsOn ? wanted : []), ...idsOf(columnsIn(exprsOf(plan)))]);
}

/** The columns that have the same expression in every copy of a row, by their ids. */
export function copiedColumns({ columns, rows }: Expand): Map<number, Expr> {
  const isCopied = (position: number): boolean =>
    rows.every((row) => fingerprint(row[position]) === fingerprint(rows[0][position]));
  return new Map(columns.flatMap(({ id }, position) => (isCopied(position) ? [[id, rows[0][position]] as const] : [])));
}

/** A column for each key, and the assignments that compute the keys that were not columns already. */
export function keyColumnsOf(exprs: readonly Expr[], ids: ColumnIds): { keys: Column[]; computed: Assignment[] } {
  const assignments = exprs.map((expr) =>
    expr.kind === 'column' ? passThrough(expr) : { column: ids.create('_key', expr.type), expr },
  );
  return { keys: assignments.map(columnOf), computed: assignments.filter(({ expr }) => expr.kind !== 'column') };
}
