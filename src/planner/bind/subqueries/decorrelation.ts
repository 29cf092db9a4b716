import { HiveletError, type Span } from '../../../errors';
import { castTo } from '../../../expr/bind-call';
import { and, type Column, compare, conjuncts, type Expr, literal } from '../../../expr/expr';
import { rebind } from '../../../expr/rebind';
import { columnsIn, someNode, substitute } from '../../../expr/walk';
import { BIGINT } from '../../../types';
import type { Aggregate, Assignment, Expand, Join, Limit, Plan, Union } from '../../plan';
import { columnOf, exprsOf, idsOf, mapExprs, nodesOf, outputOf, passThrough } from '../../tree';
import type { Binder } from '../binder';
import { assign, distinct, eachOnce, extend, filter, join, numbered, project } from '../nodes';
import { copyPlan } from './copy';

/** A plan that reads no outer column. For each outer row, its rows that meet the conditions are the original's rows. */
interface Lifted {
  readonly plan: Plan;
  readonly conditions: readonly Expr[];
}

/** One that has its own copies of the outer columns: `inward` restates an expression over those. */
interface Localised extends Lifted {
  readonly inward: (expr: Expr) => Expr;
}

/** One whose conditions only equate outer values with its keys, so that it can be grouped by them. */
interface Keyed extends Localised {
  readonly keys: readonly Column[];
}

const reads = (expr: Expr, ids: ReadonlySet<number>): boolean =>
  someNode(expr, (node) => node.kind === 'column' && ids.has(node.id));

/**
 * Turns a subquery that runs once for each outer row into one that runs once, and a join.
 *
 * Conditions on outer columns are lifted to the top, where they become the join's. An equality passes an aggregate, a
 * window or a limit by becoming one of its keys. Anything else is joined on the spot with the *domain*, the distinct
 * values of the outer columns, which leaves only equalities to lift (Neumann and Kemper, "Unnesting Arbitrary Queries").
 */
export class Decorrelation {
  private readonly outerColumns: readonly Column[];
  private readonly outerIds: ReadonlySet<number>;

  constructor(
    private readonly outer: Plan,
    /** The outer rows before other subqueries were joined to them: copying those too would double the plan each time. */
    private readonly start: Plan,
    private readonly subquery: Plan,
    private readonly binder: Binder,
    private readonly span: Span,
  ) {
    const available = idsOf(outputOf(outer));
    this.outerColumns = columnsIn(nodesOf(subquery).flatMap(exprsOf)).filter((column) => available.has(column.id));
    this.outerIds = idsOf(this.outerColumns);
  }

  lifted(): Lifted {
    return this.lift(this.subquery);
  }

  /** Each outer row beside the subquery's only row, or beside NULLs if it has none. */
  beside(): Plan {
    const { outer, subquery } = this;
    const total = subquery.kind === 'project' ? subquery.input : subquery;
    if (total.kind !== 'aggregate' || total.keys.length > 0) {
      const { plan, conditions } = this.lifted();
      return join('left', outer, plan, conditions);
    }
    if (this.outerIds.size === 0) return join('inner', outer, subquery, []);
    const joined = this.besideTotal(outer, total, (expr) => expr);
    return subquery.kind === 'project' ? extend(joined, subquery.assignments) : joined;
  }

  private isCorrelated(node: Plan): boolean {
    return exprsOf(node).some((expr) => reads(expr, this.outerIds));
  }

  private lift(plan: Plan): Lifted {
    if (this.outerIds.size === 0 || !nodesOf(plan).some((node) => this.isCorrelated(node)))
      return { plan, conditions: [] };
    switch (plan.kind) {
      case 'filter': {
        const input = this.lift(plan.input);
        const [own, lifted] = this.split(plan.condition);
        return { plan: filter(input.plan, own), conditions: [...input.conditions, ...lifted] };
      }
      case 'sort':
        return this.lift(plan.input);
      case 'project': {
        const { plan: input, conditions, inward } = this.liftBelow(plan);
        const assignments = plan.assignments.map(({ column, expr }) => ({ column, expr: inward(expr) }));
        return {
          plan: project(input, [...assignments, ...ownColumns(input, conditions).map(passThrough)]),
          conditions,
        };
      }
      case 'generate': {
        const { plan: input, conditions, inward } = this.liftBelow(plan);
        return { plan: mapExprs({ ...plan, input }, inward), conditions };
      }
      case 'window': {
        const { plan: input, conditions, inward, keys } = this.keyed(this.liftBelow(plan));
        return { plan: mapExprs({ ...plan, input, partitionBy: [...keys, ...plan.partitionBy] }, inward), conditions };
      }
      case 'aggregate': {
        if (plan.keys.length > 0) return this.grouped(plan);
        const domain = this.domain();
        return { plan: this.besideTotal(domain.plan, plan, domain.inward), conditions: domain.conditions };
      }
      case 'expand':
        return this.liftExpand(plan);
      case 'limit':
        return this.liftLimit(plan);
      case 'join':
        return this.liftJoin(plan);
      case 'union':
        return this.liftUnion(plan);
      default:
        return this.unsupported('a TRANSFORM');
    }
  }

  /** The node's input, ready for the node's own expressions. */
  private liftBelow(node: Plan & { readonly input: Plan }): Localised {
    const input = this.lift(node.input);
    return this.isCorrelated(node) ? this.localised(input) : { ...input, inward: (expr) => expr };
  }

  /** The terms that read no outer column, and those that do. */
  private split(condition: Expr): [Expr[], Expr[]] {
    const terms = conjuncts(condition);
    return [terms.filter((term) => !reads(term, this.outerIds)), terms.filter((term) => reads(term, this.outerIds))];
  }

  private domain(): Keyed {
    const early = idsOf(outputOf(this.start));
    const source = this.outerColumns.every((column) => early.has(column.id)) ? this.start : this.outer;
    const { plan, copyOf } = copyPlan(source, this.binder.ids);
    const keys = this.outerColumns.map(copyOf);
    return { ...this.standingFor(keys), plan: distinct(plan, keys.map(passThrough)) };
  }

  private standingFor(keys: readonly Column[]): Omit<Keyed, 'plan'> {
    const copies = new Map(this.outerColumns.map((column, i) => [column.id, keys[i]]));
    const conditions = this.outerColumns.map((column, i) => compare('<=>', column, keys[i]));
    return { keys, conditions, inward: (expr) => substitute(expr, copies) };
  }

  private localised({ plan, conditions }: Lifted): Keyed {
    const domain = this.domain();
    return { ...domain, plan: join('inner', domain.plan, plan, conditions.map(domain.inward)) };
  }

  private keyed(input: Localised): Keyed {
    const own = idsOf(outputOf(input.plan));
    const keys: Assignment[] = [];
    const conditions: Expr[] = [];
    for (const condition of input.conditions) {
      if (!reads(condition, own)) {
        conditions.push(condition);
        continue;
      }
      if (condition.kind !== 'comparison' || (condition.operator !== '=' && condition.operator !== '<=>')) {
        return this.localised(input);
      }
      const [inner, outer] = reads(condition.args[0], own) ? condition.args : condition.args.toReversed();
      if (reads(inner, this.outerIds) || reads(outer, own)) return this.localised(input);
      const key = assign(inner, 'key', own, this.binder.ids);
      keys.push(key);
      conditions.push(compare(condition.operator, outer, key.column));
    }
    const plan = keys.every((key) => own.has(key.column.id)) ? input.plan : extend(input.plan, keys);
    return { plan, conditions, inward: input.inward, keys: keys.map(columnOf) };
  }

  private grouped(node: Aggregate): Lifted {
    // A second row is an error only in a group that some outer row asks for.
    const mayFail = node.aggregates.some((aggregate) => aggregate.name === 'single_value');
    const input = mayFail ? this.localised(this.lift(node.input)) : this.keyed(this.liftBelow(node));
    const keys = eachOnce([...input.keys.map(passThrough), ...node.keys]);
    return { plan: mapExprs({ ...node, input: input.plan, keys }, input.inward), conditions: input.conditions };
  }

  /** An aggregate without keys has a row even where grouping finds none, and in that row `count` is 0, not NULL. */
  private besideTotal(left: Plan, total: Aggregate, inward: Localised['inward']): Plan {
    const { ids, context } = this.binder;
    const results: Assignment[] = [];
    const aggregates = total.aggregates.map((aggregate) => {
      const { fold, result: type } = rebind('aggregate', aggregate, context);
      const ofNoRows = fold.finish(fold.start());
      const column = ofNoRows === null ? aggregate.column : ids.create(aggregate.name, type);
      const expr: Expr =
        ofNoRows === null ? column : { kind: 'coalesce', type, args: [column, literal(ofNoRows, type)] };
      results.push({ column: aggregate.column, expr });
      return { ...aggregate, column };
    });
    const { plan, conditions } = this.grouped({ ...total, aggregates });
    return project(join('left', left, plan, conditions.map(inward)), [...outputOf(left).map(passThrough), ...results]);
  }

  private liftExpand(node: Expand): Lifted {
    const { plan: input, conditions, inward } = this.liftBelow(node);
    const carried = ownColumns(input, conditions);
    const copies = new Map(carried.map(({ id, name, type }) => [id, this.binder.ids.create(name, type)]));
    const rows = node.rows.map((row) => [...row.map(inward), ...carried]);
    return {
      plan: { ...node, input, columns: [...node.columns, ...copies.values()], rows },
      conditions: conditions.map((condition) => substitute(condition, copies)),
    };
  }

  private liftLimit({ input, offset, count }: Limit): Lifted {
    const sort = input.kind === 'sort' ? input : { kind: 'sort' as const, input, keys: [] };
    const { plan: rows, conditions, inward, keys } = this.keyed(this.liftBelow(sort));
    const orderBy = sort.keys.map((key) => ({ ...key, expr: inward(key.expr) }));
    const { plan, number } = numbered(rows, keys, orderBy, this.binder.ids);
    const place = castTo(number, BIGINT);
    const bounds = [
      compare('>', place, literal(offset, BIGINT)),
      compare('<=', place, literal(offset + count, BIGINT)),
    ];
    return { plan: filter(plan, bounds), conditions };
  }

  private liftJoin(node: Join): Lifted {
    if (node.join === 'right') return this.liftJoin({ ...node, join: 'left', left: node.right, right: node.left });
    if (node.join === 'full') this.unsupported('a FULL JOIN');
    const [left, right] = [this.lift(node.left), this.lift(node.right)];
    const [own, correlated] = this.split(node.condition);
    const pending = [...right.conditions, ...correlated];
    if (node.join === 'inner' || pending.length === 0) {
      const plan = { ...node, left: left.plan, right: right.plan, condition: and(own) };
      return { plan, conditions: [...left.conditions, ...pending] };
    }
    // These conditions decide what matches, not what is kept, so they must stay in this join.
    const { plan, conditions, inward } = this.localised(left);
    return {
      plan: { ...node, left: plan, right: right.plan, condition: and([...own, ...pending.map(inward)]) },
      conditions,
    };
  }

  private liftUnion(node: Union): Lifted {
    const keys = this.outerColumns.map(({ name, type }) => this.binder.ids.create(name, type));
    const branches = node.branches.map((branch) => {
      const input = this.localised(this.lift(branch.input));
      return { input: input.plan, columns: [...branch.columns, ...input.keys] };
    });
    return {
      plan: { ...node, columns: [...node.columns, ...keys], branches },
      conditions: this.standingFor(keys).conditions,
    };
  }

  private unsupported(what: string): never {
    const message = `${what} in a subquery cannot depend on the columns of the enclosing query`;
    throw new HiveletError('unsupported', message, { span: this.span, hint: 'write the subquery as a join' });
  }
}

function ownColumns(plan: Plan, conditions: readonly Expr[]): Column[] {
  const own = idsOf(outputOf(plan));
  return columnsIn(conditions).filter((column) => own.has(column.id));
}
