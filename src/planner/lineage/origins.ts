import type { Column, Expr } from '../../expr/expr';
import { printExpr } from '../../expr/print';
import { argsOf, substitute } from '../../expr/walk';
import { quoteIdentifier } from '../../parser';
import { typeName } from '../../types';
import { type BaseColumn, type Dependency, type Formula, sourcesAndFields, strongest } from './model';

/** Where a value comes from. */
export interface Origin extends Formula {
  readonly dependency: Dependency;
}

/** A column that is used twice in each of many nested queries would double its text at every level. */
const MAX_EXPRESSION_LENGTH = 2000;

/** The origin of each column of one statement. Column ids are unique in a plan, so no scopes are needed. */
export class Origins {
  private readonly origins = new Map<number, Origin>();
  /** What to print in each column's place. It is an expression, so that the printer can tell where brackets go. */
  private readonly spellings = new Map<number, Expr>();
  /** The columns that are a base column, or a field of one, unchanged. */
  private readonly paths = new Map<number, BaseColumn>();

  defineBase(column: Column, table: string, alias: string): void {
    const { name } = column;
    const base = { table, name };
    this.paths.set(column.id, base);
    const expression = [alias, name].map(quoteIdentifier).join('.');
    this.define(column, { dependency: 'SIMPLE', expression, sources: [base] });
  }

  define(column: Column, origin: Origin, spelling: Expr = { ...column, name: origin.expression }): void {
    this.origins.set(column.id, origin);
    this.spellings.set(column.id, spelling);
  }

  assign(column: Column, expr: Expr): void {
    const origin = this.of(expr);
    const path = this.pathOf(expr);
    if (path) this.paths.set(column.id, path);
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
    const parts = inputs.flatMap((input) => this.partsOf(input));
    return {
      dependency: strongest([least, ...parts.map((part) => part.dependency)]),
      expression: text.length > MAX_EXPRESSION_LENGTH ? `${text.slice(0, MAX_EXPRESSION_LENGTH)}…` : text,
      ...sourcesAndFields([...new Set(parts)].flatMap(usedBy)),
    };
  }

  private partsOf(expr: Expr): Omit<Origin, 'expression'>[] {
    const path = expr.kind === 'call' && this.pathOf(expr);
    if (path) return [{ dependency: 'EXPRESSION', sources: [path], fields: [path] }];
    const known = expr.kind === 'column' && this.origins.get(expr.id);
    return known ? [known] : argsOf(expr).flatMap((arg) => this.partsOf(arg));
  }

  private pathOf(expr: Expr): BaseColumn | undefined {
    if (expr.kind === 'column') return this.paths.get(expr.id);
    if (expr.kind !== 'call' || expr.name !== 'getfield' || expr.args[1].kind !== 'literal') return undefined;
    const struct = this.pathOf(expr.args[0]);
    return struct && { ...struct, field: [...(struct.field ?? []), String(expr.args[1].value)] };
  }

  print(expr: Expr): string {
    return printExpr(substitute(expr, this.spellings));
  }

  list(exprs: readonly Expr[]): string {
    return exprs.map((expr) => this.print(expr)).join(', ');
  }
}

/** Each source, or in its place the fields of it that are used. */
function usedBy({ sources, fields = [] }: Omit<Formula, 'expression'>): BaseColumn[] {
  return sources.flatMap((source) => {
    const used = fields.filter(({ table, name }) => table === source.table && name === source.name);
    return used.length > 0 ? used : [source];
  });
}

/** The tests of constraints, and what Hive drops: a plus sign, and a cast to the same plain type. */
function changesNothing(expr: Expr): boolean {
  if (expr.kind === 'cast') return typeName(expr.args[0].type) === expr.type.kind;
  return expr.kind === 'call' && ['not_null', 'check_holds', 'positive'].includes(expr.name);
}
