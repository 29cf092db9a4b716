// Binds one SELECT in the order in which SQL runs it: FROM, WHERE, grouping, HAVING, windows, the select list, DISTINCT
// and ordering. Each clause sees the names that the earlier ones leave, and adds its node on top of their plan.

import { refuse } from '../../../errors';
import type { Column } from '../../../expr/expr';
import { readsOnly } from '../../../expr/walk';
import type { Select, SelectItem } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { setting } from '../../../settings';
import type { Assignment, Plan, SortKey } from '../../plan';
import { columnOf, idsOf, outputOf, passThrough } from '../../tree';
import type { Binder, BoundQuery, BoundRelation } from '../binder';
import { applySteps, type Clause, type ClauseStep, once, type Regroup, ungrouped } from '../clause';
import { isTableFunction } from '../expressions/calls';
import { bindCondition, bindExpression } from '../expressions/expression';
import { bindArguments, expandColumns } from '../expressions/names';
import { assign, distinct, filter, project, reusing } from '../nodes';
import { bindFrom } from '../relations/from';
import { bindLateralView, bindTableFunction } from '../relations/table-functions';
import { type Entry, type Scope, spanOfUse } from '../scope';
import { bindPredicate } from '../subqueries/predicate';
import { Aggregation } from './aggregation';
import { aliasScope, arrange, arrangeResult, bindOrdering } from './ordering';
import { script } from './transform';
import { Windows } from './windows';

interface Item extends Entry {
  /** It came from a star, or was written with its table. */
  readonly qualified?: boolean;
}

/** The clause of a select list, which allows everything. */
interface SelectClause extends Clause {
  readonly aggregation: Aggregation;
  readonly windows: Windows;
  readonly steps: ClauseStep[];
}

/**
 * Every clause is first bound over the rows of the FROM. Only then is it known whether the query groups, and what it
 * needs, and the operators are stacked: WHERE, GROUP BY, HAVING, windows, QUALIFY, the select list, DISTINCT,
 * ORDER BY, LIMIT. A branch of a multi-insert is given its `from`.
 */
export function bindSelect(select: Select, binder: Binder, outer?: Clause, from?: BoundRelation): BoundQuery {
  const { plan, scope } = select.lateralViews.reduce(
    (relation, view) => bindLateralView(view, relation, binder, outer),
    from ?? bindFrom(select, binder, outer),
  );
  const where: Clause = { binder, name: 'WHERE', input: scope, items: select.items, outer };
  const rows = select.where ? bindPredicate(select.where, where)(plan, ungrouped) : plan;
  const aggregation = new Aggregation(select, where);
  const items: Item[] = [];
  const windows = new Windows(select.windows, () =>
    aggregation.hasKeys ? groupAliases(items, scope, aggregation) : undefined,
  );
  // A copy of `where` that gained keys would get a hidden class of its own from V8, and slow all who read it.
  const name = 'the select list';
  const clause = { binder, name, input: scope, items: select.items, outer, aggregation, windows, steps: [] };
  const generated = bindGenerator(select, rows, clause);
  if (generated) return arrangeResult(generated, select, binder);

  for (const [position, node] of select.items.entries()) items.push(...bindItem(node, position, clause));
  if (select.qualify) computeVolatileOnce(items, clause);
  const keys = bindOrdering(select, items, clause);
  const { plan: input, regroup } = computeInputs(select, items, rows, clause);
  const available = idsOf(outputOf(input));
  const assignments = items.map(({ name, expr }) => assign(regroup(expr), name, available, binder.ids));
  const regrouped = keys.map((key) => ({ ...key, expr: regroup(key.expr) }));
  return {
    plan: selectAndArrange(select, input, assignments, regrouped),
    columns: assignments.map(({ column }, i) => ({ ...column, name: items[i].name })),
    qualifiers: items.map((item) => (item.qualified ? item.table : undefined)),
  };
}

function bindItem({ expression, aliases }: SelectItem, position: number, clause: Clause): Item[] {
  if (aliases.length > 1) refuse('only a table function can have several aliases', aliases[1].span);
  const expanded = expandColumns(expression, clause);
  if (expanded) {
    if (aliases.length > 0) refuse('several columns cannot have one alias', aliases[0].span);
    return expanded.map((entry) => ({ ...entry, hidden: undefined, qualified: true }));
  }
  const expr = bindExpression(expression, clause);
  if (aliases.length > 0) return [{ name: lower(aliases[0]), expr }];
  if (expression.kind !== 'column' && expression.kind !== 'member') {
    return [{ name: `${setting(clause.binder.context, 'hive.autogen.columnalias.prefix.label')}${position}`, expr }];
  }
  // A column keeps its table, and a bare file's header its spelling.
  const entry = clause.input.entryFor(expr, expression.name);
  return [{ name: lower(expression.name), ...entry, expr, hidden: undefined, qualified: expression.kind === 'member' }];
}

/** QUALIFY must test the same `rand()` that the select list shows. */
function computeVolatileOnce(items: Item[], clause: Clause): void {
  for (const [position, item] of items.entries()) items[position] = { ...item, expr: once(item.expr, clause) };
}

/** Stacks what the select list reads: the groups that pass HAVING, then subqueries, then windows, then QUALIFY. */
function computeInputs(
  { having, qualify }: Select,
  items: readonly Entry[],
  rows: Plan,
  clause: SelectClause,
): { readonly plan: Plan; readonly regroup: Regroup } {
  const filters = having ? [bindPredicate(having, havingClause(items, clause))] : [];
  const conditions = qualify ? [bindCondition(qualify, qualifyClause(items, clause))] : [];
  const { plan, regroup } = clause.aggregation.finish(rows);
  const windowed = clause.windows.finish(applySteps(plan, [...filters, ...clause.steps], regroup), regroup);
  return { plan: filter(windowed, conditions.map(regroup)), regroup };
}

/** QUALIFY sees the aliases of the select list, but a column of the same name comes first. */
function qualifyClause(items: readonly Entry[], clause: SelectClause): Clause {
  const { input, aggregation } = clause;
  const visible = aggregation.hasKeys ? aggregation.keyInputs : input.entries;
  const taken = new Set(visible.map(({ name }) => name.toLowerCase()));
  const aliases = aliasScope(items.filter(({ name }) => !taken.has(name.toLowerCase())));
  return { ...clause, name: 'QUALIFY', aliases };
}

function havingClause(items: readonly Entry[], { binder, input, outer, aggregation }: SelectClause): Clause {
  return { binder, name: 'HAVING', input, outer, aggregation, aliases: groupAliases(items, input, aggregation) };
}

/** The items that are known as soon as the groups are, less those that are named like a column of the GROUP BY. */
function groupAliases(items: readonly Entry[], input: Scope, aggregation: Aggregation): Scope {
  const computed = new Set([...input.columnIds, ...idsOf(aggregation.results)]);
  const keyNames = new Set(aggregation.keyInputs.map((column) => column.name.toLowerCase()));
  return aliasScope(items.filter((item) => readsOnly(item.expr, computed) && !keyNames.has(item.name.toLowerCase())));
}

/** The sort reads the selected columns where it can. What else it needs is carried along beside them. */
function selectAndArrange(
  select: Select,
  input: Plan,
  selected: readonly Assignment[],
  keys: readonly SortKey[],
): Plan {
  const available = idsOf(keys.length > 0 ? outputOf(input) : []);
  const carried: Assignment[] = [];
  const carry = (column: Column): Column => {
    if (select.distinct) {
      refuse('with SELECT DISTINCT, ORDER BY can only use what is selected', spanOfUse(column) ?? select.span);
    }
    if (available.has(column.id)) carried.push(passThrough(column));
    return column;
  };
  const overSelected = reusing(keys.length > 0 ? selected : [], carry);
  const sortKeys = keys.map((key) => ({ ...key, expr: overSelected(key.expr) }));
  const plan = project(input, [...selected, ...carried]);
  return arrange(select.distinct ? distinct(plan, selected.map(columnOf).map(passThrough)) : plan, sortKeys, select);
}

/** A select list that is a script or a table function, and so makes rows of its own. */
function bindGenerator(select: Select, rows: Plan, clause: SelectClause): BoundQuery | undefined {
  const { binder } = clause;
  const { items, transform } = select;
  if (transform) {
    const args = bindArguments(
      items.map((item) => item.expression),
      clause,
    );
    const { plan, regroup } = computeInputs(select, [], rows, clause);
    return script(transform, plan, args.map(regroup), binder);
  }
  const item = items.find(({ expression }) => expression.kind === 'call' && isTableFunction(expression.name, binder));
  if (item?.expression.kind !== 'call') return undefined;
  if (items.length > 1 || select.groupBy) {
    const message = `a table function cannot be selected with ${select.groupBy ? 'a GROUP BY' : 'anything else'}`;
    refuse(message, item.span, 'use it in a LATERAL VIEW');
  }
  const { name, args, columns } = bindTableFunction(item.expression, item.aliases, clause);
  const { plan: input, regroup } = computeInputs(select, [], rows, clause);
  const plan: Plan = { kind: 'generate', input, name, args: args.map(regroup), columns, outer: false };
  return { plan: select.distinct ? distinct(plan, columns.map(passThrough)) : plan, columns };
}
