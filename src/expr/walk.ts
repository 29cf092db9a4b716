import { typeName } from '../types';
import type { Column, Expr } from './expr';

export function argsOf(expr: Expr): readonly Expr[] {
  return 'args' in expr ? expr.args : [];
}

/** The expression with each direct argument replaced. It is the same object if none changed. */
export function mapArgs(expr: Expr, replace: (arg: Expr) => Expr): Expr {
  if (!('args' in expr)) return expr;
  const args = expr.args.map(replace);
  return args.every((arg, index) => arg === expr.args[index]) ? expr : ({ ...expr, args } as Expr);
}

export function someNode(expr: Expr, test: (node: Expr) => boolean): boolean {
  return test(expr) || argsOf(expr).some((arg) => someNode(arg, test));
}

/** The columns that the expressions read, each once. */
export function columnsIn(exprs: readonly Expr[]): Column[] {
  const found = new Map<number, Column>();
  const visit = (expr: Expr): void => {
    if (expr.kind === 'column') found.set(expr.id, expr);
    else argsOf(expr).forEach(visit);
  };
  exprs.forEach(visit);
  return [...found.values()];
}

export function readsOnly(expr: Expr, ids: ReadonlySet<number>): boolean {
  return !someNode(expr, (node) => node.kind === 'column' && !ids.has(node.id));
}

export function substitute(expr: Expr, replacements: ReadonlyMap<number, Expr>): Expr {
  if (expr.kind === 'column') return replacements.get(expr.id) ?? expr;
  return mapArgs(expr, (arg) => substitute(arg, replacements));
}

/** Two expressions have the same fingerprint when they are the same expression. */
export function fingerprint(expr: Expr): string {
  const args = argsOf(expr).map(fingerprint).join(',');
  switch (expr.kind) {
    case 'column':
      return `#${expr.id}`;
    case 'literal':
      return `${spell(expr.value)}:${typeName(expr.type)}`;
    case 'cast':
      return `${expr.respellsTimes ? 'respell' : 'cast'}:${typeName(expr.type)}(${args})`;
    case 'call':
      return `${JSON.stringify(expr.name)}(${args})`;
    case 'comparison':
      return `${expr.operator}(${args})`;
    case 'in':
      return `in(${args},${spell(expr.values)})`;
    case 'iteration':
      return `${expr.name}(${args})`;
    case 'parameter':
      return `$${expr.level}`;
    default:
      return `${expr.kind}(${args})`;
  }
}

/** Text that is the same for two values of one type only if they are equal. */
export function spell(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'object' && value !== null) return `[${Array.from(value as Iterable<unknown>, spell)}]`;
  return Object.is(value, -0) ? '-0' : String(value);
}
