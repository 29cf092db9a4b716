// Files cannot be changed in place, so UPDATE, DELETE and MERGE copy on write. Each is one plan of ordinary operators:
//
//   changes  the rows that the statement picks, each with where it is stored, its action and its new values
//   rows     the new values, and every other row of the files that hold a changed one
//   tally    the changed rows by file, from which the commit learns which files the new ones replace
//
// `changes` is computed once, and the other two are the plan's outputs.

import { fullName, type Table } from '../../../catalog';
import { callOf } from '../../../expr/bind-call';
import { type Column, compare, conjuncts, type Expr, isNull, literal, not, or } from '../../../expr/expr';
import { isVolatile } from '../../../expr/rebind';
import { readsOnly, substitute } from '../../../expr/walk';
import { writtenSpec } from '../../../formats/declared';
import type { Change } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { ChangedTable } from '../../../sources/changed-table';
import { BIGINT, type DataType, INT, STRING } from '../../../types';
import type { LogicalPlan, Output, Plan } from '../../plan';
import { directoryDeclaration } from '../../storage';
import { columnOf, idsOf, passThrough } from '../../tree';
import { guardBareText } from '../bare-text';
import { type Binder, type BoundRelation, createBinder, located } from '../binder';
import { applySteps, type ClauseStep, ungrouped } from '../clause';
import type { Environment } from '../environment';
import { type CheckedRows, constrainedRows } from '../insert/constraints';
import { tableOutput } from '../insert/table-output';
import { distinct, extend, filter, join, project } from '../nodes';
import { share } from '../relations/common-tables';
import { bindRelation, joinOn } from '../relations/from';
import type { Scope } from '../scope';
import { checkPlan } from '../strict';
import { bindPredicate } from '../subqueries/predicate';
import { type BoundAction, bindActions } from './actions';
import { changeableTable, type RowAddress, scanTarget, type TargetScan } from './target';

export interface BoundChange {
  /** Its outputs are the table's new rows, and then the tally. */
  readonly plan: LogicalPlan;
  /** What the statement means, without the copying: one output for each action. It is never run. */
  readonly lineage: LogicalPlan;
  readonly target: ChangedTable;
}

/** One reading of the changes. A row that a MERGE inserts has no address, and one that it only matches has no action. */
interface Changes extends RowAddress {
  readonly plan: Plan;
  /** The place of the action among the statement's. */
  readonly action: Column;
  readonly row: readonly Column[];
}

export function bindChange(change: Change, environment: Environment): BoundChange {
  const binder = createBinder(environment, change);
  const table = changeableTable(change, binder);
  const target = new ChangedTable(table, environment.declaredTable(table), environment.catalog);
  const { alias } = change.target;
  const qualifier = alias ? { table: lower(alias) } : { table: table.name, database: table.database };
  const scanned = scanTarget(target, qualifier, binder);
  const { plan: picked, scope, source } = pickRows(change, scanned, binder);
  const steps: ClauseStep[] = [];
  const actions = bindActions(change, { table, target: scanned, source }, { binder, name: 'SET', input: scope, steps });
  const candidates = applySteps(picked, steps);
  checkPlan(candidates, binder.shared, change.span, binder.context);

  const read = shareChanges(candidates, scanned, actions, binder);
  const branches: CheckedRows[] = [];
  if (actions.some(({ kind }) => kind !== 'insert')) {
    const again = scanTarget(target, qualifier, binder);
    const scan = filter(again.plan, partitionConditions(picked, scanned, again));
    const replaced = change.source ? matchedOnce(read(), table, binder) : read();
    branches.push({ input: untouchedNeighbours(scan, again, acting(read()), replaced), columns: again.row });
  }
  if (actions.some(({ kind }) => kind !== 'delete')) {
    // Only the new values are held to the constraints, which may be younger than the rows beside them.
    const { input, columns: row } = newRows(read(), actions);
    branches.push(constrainedRows(input, row, table, change.target.span, binder));
  }
  const columns = scanned.row.map(({ name, type }) => binder.ids.create(name, type));
  const rows = located(change.target.span, () =>
    tableOutput({ input: { kind: 'union', columns, branches }, columns }, table, binder),
  );
  const outputs = [rows, tally(acting(read()), table, binder)];
  const meanings = actions.map((action) => meaningOf(action, candidates, scanned, binder));
  return {
    plan: { shared: binder.shared.map((plan) => guardBareText(plan, binder)), outputs, columnIds: binder.ids },
    lineage: { shared: binder.shared, outputs: meanings, columnIds: binder.ids },
    target,
  };
}

/** The rows that pass the WHERE, or each row of a MERGE's source beside the rows that it matches. */
function pickRows(
  { source: node, condition, actions }: Change,
  target: TargetScan,
  binder: Binder,
): BoundRelation & { readonly source?: Scope } {
  if (!node) {
    const where = condition && bindPredicate(condition, { binder, name: 'WHERE', input: target.scope });
    return { plan: where?.(target.plan, ungrouped) ?? target.plan, scope: target.scope };
  }
  const source = bindRelation(node, binder);
  const scope = target.scope.beside(source.scope, node.span);
  const kind = actions.some((action) => action.kind === 'insert') ? 'right' : 'inner';
  const plan = joinOn(kind, target.plan, source.plan, { on: condition }, { binder, name: 'ON', input: scope });
  return { plan, scope, source: source.scope };
}

/** Chooses the first action that applies to each row, and computes only that action's values. */
function shareChanges(
  candidates: Plan,
  target: TargetScan,
  actions: readonly BoundAction[],
  binder: Binder,
): () => Changes {
  const action = binder.ids.create('action', INT);
  const firstOf = (type: DataType, cases: readonly Expr[]): Expr =>
    cases.length === 0 ? literal(null, type) : { kind: 'case', type, args: [...cases, literal(null, type)] };
  const choice = actions.flatMap(({ condition }, i) => [condition, literal(i, INT)]);
  const values = target.row.map(({ name, type }, position) => {
    const cases = actions.flatMap(({ row }, i) => (row ? [isAction(action, i), row[position]] : []));
    return { column: binder.ids.create(name, type), expr: firstOf(type, cases) };
  });
  const { unit, file, position } = target;
  const chosen = extend(candidates, [{ column: action, expr: firstOf(INT, choice) }]);
  const read = share(project(chosen, [...[unit, file, position, action].map(passThrough), ...values]), binder);
  return () => {
    const { plan, copyOf } = read();
    const address = { unit: copyOf(unit), file: copyOf(file), position: copyOf(position) };
    return { plan, ...address, action: copyOf(action), row: values.map(columnOf).map(copyOf) };
  };
}

const isAction = (action: Column, index: number): Expr => compare('=', action, literal(index, INT));

const acting = (changes: Changes): Changes => ({
  ...changes,
  plan: filter(changes.plan, [not(isNull(changes.action))]),
});

/** The rows that a MERGE replaces. As in Hive, it fails if a row has two matches, even if no action applies to them. */
function matchedOnce(changes: Changes, table: Table, { ids, context }: Binder): Changes {
  const [count, action] = [ids.create('matches', BIGINT), ids.create('action', INT)];
  const groups: Plan = {
    kind: 'aggregate',
    input: filter(changes.plan, [not(isNull(changes.file))]),
    keys: [changes.file, changes.position].map(passThrough),
    aggregates: [
      { column: count, name: 'count', args: [], distinct: false },
      { column: action, name: 'max', args: [changes.action], distinct: false },
    ],
  };
  const checked = callOf('single_match', [action, count, literal(fullName(table), STRING)], context);
  return { ...changes, plan: filter(groups, [not(isNull(checked))]) };
}

/** What the statement's own condition says of partitions spares the second scan the same ones as the first. */
function partitionConditions(picked: Plan, first: TargetScan, second: TargetScan): Expr[] {
  const keys = idsOf(first.plan.columns.filter(({ source }) => source.kind === 'partition').map(columnOf));
  const copies = new Map(first.row.map((column, i) => [column.id, second.row[i]]));
  const conditionsOver = (node: Plan): Expr[] => {
    if (node.kind === 'filter') return [node.condition, ...conditionsOver(node.input)];
    if (node.kind !== 'join') return node.kind === 'project' ? conditionsOver(node.input) : [];
    const narrowsLeft = node.join === 'inner' || node.join === 'right' || node.join === 'semi';
    return [...(narrowsLeft ? [node.condition] : []), ...conditionsOver(node.left)];
  };
  return conditionsOver(picked)
    .flatMap(conjuncts)
    .filter((term) => readsOnly(term, keys) && !isVolatile(term))
    .map((term) => substitute(term, copies));
}

/** The rows that do not change, but must be copied because they share a file with one that does. */
function untouchedNeighbours(scan: Plan, stored: RowAddress, changes: Changes, replaced: Changes): Plan {
  const units = distinct(changes.plan, [passThrough(changes.unit)]);
  const inChangedFiles = join('semi', scan, units, [compare('=', stored.unit, changes.unit)]);
  const isSameRow = [compare('=', stored.file, replaced.file), compare('=', stored.position, replaced.position)];
  return join('anti', inChangedFiles, replaced.plan, isSameRow);
}

function newRows({ plan, action, row }: Changes, actions: readonly BoundAction[]): CheckedRows {
  const writes = actions.flatMap(({ kind }, i) => (kind === 'delete' ? [] : [isAction(action, i)]));
  return { input: filter(plan, [or(writes)]), columns: row };
}

/** A write reports the rows of each dynamic partition, so writing the changes partitioned by unit counts them. */
function tally({ plan, action, unit }: Changes, table: Table, { context }: Binder): Output {
  const format = writtenSpec(directoryDeclaration({}, [action], context));
  const name = `the tally of changes to ${fullName(table)}`;
  return { input: plan, columns: [action, unit], target: { name, format, dynamicPartitions: 1 } };
}

function meaningOf({ row = [], written }: BoundAction, candidates: Plan, target: TargetScan, { ids }: Binder): Output {
  const assignments = row
    .map((expr, i) => ({ column: ids.create(target.row[i].name, expr.type), expr }))
    .filter((_, i) => row[i] !== target.row[i]);
  return {
    input: project(filter(candidates, written ? [written] : []), assignments),
    columns: assignments.map(columnOf),
  };
}
