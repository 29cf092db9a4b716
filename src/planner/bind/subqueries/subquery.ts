// The executor has no subqueries, so each one in an expression becomes a join. Conditions by which it refers to the
// outer row are first pulled out of it (`./decorrelation`), and become the join's own.
import { refuse } from '../../../errors';
import { counted } from '../../../errors/wording';
import { castTo } from '../../../expr/bind-call';
import { and, type Column, compare, type Expr, FALSE, isNull, literal, or, TRUE } from '../../../expr/expr';
import { columnsIn } from '../../../expr/walk';
import type { Exists, Expression, InSubquery, ScalarSubquery } from '../../../parser/ast';
import { BOOLEAN } from '../../../types';
import type { ColumnIds, Join, JoinKind, Plan } from '../../plan';
import { idsOf, mapExprs, outputOf, passThrough, rewriteUp } from '../../tree';
import type { BoundQuery } from '../binder';
import { type Clause, type ClauseStep, once, type Regroup } from '../clause';
import { isTuple, typeToCompare } from '../expressions/comparisons';
import { bindExpression } from '../expressions/expression';
import { distinct, extend, filter, join } from '../nodes';
import { bindRows } from '../query';
import { copyPlan } from './copy';
import { Decorrelation } from './decorrelation';

/** Joins the outer rows with a subquery, in whichever way the caller needs. */
type Matcher = (kind: JoinKind, mark?: Column) => ClauseStep;

/** `matches` says that the test is true. Where it is not, any `unknown` says that it is NULL rather than false. */
interface Test {
  readonly matches: Matcher;
  readonly unknown: readonly Matcher[];
}

/** A subquery as a value. The clause is given the joins that compute it. */
export function bindSubquery(node: Exists | InSubquery | ScalarSubquery, clause: Clause): Expr {
  const { steps, binder } = clause;
  if (!steps) refuse(`a subquery cannot be used in ${clause.name}`, node.span);
  if (node.kind === 'subquery') return bindScalar(node, clause, steps);
  const { matches, unknown } = bindTest(node, clause);
  const found = binder.ids.create('found', BOOLEAN);
  steps.push(matches('mark', found));
  if (unknown.length === 0) return found;
  const marks = unknown.map(() => binder.ids.create('unknown', BOOLEAN));
  steps.push(...unknown.map((matcher, i) => matcher('mark', marks[i])));
  return { kind: 'case', type: BOOLEAN, args: [found, TRUE, or(marks), literal(null, BOOLEAN), FALSE] };
}

/** A test that is a whole condition of a filter, so that the join itself can drop the rows. */
export function bindSubqueryFilter(node: Exists | InSubquery, negated: boolean, clause: Clause): ClauseStep[] {
  const { matches, unknown } = bindTest(node, clause);
  if (!negated) return [matches('semi')];
  return [matches, ...unknown].map((matcher) => matcher('anti'));
}

/** Makes the matcher of a subquery's plan. `finish` adds to its join. */
type MatcherMaker = (plan: Plan, finish: (joined: Join, regroup: Regroup) => Join) => Matcher;

function bindTest(node: Exists | InSubquery, clause: Clause): Test {
  const { binder } = clause;
  const { ids } = binder;
  const matcher: MatcherMaker =
    (plan, finish) =>
    (kind, mark) =>
    (input, regroup, start = input) => {
      const lifted = new Decorrelation(input, start, regrouped(plan, regroup), binder, node.span).lifted();
      return finish({ ...join(kind, input, lifted.plan, lifted.conditions), mark }, regroup);
    };
  if (node.kind === 'exists') {
    return { matches: matcher(bindRows(node.query, binder, clause).plan, firstRowOnly), unknown: [] };
  }

  const bindOperand = (operand: Expression): Expr =>
    once(bindExpression(operand, { ...clause, windows: undefined, name: 'the operand of IN' }), clause);
  const rows = bindRows(node.query, binder, clause);
  // Against one column, `(a, b)` is a struct.
  if (isTuple(node.operand) && rows.columns.length > 1) {
    return rowTest(node.operand.args.map(bindOperand), rows, node, clause, matcher);
  }
  const operand = bindOperand(node.operand);
  const { plan, column } = onlyColumn(rows, node);
  const type = typeToCompare(operand.type, column.type, node.span, binder);
  const [sought, candidate] = [castTo(operand, type), castTo(column, type)];
  // Asking about NULLs in the first join would spoil its `=`, and make it a nested loop. As in Hive, a value
  // that only the cast makes NULL is not one of them.
  const isMissing = ids.create('is_null', BOOLEAN);
  const flagged = copyPlan(extend(plan, [{ column: isMissing, expr: isNull(column) }]), ids);
  const flag = flagged.copyOf(isMissing);
  return {
    matches: matcher(plan, (joined, regroup) => alsoOn(joined, compare('=', regroup(sought), candidate))),
    unknown: [
      matcher(flagged.plan, (joined, regroup) => withoutRepeats(alsoOn(joined, or([flag, isNull(regroup(operand))])))),
    ],
  };
}

/**
 * `(a, b) IN (SELECT x, y ...)` is unknown where some row differs in no column, but has a NULL on either side. That takes a
 * nested loop, so it is asked twice, of few rows: of the subquery's rows with a NULL, and for the outer rows with one.
 */
function rowTest(
  operands: readonly Expr[],
  { plan, columns }: BoundQuery,
  { query, span }: InSubquery,
  clause: Clause,
  matcher: MatcherMaker,
): Test {
  const { binder } = clause;
  const { ids } = binder;
  if (columns.length !== operands.length) {
    refuse(`this subquery must select ${counted(operands.length, 'column')}, not ${columns.length}`, query.span);
  }
  const types = operands.map(({ type }, i) => typeToCompare(type, columns[i].type, span, binder));
  const equal = (i: number, candidates: readonly Column[], regroup: Regroup): Expr =>
    compare('=', regroup(castTo(operands[i], types[i])), castTo(candidates[i], types[i]));
  const hasNull = (exprs: readonly Expr[]): Expr => or(exprs.map(isNull));
  const unknownAmong = (rows: Plan, outerHasNull: boolean): Matcher => {
    // As a key of the join, this column keeps the outer rows without a NULL out of the loop.
    const always = ids.create('always', BOOLEAN);
    const { plan: copy, copyOf } = copyPlan(extend(rows, [{ column: always, expr: TRUE }]), ids);
    const candidates = columns.map(copyOf);
    return matcher(copy, (joined, regroup) => {
      const mayEqual = candidates.map((candidate, i) =>
        or([equal(i, candidates, regroup), hasNull([regroup(operands[i]), candidate])]),
      );
      const key = outerHasNull ? compare('=', regroup(hasNull(operands)), copyOf(always)) : TRUE;
      return withoutRepeats(alsoOn(joined, and([key, ...mayEqual])));
    });
  };
  return {
    matches: matcher(plan, (joined, regroup) => alsoOn(joined, and(columns.map((_, i) => equal(i, columns, regroup))))),
    unknown: [unknownAmong(filter(plan, [hasNull(columns)]), false), unknownAmong(plan, true)],
  };
}

function alsoOn({ join: kind, left, right, condition, mark }: Join, extra: Expr): Join {
  return { ...join(kind, left, right, [extra, condition]), mark };
}

/** An uncorrelated EXISTS is settled by one row. */
function firstRowOnly(joined: Join): Join {
  if (joined.condition.kind !== 'literal') return joined;
  return { ...joined, right: { kind: 'limit', input: joined.right, offset: 0, count: 1 } };
}

/** Keeps one right row of those that the condition cannot tell apart: at most two, without a correlation. */
function withoutRepeats(joined: Join): Join {
  const own = idsOf(outputOf(joined.right));
  const read = columnsIn([joined.condition]).filter((column) => own.has(column.id));
  return { ...joined, right: distinct(joined.right, read.map(passThrough)) };
}

function bindScalar(node: ScalarSubquery, clause: Clause, steps: ClauseStep[]): Expr {
  const bound = onlyColumn(bindRows(node.query, clause.binder, clause), node);
  const { plan, column } = hasAtMostOneRow(bound.plan) ? bound : singleValue(bound, clause.binder.ids);
  steps.push((input, regroup, start = input) =>
    new Decorrelation(input, start, regrouped(plan, regroup), clause.binder, node.span).beside(),
  );
  return column;
}

interface OneColumn {
  readonly plan: Plan;
  readonly column: Column;
}

function onlyColumn({ plan, columns }: BoundQuery, { query }: InSubquery | ScalarSubquery): OneColumn {
  if (columns.length !== 1) refuse(`this subquery must select one column, not ${columns.length}`, query.span);
  return { plan, column: columns[0] };
}

function hasAtMostOneRow(plan: Plan): boolean {
  switch (plan.kind) {
    case 'aggregate':
      return plan.keys.length === 0 || hasAtMostOneRow(plan.input);
    case 'values':
      return plan.rows.length <= 1;
    case 'limit':
      return plan.count <= 1 || hasAtMostOneRow(plan.input);
    case 'project':
    case 'filter':
    case 'sort':
    case 'window':
      return hasAtMostOneRow(plan.input);
    default:
      return false;
  }
}

function singleValue({ plan, column: value }: OneColumn, ids: ColumnIds): OneColumn {
  const column = ids.create(value.name, value.type);
  const aggregates = [{ column, name: 'single_value', args: [value], distinct: false }];
  return { plan: { kind: 'aggregate', input: plan, keys: [], aggregates }, column };
}

function regrouped(subquery: Plan, regroup: Regroup): Plan {
  return rewriteUp(subquery, (node) => mapExprs(node, regroup));
}
