import { fullName, type Table, type TableColumn } from '../../../catalog';
import type { Span } from '../../../errors';
import { refuse } from '../../../errors';
import { counted } from '../../../errors/wording';
import { and, type Expr, isNull, not } from '../../../expr/expr';
import type { Change, ChangeAction, Expression, InsertAction, UpdateAction } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { refuseRepeats } from '../binder';
import type { Clause } from '../clause';
import { bindCondition, bindExpression } from '../expressions/expression';
import { suggest } from '../expressions/names';
import { convert, defaultOf, isDefault, listedColumns } from '../insert/columns';
import { type Entry, Scope } from '../scope';
import type { TargetScan } from './target';

export interface BoundAction {
  readonly kind: ChangeAction['kind'];
  /** Which rows it applies to, unless an earlier action has taken them. */
  readonly condition: Expr;
  /** The part of that which follows WHEN … AND. */
  readonly written?: Expr;
  /** The whole row that it writes. A DELETE has none. */
  readonly row?: readonly Expr[];
}

interface Sides {
  readonly table: Table;
  readonly target: TargetScan;
  /** The names of a MERGE's source. */
  readonly source?: Scope;
}

export function bindActions({ actions }: Change, sides: Sides, clause: Clause): BoundAction[] {
  refuseUnreachable(actions);
  const { target, source } = sides;
  return actions.map((action) => {
    const { kind } = action;
    const inside =
      kind === 'insert' && source ? { ...clause, name: 'VALUES', input: favouring(source, target) } : clause;
    const written = action.condition && bindCondition(action.condition, { ...inside, name: 'WHEN' });
    const isNew = isNull(target.file);
    const condition = and([...(source ? [kind === 'insert' ? isNew : not(isNew)] : []), ...(written ? [written] : [])]);
    if (kind === 'delete') return { kind, condition, written };
    const row = kind === 'update' ? updatedRow(action, sides, inside) : insertedRow(action, sides, inside);
    return { kind, condition, written, row };
  });
}

function refuseUnreachable(actions: readonly ChangeAction[]): void {
  for (const [i, { kind, condition, span }] of actions.entries()) {
    if (condition || !actions.slice(i + 1).some((later) => (later.kind === 'insert') === (kind === 'insert'))) continue;
    const words = kind === 'insert' ? 'WHEN NOT MATCHED' : 'WHEN MATCHED';
    refuse(`only the last ${words} can be without a condition`, span, `write ${words} AND …`);
  }
}

/** A row that matches nothing has only NULLs of the target, so a name that both sides have means the source's. */
function favouring(source: Scope, target: TargetScan): Scope {
  const taken = new Set(source.entries.map(({ name }) => name.toLowerCase()));
  const others = target.scope.entries.map(
    (entry): Entry => (taken.has(entry.name) ? { ...entry, hidden: 'merged' } : entry),
  );
  return new Scope([...others, ...source.entries]);
}

function updatedRow({ assignments, span }: UpdateAction, sides: Sides, clause: Clause): Expr[] {
  const { table, target } = sides;
  const columns = [...table.columns, ...table.partitionColumns];
  // As in Hive, a row stays in its partition and its bucket.
  const fixedBy = (column: TableColumn): string | undefined => {
    if (table.partitionColumns.includes(column)) return 'partitioned';
    return table.bucketing?.columns.includes(column.name) ? 'bucketed' : undefined;
  };
  if (!assignments)
    return columns.map((column, i) => (fixedBy(column) ? target.row[i] : namesake(column, sides, span)));

  refuseRepeats(
    assignments.map(({ column }) => column),
    'column',
  );
  const row: Expr[] = [...target.row];
  const names = columns.map(({ name }) => name);
  for (const { table: qualifier, column: name, value } of assignments) {
    if (qualifier && !target.scope.tables.has(lower(qualifier))) {
      refuse(`${qualifier.text} is not the table that is updated`, qualifier.span);
    }
    const position = names.indexOf(lower(name));
    if (position < 0)
      refuse(`${fullName(table)} has no column named ${name.text}`, name.span, suggest(name, names, 'columns'));
    const reason = fixedBy(columns[position]);
    if (reason) {
      refuse(
        `${name.text} cannot be updated, since ${fullName(table)} is ${reason} by it`,
        name.span,
        'DELETE the rows, and INSERT them again',
      );
    }
    row[position] = valueFor(columns[position], value, clause);
  }
  return row;
}

function insertedRow({ columns: names, values, span }: InsertAction, sides: Sides, clause: Clause): Expr[] {
  const { table } = sides;
  const columns = [...table.columns, ...table.partitionColumns];
  if (!values) return columns.map((column) => namesake(column, sides, span));
  const listed = listedColumns({ columns: names, span }, columns, table);
  if (values.length !== listed.length) {
    refuse(`the insert into ${table.name} needs ${counted(listed.length, 'value')}, not ${values.length}`, span);
  }
  return columns.map((column) => {
    const node = values[listed.indexOf(column)];
    return node ? valueFor(column, node, clause) : convert(defaultOf(column, span, clause.binder), column, span);
  });
}

function valueFor(column: TableColumn, node: Expression, clause: Clause): Expr {
  const meansDefault = node.kind === 'column' && isDefault(node.name) && !clause.input.find(node.name);
  return convert(
    meansDefault ? defaultOf(column, node.span, clause.binder) : bindExpression(node, clause),
    column,
    node.span,
  );
}

/** What `*` gives a column: the source's column of the same name. */
function namesake(column: TableColumn, { source }: Sides, span: Span): Expr {
  const entry = source?.find({ text: column.name, quoted: true, span });
  return entry ? convert(entry.expr, column, span) : refuse(`the source has no column named ${column.name}`, span);
}
