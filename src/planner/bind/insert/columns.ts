import { castFunction } from '../../../casts';
import { fullName, type Table, type TableColumn } from '../../../catalog';
import type { Span } from '../../../errors';
import { refuse } from '../../../errors';
import { counted } from '../../../errors/wording';
import { castTo } from '../../../expr/bind-call';
import { type Column, type Expr, literal } from '../../../expr/expr';
import { parseExpression } from '../../../parser';
import type { Expression, Identifier, TableTarget, Values } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { type DataType, type Field, isInteger, isNumeric, isText, STRING, typeName } from '../../../types';
import { type Binder, type BoundQuery, createBinder, refuseRepeats, within } from '../binder';
import type { Environment } from '../environment';
import { bindExpression } from '../expressions/expression';
import { suggest } from '../expressions/names';
import { checkWidth, valuesClause } from '../query';
import { Scope } from '../scope';

/** Which of the `written` columns the query fills, in its order. */
export function listedColumns(
  { columns, span }: Pick<TableTarget, 'columns' | 'span'>,
  written: readonly TableColumn[],
  table: Table,
): readonly TableColumn[] {
  if (!columns) return written;
  refuseRepeats(columns, 'column');
  const byName = new Map(written.map((column) => [column.name, column]));
  const listed = columns.map(
    (name) =>
      byName.get(lower(name)) ??
      refuse(
        `${fullName(table)} has no column named ${name.text} to fill`,
        name.span,
        suggest(name, [...byName.keys()], 'columns'),
      ),
  );
  const missing = written.slice(table.columns.length).find((column) => !listed.includes(column));
  if (missing) refuse(`the column list must include the dynamic partition column ${missing.name}`, span);
  return listed;
}

/** A value for each written column: the query's, converted, or else its default. */
export function rowOf(
  given: readonly Column[],
  listed: readonly TableColumn[],
  written: readonly TableColumn[],
  { table, span }: TableTarget,
  binder: Binder,
): Expr[] {
  if (given.length !== listed.length) {
    const message = `the insert into ${table.name.text} needs ${counted(listed.length, 'column')}, but the query gives ${given.length}`;
    refuse(
      message,
      span,
      listed.length <= 20 ? `it needs ${listed.map((column) => column.name).join(', ')}` : undefined,
    );
  }
  const values = new Map(listed.map((column, i) => [column, given[i]]));
  return written.map((column) => convert(values.get(column) ?? defaultOf(column, span, binder), column, span));
}

const MANY_ROWS = 100;

/** Unlike the rows of any other VALUES, these need no common type: each cell goes straight to its column's. */
export function bindInsertedValues({ rows }: Values, listed: readonly TableColumn[], binder: Binder): BoundQuery {
  const clause = valuesClause(binder);
  const bindCell = (node: Expression, column: TableColumn): Expr => {
    if (node.kind === 'column' && isDefault(node.name)) return defaultOf(column, node.span, binder);
    // Hive reads the numbers as it would from a text file: 1.50 keeps its zero in a STRING, and 300 is no TINYINT.
    const digits = readsDigits(column.type) ? spelling(node) : undefined;
    if (digits === undefined || (isInteger(column.type) && /e/i.test(digits))) return bindExpression(node, clause);
    // In a long list, converting now spares a cast for each of what may be a million cells.
    const fromText = rows.length > MANY_ROWS && castFunction(STRING, column.type);
    return fromText ? literal(fromText(digits as never), column.type) : literal(digits, STRING);
  };
  const columns = listed.map(({ name, type }) => binder.ids.create(name, type));
  const cells = rows.map((row) =>
    checkWidth(row, listed.length).map((node, i) => convert(bindCell(node, listed[i]), listed[i], node.span)),
  );
  return { plan: { kind: 'values', columns, rows: cells }, columns };
}

const readsDigits = (type: DataType): boolean => isText(type) || isNumeric(type) || type.kind === 'binary';

function spelling(node: Expression): string | undefined {
  if (node.kind === 'number') return node.suffix ? undefined : node.text;
  const digits =
    node.kind === 'unary' && node.operator === '-' && node.operand.kind === 'number' && spelling(node.operand);
  return digits ? `-${digits}` : undefined;
}

export function convert(value: Expr, { name, type }: Field, span: Span): Expr {
  if (!castFunction(value.type, type))
    refuse(`cannot put ${typeName(value.type)} into ${name}, which is ${typeName(type)}`, span);
  return castTo(value, type);
}

export const isDefault = (name: Identifier): boolean => !name.quoted && lower(name) === 'default';

export function defaultOf({ name, type, default: text }: TableColumn, span: Span, binder: Binder): Expr {
  if (text === undefined) return literal(null, type);
  return within(`the default of ${name}`, span, () => bindDefault(parseExpression(text), binder));
}

function bindDefault(node: Expression, binder: Binder): Expr {
  return bindExpression(node, { binder, name: 'a DEFAULT', input: new Scope([]) });
}

/** Refuses a DEFAULT clause that could not fill a column of this type. */
export function checkDefault(node: Expression, type: DataType, environment: Environment): void {
  convert(bindDefault(node, createBinder(environment)), { name: 'the column', type }, node.span);
}
