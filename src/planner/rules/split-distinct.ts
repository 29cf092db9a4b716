import { and, type Column, compare, type Expr, literal } from '../../expr/expr';
import { rebind } from '../../expr/rebind';
import { columnsIn, fingerprint } from '../../expr/walk';
import type { QueryContext } from '../../settings';
import { INT } from '../../types';
import type { Aggregate, AggregateCall, Assignment, ColumnIds, Plan } from '../plan';
import { columnOf, passThrough, rewriteUp } from '../tree';
import { firstHalf, secondHalf } from './aggregate-halves';
import { mapTrees, type Rule } from './rule';

/**
 * Turns DISTINCT aggregates into two plain ones, which spill and run in parallel like any other: the first removes
 * repeated arguments, and the second aggregates what is left. Simple calls beside them pass their states from the
 * first to the second. Where the calls differ more, each row is first copied once for each set of arguments, with a tag.
 */
export const splitDistinct: Rule = (plan, context) =>
  mapTrees(plan, (tree) =>
    rewriteUp(tree, (node) =>
      node.kind === 'aggregate' && node.aggregates.some(isDistinct) ? split(node, plan.columnIds, context) : node,
    ),
  );

const isDistinct = ({ distinct, name }: AggregateCall): boolean => distinct && name !== 'min' && name !== 'max';

/** Its state is small, and gives the same result however the rows are grouped, as a sum of doubles would not. */
function canBeHalved(call: AggregateCall, context: QueryContext): boolean {
  const { vectorized, result } = rebind('aggregate', call, context);
  const isExact = result.kind === 'bigint' || result.kind === 'decimal';
  return vectorized !== undefined && isExact && ['count', 'sum', 'avg', 'min', 'max'].includes(call.name);
}

/** The calls that see the same copies of the rows, rewritten to read the columns that those copies fill. */
interface CallSet {
  readonly inputs: Assignment[];
  readonly calls: AggregateCall[];
}

const PLAIN = 'plain';

function callSets(calls: readonly AggregateCall[], ids: ColumnIds): Map<string, CallSet> {
  const sets = new Map<string, CallSet>();
  for (const call of calls) {
    const variable = [...call.args, ...(call.filter ? [call.filter] : [])].filter((arg) => arg.kind !== 'literal');
    const key = isDistinct(call) ? JSON.stringify(variable.map(fingerprint).sort()) : PLAIN;
    const set = sets.get(key) ?? { inputs: [], calls: [] };
    sets.set(key, set);
    const columnFor = (expr: Expr): Expr => {
      if (expr.kind === 'literal') return expr;
      const known = set.inputs.find((input) => fingerprint(input.expr) === fingerprint(expr));
      if (!known)
        set.inputs.push({ column: ids.create(expr.kind === 'column' ? expr.name : `_${call.name}`, expr.type), expr });
      return (known ?? set.inputs[set.inputs.length - 1]).column;
    };
    set.calls.push({
      ...call,
      distinct: false,
      args: call.args.map(columnFor),
      filter: call.filter && columnFor(call.filter),
    });
  }
  return sets;
}

function split({ input, keys, aggregates }: Aggregate, ids: ColumnIds, context: QueryContext): Plan {
  const sets = callSets(aggregates, ids);
  const all = [...sets.values()];
  const copy = ({ name, type }: Column): Column => ids.create(name, type);
  const [only, ...others] = all.filter((set) => set !== sets.get(PLAIN));
  const plainCalls = aggregates.filter((call) => !isDistinct(call)).map((call) => ({ ...call, distinct: false }));
  // With no keys at all, the first aggregate would make a row even of an empty input.
  if (
    others.length === 0 &&
    keys.length + only.inputs.length > 0 &&
    plainCalls.every((call) => canBeHalved(call, context))
  ) {
    const halves = plainCalls.map((call) => firstHalf(call, ids, context));
    return {
      kind: 'aggregate',
      input: { kind: 'aggregate', input, keys: [...keys, ...only.inputs], aggregates: halves },
      keys: keys.map(columnOf).map(passThrough),
      aggregates: [...only.calls, ...plainCalls.map((call, index) => secondHalf(call, halves[index].column))],
    };
  }

  const tag = ids.create('_tag', INT);
  const computedKeys = keys.map(({ column, expr }) => ({ column: copy(column), expr }));
  const expandedKeys = keys.map(({ column }) => copy(column));
  const expanded: Plan = {
    kind: 'expand',
    input: { kind: 'project', input, assignments: [...computedKeys, ...inputColumns(all)] },
    columns: [...expandedKeys, tag, ...all.flatMap((set) => set.inputs.map(columnOf))],
    rows: all.map((own, index) => [
      ...computedKeys.map(columnOf),
      literal(index, INT),
      ...all.flatMap((set) => set.inputs.map(({ expr }) => (set === own ? expr : literal(null, expr.type)))),
    ]),
  };
  const tagged = (set: CallSet, { filter }: Pick<AggregateCall, 'filter'>): Expr =>
    and([compare('=', tag, literal(all.indexOf(set), INT)), ...(filter ? [filter] : [])]);

  // Plain calls are finished by the first aggregate, in the one row of each group that has their tag.
  const plain = sets.get(PLAIN) ?? { inputs: [], calls: [] };
  const distinct = all.filter((set) => set !== plain);
  const finished = plain.calls.map((call) => ({ ...call, column: copy(call.column), filter: tagged(plain, call) }));
  const carried = finished.map(({ column }) => ({
    column: copy(column),
    name: 'single_value',
    args: [column],
    distinct: false,
    filter: tagged(plain, {}),
  }));
  const innerKeys = [...expandedKeys, tag, ...distinct.flatMap((set) => set.inputs.map(columnOf))].map(passThrough);
  const outerKeys = keys.map(({ column }, index) => ({ column: copy(column), expr: expandedKeys[index] }));
  const distinctCalls = distinct.flatMap((set) => set.calls.map((call) => ({ ...call, filter: tagged(set, call) })));
  const outer: Plan = {
    kind: 'aggregate',
    input: { kind: 'aggregate', input: expanded, keys: innerKeys, aggregates: finished },
    keys: outerKeys,
    aggregates: [...distinctCalls, ...carried],
  };
  const results = plain.calls.map((call, index): Assignment => {
    // With no keys and no rows there is no row to carry, but a count is still 0.
    const { fold, result: type } = rebind('aggregate', call, context);
    return {
      column: call.column,
      expr: { kind: 'coalesce', type, args: [carried[index].column, literal(fold.finish(fold.start()), type)] },
    };
  });
  const restoredKeys = keys.map(({ column }, index) => ({ column, expr: outerKeys[index].column }));
  return {
    kind: 'project',
    input: outer,
    assignments: [...restoredKeys, ...distinctCalls.map(columnOf).map(passThrough), ...results],
  };
}

function inputColumns(sets: readonly CallSet[]): Assignment[] {
  return columnsIn(sets.flatMap((set) => set.inputs.map(({ expr }) => expr))).map(passThrough);
}
