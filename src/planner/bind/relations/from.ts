import { refuse } from '../../../errors';
import type { Expr } from '../../../expr/expr';
import { columnsIn } from '../../../expr/walk';
import type { Hint, Identifier, Join, Relation, Select } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { splitCondition } from '../../join-keys';
import type { JoinKind, Plan } from '../../plan';
import { exprsOf, idsOf, nodesOf, outputOf } from '../../tree';
import { type Binder, type BoundRelation, refuseRepeats } from '../binder';
import { type Clause, type ClauseStep, ungrouped } from '../clause';
import { comparison } from '../expressions/comparisons';
import { coalesce } from '../expressions/conditionals';
import { bindCondition } from '../expressions/expression';
import { suggest } from '../expressions/names';
import { join, ONE_ROW } from '../nodes';
import { bindRows, renamed } from '../query';
import { type Entry, Scope } from '../scope';
import { bindPredicate } from '../subqueries/predicate';
import { bindPivot } from './pivot';
import { bindLateralView } from './table-functions';
import { bindFile, bindNamed } from './tables';

const HINT_NAMES = { mapjoin: ['mapjoin', 'broadcast', 'broadcastjoin'], streamtable: ['streamtable'] };

export function bindFrom({ from, hints }: Select, binder: Binder, outer?: Clause): BoundRelation {
  return from ? bindRelation(from, withHints(hints, binder), outer) : { plan: ONE_ROW, scope: new Scope([]) };
}

/** A hint only steers the plan, so one that is not known is passed over, as in Hive. */
export function withHints(hints: readonly Hint[], binder: Binder): Binder {
  if (hints.length === 0) return binder;
  const names = (kind: keyof typeof HINT_NAMES, alias: string): boolean =>
    hints.some((hint) => HINT_NAMES[kind].includes(hint.name) && hint.args.some((arg) => lower(arg) === alias));
  const kinds = ['mapjoin', 'streamtable'] as const;
  return { ...binder, hintFor: (alias) => kinds.find((kind) => names(kind, alias)) ?? binder.hintFor(alias) };
}

/** An ON or a lateral view can use the columns of an `outer` query. As in Hive, a subquery in the FROM cannot. */
export function bindRelation(node: Relation, binder: Binder, outer?: Clause): BoundRelation {
  switch (node.kind) {
    case 'table':
      return bindNamed(node, binder);
    case 'file':
      return bindFile(node, binder);
    case 'subquery': {
      const table = node.alias && lower(node.alias);
      const hint = binder.hintFor(table ?? '');
      const { plan, columns } = renamed(bindRows(node.query, { ...binder, hintFor: () => hint }), node.columns);
      return { plan, scope: Scope.of(columns, table ? { table } : undefined) };
    }
    case 'lateral':
      return bindLateralView(node.view, bindRelation(node.input, binder, outer), binder, outer);
    case 'pivot':
      return bindPivot(node, bindRelation(node.input, binder, outer), binder);
    case 'join':
      return bindJoin(node, binder, outer);
  }
}

function bindJoin(node: Join, binder: Binder, outer?: Clause): BoundRelation {
  const [left, right] = [bindRelation(node.left, binder, outer), bindRelation(node.right, binder, outer)];
  const kind = node.type === 'cross' ? 'inner' : node.type;
  const both = left.scope.beside(right.scope, node.right.span);
  const semiKeys = (left.semiKeys ?? []).filter(({ table = '' }) => !both.tables.has(table));
  const input = semiKeys.length > 0 ? new Scope([...both.entries, ...semiKeys]) : both;
  const using = node.natural ? sharedNames(left.scope, right.scope, node) : node.using;
  const { plan, scope } = using
    ? joinUsing(kind, left, right, using, binder)
    : { plan: joinOn(kind, left.plan, right.plan, node, { binder, name: 'ON', input, outer }), scope: both };
  if (kind === 'semi') return { plan, scope: left.scope, semiKeys: [...semiKeys, ...keysOf(right.scope, plan)] };
  return { plan, scope: kind === 'anti' ? left.scope : scope, semiKeys };
}

/** A NATURAL JOIN is USING these. */
function sharedNames(left: Scope, right: Scope, { span }: Join): Identifier[] {
  const namesIn = (scope: Scope): Set<string> => new Set(scope.star().map(({ name }) => name.toLowerCase()));
  const onRight = namesIn(right);
  return [...namesIn(left)].filter((name) => onRight.has(name)).map((text) => ({ text, quoted: true, span }));
}

/** A semi join keeps no column of its right side, but one that it equates with a left column has that one's value. */
function keysOf(right: Scope, joined: Plan): Entry[] {
  const keys = joined.kind === 'join' ? splitCondition(joined).keys : [];
  return right.entries.flatMap((entry): Entry[] => {
    const { expr } = entry;
    const key = keys.find((key) => key.right.kind === 'column' && expr.kind === 'column' && key.right.id === expr.id);
    return key?.left.kind === 'column' ? [{ ...entry, expr: key.left, hidden: 'merged' }] : [];
  });
}

export function joinOn(kind: JoinKind, left: Plan, right: Plan, { on }: Pick<Join, 'on'>, clause: Clause): Plan {
  if (!on) return join(kind, left, right, []);
  const steps: ClauseStep[] = [];
  const condition = bindCondition(on, { ...clause, steps });
  if (steps.length === 0) return join(kind, left, right, [condition]);
  if (kind === 'inner') return bindPredicate(on, clause)(join(kind, left, right, []), ungrouped);
  // Each subquery is computed beside the side whose columns it reads.
  const sides = [left, right];
  for (const step of steps) {
    const attempts = sides.map((side) => step(side, ungrouped));
    const at = attempts.findIndex((attempt, i) => !readsFrom(attempt, sides[1 - i]));
    if (at < 0) refuse('a subquery in the ON of an outer or semi join can use only one of the two sides', on.span);
    sides[at] = attempts[at];
  }
  return join(kind, sides[0], sides[1], [condition]);
}

function readsFrom(plan: Plan, other: Plan): boolean {
  const ids = idsOf(outputOf(other));
  return columnsIn(nodesOf(plan).flatMap(exprsOf)).some((column) => ids.has(column.id));
}

/** The two columns of each name become one, which `*` lists first. */
function joinUsing(
  kind: JoinKind,
  left: BoundRelation,
  right: BoundRelation,
  names: readonly Identifier[],
  binder: Binder,
): BoundRelation {
  refuseRepeats(names, 'column');
  const find = ({ scope }: BoundRelation, name: Identifier, side: string): Entry =>
    scope.find(name) ??
    refuse(
      `no column named ${name.text} on the ${side} of the join`,
      name.span,
      suggest(
        name,
        scope.star().map((entry) => entry.name),
        'columns',
      ),
    );
  const pairs = names.map((name) => ({ a: find(left, name, 'left'), b: find(right, name, 'right'), span: name.span }));
  const merged = pairs.map(({ a, b, span }): Entry => {
    const expr: Expr = kind === 'full' ? coalesce([a.expr, b.expr], 'USING', span) : kind === 'right' ? b.expr : a.expr;
    return { name: a.name, expr };
  });
  const paired = new Set(pairs.flatMap(({ a, b }) => [a, b]));
  const others = [...left.scope.entries, ...right.scope.entries].map(
    (entry): Entry => (paired.has(entry) ? { ...entry, hidden: 'merged' } : entry),
  );
  const conditions = pairs.map(({ a, b, span }) => comparison('=', a.expr, b.expr, span, binder));
  return { plan: join(kind, left.plan, right.plan, conditions), scope: new Scope([...merged, ...others]) };
}
