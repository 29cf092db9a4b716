// An expression is what the binder makes of a piece of syntax once its names and types are known. Rules rewrite
// expressions (`./walk`, `./fold`), and each thread turns them into functions on batches (`./evaluate`).
import { BOOLEAN, type DataType } from '../types';
import type { Value } from '../types/values';

/** A typed expression. It is plain data: functions are named, and every cast is spelt out. */
export type Expr =
  | Column
  | Literal
  | Cast
  | Call
  | Comparison
  | Junction
  | Case
  | Coalesce
  | InList
  | Iteration
  | Lambda
  | LambdaParameter;

/** A column keeps its id from the node that makes it to the last that uses it. The name is for people. */
export interface Column {
  readonly kind: 'column';
  readonly type: DataType;
  readonly id: number;
  readonly name: string;
}

export interface Literal {
  readonly kind: 'literal';
  readonly type: DataType;
  readonly value: Value;
}

export interface Cast {
  readonly kind: 'cast';
  readonly type: DataType;
  readonly args: readonly [Expr];
  /** Whether the binder added the cast, which the query did not write. */
  readonly implicit?: boolean;
  /** A bare file's text column, to name in a notice if one of its values does not convert. */
  readonly watched?: string;
  /** It is from text to text, and gives a time in ISO 8601 the spelling that Hive's date functions read. */
  readonly respellsTimes?: boolean;
}

/** A scalar function or an operator from the registry. The arguments have the types of its parameters. */
export interface Call {
  readonly kind: 'call';
  readonly type: DataType;
  readonly name: string;
  readonly args: readonly Expr[];
  /** Whether the function may give different results for the same arguments, as `rand` does. */
  readonly volatile?: boolean;
}

export type ComparisonOperator = '=' | '<>' | '<' | '<=' | '>' | '>=' | '<=>';

/** Both sides have one type. */
export interface Comparison {
  readonly kind: 'comparison';
  readonly type: DataType;
  readonly operator: ComparisonOperator;
  readonly args: readonly [Expr, Expr];
}

export interface Junction {
  readonly kind: 'and' | 'or';
  readonly type: DataType;
  readonly args: readonly Expr[];
}

/** `args` holds each condition followed by its result, and last the ELSE result. All results have the CASE's type. */
export interface Case {
  readonly kind: 'case';
  readonly type: DataType;
  readonly args: readonly Expr[];
}

export interface Coalesce {
  readonly kind: 'coalesce';
  readonly type: DataType;
  readonly args: readonly Expr[];
  /** The query asked only for the first argument. */
  readonly implicit?: boolean;
}

/** IN over constants of the operand's type. Any other list is an OR of comparisons. */
export interface InList {
  readonly kind: 'in';
  readonly type: DataType;
  readonly args: readonly [Expr];
  readonly values: readonly Value[];
}

export type IterationName =
  'transform' | 'filter' | 'exists' | 'forall' | 'aggregate' | 'map_filter' | 'transform_keys' | 'transform_values';

/** A function that runs lambdas over the items of its first argument, an array or a map. */
export interface Iteration {
  readonly kind: 'iteration';
  readonly type: DataType;
  readonly name: IterationName;
  readonly args: readonly Expr[];
}

/** Only ever an argument of an iteration. Its type is that of its body, which may also read the row's columns. */
export interface Lambda {
  readonly kind: 'lambda';
  readonly type: DataType;
  readonly parameters: readonly LambdaParameter[];
  readonly args: readonly [body: Expr];
}

/** It is not a column, so that no rule takes it for an input. Parameters are numbered from the outermost lambda in. */
export interface LambdaParameter {
  readonly kind: 'parameter';
  readonly type: DataType;
  readonly level: number;
  readonly name: string;
}

export const literal = (value: Value, type: DataType): Literal => ({ kind: 'literal', type, value });
export const TRUE = literal(true, BOOLEAN);
export const FALSE = literal(false, BOOLEAN);

export function compare(operator: ComparisonOperator, left: Expr, right: Expr): Comparison {
  return { kind: 'comparison', type: BOOLEAN, operator, args: [left, right] };
}

export const not = (operand: Expr): Call => ({ kind: 'call', type: BOOLEAN, name: 'not', args: [operand] });
export const isNull = (operand: Expr): Call => ({ kind: 'call', type: BOOLEAN, name: 'isnull', args: [operand] });

export function and(terms: readonly Expr[]): Expr {
  const args = terms.flatMap(conjuncts);
  return args.length > 1 ? { kind: 'and', type: BOOLEAN, args } : (args[0] ?? TRUE);
}

export function or(terms: readonly Expr[]): Expr {
  const args = terms.flatMap(disjuncts);
  return args.length > 1 ? { kind: 'or', type: BOOLEAN, args } : (args[0] ?? FALSE);
}

/** The terms that must all hold. TRUE has none. */
export function conjuncts(expr: Expr): readonly Expr[] {
  if (expr.kind === 'and') return expr.args.flatMap(conjuncts);
  return expr.kind === 'literal' && expr.value === true ? [] : [expr];
}

export function disjuncts(expr: Expr): readonly Expr[] {
  return expr.kind === 'or' ? expr.args.flatMap(disjuncts) : [expr];
}
