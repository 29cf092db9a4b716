import type { Column, Expr } from '../../expr/expr';
import { printExpr } from '../../expr/print';
import { argsOf, columnsIn, substitute } from '../../expr/walk';
import { quoteIdentifier } from '../../parser';
import { typeName } from '../../types';
import type { BaseColumn, Dependency, Formula } from './model';

/** Where a value comes from. */
export interface Origin extends Formula {
  readonly dependency: Dependency;
}

/** A column that is used twice in each of many nested queries would double its text at every level. */
const MAX_EXPRESSION_LENGTH = 2000;
const BY_STRENGTH: readonly Dependency[] = ['SIMPLE', 'EXPRESSION', 'SCRIPT'];

/** The origin of each column of one statement. Column ids are unique in a plan, so no scopes are needed. */
export class Origins {
  private readonly origins = new Map<number, Origin>();
  /** What to print in each column's place. It is an expression, so that the printer can tell where brackets go. */
  private readonly spellings = new Map<number, Expr>();
  /** One object for each base column, however often its table is scanned. */
  private readonly bases = new Map<string, BaseColumn>();

  defineBase(column: Column, table: string, alias: string): void {
    const { name } = column;
    const key = JSON.stringify([table, name]);
    const base = this.bases.get(key) ?? { table, name };
    this.bases.set(key, base);
    const expression = [alias, name].map(quoteIdentifier).join('.');
    this.define(column, { dependency: 'SIMPLE', expression, sources: [base] });
  }

  define(column: Column, origin: Origin, spelling: Expr = { ...column, name: origin.expression }): void {
    this.origins.set(column.id, origin);
    this.spellings.set(column.id, spelling);
  }

  assign(column: Column, expr: Expr): void {
    const origin = this.of(expr);
    const isWhole = origin.expression.length <= MAX_EXPRESSION_LENGTH;
    this.define(column, origin, isWhole ? substitute(expr, this.spellings) : undefined);
  }

  of(expr: Expr): Origin {
    if (changesNothing(expr)) return this.of(argsOf(expr)[0]);
    const known = expr.kind === 'column' && this.origins.get(expr.id);
    return known || this.combined(expr.kind === 'literal' ? 'SIMPLE' : 'EXPRESSION', this.print(expr), [expr]);
  }

  /** The origin of a value that is made from `inputs`. Its dependency is the strongest of theirs and the given one. */
  combined(least: Dependency, text: string, inputs: readonly Expr[]): Origin {
    const parts = columnsIn(inputs).flatMap(({ id }) => this.origins.get(id) ?? []);
    const present = new Set([least, ...parts.map((part) => part.dependency)]);
    return {
      dependency: BY_STRENGTH.findLast((dependency) => present.has(dependency)) ?? least,
      expression: text.length > MAX_EXPRESSION_LENGTH ? `${text.slice(0, MAX_EXPRESSION_LENGTH)}…` : text,
      sources: [...new Set(parts.flatMap((part) => part.sources))],
    };
  }

  print(expr: Expr): string {
    return printExpr(substitute(expr, this.spellings));
  }

  list(exprs: readonly Expr[]): string {
    return exprs.map((expr) => this.print(expr)).join(', ');
  }
}

/** The tests of constraints, and what Hive drops: a plus sign, and a cast to the same plain type. */
function changesNothing(expr: Expr): boolean {
  if (expr.kind === 'cast') return typeName(expr.args[0].type) === expr.type.kind;
  return expr.kind === 'call' && ['not_null', 'check_holds', 'positive'].includes(expr.name);
}
