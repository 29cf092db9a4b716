import { and, type Column, conjuncts, type Expr, literal, or } from '../../expr/expr';
import { foldConstants } from '../../expr/fold';
import { isVolatile, rebind } from '../../expr/rebind';
import { argsOf, columnsIn, fingerprint, readsOnly, substitute } from '../../expr/walk';
import type { QueryContext } from '../../settings';
import { BOOLEAN } from '../../types';
import { splitCondition } from '../join-keys';
import type { Assignment, Join, JoinKind, Plan } from '../plan';
import { idsOf, mapInputs, outputOf } from '../tree';
import { mapSharedLastFirst, type Rule } from './rule';

/** Substituting can double a term at each subquery that it passes, so a term this large stays where it is. */
const MAX_SUBSTITUTED_NODES = 200;
/** In a long chain of subqueries, terms pile up as well as grow. This bounds all that grow at one step. */
const MAX_MOVING_NODES = 1000;

/** Moves each term of each condition as near to its tables as it can go. */
export const pushFilters: Rule = (plan, context) => {
  const pusher = new FilterPusher(context);
  const outputs = plan.outputs.map((output) => ({ ...output, input: pusher.push(output.input, []) }));
  // A shared result need only hold the rows that one of its readers wants.
  const shared = mapSharedLastFirst(plan.shared, (tree, index) => {
    const wishes = pusher.wishes.get(index) ?? [[]];
    const wanted = or(wishes.map(and));
    const wantsAll =
      wishes.some((terms) => terms.length === 0) || (wishes.length > 1 && sizeOf(wanted) > MAX_MOVING_NODES);
    return pusher.push(tree, wantsAll ? [] : conjuncts(wanted));
  });
  return { ...plan, shared, outputs };
};

function filtered(input: Plan, terms: readonly Expr[]): Plan {
  const distinct =
    terms.length < 2
      ? terms
      : [...new Map(terms.map((term, index) => [isVolatile(term) ? index : fingerprint(term), term])).values()];
  return distinct.length === 0 ? input : { kind: 'filter', input, condition: and(distinct) };
}

const sizeOf = (expr: Expr): number => argsOf(expr).reduce((size, arg) => size + sizeOf(arg), 1);

class FilterPusher {
  /** For each shared result, the terms of each of its readers. */
  readonly wishes = new Map<number, Expr[][]>();

  constructor(private readonly context: QueryContext) {}

  /** The plan with the terms applied. None of them is volatile. */
  push(plan: Plan, terms: readonly Expr[]): Plan {
    switch (plan.kind) {
      case 'filter': {
        const own = conjuncts(plan.condition);
        return filtered(
          this.push(plan.input, [...own.filter((term) => !isVolatile(term)), ...terms]),
          own.filter(isVolatile),
        );
      }
      case 'sort':
        return { ...plan, input: this.push(plan.input, terms) };
      case 'project':
        return this.through(plan, plan.assignments, terms);
      case 'aggregate':
        // An aggregate without keys gives a row even for an empty input, so no filter may move below it.
        return plan.keys.length > 0 ? this.through(plan, plan.keys, terms) : this.stop(plan, terms);
      case 'window':
        return this.through(plan, columnsAmong(plan.partitionBy), terms);
      case 'generate':
        return this.through(plan, columnsAmong(outputOf(plan.input)), terms);
      case 'union': {
        const branches = plan.branches.map(({ input, columns }) => {
          const assignments = plan.columns.map((column, index) => ({ column, expr: columns[index] }));
          return { columns, input: this.push(input, this.translate(terms, assignments).moved) };
        });
        return { ...plan, branches };
      }
      case 'reference':
        this.wishes.set(plan.shared, [
          ...(this.wishes.get(plan.shared) ?? []),
          this.translate(terms, plan.assignments).moved,
        ]);
        return filtered(plan, terms);
      case 'join':
        return this.intoJoin(plan, terms);
      default:
        return this.stop(plan, terms);
    }
  }

  private stop(plan: Plan, terms: readonly Expr[]): Plan {
    return filtered(
      mapInputs(plan, (input) => this.push(input, [])),
      terms,
    );
  }

  private through(plan: Plan, assignments: readonly Assignment[], terms: readonly Expr[]): Plan {
    const { moved, kept } = this.translate(terms, assignments);
    const passing = idsOf(assignments.map(({ column }) => column));
    const implied = kept.flatMap((term) => (readsOnly(term, passing) ? [] : impliedFor(term, passing)));
    return filtered(
      mapInputs(plan, (input) => this.push(input, [...moved, ...this.translate(implied, assignments).moved])),
      kept,
    );
  }

  private translate(terms: readonly Expr[], assignments: readonly Assignment[]): { moved: Expr[]; kept: Expr[] } {
    const [moved, kept]: Expr[][] = [[], []];
    if (terms.length === 0) return { moved, kept };
    const definitions = new Map(
      assignments.filter(({ expr }) => !isVolatile(expr)).map(({ column, expr }) => [column.id, expr]),
    );
    const defined = new Set(definitions.keys());
    let room = MAX_MOVING_NODES;
    for (const term of terms) {
      const below = readsOnly(term, defined) ? substitute(term, definitions) : undefined;
      const substitutedSize = below && sizeOf(below) > sizeOf(term) ? sizeOf(below) : 0;
      if (!below || substitutedSize > Math.min(MAX_SUBSTITUTED_NODES, room)) kept.push(term);
      else {
        room -= substitutedSize;
        moved.push(...conjuncts(foldConstants(below, this.context)));
      }
    }
    return { moved, kept };
  }

  private intoJoin(plan: Join, where: readonly Expr[]): Plan {
    const [leftIds, rightIds] = [idsOf(outputOf(plan.left)), idsOf(outputOf(plan.right))];
    const dropsPadding = (ids: ReadonlySet<number>): boolean => where.some((term) => this.rejectsNulls(term, ids));
    const kind = withoutPadding(plan.join, dropsPadding(leftIds), dropsPadding(rightIds));
    const on = [...conjuncts(plan.condition), ...(kind === 'inner' ? where : [])];
    const above = kind === 'inner' ? [] : where;

    // WHERE may go into a side that is never padded with NULLs, and ON into one whose unmatched rows are not kept.
    const sides = [
      {
        ids: leftIds,
        takesWhere: kind !== 'right' && kind !== 'full',
        takesOn: ['inner', 'right', 'semi'].includes(kind),
      },
      { ids: rightIds, takesWhere: kind === 'right', takesOn: kind !== 'right' && kind !== 'full' },
    ];
    const takes = (terms: readonly Expr[], ids: ReadonlySet<number>): Expr[] =>
      terms.filter((term) => readsOnly(term, ids) && !isVolatile(term));
    const taken = sides.map(({ ids, takesWhere, takesOn }) => [
      ...takes(takesWhere ? above : [], ids),
      ...takes(takesOn ? on : [], ids),
    ]);
    const moved = new Set(taken.flat());
    const [restOfOn, restAbove] = [on, above].map((terms) => terms.filter((term) => !moved.has(term)));

    const { keys } = splitCondition({ ...plan, condition: and(restOfOn) });
    const [left, right] = sides.map(({ ids, takesWhere, takesOn }, index) => {
      const partners = keys.map((key) => (index === 0 ? [key.right, key.left] : [key.left, key.right]));
      const implied = [...(takesOn ? restOfOn : []), ...(takesWhere ? restAbove : [])].flatMap((term) =>
        impliedFor(term, ids),
      );
      if (!takesOn) return [...taken[index], ...implied];
      // A NULL key matches nothing, so an outer join below need not make the rows that it would pad with one.
      const paddedKeys = keys
        .filter(({ nullSafe }) => !nullSafe)
        .map((key) => (index === 0 ? key.left : key.right))
        .filter((key) => isPadded(key, index === 0 ? plan.left : plan.right));
      return [...taken[index], ...implied, ...acrossKeys(taken[1 - index], partners), ...paddedKeys.map(isNotNull)];
    });
    const join = {
      ...plan,
      join: kind,
      condition: and(restOfOn),
      left: this.push(plan.left, left),
      right: this.push(plan.right, right),
    };
    return filtered(join, restAbove);
  }

  /** Whether the term cannot be TRUE when all these columns are NULL. */
  private rejectsNulls(term: Expr, ids: ReadonlySet<number>): boolean {
    const nulls = columnsIn([term]).flatMap(({ id, type }) =>
      ids.has(id) ? [[id, literal(null, type)] as const] : [],
    );
    const cannotHold = (expr: Expr): boolean => {
      if (expr.kind === 'and') return expr.args.some(cannotHold);
      if (expr.kind === 'or') return expr.args.every(cannotHold);
      return expr.kind === 'literal' ? expr.value !== true : this.isAlwaysNull(expr);
    };
    return nulls.length > 0 && cannotHold(foldConstants(substitute(term, new Map(nulls)), this.context));
  }

  private isAlwaysNull(expr: Expr): boolean {
    if (expr.kind === 'literal') return expr.value === null;
    const isStrict =
      expr.kind === 'call'
        ? !rebind('scalar', expr, this.context).acceptsNulls
        : expr.kind === 'cast' || expr.kind === 'in' || (expr.kind === 'comparison' && expr.operator !== '<=>');
    return isStrict && argsOf(expr).some((arg) => this.isAlwaysNull(arg));
  }
}

function columnsAmong(exprs: readonly Expr[]): Assignment[] {
  return exprs.filter((expr): expr is Column => expr.kind === 'column').map((column) => ({ column, expr: column }));
}

/** An outer join whose padded rows are all filtered out need not make them. */
function withoutPadding(kind: JoinKind, needsLeft: boolean, needsRight: boolean): JoinKind {
  if (kind !== 'left' && kind !== 'right' && kind !== 'full') return kind;
  const [keepsLeft, keepsRight] = [kind !== 'right' && !needsRight, kind !== 'left' && !needsLeft];
  return keepsLeft ? (keepsRight ? 'full' : 'left') : keepsRight ? 'right' : 'inner';
}

const isNotNull = (operand: Expr): Expr => ({ kind: 'call', type: BOOLEAN, name: 'isnotnull', args: [operand] });

/** Whether the expression is a column that an outer join in the plan may fill with NULLs. */
function isPadded(expr: Expr, plan: Plan): boolean {
  if (expr.kind !== 'column') return false;
  if (plan.kind === 'filter') return isPadded(expr, plan.input);
  if (plan.kind === 'project') {
    return plan.assignments.some(({ column, expr: source }) => column.id === expr.id && isPadded(source, plan.input));
  }
  if (plan.kind !== 'join') return false;
  const isInRight = outputOf(plan.right).some(({ id }) => id === expr.id);
  const padding: readonly JoinKind[] = ['full', isInRight ? 'left' : 'right'];
  return padding.includes(plan.join) || isPadded(expr, isInRight ? plan.right : plan.left);
}

/** `(a1 and b1) or (a2 and b2)` implies `a1 or a2`, which one side can test alone. */
function impliedFor(term: Expr, ids: ReadonlySet<number>): Expr[] {
  if (term.kind !== 'or' || isVolatile(term)) return [];
  const parts = term.args.map((branch) => conjuncts(branch).filter((part) => readsOnly(part, ids)));
  return parts.every((terms) => terms.length > 0) ? [or(parts.map(and))] : [];
}

/** Copies a term on one side's join key to the other side's key, since matching rows have equal keys. */
function acrossKeys(terms: readonly Expr[], partners: readonly (readonly Expr[])[]): Expr[] {
  const replacements = new Map(
    partners.flatMap(([from, to]) => (from.kind === 'column' ? [[from.id, to] as const] : [])),
  );
  const ids = new Set(replacements.keys());
  return terms
    .filter((term) => columnsIn([term]).length > 0 && readsOnly(term, ids))
    .map((term) => substitute(term, replacements));
}
