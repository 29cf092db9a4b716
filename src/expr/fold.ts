import { HiveletError } from '../errors';
import type { QueryContext } from '../settings';
import type { Value } from '../types/values';
import { constantValueOf } from './evaluate';
import { and, type Case, type Coalesce, type Expr, type Junction, type Literal, literal, or } from './expr';
import { isVolatileCall } from './rebind';
import { argsOf, mapArgs } from './walk';

const isLiteral = (expr: Expr): expr is Literal => expr.kind === 'literal';
const isConstant = (expr: Expr, value: Value): boolean => isLiteral(expr) && expr.value === value;

// The binder folds the arguments of every call, so without this a chain of n calls would be walked n times.
const folded = new WeakMap<Expr, Expr>();

/** Computes the parts of an expression that no row can change. */
export function foldConstants(expr: Expr, context: QueryContext): Expr {
  if (!('args' in expr)) return expr;
  let result = folded.get(expr);
  if (!result) {
    const node = mapArgs(expr, (arg) => foldConstants(arg, context));
    try {
      result = foldNode(node, context);
    } catch (error) {
      // An expression that fails is left unfolded, since a CASE or an empty table may keep every row from reaching it.
      if (!(error instanceof HiveletError)) throw error;
      result = node;
    }
    folded.set(expr, result);
  }
  return result;
}

function foldNode(expr: Expr, context: QueryContext): Expr {
  const args = argsOf(expr);
  switch (expr.kind) {
    case 'and':
    case 'or':
      return foldJunction(expr);
    case 'case':
      return foldCase(expr);
    case 'coalesce':
      return foldCoalesce(expr);
    case 'lambda':
      return expr;
    default: {
      const comparesNull =
        expr.kind === 'comparison' && expr.operator !== '<=>' && args.some((arg) => isConstant(arg, null));
      if (comparesNull) return literal(null, expr.type);
      return args.every(isLiteral) && !isVolatileCall(expr) ? literal(constantValueOf(expr, context), expr.type) : expr;
    }
  }
}

function foldJunction(expr: Junction): Expr {
  const decisive = expr.kind === 'or';
  if (expr.args.some((arg) => isConstant(arg, decisive))) return literal(decisive, expr.type);
  const rest = expr.args.filter((arg) => !isConstant(arg, !decisive));
  if (rest.length > 0 && rest.every(isLiteral)) return literal(null, expr.type);
  return decisive ? or(rest) : and(rest);
}

function foldCase(expr: Case): Expr {
  const args: Expr[] = [];
  let at = 0;
  for (; at + 1 < expr.args.length && !isConstant(expr.args[at], true); at += 2) {
    if (!isLiteral(expr.args[at])) args.push(expr.args[at], expr.args[at + 1]);
  }
  const otherwise = expr.args[Math.min(at + 1, expr.args.length - 1)];
  return args.length === 0 ? otherwise : { ...expr, args: [...args, otherwise] };
}

function foldCoalesce(expr: Coalesce): Expr {
  const args = expr.args.filter((arg) => !isConstant(arg, null));
  if (args.length === 0) return literal(null, expr.type);
  return args.length === 1 || isLiteral(args[0]) ? args[0] : { ...expr, args };
}
