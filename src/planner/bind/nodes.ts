import { and, type Column, type Expr } from '../../expr/expr';
import { argsOf, fingerprint, mapArgs } from '../../expr/walk';
import { INT } from '../../types';
import type { Assignment, ColumnIds, Join, JoinKind, Plan, SortKey } from '../plan';
import { outputOf, passThrough } from '../tree';

export const ONE_ROW: Plan = { kind: 'values', columns: [], rows: [[]] };

export function filter(input: Plan, conditions: readonly Expr[]): Plan {
  return conditions.length === 0 ? input : { kind: 'filter', input, condition: and(conditions) };
}

export function join(kind: JoinKind, left: Plan, right: Plan, conditions: readonly Expr[]): Join {
  return { kind: 'join', join: kind, left, right, condition: and(conditions) };
}

export function project(input: Plan, assignments: readonly Assignment[]): Plan {
  return { kind: 'project', input, assignments: eachOnce(assignments) };
}

/** The input's columns, and more. */
export function extend(input: Plan, assignments: readonly Assignment[]): Plan {
  return project(input, [...outputOf(input).map(passThrough), ...assignments]);
}

export function distinct(input: Plan, keys: readonly Assignment[]): Plan {
  return { kind: 'aggregate', input, keys: eachOnce(keys), aggregates: [] };
}

/** Numbers the rows of each partition from 1. */
export function numbered(
  input: Plan,
  partitionBy: readonly Expr[],
  orderBy: readonly SortKey[],
  ids: ColumnIds,
): { readonly plan: Plan; readonly number: Column } {
  const column = ids.create('row_number', INT);
  const frame = { unit: 'rows', start: -Infinity, end: Infinity } as const;
  const calls = [{ column, name: 'row_number', args: [], distinct: false, frame }];
  return { plan: { kind: 'window', input, partitionBy, orderBy, calls }, number: column };
}

/** A column that holds the expression: itself if it is one of the input's, and otherwise a new one. */
export function assign(expr: Expr, name: string, input: ReadonlySet<number>, ids: ColumnIds): Assignment {
  return expr.kind === 'column' && input.has(expr.id)
    ? passThrough(expr)
    : { column: ids.create(name, expr.type), expr };
}

export function eachOnce(assignments: readonly Assignment[]): Assignment[] {
  return [...new Map(assignments.map((assignment) => [assignment.column.id, assignment])).values()];
}

/**
 * Rewrites expressions to use what has been computed already. `otherwise` sees each column that remains. Constants stay,
 * since a function may need them to be constant.
 */
export function reusing(computed: readonly Assignment[], otherwise: (column: Column) => Expr): (expr: Expr) => Expr {
  const columns = new Map(computed.toReversed().map(({ column, expr }) => [fingerprint(expr), column]));
  const shapeOf = (expr: Expr): string => `${expr.kind} ${expr.kind === 'call' ? expr.name : argsOf(expr).length}`;
  const shapes = new Set(computed.map(({ expr }) => shapeOf(expr)));
  const rewrite = (expr: Expr): Expr => {
    if (expr.kind === 'literal') return expr;
    const found = shapes.has(shapeOf(expr)) ? columns.get(fingerprint(expr)) : undefined;
    if (expr.kind !== 'column') return found ?? mapArgs(expr, rewrite);
    return found?.id === expr.id ? expr : (found ?? otherwise(expr));
  };
  return rewrite;
}
