import { and, type Column, type Expr, literal, or } from '../../expr/expr';
import { mayFail } from '../../expr/rebind';
import { columnsIn, fingerprint } from '../../expr/walk';
import { selectivity, withoutWidening } from '../estimate';
import type { Aggregate, AggregateCall, Assignment, ColumnIds, Plan, Reference } from '../plan';
import { idsOf, mapInputs, nodesOf } from '../tree';
import { type AggregateBlock, type BlockTable, mergeableGroups, readsOneTable } from './alike-aggregates';
import { inReadingOrder, mapTrees, type Rule } from './rule';

/** Past this share of a table's rows, dropping the others first costs more than it saves. */
const MOST_ROWS = 0.5;

/**
 * Reads and joins the same tables once for several aggregates. Those with the same keys and the same condition become
 * one aggregate with all their calls. Those without keys may also differ in how they filter each table: the merged one
 * reads the rows that any of them wants, and each call adds only its own.
 */
export const mergeAggregates: Rule = (plan) => {
  const aggregates = [...plan.shared, ...plan.outputs.map(({ input }) => input)]
    .flatMap((tree) => nodesOf(tree))
    .filter((node) => node.kind === 'aggregate');
  if (aggregates.length < 2) return plan;
  const shared = [...plan.shared];
  const readers = new Map<Plan, Reference>();
  for (const group of mergeableGroups(aggregates).filter(({ length }) => length > 1)) {
    const merger = new Merger(group, plan.columnIds);
    for (const block of group) {
      readers.set(block.original, { kind: 'reference', shared: shared.length, assignments: merger.add(block) });
    }
    shared.push(merger.plan());
  }
  if (readers.size === 0) return plan;
  const replace = (node: Plan): Plan => readers.get(node) ?? mapInputs(node, replace);
  return inReadingOrder(mapTrees({ ...plan, shared }, replace));
};

/**
 * The terms that all the blocks have, by their fingerprints. They are tested before each block's own, so a filter that may
 * fail is left out if one of those was written before it, and may be its guard.
 */
function commonTermsOf(group: readonly AggregateBlock[]): Map<string, Expr> {
  const [{ terms, tables }] = group;
  const written = group.map((block) => block.terms.map(fingerprint));
  const isInAll = (key: string): boolean => written.every((keys) => keys.includes(key));
  const followsOwnTerm = (key: string): boolean =>
    written.some((keys) => !keys.slice(0, keys.indexOf(key)).every(isInAll));
  return new Map(
    terms
      .map((term) => [fingerprint(term), term] as const)
      .filter(([key, term]) => isInAll(key) && !(mayFail(term) && readsOneTable(term, tables) && followsOwnTerm(key))),
  );
}

class Merger {
  private readonly keys: readonly Assignment[];
  private readonly calls = new Map<string, AggregateCall>();
  private readonly commonTerms: ReadonlyMap<string, Expr>;

  constructor(
    private readonly group: readonly AggregateBlock[],
    private readonly ids: ColumnIds,
  ) {
    this.keys = group[0].aggregate.keys.map(({ column, expr }) => ({ column: this.copyOf(column), expr }));
    this.commonTerms = commonTermsOf(group);
  }

  /** Takes in a block's calls, and says which of the merged columns holds each of its own. */
  add(block: AggregateBlock): Assignment[] {
    const { keys, aggregates } = block.aggregate;
    const own = this.ownTerms(block);
    return [
      ...keys.map(({ column }, index) => ({ column, expr: this.keys[index].column })),
      ...aggregates.map((call) => ({ column: call.column, expr: this.columnFor(restricted(call, own)) })),
    ];
  }

  plan(): Aggregate {
    const [{ tables }] = this.group;
    const owns = this.group.map((block) => this.ownTerms(block));
    const wanted = or([...new Map(owns.map(and).map((own) => [fingerprint(own), own])).values()]);
    const isWorthTesting = tables.length > 1 || readsPartitions(wanted, tables[0]) || selectivity(wanted) < MOST_ROWS;
    const wantsAll = owns.some((terms) => terms.length === 0) || !isWorthTesting;
    const condition = and([...this.commonTerms.values(), ...(wantsAll ? [] : [wanted])]);
    const joined = (tables as Plan[]).reduce(
      (left, right): Plan => ({ kind: 'join', join: 'inner', left, right, condition: and([]) }),
    );
    const input: Plan = { kind: 'filter', input: joined, condition };
    return { kind: 'aggregate', input, keys: this.keys, aggregates: [...this.calls.values()] };
  }

  private ownTerms({ terms }: AggregateBlock): Expr[] {
    return terms.filter((term) => !this.commonTerms.has(fingerprint(term)));
  }

  private columnFor(call: AggregateCall): Column {
    const key = JSON.stringify([call.name, call.args.map(fingerprint), call.filter && fingerprint(call.filter)]);
    const merged = this.calls.get(key) ?? { ...call, column: this.copyOf(call.column) };
    this.calls.set(key, merged);
    return merged.column;
  }

  private copyOf({ name, type }: Column): Column {
    return this.ids.create(name, type);
  }
}

function readsPartitions(condition: Expr, table: BlockTable): boolean {
  const read = idsOf(columnsIn([condition]));
  return (
    table.kind === 'scan' &&
    table.columns.some(({ column, source }) => source.kind === 'partition' && read.has(column.id))
  );
}

/** A call's arguments are computed before its filter, so one that might fail on another block's rows is guarded too. */
function restricted(call: AggregateCall, terms: readonly Expr[]): AggregateCall {
  if (terms.length === 0) return call;
  const guarded = (arg: Expr): Expr =>
    withoutWidening(arg).kind === 'column' || columnsIn([arg]).length === 0
      ? arg
      : { kind: 'case', type: arg.type, args: [and(terms), arg, literal(null, arg.type)] };
  return { ...call, args: call.args.map(guarded), filter: and(call.filter ? [...terms, call.filter] : terms) };
}
