// PIVOT is a GROUP BY of the columns that it does not mention. Each of its aggregates is computed once for each value,
// over only the rows that have that value.

import { castFunction } from '../../../casts';
import { displayFormatter } from '../../../casts/text-forms';
import { refuse } from '../../../errors';
import { counted } from '../../../errors/wording';
import { castTo } from '../../../expr/bind-call';
import { and, compare, type Expr, type Literal, literal } from '../../../expr/expr';
import { foldConstants } from '../../../expr/fold';
import { columnsIn } from '../../../expr/walk';
import type { Pivot, PivotItem } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { BIGINT, isNumeric, typeName } from '../../../types';
import { columnOf, idsOf } from '../../tree';
import type { Binder, BoundRelation } from '../binder';
import type { Clause } from '../clause';
import { isTuple } from '../expressions/comparisons';
import { bindAll, bindExpression } from '../expressions/expression';
import { project } from '../nodes';
import { Scope } from '../scope';
import { Aggregation } from '../select/aggregation';

export function bindPivot(node: Pivot, { plan, scope }: BoundRelation, binder: Binder): BoundRelation {
  const clause: Clause = { binder, name: 'PIVOT', input: scope };
  const pivoted = bindAll(node.columns, clause);
  const mentioned = idsOf(columnsIn([...pivoted, ...node.aggregates.flatMap((item) => inputsOf(item, clause))]));
  const keys = scope.star().filter(({ expr }) => !columnsIn([expr]).some(({ id }) => mentioned.has(id)));
  const aggregation = new Aggregation(
    { items: [], span: node.span },
    clause,
    keys.map(({ expr }) => expr),
  );
  const cells = node.values.flatMap((value) => {
    const constants = constantsOf(value, pivoted, binder);
    const onlyWhere = and(pivoted.map((column, i) => compare('<=>', column, castTo(constants[i], column.type))));
    const results = node.aggregates.map(({ expression }) =>
      bindExpression(expression, { ...clause, aggregation, onlyWhere }),
    );
    const heading = value.alias ? lower(value.alias) : headingOf(constants);
    return nullWithoutRows(results, onlyWhere, aggregation).map((expr, i) => {
      const { alias, text } = node.aggregates[i];
      return { name: results.length > 1 ? `${heading}_${alias ? lower(alias) : text}` : heading, expr };
    });
  });
  const { plan: groups, regroup } = aggregation.finish(plan);
  const assignments = [...keys, ...cells].map(({ name, expr }) => ({
    column: binder.ids.create(name, expr.type),
    expr: regroup(expr),
  }));
  return {
    plan: project(groups, assignments),
    scope: Scope.of(assignments.map(columnOf), node.alias && { table: lower(node.alias) }),
  };
}

/** What an item's aggregates read. */
function inputsOf({ expression, span }: PivotItem, clause: Clause): Expr[] {
  const aggregation = new Aggregation({ items: [], span }, clause);
  const expr = bindExpression(expression, { ...clause, aggregation });
  if (aggregation.results.length === 0) refuse('PIVOT needs an aggregate here, such as sum(...)', span);
  return [expr, ...aggregation.inputs];
}

function constantsOf({ expression, span }: PivotItem, pivoted: readonly Expr[], binder: Binder): Literal[] {
  const nodes = pivoted.length > 1 && isTuple(expression) ? expression.args : [expression];
  if (nodes.length !== pivoted.length)
    refuse(`expected ${counted(pivoted.length, 'value')}, not ${nodes.length}`, span);
  return bindAll(nodes, { binder, name: 'the values of PIVOT', input: new Scope([]) }).map((expr, i) => {
    const [constant, { type }] = [foldConstants(expr, binder.context), pivoted[i]];
    if (constant.kind !== 'literal') refuse('the values of PIVOT must be constants', span);
    if (!castFunction(constant.type, type)) refuse(`cannot cast ${typeName(constant.type)} to ${typeName(type)}`, span);
    return constant;
  });
}

function headingOf(constants: readonly Literal[]): string {
  const texts = constants.map(({ value, type }) => (value === null ? 'null' : displayFormatter(type)(value)));
  return texts.length > 1 ? `{${texts.join(', ')}}` : texts[0];
}

/** In Spark a cell that no row falls in is NULL, even for a count, provided that all results are numbers or booleans. */
function nullWithoutRows(results: readonly Expr[], condition: Expr, aggregation: Aggregation): readonly Expr[] {
  if (!results.every(({ type }) => isNumeric(type) || type.kind === 'boolean')) return results;
  const rows = aggregation.add({ name: 'count', args: [], distinct: false, filter: condition }, BIGINT);
  const hasRows = compare('>', rows, literal(0, BIGINT));
  return results.map((expr) => ({ kind: 'case', type: expr.type, args: [hasRows, expr, literal(null, expr.type)] }));
}
