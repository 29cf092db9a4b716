import { HiveletError } from '../errors';
import type { QueryContext } from '../settings';
import type { Value } from '../types/values';
import { and, type Call, type Case, type Coalesce, type Expr, type Junction, type Literal, literal, or } from './expr';
import { isVolatileCall, rebind } from './rebind';
import { comparisonTest, converterOf, membershipTest } from './semantics';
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
      // It fails only if a row reaches it, which a CASE or an empty table may prevent.
      if (!(error instanceof HiveletError)) throw error;
      result = node;
    }
    folded.set(expr, result);
  }
  return result;
}

function foldNode(expr: Expr, context: QueryContext): Expr {
  const args = argsOf(expr);
  const values = args.every(isLiteral) ? args.map((arg) => arg.value) : undefined;
  switch (expr.kind) {
    case 'and':
    case 'or':
      return foldJunction(expr);
    case 'case':
      return foldCase(expr);
    case 'coalesce':
      return foldCoalesce(expr);
    case 'call':
      return values && !isVolatileCall(expr) ? literal(evaluateCall(expr, values, context), expr.type) : expr;
    case 'cast':
      return values ? literal(values[0] === null ? null : converterOf(expr)(values[0] as never), expr.type) : expr;
    case 'comparison': {
      if (expr.operator !== '<=>' && args.some((arg) => isConstant(arg, null))) return literal(null, expr.type);
      if (!values) return expr;
      const [a, b] = values as never[];
      return literal(a === null || b === null ? a === b : comparisonTest(expr.operator, args[0].type)(a, b), expr.type);
    }
    case 'in': {
      if (!values) return expr;
      const found = values[0] === null ? null : membershipTest(expr)(values[0]);
      return literal(found === false && expr.values.includes(null) ? null : found, expr.type);
    }
    default:
      return expr;
  }
}

function evaluateCall(expr: Call, values: readonly Value[], context: QueryContext): Value {
  const { call, acceptsNulls } = rebind('scalar', expr, context);
  return acceptsNulls || !values.includes(null) ? call(...(values as never[])) : null;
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
