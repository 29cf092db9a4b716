import type { Column, Expr } from '../../expr/expr';
import { isVolatile, rebind } from '../../expr/rebind';
import { columnsIn, fingerprint, readsOnly, substitute } from '../../expr/walk';
import type { QueryContext } from '../../settings';
import { isText } from '../../types';
import { Estimator, keysOf } from '../estimate';
import { splitCondition } from '../join-keys';
import type { Aggregate, AggregateCall, Assignment, ColumnIds, Expand, Join, Plan } from '../plan';
import { idsOf, mapInputs, outputOf, passThrough } from '../tree';
import { firstHalf, secondHalf } from './aggregate-halves';
import { mapTrees, type Rule } from './rule';

/** On fewer rows a second aggregate saves nothing, and doubles would be added in another order than Hive's. */
const MIN_ROWS = 100_000;

/** Below a join, it must be likely to merge at least this many rows into each group. */
const MIN_ROWS_PER_GROUP = 5;

/**
 * Aggregates rows before a step that makes them costly to group: the copying for grouping sets, or a join that swaps an
 * id for several names. The lower aggregate gives each group's unfinished state, and the upper one merges those states.
 * A state that a join repeats is merged as many times as its rows would have been added, so the result is the same.
 */
export const preAggregate: Rule = (plan, context) => {
  const rewriter = new PreAggregator(plan.columnIds, new Estimator(plan.shared), context);
  return mapTrees(plan, (tree) => rewriter.visit(tree));
};

class PreAggregator {
  constructor(
    private readonly ids: ColumnIds,
    private readonly estimator: Estimator,
    private readonly context: QueryContext,
  ) {}

  /** It works downwards, so an aggregate that it has put below the grouping sets may go on below a join. */
  visit(node: Plan): Plan {
    const rewritten = node.kind === 'aggregate' ? this.rewrite(node) : undefined;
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
    const { vectorized, ordered } = rebind('aggregate', call, this.context);
    return isPlain && vectorized !== undefined && !ordered;
  }

  private belowExpand(aggregate: Aggregate, { input, columns, rows }: Expand): Aggregate | undefined {
    const keyIds = idsOf(columnsIn(aggregate.keys.map(({ expr }) => expr)));
    const keyPositions = [...columns.keys()].filter((position) => keyIds.has(columns[position].id));
    const keyExprs = rows.flatMap((row) => keyPositions.map((position) => row[position]));
    const varying = keyExprs.filter((expr) => expr.kind !== 'literal');
    if (varying.length === 0 || varying.some(isVolatile) || this.estimator.rows(input) < MIN_ROWS) return undefined;

    // The aggregates' arguments must be the same in every copy of a row.
    const isCopied = (position: number): boolean =>
      rows.every((row) => fingerprint(row[position]) === fingerprint(rows[0][position]));
    const copies = new Map(
      columns.flatMap(({ id }, position) => (isCopied(position) ? [[id, rows[0][position]] as const] : [])),
    );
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

  private belowJoin(aggregate: Aggregate, join: Join): Aggregate | undefined {
    if (join.join !== 'inner') return undefined;
    const { estimator } = this;
    const side = estimator.rows(join.left) >= estimator.rows(join.right) ? 'left' : 'right';
    const facts = join[side];
    const factIds = idsOf(outputOf(facts));
    const { keys: pairs, residual } = splitCondition(join);
    const takesOnlyFacts = aggregate.aggregates.every(({ args }) => args.every((arg) => readsOnly(arg, factIds)));
    if (pairs.length === 0 || residual.length > 0 || !takesOnlyFacts) return undefined;

    const joinKeys = pairs.map((pair) => pair[side]);
    const groupKeys = aggregate.keys.map(({ expr }) => expr);
    const keys = columnsIn([...joinKeys, ...groupKeys]).filter(({ id }) => factIds.has(id));
    const names = columnsIn(groupKeys).filter(({ id, type }) => !factIds.has(id) && isText(type));
    // The gain is that the other side's text keys are hashed once a group, not once a row. Each key of the facts
    // besides the join's may multiply the groups by an unknown number, so each needs one more text key to justify it.
    const otherKeyCount = keys.length - columnsIn(joinKeys).length;
    const rows = estimator.rows(facts);
    const isWorthwhile =
      names.length > 1 + otherKeyCount &&
      rows >= Math.max(MIN_ROWS, MIN_ROWS_PER_GROUP * keysOf(joinKeys, estimator.of(facts)).distinct) &&
      estimator.rows(join) >= rows / 2;
    if (!isWorthwhile || groupKeys.some(isVolatile)) return undefined;

    const partials = aggregate.aggregates.map((call) => firstHalf(call, this.ids, this.context));
    const below: Aggregate = { kind: 'aggregate', input: facts, keys: keys.map(passThrough), aggregates: partials };
    const aggregates = aggregate.aggregates.map((call, index) => secondHalf(call, partials[index].column));
    return { ...aggregate, input: { ...join, [side]: below }, aggregates };
  }

  private columnFor(expr: Expr): Column {
    return this.ids.create(expr.kind === 'column' ? expr.name : '_key', expr.type);
  }
}
