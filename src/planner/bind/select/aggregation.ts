import { HiveletError, refuse } from '../../../errors';
import { castTo } from '../../../expr/bind-call';
import { and, type Column, type Expr, literal } from '../../../expr/expr';
import { columnsIn, fingerprint, readsOnly, substitute } from '../../../expr/walk';
import type { AggregateFunction } from '../../../functions/definition';
import type { Call, Expression, GroupBy, Select } from '../../../parser/ast';
import { setting } from '../../../settings';
import { BIGINT, type DataType, INT } from '../../../types';
import type { AggregateCall, Assignment, Plan } from '../../plan';
import { columnOf, passThrough } from '../../tree';
import { applySteps, type Clause, type ClauseStep, type Regroup, ungrouped } from '../clause';
import { applyFunction, bindAggregateArguments, isScalarFunction, type Resolved } from '../expressions/calls';
import { bindCondition, bindExpression, call } from '../expressions/expression';
import { bindArguments } from '../expressions/names';
import { assign, eachOnce, reusing } from '../nodes';
import { spanOfUse } from '../scope';
import { callsIn, namesIn } from '../syntax';
import { itemAt } from './positions';

const MAX_GROUPING_SETS = 4096;
/** GROUPING__ID has a bit for each key, and must stay a safe integer. */
const MAX_GROUPING_KEYS = 53;

interface GroupingSets {
  readonly id: Column;
  /** For each set, whether it holds each key. */
  readonly sets: readonly (readonly boolean[])[];
}

const inputsOf = ({ args, filter }: Pick<AggregateCall, 'args' | 'filter'>): readonly Expr[] =>
  filter ? [...args, filter] : args;

/** The GROUP BY of one query, and the aggregates that its clauses turn out to use. */
export class Aggregation {
  /** What the aggregates' arguments need beneath them. */
  readonly steps: ClauseStep[] = [];
  private readonly keys: readonly Assignment[];
  private readonly groupingSets?: GroupingSets;
  private readonly calls = new Map<string, AggregateCall>();

  constructor(
    private readonly select: Pick<Select, 'groupBy' | 'having' | 'items' | 'span'>,
    private readonly clause: Clause,
    impliedKeys: readonly Expr[] = [],
  ) {
    const { groupBy } = select;
    const { ids } = clause.binder;
    const exprs = groupBy ? this.bindKeys(groupBy) : impliedKeys;
    // Under grouping sets a key is NULL in some rows, so it is no longer the input's column.
    const unchanged = groupBy?.grouping ? new Set<number>() : clause.input.columnIds;
    this.keys = exprs.map((expr, i) => assign(expr, expr.kind === 'column' ? expr.name : `_key${i}`, unchanged, ids));
    if (groupBy?.grouping) {
      const sets = this.bindSets(groupBy, groupBy.grouping);
      this.groupingSets = { id: ids.create('grouping__id', exprs.length < 32 ? INT : BIGINT), sets };
    }
  }

  get hasKeys(): boolean {
    return this.keys.length > 0;
  }

  /** The input's columns that the keys read. */
  get keyInputs(): Column[] {
    return columnsIn(this.keys.map((key) => key.expr));
  }

  /** What the aggregates read. */
  get inputs(): Expr[] {
    return [...this.calls.values()].flatMap(inputsOf);
  }

  /** The columns that grouping adds. */
  get results(): Column[] {
    return [...[...this.calls.values()].map(columnOf), ...(this.groupingSets ? [this.groupingSets.id] : [])];
  }

  add(aggregate: Omit<AggregateCall, 'column'>, type: DataType): Column {
    const { name, args, distinct, filter } = aggregate;
    const key = `${distinct} ${fingerprint({ kind: 'call', name, args, type })} ${filter && fingerprint(filter)}`;
    const found = this.calls.get(key) ?? { column: this.clause.binder.ids.create(name, type), ...aggregate };
    this.calls.set(key, found);
    return found.column;
  }

  groupingId(): Expr | undefined {
    return this.groupingSets?.id;
  }

  /** `grouping(a, b)` has a bit for each argument, set in the rows that are totals over it. */
  grouping(node: Call): Expr | undefined {
    if (!this.hasKeys) return undefined;
    if (node.args.length === 0) refuse('grouping needs a key of the GROUP BY', node.span);
    const id = this.groupingId() ?? literal(0, BIGINT);
    const apply = (name: string, a: Expr, b: Expr): Expr => call(name, [a, b], node.span, this.clause);
    const two = literal(2, INT);
    const bits = node.args.map((arg) => {
      const weight = 2 ** (this.keys.length - 1 - this.positionOf(arg));
      return castTo(apply('%', apply('div', id, literal(weight, id.type)), two), INT);
    });
    return bits.reduce((high, low) => apply('+', apply('*', high, two), low));
  }

  /** Groups the input, if the query does, once every clause has been bound. */
  finish(input: Plan): { readonly plan: Plan; readonly regroup: Regroup } {
    const { groupBy, having } = this.select;
    if (!this.hasKeys && (!groupBy || groupBy.all) && !having && this.calls.size === 0)
      return { plan: input, regroup: ungrouped };
    const rows = applySteps(input, this.steps);
    const aggregates = [...this.calls.values()];
    const plan: Plan = this.groupingSets
      ? this.expanded(rows, aggregates, this.groupingSets)
      : { kind: 'aggregate', input: rows, keys: eachOnce(this.keys), aggregates };
    const { columnIds } = this.clause.input;
    return {
      plan,
      regroup: reusing(this.keys, (column) => (columnIds.has(column.id) ? this.refuseUngrouped(column) : column)),
    };
  }

  private bindKey(node: Expression): Expr {
    const { context } = this.clause.binder;
    const byPosition =
      setting(context, 'hive.groupby.position.alias') || setting(context, 'hive.groupby.orderby.position.alias');
    const item = byPosition ? itemAt(node, this.select.items, 'GROUP BY') : undefined;
    return bindExpression(item?.expression ?? node, { ...this.clause, name: 'GROUP BY' });
  }

  private bindKeys({ keys, grouping, all }: GroupBy): Expr[] {
    if (all) return keysOfAll(this.select.items, { ...this.clause, name: 'GROUP BY' });
    if (keys.length > 0 || grouping?.kind !== 'sets') return keys.map((key) => this.bindKey(key));
    const exprs = grouping.sets.flat().map((key) => this.bindKey(key));
    return [...new Map(exprs.map((expr) => [fingerprint(expr), expr])).values()];
  }

  private bindSets({ span }: GroupBy, grouping: NonNullable<GroupBy['grouping']>): boolean[][] {
    const { keys } = this;
    const count =
      grouping.kind === 'sets' ? grouping.sets.length : grouping.kind === 'cube' ? 2 ** keys.length : keys.length + 1;
    if (count > MAX_GROUPING_SETS || keys.length > MAX_GROUPING_KEYS) {
      const message = `a GROUP BY can have at most ${MAX_GROUPING_SETS} grouping sets, over ${MAX_GROUPING_KEYS} keys`;
      throw new HiveletError('limit', message, { span });
    }
    if (grouping.kind !== 'sets') {
      const holds = (set: number, key: number): boolean =>
        grouping.kind === 'cube' ? !((set >> (keys.length - 1 - key)) & 1) : key < keys.length - set;
      return Array.from({ length: count }, (_, set) => keys.map((_, key) => holds(set, key)));
    }
    if (grouping.sets.every((set) => set.length === 0))
      refuse('every grouping set is empty', span, 'leave out the GROUP BY');
    return grouping.sets.map((set) => {
      const positions = new Set(set.map((key) => this.positionOf(key)));
      return keys.map((_, key) => positions.has(key));
    });
  }

  private positionOf(node: Expression): number {
    const wanted = fingerprint(this.bindKey(node));
    const position = this.keys.findIndex((key) => fingerprint(key.expr) === wanted);
    return position >= 0 ? position : refuse('this is not a key of the GROUP BY', node.span);
  }

  /** Each row goes to the aggregate once a set, with NULL for the keys that the set leaves out. */
  private expanded(input: Plan, calls: readonly AggregateCall[], { id, sets }: GroupingSets): Plan {
    const read = columnsIn(calls.flatMap(inputsOf));
    const copies = new Map(read.map((column) => [column.id, this.clause.binder.ids.create(column.name, column.type)]));
    const keys = [...this.keys.map(columnOf), id];
    const rows = sets.map((set) => [
      ...this.keys.map(({ expr }, i) => (set[i] ? expr : literal(null, expr.type))),
      literal(
        set.reduce((bits, held) => bits * 2 + (held ? 0 : 1), 0),
        id.type,
      ),
      ...read,
    ]);
    return {
      kind: 'aggregate',
      input: { kind: 'expand', input, columns: [...keys, ...copies.values()], rows },
      keys: keys.map(passThrough),
      aggregates: calls.map((aggregate) => ({
        ...aggregate,
        args: aggregate.args.map((arg) => substitute(arg, copies)),
        filter: aggregate.filter && substitute(aggregate.filter, copies),
      })),
    };
  }

  private refuseUngrouped(column: Column): never {
    const hint =
      this.select.groupBy?.keys.some((key) => key.kind === 'number') &&
      this.keys.some((key) => key.expr.kind === 'literal')
        ? 'a number in GROUP BY is a constant, unless you SET hive.groupby.position.alias=true'
        : `group by ${column.name} too, or use an aggregate such as max(${column.name})`;
    return refuse(
      `${column.name} is neither in the GROUP BY nor inside an aggregate`,
      spanOfUse(column) ?? this.select.span,
      hint,
    );
  }
}

/** GROUP BY ALL groups by each selected item that has no aggregate or window function of this query. */
function keysOfAll(items: Select['items'], clause: Clause): Expr[] {
  const nodes = items.map(({ expression }) => expression);
  const isKey = (node: Expression): boolean => callsIn(node).every(({ name }) => isScalarFunction(name, clause.binder));
  return bindArguments(nodes.filter(isKey), clause);
}

export function bindAggregate(node: Call, { name, definition }: Resolved<AggregateFunction>, clause: Clause): Expr {
  const { binder, input, outer, onlyWhere } = clause;
  const parameter = clause.parameters?.entries.find((entry) => namesIn(node).has(entry.name));
  if (parameter) refuse(`an aggregate cannot use ${parameter.name}, the parameter of a lambda`, node.span);
  const inside = { binder, name: 'an aggregate', input, outer, steps: clause.aggregation?.steps };
  const { binding, args } = applyFunction(definition, bindAggregateArguments(node, name, inside), node.span, binder);
  const conditions = [onlyWhere ?? [], node.filter ? bindCondition(node.filter, inside, 'FILTER') : []].flat();
  const aggregate = {
    name,
    args,
    distinct: node.distinct,
    filter: conditions.length > 0 ? and(conditions) : undefined,
  };
  // An aggregate of nothing but an enclosing query's columns is that query's.
  const read = columnsIn(inputsOf(aggregate));
  const isOuter = outer && read.length > 0 && read.every((column) => readsOnly(column, outer.input.columnIds));
  const owner = isOuter ? outer : clause;
  const hint = owner.name === 'WHERE' ? 'filter groups with HAVING' : undefined;
  if (!owner.aggregation)
    refuse(`the aggregate ${node.name.name.text} cannot be used in ${owner.name}`, node.span, hint);
  return owner.aggregation.add(definition.dialect ? asCount(aggregate) : aggregate, binding.result);
}

/** Two of Spark's aggregates are counts, which have a kernel and can spill. */
function asCount(aggregate: Omit<AggregateCall, 'column'>): Omit<AggregateCall, 'column'> {
  const { name, args, distinct, filter } = aggregate;
  if (name === 'approx_count_distinct') return { name: 'count', args: [args[0]], distinct: true, filter };
  if (name !== 'count_if' || distinct) return aggregate;
  return { name: 'count', args: [], distinct, filter: and(inputsOf(aggregate)) };
}
