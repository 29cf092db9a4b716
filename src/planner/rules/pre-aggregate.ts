import type { Column, Expr } from '../../expr/expr';
import { isVolatile, mayFail, takesAnyOrder } from '../../expr/rebind';
import { columnsIn, fingerprint, mapArgs, readsOnly, substitute } from '../../expr/walk';
import type { QueryContext } from '../../settings';
import { isFloating, isText, someType } from '../../types';
import { Estimator, keysOf, withoutWidening } from '../estimate';
import { splitCondition } from '../join-keys';
import type { Aggregate, AggregateCall, Assignment, ColumnIds, Expand, Join, Plan } from '../plan';
import { copiedColumns, idsOf, mapExprs, mapInputs, outputOf, passThrough } from '../tree';
import { firstHalf, secondHalf } from './aggregate-halves';
import { mapTrees, type Rule } from './rule';

/** On fewer rows a second aggregate saves nothing, and doubles would be added in another order than Hive's. */
const MIN_ROWS = 100_000;

/** Below a join, it must be likely to merge at least this many rows into each group. */
const MIN_ROWS_PER_GROUP = 5;

/** So few groups stay in the processor's cache, and grouping rows is then cheaper than joining them. */
const MAX_CACHED_GROUPS = 30_000;
const MIN_ROWS_PER_CACHED_GROUP = 20;

/** To these aggregates, a NULL argument is the same as a row that is filtered out. */
const SKIPPING_NULLS = ['sum', 'count', 'avg', 'min', 'max'];

/**
 * Aggregates rows before a step that makes them costly to group: the copying for grouping sets, or a join that swaps an
 * id for names. The lower aggregate gives each group's unfinished state, and the upper one merges those states.
 * A state that a join repeats is merged as many times as its rows would have been added, so the result is the same.
 */
export const preAggregate: Rule = (plan, context) => {
  const rewriter = new PreAggregator(plan.columnIds, new Estimator(plan.shared), context);
  return mapTrees(plan, (tree) => rewriter.visit(tree));
};

interface EarlyGrouping {
  /** The columns by which the facts would be grouped. */
  readonly keys: readonly Column[];
  /** The facts' side of the join's keys. */
  readonly joinKeys: readonly Expr[];
  /** The text columns that the upper aggregate reads from the other side. */
  readonly names: readonly Column[];
}

class PreAggregator {
  constructor(
    private readonly ids: ColumnIds,
    private readonly estimator: Estimator,
    private readonly context: QueryContext,
  ) {}

  /** It works downwards, so an aggregate that it has put below the grouping sets may go on below a join. */
  visit(node: Plan): Plan {
    const rewritten =
      node.kind === 'aggregate'
        ? this.rewrite(withoutRenames(node))
        : node.kind === 'join'
          ? this.withDistinctKeys(node)
          : undefined;
    return mapInputs(rewritten ?? node, (input) => this.visit(input));
  }

  private rewrite(aggregate: Aggregate): Aggregate | undefined {
    const { input, keys, aggregates } = aggregate;
    if ((input.kind !== 'expand' && input.kind !== 'join') || keys.length === 0) return undefined;
    if (!aggregates.every((call) => this.hasMergeableState(call))) return undefined;
    return input.kind === 'expand' ? this.belowExpand(aggregate, input) : this.belowJoin(aggregate, input);
  }

  /** An aggregate that depends on the order of its rows, such as a histogram, would change if its states were merged. */
  private hasMergeableState(call: AggregateCall): boolean {
    const isPlain = !call.distinct && !call.filter && !call.args.some(isVolatile);
    return isPlain && takesAnyOrder(call, this.context);
  }

  private belowExpand(aggregate: Aggregate, original: Expand): Aggregate | undefined {
    const { input, columns, rows } = original;
    const keyIds = idsOf(columnsIn(aggregate.keys.map(({ expr }) => expr)));
    const keyPositions = [...columns.keys()].filter((position) => keyIds.has(columns[position].id));
    const keyExprs = rows.flatMap((row) => keyPositions.map((position) => row[position]));
    const varying = keyExprs.filter((expr) => expr.kind !== 'literal');
    if (varying.length === 0 || varying.some(isVolatile) || this.estimator.rows(input) < MIN_ROWS) return undefined;

    // The aggregates' arguments must be the same in every copy of a row.
    const copies = copiedColumns(original);
    const copied = new Set(copies.keys());
    if (!aggregate.aggregates.every(({ args }) => args.every((arg) => readsOnly(arg, copied)))) return undefined;

    const finest = new Map<string, Assignment>(
      varying.map((expr) => [fingerprint(expr), { column: this.columnFor(expr), expr }]),
    );
    const partials = aggregate.aggregates.map((call) =>
      firstHalf({ ...call, args: call.args.map((arg) => substitute(arg, copies)) }, this.ids, this.context),
    );
    const states = partials.map(({ column }) => this.columnFor(column));
    const expand: Expand = {
      kind: 'expand',
      input: { kind: 'aggregate', input, keys: [...finest.values()], aggregates: partials },
      columns: [...keyPositions.map((position) => columns[position]), ...states],
      rows: rows.map((row) => [
        ...keyPositions.map((position) => finest.get(fingerprint(row[position]))?.column ?? row[position]),
        ...partials.map(({ column }) => column),
      ]),
    };
    return {
      ...aggregate,
      input: expand,
      aggregates: aggregate.aggregates.map((call, index) => secondHalf(call, states[index])),
    };
  }

  /** The side of the join that is grouped first, which is the larger one, is called the facts. */
  private belowJoin(aggregate: Aggregate, join: Join): Aggregate | undefined {
    const { estimator } = this;
    if (join.join !== 'inner' && join.join !== 'semi') return undefined;
    const side = join.join === 'semi' || estimator.rows(join.left) >= estimator.rows(join.right) ? 'left' : 'right';
    const facts = join[side];
    if (estimator.rows(facts) < MIN_ROWS || estimator.rows(join) < MIN_ROWS) return undefined;
    const factIds = idsOf(outputOf(facts));
    const { keys: pairs, residual } = splitCondition(join);
    const calls = aggregate.aggregates.map((call) => withConditionAsFilter(call, factIds));
    // Below the join, the arguments are also computed for the facts that it would have dropped.
    const canGoBelow = calls.every(({ args }) => args.every((arg) => readsOnly(arg, factIds) && !mayFail(arg)));
    const groupKeys = aggregate.keys.map(({ expr }) => expr);
    if (pairs.length === 0 || residual.length > 0 || !canGoBelow || groupKeys.some(isVolatile)) return undefined;

    const joinKeys = pairs.map((pair) => pair[side]);
    const readAbove = columnsIn([...groupKeys, ...calls.flatMap(({ filter }) => filter ?? [])]);
    const keys = columnsIn([...joinKeys, ...readAbove]).filter(({ id }) => factIds.has(id));
    if (keys.some(isBlurredByGrouping)) return undefined;
    const names = readAbove.filter(({ id, type }) => !factIds.has(id) && isText(type));
    if (!this.paysBelowJoin(join, facts, { keys, joinKeys, names })) return undefined;

    const partials = new Map<string, AggregateCall>();
    const aggregates = calls.map((call) => {
      const key = JSON.stringify([call.name, call.args.map(fingerprint)]);
      const partial = partials.get(key) ?? firstHalf({ ...call, filter: undefined }, this.ids, this.context);
      partials.set(key, partial);
      return { ...secondHalf(call, partial.column), filter: call.filter };
    });
    const below: Aggregate = {
      kind: 'aggregate',
      input: facts,
      keys: keys.map(passThrough),
      aggregates: [...partials.values()],
    };
    return { ...aggregate, input: { ...join, [side]: below }, aggregates };
  }

  private paysBelowJoin(join: Join, facts: Plan, { keys, joinKeys, names }: EarlyGrouping): boolean {
    const { estimator } = this;
    // The join's own keys filter the facts before they are grouped, so no more rows are grouped than it would give.
    const rows = Math.min(estimator.rows(facts), estimator.rows(join));
    const groups = keysOf(keys, estimator.of(facts)).distinct;
    const fitsCache = groups <= MAX_CACHED_GROUPS && rows >= MIN_ROWS_PER_CACHED_GROUP * groups;
    // With many groups, the gain is that the other side's text keys are hashed once a group, not once a row. Each key
    // of the facts besides the join's may multiply the groups, so each needs one more text key to justify it.
    const sparesNames =
      names.length > 1 + keys.length - columnsIn(joinKeys).length &&
      rows >= MIN_ROWS_PER_GROUP * keysOf(joinKeys, estimator.of(facts)).distinct;
    return fitsCache || sparesNames;
  }

  /** A join that only asks whether a row has a match needs each key of its right side once. */
  private withDistinctKeys(join: Join): Join | undefined {
    const { estimator } = this;
    if (!['semi', 'anti', 'mark'].includes(join.join) || estimator.rows(join.right) < MIN_ROWS) return undefined;
    const rightIds = idsOf(outputOf(join.right));
    const keys = columnsIn([join.condition]).filter(({ id }) => rightIds.has(id));
    const groups = keysOf(keys, estimator.of(join.right)).distinct;
    const isWorthwhile =
      groups <= Math.min(MAX_CACHED_GROUPS, estimator.rows(join.left)) &&
      estimator.rows(join.right) >= MIN_ROWS_PER_CACHED_GROUP * groups;
    if (keys.length === 0 || !isWorthwhile) return undefined;
    if (isVolatile(join.condition) || keys.some(isBlurredByGrouping)) return undefined;
    return { ...join, right: { kind: 'aggregate', input: join.right, keys: keys.map(passThrough), aggregates: [] } };
  }

  private columnFor(expr: Expr): Column {
    return this.ids.create(expr.kind === 'column' ? expr.name : '_key', expr.type);
  }
}

/** One group takes both 0.0 and -0.0, or a map in any order of its keys, which a function above it could tell apart. */
function isBlurredByGrouping({ type }: Column): boolean {
  return someType(type, (part) => isFloating(part) || part.kind === 'map');
}

function withoutRenames(aggregate: Aggregate): Aggregate {
  const { input } = aggregate;
  if (input.kind !== 'project' || input.assignments.some(({ expr }) => expr.kind !== 'column')) return aggregate;
  const renames = new Map(input.assignments.map(({ column, expr }) => [column.id, expr]));
  return withoutRenames(
    mapExprs({ ...aggregate, input: input.input }, (expr) => substitute(expr, renames)) as Aggregate,
  );
}

/**
 * Makes `sum(case when day = 'Monday' then price end)` a sum of prices with a filter, if the condition reads the other
 * side of the join. The prices can then be added up first, and the filter can choose among their sums.
 */
function withConditionAsFilter(call: AggregateCall, factIds: ReadonlySet<number>): AggregateCall {
  const [arg] = call.args;
  if (!SKIPPING_NULLS.includes(call.name) || call.args.length !== 1 || readsOnly(arg, factIds)) return call;
  const choice = withoutWidening(arg);
  if (choice.kind !== 'case' || choice.args.length !== 3) return call;
  const [filter, value, otherwise] = choice.args;
  const isPlain = value.kind === 'column' || value.kind === 'literal';
  if (!isPlain || otherwise.kind !== 'literal' || otherwise.value !== null) return call;
  const widened = (expr: Expr): Expr => (expr === choice ? value : mapArgs(expr, widened));
  return { ...call, args: [widened(arg)], filter };
}
