import { castFunction } from '../../../casts';
import { textParser } from '../../../casts/text-forms';
import type { Span } from '../../../errors';
import { refuse } from '../../../errors';
import { counted } from '../../../errors/wording';
import { castTo } from '../../../expr/bind-call';
import {
  and,
  type ComparisonOperator,
  compare,
  type Expr,
  isNull,
  type Literal,
  literal,
  or,
} from '../../../expr/expr';
import { foldConstants } from '../../../expr/fold';
import type { BetweenTest, Call, Expression, InList } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { BOOLEAN, type DataType, isComplex, isInteger, isText, sameType, typeName } from '../../../types';
import { asDecimal, commonType, comparisonType } from '../../../types/coercion';
import { inFileSpelling } from '../bare-comparisons';
import type { Binder } from '../binder';
import { type Clause, once } from '../clause';
import { checkComparison } from '../strict';
import { bindAll, bindExpression } from './expression';

const OPERATORS: ReadonlySet<string> = new Set(['=', '<>', '<', '<=', '>', '>=', '<=>']);
/** A DOUBLE tells apart all numbers of this many digits. */
const DOUBLE_DIGITS = 15;

export const isComparison = (operator: string): operator is ComparisonOperator => OPERATORS.has(operator);

export function comparison(operator: ComparisonOperator, left: Expr, right: Expr, span: Span, binder: Binder): Expr {
  if (isComplex(left.type) || isComplex(right.type)) refuseToCompare(left.type, right.type, span);
  const [first, second] = inFileSpelling([left, right], /^[<>]=?$/.test(operator) ? 'order' : 'equality', binder);
  const [a, b] = [readBeside(first, second), readBeside(second, first)];
  const type = typeToCompare(a.type, b.type, span, binder);
  const [constantA, constantB] = [constantOf(a, type, binder), constantOf(b, type, binder)];
  const narrowA = constantA && !constantB && narrow(constantA, b.type);
  const narrowB = constantB && !constantA && narrow(constantB, a.type);
  if (narrowA) return compare(operator, narrowA, b);
  if (narrowB) return compare(operator, a, narrowB);
  return compare(operator, castTo(a, type), castTo(b, type));
}

export function typeToCompare(a: DataType, b: DataType, span: Span, binder: Binder): DataType {
  checkComparison(a, b, span, binder.context);
  const type = comparisonType(a, b) ?? refuseToCompare(a, b, span);
  return type.kind === 'void' ? BOOLEAN : type;
}

function refuseToCompare(a: DataType, b: DataType, span: Span): never {
  return refuse(`cannot compare ${typeName(a)} with ${typeName(b)}`, span);
}

/** Hive reads a constant beside a column as the column's type: `id = '9007199254740993'` loses no digit. */
function readBeside(constant: Expr, column: Expr): Expr {
  if (constant.kind !== 'literal' || column.kind !== 'column') return constant;
  const isString = constant.type.kind === 'string';
  if (isString && column.type.kind === 'char') {
    const text = constant.value as string;
    return literal(textParser({ kind: 'char', length: text.length })(text), constant.type);
  }
  const applies = isInteger(column.type)
    ? isString && /^[+-]?\d+$/.test(String(constant.value))
    : column.type.kind === 'float' && (isString || constant.type.kind === 'double');
  const value = applies ? castFunction(constant.type, column.type)?.(constant.value as never) : undefined;
  return value === undefined || value === null ? constant : literal(value, column.type);
}

function constantOf(expr: Expr, type: DataType, { context }: Binder): Literal | undefined {
  const folded = foldConstants(castTo(expr, type), context);
  return folded.kind === 'literal' ? folded : undefined;
}

/** The constant in the narrower type of what it is compared with, if no row could tell: that saves a cast a row. */
function narrow(constant: Literal, type: DataType): Literal | undefined {
  if (sameType(constant.type, type)) return constant;
  if (!widensExactly(type, constant.type)) return undefined;
  if (constant.value === null) return literal(null, type);
  const value = castFunction(constant.type, type)?.(constant.value as never) ?? null;
  const restored = value === null ? null : castFunction(type, constant.type)?.(value as never);
  return restored === constant.value ? literal(value, type) : undefined;
}

/** Whether the cast keeps different values apart, and in order. */
function widensExactly(from: DataType, to: DataType): boolean {
  if (from.kind === 'date') return to.kind === 'timestamp' || to.kind === 'string';
  if (from.kind === 'varchar') return isText(to);
  if (!isInteger(from) && from.kind !== 'decimal') return false;
  const { precision, scale } = asDecimal(from);
  if (to.kind === 'decimal') return to.scale >= scale && to.precision - to.scale >= precision - scale;
  return isInteger(to) || (to.kind === 'double' && precision <= DOUBLE_DIGITS);
}

export function bindBetween({ operand, low, high, span }: BetweenTest, clause: Clause): Expr {
  const value = once(bindExpression(operand, clause), clause);
  const least = once(bindExpression(low, clause), clause);
  const above = comparison('>=', value, least, span, clause.binder);
  const below = comparison('<=', value, bindExpression(high, clause), span, clause.binder);
  // Hive does not look at the upper bound once the lower one is NULL.
  const isKnown = (constantOf(least, least.type, clause.binder)?.value ?? null) !== null;
  return and([above, isKnown ? below : or([below, isNull(least)])]);
}

export function bindInList(node: InList, clause: Clause): Expr {
  const { operand, values } = node;
  if (isTuple(operand) && values.every(isTuple)) return bindTuples(operand, values, clause);
  const { binder } = clause;
  const [value, ...candidates] = inFileSpelling(bindAll([operand, ...values], clause), 'list', binder);
  const type = listType(value, candidates, values);
  const constants = candidates.flatMap((candidate) => constantOf(candidate, type, binder) ?? []);
  if (constants.length < candidates.length || isComplex(type)) {
    return or(equalities('=', once(value, clause), candidates, type));
  }
  const narrowed = constants.flatMap((constant) => narrow(constant, value.type) ?? []);
  const list = narrowed.length === constants.length ? narrowed : constants;
  return { kind: 'in', type: BOOLEAN, args: [castTo(value, list[0].type)], values: list.map((item) => item.value) };
}

/** Whether the operand equals each of the nodes, all compared in one type. */
export function bindEqualities(
  operator: '=' | '<=>',
  operand: Expression,
  nodes: readonly Expression[],
  clause: Clause,
): Expr[] {
  const [value, ...candidates] = inFileSpelling(bindAll([operand, ...nodes], clause), 'list', clause.binder);
  return equalities(operator, once(value, clause), candidates, listType(value, candidates, nodes));
}

function equalities(operator: '=' | '<=>', value: Expr, candidates: readonly Expr[], type: DataType): Expr[] {
  return candidates.map((candidate) => compare(operator, castTo(value, type), castTo(candidate, type)));
}

/** Unlike `=`, IN and CASE compare numbers with text as text. */
function listType(value: Expr, candidates: readonly Expr[], nodes: readonly Expression[]): DataType {
  const type = candidates.reduce(
    (sofar, { type }, i) => commonType(sofar, type) ?? refuseToCompare(sofar, type, nodes[i].span),
    value.type,
  );
  return type.kind === 'void' ? BOOLEAN : type;
}

export const isTuple = (node: Expression): node is Call =>
  node.kind === 'call' && lower(node.name.name) === 'struct' && node.args.every((arg) => arg.kind !== 'star');

/** Field by field, so that each can prune partitions. Hive compares them as structs, in which NULL equals NULL. */
function bindTuples(operand: Call, tuples: readonly Call[], clause: Clause): Expr {
  const odd = tuples.find((tuple) => tuple.args.length !== operand.args.length);
  if (odd) refuse(`expected ${counted(operand.args.length, 'value')}, not ${odd.args.length}`, odd.span);
  const testsByField = operand.args.map((field, position) => {
    const nodes = tuples.map((tuple) => tuple.args[position]);
    return bindEqualities('<=>', field, nodes, clause);
  });
  return or(tuples.map((_, row) => and(testsByField.map((tests) => tests[row]))));
}
