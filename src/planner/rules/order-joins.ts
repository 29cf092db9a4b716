import { and, compare, conjuncts, type Expr } from '../../expr/expr';
import { isVolatile } from '../../expr/rebind';
import { columnsIn, fingerprint } from '../../expr/walk';
import { setting } from '../../settings';
import { type Estimate, Estimator, type JoinCondition, joinEstimate } from '../estimate';
import type { Plan } from '../plan';
import { mapInputs, outputOf } from '../tree';
import { mapTrees, type Rule } from './rule';

/** The search takes cubic time, so more tables than this are joined in the order that was written. */
const MAX_TABLES = 40;

/** Putting a row into a join's table costs about this many times as much as passing one on. */
const HELD_ROW_COST = 3;

/**
 * Reorders each run of inner joins. Of all pairs that share a condition, the best is joined first, and so on until one is
 * left, which may give a tree of any shape. No one meaning of "best" suits all queries, so two are tried, and the
 * cheaper tree is kept. The common join streams the last table that the query names, so for it the written order is
 * kept wherever that avoids a cross join.
 */
export const orderJoins: Rule = (plan, context) => {
  const estimator = new Estimator(plan.shared);
  const rankings = setting(context, 'hive.auto.convert.join') ? [bySmallestResult, byLeastGrowth] : [asWritten];
  const visit = (node: Plan): Plan => {
    const terms: Expr[] = [];
    const tables = tablesOf(node, terms);
    if (tables.length < 3 || tables.length > MAX_TABLES) return mapInputs(node, visit);
    const graph = new JoinGraph(tables.map(visit), terms, estimator);
    return planOf(
      rankings.map((rank) => graph.order(rank)).reduce((best, tree) => (tree.cost < best.cost ? tree : best)),
    );
  };
  return mapTrees(plan, visit);
};

function tablesOf(node: Plan, terms: Expr[]): Plan[] {
  if (node.kind !== 'join' || node.join !== 'inner' || isVolatile(node.condition)) return [node];
  const tables = [...tablesOf(node.left, terms), ...tablesOf(node.right, terms)];
  terms.push(...conjuncts(node.condition));
  return tables;
}

/** Has a bit for each of the graph's tables. */
type TableSet = bigint;

interface Costed {
  readonly tables: TableSet;
  readonly tableCount: number;
  readonly estimate: Estimate;
  /** The rows that its joins give and hold. */
  readonly cost: number;
  /** Its joins with other trees, once they have been considered. */
  readonly pairs: Map<Tree, Pair>;
}

interface Pair extends Costed, JoinCondition {
  readonly left: Tree;
  readonly right: Tree;
}

type Tree = Pair | (Costed & { readonly plan: Plan });

/** The pair with the lowest rank is joined first. */
type Ranking = (pair: Pair) => number;

const asWritten: Ranking = () => 0;
const bySmallestResult: Ranking = ({ estimate }) => estimate.rows;
const byLeastGrowth: Ranking = ({ estimate, left, right }) =>
  estimate.rows / Math.max(left.estimate.rows, right.estimate.rows);

function planOf(tree: Tree): Plan {
  if ('plan' in tree) return tree.plan;
  const condition = and([...tree.keys.map(({ left, right }) => compare('=', left, right)), ...tree.residual]);
  return { kind: 'join', join: 'inner', left: planOf(tree.left), right: planOf(tree.right), condition };
}

/** An expression, and the tables that it reads. */
interface Placed {
  readonly expr: Expr;
  readonly tables: TableSet;
}

const isWithin = (inner: TableSet, outer: TableSet): boolean => (inner & outer) === inner;
const isOneTable = (tables: TableSet): boolean => tables !== 0n && (tables & (tables - 1n)) === 0n;

class JoinGraph {
  private readonly leaves: readonly Tree[];
  /** Sets of expressions that must all be equal, by their fingerprints. Each reads one table. */
  private classes: Map<string, Placed>[] = [];
  private readonly otherTerms: Placed[] = [];

  constructor(plans: readonly Plan[], terms: readonly Expr[], estimator: Estimator) {
    const tableOf = new Map<number, TableSet>();
    this.leaves = plans.map((plan, index) => {
      const tables = 1n << BigInt(index);
      for (const { id } of outputOf(plan)) tableOf.set(id, tables);
      return { plan, tables, tableCount: 1, estimate: estimator.of(plan), cost: 0, pairs: new Map() };
    });
    const placed = (expr: Expr): Placed => ({
      expr,
      tables: columnsIn([expr]).reduce((tables, { id }) => tables | (tableOf.get(id) ?? 0n), 0n),
    });
    for (const term of terms) {
      const sides = term.kind === 'comparison' && term.operator === '=' ? term.args.map(placed) : [];
      const linksTables = sides.length > 0 && sides[0].tables !== sides[1].tables;
      if (linksTables && sides.every(({ tables }) => isOneTable(tables))) this.unite(sides);
      // A term that reads no table is tested with the first.
      else this.otherTerms.push({ expr: term, tables: placed(term).tables || 1n });
    }
  }

  order(rank: Ranking): Tree {
    const links = [
      ...this.classes.map((members) => tablesOfAll(members.values())),
      ...this.otherTerms.map(({ tables }) => tables),
    ];
    let trees = this.leaves;
    while (trees.length > 1) {
      const best = this.bestPair(trees, rank, links) ?? (this.bestPair(trees, rank) as Pair);
      const place = trees.findIndex((tree) => tree === best.left || tree === best.right);
      trees = trees.with(place, best).filter((tree) => tree !== best.left && tree !== best.right);
    }
    return trees[0];
  }

  /** Given `links`, the tables that each condition reads, it considers only the pairs that share a condition. */
  private bestPair(trees: readonly Tree[], rank: Ranking, links?: readonly TableSet[]): Pair | undefined {
    let best: Pair | undefined;
    for (const [index, a] of trees.entries()) {
      const near = links?.reduce((tables, link) => (link & a.tables ? tables | link : tables), 0n) ?? -1n;
      for (const b of trees.slice(index + 1).filter(({ tables }) => tables & near)) {
        const pair = a.pairs.get(b) ?? (b.tableCount > a.tableCount ? this.join(b, a) : this.join(a, b));
        a.pairs.set(b, pair);
        const isAllowed = !links || pair.keys.length + pair.residual.length > 0;
        if (isAllowed && (!best || rank(pair) < rank(best))) best = pair;
      }
    }
    return best;
  }

  private unite(sides: readonly Placed[]): void {
    const added = sides.map((side) => [fingerprint(side.expr), side] as const);
    const touched = this.classes.filter((members) => added.some(([key]) => members.has(key)));
    const united = new Map([...touched.flatMap((members) => [...members]), ...added]);
    this.classes = [...this.classes.filter((other) => !touched.includes(other)), united];
  }

  private join(left: Tree, right: Tree): Pair {
    const keys = this.classes.flatMap((members) => {
      const inLeft = representatives(members, left);
      const inRight = inLeft.length === 0 ? [] : representatives(members, right);
      if (inRight.length === 0) return [];
      return [
        ...inRight.map((member) => ({ left: inLeft[0], right: member })),
        ...inLeft.slice(1).map((member) => ({ left: member, right: inRight[0] })),
      ];
    });
    const tables = left.tables | right.tables;
    const isTested = (term: Placed, tree: Tree): boolean => tree.tableCount > 1 && isWithin(term.tables, tree.tables);
    const residual = this.otherTerms
      .filter((term) => isWithin(term.tables, tables) && !isTested(term, left) && !isTested(term, right))
      .map(({ expr }) => expr);
    const estimate = joinEstimate('inner', left.estimate, right.estimate, { keys, residual });
    const heldRows = Math.min(left.estimate.rows, right.estimate.rows);
    const cost = left.cost + right.cost + estimate.rows + HELD_ROW_COST * heldRows;
    const tableCount = left.tableCount + right.tableCount;
    return { left, right, keys, residual, tables, tableCount, estimate, cost, pairs: new Map() };
  }
}

const tablesOfAll = (members: Iterable<Placed>): TableSet => [...members].reduce((all, { tables }) => all | tables, 0n);

/** The members of a class in a tree. If they are of several tables, a join has made them equal, and one stands for all. */
function representatives(members: ReadonlyMap<string, Placed>, tree: Tree): Expr[] {
  const inside: Placed[] = [];
  for (const member of members.values()) if (member.tables & tree.tables) inside.push(member);
  const areEqual = inside.some(({ tables }) => tables !== inside[0].tables);
  return (areEqual ? inside.slice(0, 1) : inside).map(({ expr }) => expr);
}
