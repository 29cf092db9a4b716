import { castFunction } from '../../../casts';
import type { Span } from '../../../errors';
import { refuse } from '../../../errors';
import { callOf, castTo } from '../../../expr/bind-call';
import { compare, type Expr, FALSE, isNull, literal, not, TRUE } from '../../../expr/expr';
import type { BinaryExpression, Cast, Expression, IsTest, UnaryExpression } from '../../../parser/ast';
import { setting } from '../../../settings';
import { BIGINT, BOOLEAN, isInteger, sameType, typeName } from '../../../types';
import { asDecimal } from '../../../types/coercion';
import { located } from '../binder';
import type { Clause } from '../clause';
import { bindSubquery } from '../subqueries/subquery';
import { bindCall } from './calls';
import { bindBetween, bindInList, comparison, isComparison } from './comparisons';
import { bindCase } from './conditionals';
import { bindLiteral, narrowedConstant } from './literals';
import { bindColumn, bindMember } from './names';

export function bindExpression(node: Expression, clause: Clause): Expr {
  const bound = bindByKind(node, clause);
  clause.binder.environment.types?.set(node.span, bound.type);
  return bound;
}

function bindByKind(node: Expression, clause: Clause): Expr {
  switch (node.kind) {
    case 'null':
    case 'boolean':
    case 'number':
    case 'string':
    case 'date':
    case 'timestamp':
    case 'timestamplocaltz':
      return bindLiteral(node);
    case 'interval':
      return call(`interval_${node.unit}`, [bindExpression(node.value, clause)], node.span, clause);
    case 'column':
      return bindColumn(node.name, clause);
    case 'member':
      return bindMember(node, clause);
    case 'subscript':
      return call('index', bindAll([node.object, node.index], clause), node.span, clause);
    case 'unary':
      return bindUnary(node, clause);
    case 'binary':
      return bindBinary(node, clause);
    case 'and':
    case 'or': {
      const args = node.operands.map((operand) => bindCondition(operand, clause, node.kind.toUpperCase()));
      return { kind: node.kind, type: BOOLEAN, args };
    }
    case 'is':
      return bindIs(node, clause);
    case 'like':
    case 'rlike':
      return negatedIf(node.negated, call(node.kind, bindAll([node.operand, node.pattern], clause), node.span, clause));
    case 'ilike': {
      const lowered = bindAll([node.operand, node.pattern], clause).map((arg) =>
        call('lower', [arg], node.span, clause),
      );
      return negatedIf(node.negated, call('like', lowered, node.span, clause));
    }
    case 'between':
      return negatedIf(node.negated, bindBetween(node, clause));
    case 'inList':
      return negatedIf(node.negated, bindInList(node, clause));
    case 'inSubquery':
      return negatedIf(node.negated, bindSubquery(node, clause));
    case 'exists':
    case 'subquery':
      return bindSubquery(node, clause);
    case 'case':
      return bindCase(node, clause);
    case 'cast':
      return bindCast(node, clause);
    case 'tryCast':
      return call('try cast', [bindExpression(node.operand, clause), literal(null, node.type)], node.span, clause);
    case 'lambda':
      return refuse('this function takes no lambda', node.span);
    case 'call':
      return bindCall(node, clause);
    case 'star':
      return refuse(`* cannot be used in ${clause.name}`, node.span);
  }
}

export function bindAll(nodes: readonly Expression[], clause: Clause): Expr[] {
  return nodes.map((node) => bindExpression(node, clause));
}

/** `user` is what needs the condition, for the message. */
export function bindCondition(node: Expression, clause: Clause, user: string = clause.name): Expr {
  const expr = bindExpression(node, clause);
  if (expr.type.kind === 'boolean' || expr.type.kind === 'void') return castTo(expr, BOOLEAN);
  return refuse(`${user} needs a boolean, not ${typeName(expr.type)}`, node.span, 'compare it with something');
}

export function call(name: string, args: readonly Expr[], span: Span, { binder }: Pick<Clause, 'binder'>): Expr {
  return located(span, () => callOf(name, args, binder.context));
}

const negatedIf = (negated: boolean, expr: Expr): Expr => (negated ? not(expr) : expr);

const UNARY_FUNCTIONS = { '+': 'positive', '-': 'negative', '~': '~' };

function bindUnary({ operator, operand, span }: UnaryExpression, clause: Clause): Expr {
  if (operator === 'not') return not(bindCondition(operand, clause, 'NOT'));
  return call(UNARY_FUNCTIONS[operator], [bindExpression(operand, clause)], span, clause);
}

function bindBinary({ operator, left, right, span }: BinaryExpression, clause: Clause): Expr {
  const [a, b] = [bindExpression(left, clause), bindExpression(right, clause)];
  // Hive's `=` takes no collections, but its joins take them as keys.
  const isJoinKey = clause.name === 'ON' && (operator === '=' || operator === '<=>') && sameType(a.type, b.type);
  if (isJoinKey && (a.type.kind === 'array' || a.type.kind === 'struct')) return compare(operator, a, b);
  if (isComparison(operator)) return comparison(operator, a, b, span, clause.binder);
  if (operator === '||') return call('concat', [a, b], span, clause);
  const operands = [a, b].map((operand) => narrowedConstant(operand, clause.binder.context));
  return call(operator, operands, span, clause);
}

function bindIs({ test, operand, negated, span }: IsTest, clause: Clause): Expr {
  if (test === 'null') {
    const value = bindExpression(operand, clause);
    return negated ? call('isnotnull', [value], span, clause) : isNull(value);
  }
  const condition = bindCondition(operand, clause, `IS ${test.toUpperCase()}`);
  return negatedIf(negated, compare('<=>', condition, test === 'true' ? TRUE : FALSE));
}

function bindCast({ operand, type, span }: Cast, clause: Clause): Expr {
  const value = bindExpression(operand, clause);
  if (!castFunction(value.type, type)) refuse(`cannot cast ${typeName(value.type)} to ${typeName(type)}`, span);
  const countsSeconds =
    type.kind === 'timestamp' &&
    (isInteger(value.type) || value.type.kind === 'boolean') &&
    setting(clause.binder.context, 'hive.int.timestamp.conversion.in.seconds');
  // A DECIMAL counts seconds where an integer counts milliseconds.
  return { kind: 'cast', type, args: [countsSeconds ? castTo(value, asDecimal(BIGINT)) : value] };
}
