import { and, type Column, type Expr, TRUE } from '../../expr/expr';
import { columnsIn, fingerprint } from '../../expr/walk';
import { type QueryContext, setting } from '../../settings';
import { BINARY } from '../../types';
import { layoutOf } from '../../vectors';
import { type Estimator, unfilteredKeyCount } from '../estimate';
import { type KeyPair, splitCondition } from '../join-keys';
import type { JoinInput, Operator, Pairing, UnpairedRows } from '../physical';
import type { Join, JoinKind, Plan, Scan } from '../plan';
import { idsOf, nodesOf, outputOf } from '../tree';
import type { Dag } from './dag';

export interface JoinPlanning {
  readonly dag: Dag;
  readonly estimator: Estimator;
  readonly context: QueryContext;
  lower(plan: Plan, wanted: ReadonlySet<number>): Operator;
}

/** Below this many rows the right side is always the one held, which keeps the left side's order. */
const SMALL_ROWS = 10_000;

const UNPAIRED_ROWS: Record<JoinKind, readonly [left: UnpairedRows, right: UnpairedRows]> = {
  inner: ['none', 'none'],
  left: ['unmatched', 'none'],
  right: ['none', 'unmatched'],
  full: ['unmatched', 'unmatched'],
  semi: ['matched', 'none'],
  anti: ['unmatched', 'none'],
  mark: ['marked', 'none'],
};

const scansOf = (plan: Plan): Scan[] => nodesOf(plan).filter((node) => node.kind === 'scan');
const nameOf = (plan: Plan): string =>
  scansOf(plan)
    .map(({ alias }) => alias)
    .join('+') || 'subquery';

function isHinted(plan: Plan, hint: Scan['hint']): boolean {
  const scans = scansOf(plan);
  return scans.length > 0 && scans.every((scan) => scan.hint === hint);
}

function usesMapJoin({ left, right }: Join, context: QueryContext): boolean {
  return setting(context, 'hive.auto.convert.join') || isHinted(left, 'mapjoin') || isHinted(right, 'mapjoin');
}

export function lowerJoin(join: Join, wanted: ReadonlySet<number>, planning: JoinPlanning): Operator {
  return (usesMapJoin(join, planning.context) ? lowerMapJoin : lowerCommonJoin)(join, wanted, planning);
}

interface Link {
  readonly join: JoinKind;
  readonly residual: Expr;
  readonly mark?: Column;
}

type Side = Pick<Pairing['held'], 'columns' | 'keys'>;

function pairingOf(
  link: Link,
  sides: readonly Side[],
  holdsLeft: boolean,
  nullSafe: readonly boolean[],
  wanted: ReadonlySet<number>,
): Pairing {
  const [left, right] = sides.map((side, index) => ({ ...side, unpairedRows: UNPAIRED_ROWS[link.join][index] }));
  const pairs = !['semi', 'anti', 'mark'].includes(link.join);
  const available = [...left.columns, ...(pairs ? right.columns : []), ...(link.mark ? [link.mark] : [])];
  const [held, streamed] = holdsLeft ? [left, right] : [right, left];
  return { ...link, held, streamed, nullSafe, pairs, output: available.filter(({ id }) => wanted.has(id)) };
}

function lowerMapJoin(join: Join, wanted: ReadonlySet<number>, planning: JoinPlanning): Operator {
  const { dag, estimator } = planning;
  const { keys, residual } = splitCondition(join);
  const kept = new Set([...wanted, ...idsOf(columnsIn(residual))]);
  const plans = [join.left, join.right];
  const keysOf = (index: number): Expr[] => keys.map((key) => (index === 0 ? key.left : key.right));
  const holdsLeft = prefersToHoldLeft(join, kept, estimator);

  const sides = plans.map((plan, index) => {
    const keyed = dag.withKeys(
      planning.lower(plan, new Set([...kept, ...idsOf(columnsIn(keysOf(index)))])),
      keysOf(index),
    );
    const op = dag.narrow(keyed.op, new Set([...kept, ...idsOf(keyed.keys)]));
    return { op, side: { columns: op.columns, keys: keyed.keys } };
  });
  const link = { join: join.join, residual: and(residual), mark: join.mark };
  const pairing = pairingOf(
    link,
    sides.map(({ side }) => side),
    holdsLeft,
    keys.map((key) => key.nullSafe),
    wanted,
  );
  const [held, streamed] = holdsLeft ? [0, 1] : [1, 0];
  return dag.add([sides[streamed].op, sides[held].op], {
    kind: 'mapJoin',
    columns: pairing.output,
    pairing,
    heldName: nameOf(plans[held]),
    streamedKeyCount: unfilteredKeyCount(estimator.of(join.left), estimator.of(join.right), keys),
  });
}

function prefersToHoldLeft({ left, right }: Join, kept: ReadonlySet<number>, estimator: Estimator): boolean {
  if (isHinted(right, 'mapjoin') || isHinted(left, 'streamtable')) return false;
  if (isHinted(left, 'mapjoin') || isHinted(right, 'streamtable')) return true;
  const widthOf = (plan: Plan): number =>
    outputOf(plan).reduce(
      (bytes, { id, type }) => bytes + (!kept.has(id) ? 0 : layoutOf(type) === 'text' ? 24 : 8),
      24,
    );
  const bytesOf = (plan: Plan): number => estimator.rows(plan) * widthOf(plan);
  return estimator.rows(right) > SMALL_ROWS && bytesOf(left) < bytesOf(right);
}

/** Tables joined on one key, from left to right. Each link joins the result so far with the next input. */
interface Chain {
  readonly inputs: readonly { readonly plan: Plan; readonly keys: readonly Expr[] }[];
  /** `keyInput` is the earlier input whose key the ON clause names, which matters once an outer join has padded one. */
  readonly links: readonly (Link & { readonly keyInput: number })[];
  readonly nullSafe: readonly boolean[];
}

function chainOf(join: Join, context: QueryContext): Chain {
  const { keys, residual } = splitCondition(join);
  const link = { join: join.join, residual: and(residual), mark: join.mark };
  const earlier =
    join.left.kind === 'join' && !usesMapJoin(join.left, context) ? chainOf(join.left, context) : undefined;
  for (const [keyInput, input] of earlier?.inputs.entries() ?? []) {
    const aligned = align(keys, input.keys);
    if (!earlier || !aligned || earlier.nullSafe.includes(true)) continue;
    const inputs = [...earlier.inputs, { plan: join.right, keys: aligned }];
    const chain = { inputs, links: [...earlier.links, { ...link, keyInput }], nullSafe: earlier.nullSafe };
    if (isAllInner(chain) || !earlier.inputs.some(({ plan }) => isHinted(plan, 'streamtable'))) return chain;
  }
  const inputs = [
    { plan: join.left, keys: keys.map((key) => key.left) },
    { plan: join.right, keys: keys.map((key) => key.right) },
  ];
  return { inputs, links: [{ ...link, keyInput: 0 }], nullSafe: keys.map((key) => key.nullSafe) };
}

/** The right sides of the pairs in the order of `known`, if their left sides are exactly those. */
function align(pairs: readonly KeyPair[], known: readonly Expr[]): Expr[] | undefined {
  const partners = new Map(pairs.filter((pair) => !pair.nullSafe).map(({ left, right }) => [fingerprint(left), right]));
  const aligned = [...new Set(known.map(fingerprint))].flatMap((key) => partners.get(key) ?? []);
  return known.length > 0 && aligned.length === known.length && pairs.length === known.length ? aligned : undefined;
}

const isAllInner = ({ links }: Chain): boolean => links.every(({ join }) => join === 'inner');

/** Puts the table that a hint names last. Only inner joins can be reordered; a single outer join changes sides. */
function withStreamedLast(chain: Chain): { chain: Chain; holdsLeft: boolean } {
  const { inputs, links } = chain;
  const streamed = inputs.slice(0, -1).find(({ plan }) => isHinted(plan, 'streamtable'));
  if (!streamed || inputs.length === 2) return { chain, holdsLeft: !streamed };
  const residual = and(links.map((link) => link.residual));
  const reordered = links.map((link, index) => ({
    ...link,
    keyInput: 0,
    residual: index === links.length - 1 ? residual : TRUE,
  }));
  return {
    chain: { ...chain, inputs: [...inputs.filter((input) => input !== streamed), streamed], links: reordered },
    holdsLeft: true,
  };
}

function lowerCommonJoin(join: Join, wanted: ReadonlySet<number>, planning: JoinPlanning): Operator {
  const { dag, context } = planning;
  const { chain, holdsLeft } = withStreamedLast(chainOf(join, context));
  const kept = new Set([...wanted, ...idsOf(columnsIn(chain.links.map((link) => link.residual)))]);
  const tagOf = (index: number): number => (holdsLeft ? index : 1 - index);
  const lowered = chain.inputs.map(({ plan, keys: exprs }, index) => {
    const { op, keys } = dag.withKeys(planning.lower(plan, new Set([...kept, ...idsOf(columnsIn(exprs))])), exprs);
    const payload = op.columns.filter(({ id }) => kept.has(id));
    const input: JoinInput = { name: nameOf(plan), keys, payload, groupKey: dag.ids.create('_key', BINARY) };
    const isSorted = dag
      .ordersOf(op)
      .some((order) => order.length === keys.length && order.every(({ id }, at) => keys[at].id === id));
    if (isSorted && setting(context, 'hive.optimize.correlation')) return { input, op };
    return {
      input,
      op: dag.add([op], { kind: 'reduceSink', columns: op.columns, partitionBy: keys, orderBy: [], tag: tagOf(index) }),
    };
  });

  const inputs = lowered.map(({ input }) => input);
  const sideOf = ({ groupKey, payload }: JoinInput): Side => ({ columns: [groupKey, ...payload], keys: [groupKey] });
  const carried = new Set([...kept, ...chain.links.map(({ keyInput }) => inputs[keyInput].groupKey.id)]);
  const pairings: Pairing[] = [];
  for (const [index, { keyInput, ...link }] of chain.links.entries()) {
    const left = {
      columns: pairings[index - 1]?.output ?? sideOf(inputs[0]).columns,
      keys: [inputs[keyInput].groupKey],
    };
    pairings.push(
      pairingOf(
        link,
        [left, sideOf(inputs[index + 1])],
        holdsLeft,
        [false],
        index === chain.links.length - 1 ? wanted : carried,
      ),
    );
  }
  const byTag = holdsLeft ? lowered : lowered.toReversed();
  const op = dag.add(
    byTag.map((input) => input.op),
    {
      kind: 'commonJoin',
      columns: pairings[pairings.length - 1].output,
      inputs: byTag.map(({ input }) => input),
      pairings,
      nullSafe: chain.nullSafe,
    },
  );
  return dag.setOrders(
    op,
    inputs.filter((input, index) => input.keys.length > 0 && !isPadded(chain, index)).map(({ keys }) => keys),
  );
}

/** Whether an outer join may put NULLs in place of this input's columns. */
function isPadded({ links }: Chain, input: number): boolean {
  return links.some(({ join }, index) =>
    index + 1 === input ? join === 'left' || join === 'full' : index >= input && (join === 'right' || join === 'full'),
  );
}
