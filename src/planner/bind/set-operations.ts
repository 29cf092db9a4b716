import { refuse } from '../../errors';
import { counted } from '../../errors/wording';
import { castTo } from '../../expr/bind-call';
import { compare } from '../../expr/expr';
import type { SetOperation } from '../../parser/ast';
import { type DataType, sameType, typeName } from '../../types';
import { unionType } from '../../types/coercion';
import type { ColumnIds } from '../plan';
import { passThrough } from '../tree';
import type { Binder, BoundQuery } from './binder';
import type { Clause } from './clause';
import { distinct, join, numbered, project } from './nodes';
import { bindRows } from './query';
import { arrangeResult } from './select/ordering';

export function bindSetOperation(node: SetOperation, binder: Binder, outer?: Clause): BoundQuery {
  const { ids } = binder;
  const bound = node.inputs.map((input) => bindRows(input, binder, outer));
  const types = commonTypes(node, bound);
  const inputs = bound.map((input) => converted(input, types, ids));
  const { plan, columns } =
    node.operator === 'union' ? unionAll(inputs, ids) : inputs.reduce((left, right) => matched(node, left, right, ids));
  return arrangeResult({ plan: node.all ? plan : distinct(plan, columns.map(passThrough)), columns }, node, binder);
}

function commonTypes(node: SetOperation, inputs: readonly BoundQuery[]): DataType[] {
  const operator = node.operator.toUpperCase();
  const first = inputs[0].columns;
  const odd = inputs.findIndex((input) => input.columns.length !== first.length);
  if (odd >= 0) {
    const message = `the first query of the ${operator} has ${counted(first.length, 'column')}, but this one has ${inputs[odd].columns.length}`;
    refuse(message, node.inputs[odd].span);
  }
  return first.map(({ name, type }, position) =>
    inputs.reduce((sofar, { columns }, i) => {
      const next = columns[position].type;
      return (
        unionType(sofar, next) ??
        refuse(
          `${operator} cannot mix ${typeName(sofar)} and ${typeName(next)} in the column ${name}`,
          node.inputs[i].span,
          'cast one of them',
        )
      );
    }, type),
  );
}

function converted(query: BoundQuery, types: readonly DataType[], ids: ColumnIds): BoundQuery {
  if (query.columns.every((column, i) => sameType(column.type, types[i]))) return query;
  const assignments = query.columns.map((column, i) =>
    sameType(column.type, types[i])
      ? passThrough(column)
      : { column: ids.create(column.name, types[i]), expr: castTo(column, types[i]) },
  );
  return { plan: project(query.plan, assignments), columns: assignments.map(({ column }) => column) };
}

function unionAll(inputs: readonly BoundQuery[], ids: ColumnIds): BoundQuery {
  const columns = inputs[0].columns.map(({ name, type }) => ids.create(name, type));
  const branches = inputs.map((input) => ({ input: input.plan, columns: input.columns }));
  return { plan: { kind: 'union', columns, branches }, columns };
}

/** INTERSECT is a semi join, and EXCEPT an anti join. Under ALL, the nth copy of a row only matches an nth copy. */
function matched({ operator, all }: SetOperation, left: BoundQuery, right: BoundQuery, ids: ColumnIds): BoundQuery {
  const [a, b] = [left, right].map((side) => {
    if (!all) return side;
    const { plan, number } = numbered(side.plan, side.columns, [], ids);
    return { plan, columns: [...side.columns, number] };
  });
  const conditions = a.columns.map((column, i) => compare('<=>', column, b.columns[i]));
  return { plan: join(operator === 'intersect' ? 'semi' : 'anti', a.plan, b.plan, conditions), columns: left.columns };
}
