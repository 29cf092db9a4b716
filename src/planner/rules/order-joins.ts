import { and, compare, conjuncts, type Expr } from '../../expr/expr';
import { isVolatile } from '../../expr/rebind';
import { columnsIn, fingerprint, readsOnly } from '../../expr/walk';
import { setting } from '../../settings';
import { Estimator } from '../estimate';
import type { Join, Plan } from '../plan';
import { idsOf, mapInputs, outputOf } from '../tree';
import { mapTrees, type Rule } from './rule';

/** The search takes cubic time, so more tables than this are joined in the order that was written. */
const MAX_TABLES = 40;

/**
 * Reorders each run of inner joins greedily: of all pairs that share a key, the one with the smallest result is joined
 * first. The common join streams the last table that the query names, so for it the written order is kept wherever
 * that avoids a cross join.
 */
export const orderJoins: Rule = (plan, context) => {
  const estimator = new Estimator(plan.shared);
  const bySize = setting(context, 'hive.auto.convert.join');
  const visit = (node: Plan): Plan => {
    const terms: Expr[] = [];
    const tables = tablesOf(node, terms);
    if (tables.length < 3 || tables.length > MAX_TABLES) return mapInputs(node, visit);
    return new JoinGraph(tables.map(visit), terms, estimator).order(bySize);
  };
  return mapTrees(plan, visit);
};

function tablesOf(node: Plan, terms: Expr[]): Plan[] {
  if (node.kind !== 'join' || node.join !== 'inner' || isVolatile(node.condition)) return [node];
  const tables = [...tablesOf(node.left, terms), ...tablesOf(node.right, terms)];
  terms.push(...conjuncts(node.condition));
  return tables;
}

interface Part {
  readonly plan: Plan;
  readonly ids: ReadonlySet<number>;
  readonly tables: number;
}

class JoinGraph {
  private readonly tables: readonly Part[];
  private parts: readonly Part[];
  /** Sets of expressions that must all be equal. Each reads one table. */
  private classes: Expr[][] = [];
  private otherTerms: Expr[] = [];

  constructor(
    tables: readonly Plan[],
    terms: readonly Expr[],
    private readonly estimator: Estimator,
  ) {
    this.tables = tables.map((plan) => ({ plan, ids: idsOf(outputOf(plan)), tables: 1 }));
    this.parts = this.tables;
    const isOfOneTable = (expr: Expr): boolean =>
      columnsIn([expr]).length > 0 && this.parts.some(({ ids }) => readsOnly(expr, ids));
    for (const term of terms) {
      if (term.kind === 'comparison' && term.operator === '=' && term.args.every(isOfOneTable)) this.unite(term.args);
      else this.otherTerms.push(term);
    }
  }

  order(bySize: boolean): Plan {
    const { estimator } = this;
    for (const { plan } of this.parts) estimator.rows(plan);
    for (const members of this.classes) estimator.equate(members);
    while (this.parts.length > 1) {
      const pairs = this.parts.flatMap((a, index) =>
        this.parts.slice(index + 1).map((b) => ({ a, b, join: this.join(a, b) })),
      );
      const related = pairs.filter(({ join }) => conjuncts(join.condition).length > 0);
      const { a, b, join } = (related.length > 0 ? related : pairs).reduce((best, pair) =>
        bySize && estimator.rows(pair.join) < estimator.rows(best.join) ? pair : best,
      );
      const joined = { plan: join, ids: new Set([...a.ids, ...b.ids]), tables: a.tables + b.tables };
      this.otherTerms = this.otherTerms.filter((term) => !readsOnly(term, joined.ids));
      this.parts = this.parts.flatMap((part) => (part === a ? [joined] : part === b ? [] : [part]));
    }
    return this.parts[0].plan;
  }

  private unite(exprs: readonly Expr[]): void {
    const keys = exprs.map(fingerprint);
    const touched = this.classes.filter((members) => members.some((member) => keys.includes(fingerprint(member))));
    const members = new Map([...touched.flat(), ...exprs].map((member) => [fingerprint(member), member]));
    this.classes = [...this.classes.filter((other) => !touched.includes(other)), [...members.values()]];
  }

  /** The members of a class in a part. If an earlier join has made them equal, one stands for all. */
  private representatives(members: readonly Expr[], part: Part): Expr[] {
    const inside = members.filter((member) => readsOnly(member, part.ids));
    const areEqual = !this.tables.some(({ ids }) => inside.every((member) => readsOnly(member, ids)));
    return areEqual ? inside.slice(0, 1) : inside;
  }

  private join(a: Part, b: Part): Join {
    const equalities = this.classes.flatMap((members) => {
      const [inA, inB] = [a, b].map((part) => this.representatives(members, part));
      if (inA.length === 0 || inB.length === 0) return [];
      return [
        ...inB.map((member) => compare('=', inA[0], member)),
        ...inA.slice(1).map((member) => compare('=', member, inB[0])),
      ];
    });
    const ids = new Set([...a.ids, ...b.ids]);
    const condition = and([...equalities, ...this.otherTerms.filter((term) => readsOnly(term, ids))]);
    const [left, right] = b.tables > a.tables ? [b, a] : [a, b];
    return { kind: 'join', join: 'inner', left: left.plan, right: right.plan, condition };
  }
}
