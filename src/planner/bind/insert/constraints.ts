import { fullName, type Table } from '../../../catalog';
import type { Span } from '../../../errors';
import { refuse } from '../../../errors';
import { callOf } from '../../../expr/bind-call';
import { type Column, type Expr, literal } from '../../../expr/expr';
import { isVolatile } from '../../../expr/rebind';
import { columnsIn } from '../../../expr/walk';
import { parseExpression } from '../../../parser';
import type { Expression } from '../../../parser/ast';
import { STRING } from '../../../types';
import type { Plan } from '../../plan';
import { columnOf, idsOf, outputOf } from '../../tree';
import { type Binder, createBinder, within } from '../binder';
import type { Environment } from '../environment';
import { bindCondition } from '../expressions/expression';
import { assign, project } from '../nodes';
import { Scope } from '../scope';

export interface CheckedRows {
  readonly input: Plan;
  /** The table's columns, and then its dynamic partition columns. */
  readonly columns: readonly Column[];
}

/**
 * Computes `row`, and fails on one that breaks a NOT NULL or a CHECK. Each test wraps a value rather than filter the rows,
 * since a filter could be moved to rows that are never written.
 */
export function constrainedRows(
  input: Plan,
  row: readonly Expr[],
  table: Table,
  span: Span,
  binder: Binder,
): CheckedRows {
  const name = fullName(table);
  const fields = [...table.columns, ...table.partitionColumns].toSpliced(
    table.columns.length,
    table.columns.length + table.partitionColumns.length - row.length,
  );
  const computed = (source: Plan, values: readonly Expr[]): CheckedRows => {
    const available = idsOf(outputOf(source));
    const assignments = values.map((value, i) => assign(value, fields[i].name, available, binder.ids));
    return {
      input: assignments.every(({ column }) => available.has(column.id)) ? source : project(source, assignments),
      columns: assignments.map(columnOf).map((column, i) => ({ ...column, name: fields[i].name })),
    };
  };
  const guard = (test: string, args: readonly Expr[], subject: string): Expr =>
    callOf(test, [...args, literal(subject, STRING)], binder.context);
  const rows = computed(
    input,
    fields.map((field, i) => (field.notNull ? guard('not_null', [row[i]], `${name}.${field.name}`) : row[i])),
  );

  let first: Expr = rows.columns[0];
  for (const { name: constraint, check } of table.constraints) {
    if (!check?.enabled) continue;
    const bind = (): Expr =>
      bindCheck(parseExpression(check.text), rows.columns.slice(0, table.columns.length), binder);
    const holds = within(`the constraint ${constraint}`, span, bind);
    first = guard('check_holds', [first, holds], `the constraint ${constraint} of ${name}: CHECK (${check.text})`);
  }
  return first === rows.columns[0] ? rows : computed(rows.input, [first, ...rows.columns.slice(1)]);
}

function bindCheck(node: Expression, columns: readonly Column[], binder: Binder): Expr {
  return bindCondition(node, { binder, name: 'a CHECK', input: Scope.of(columns) });
}

/** The columns that a CHECK reads. It refuses a condition that could not be tested on a row of the table. */
export function checkedColumns(node: Expression, table: Table, environment: Environment): string[] {
  // The constraint outlives the session's macros and temporary functions.
  const binder = createBinder({ ...environment, macros: new Map(), functionClasses: new Map() });
  const condition = bindCheck(
    node,
    table.columns.map(({ name, type }) => binder.ids.create(name, type)),
    binder,
  );
  if (isVolatile(condition)) refuse('a CHECK must always give the same answer for a row', node.span);
  return [...new Set(columnsIn([condition]).map(({ name }) => name))];
}
