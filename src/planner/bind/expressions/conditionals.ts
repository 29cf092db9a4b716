import type { Span } from '../../../errors';
import { refuse } from '../../../errors';
import { counted } from '../../../errors/wording';
import { castTo } from '../../../expr/bind-call';
import { type Expr, isNull, literal, not } from '../../../expr/expr';
import type { Call, CaseExpression, Expression } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { type DataType, typeName, VOID } from '../../../types';
import { commonType } from '../../../types/coercion';
import type { Clause } from '../clause';
import { bindEqualities } from './comparisons';
import { bindAll, bindCondition, bindExpression } from './expression';
import { bindArguments } from './names';

export function bindCase({ operand, branches, otherwise, span }: CaseExpression, clause: Clause): Expr {
  const tests = branches.map((branch) => branch.when);
  const conditions = operand
    ? bindEqualities('=', operand, tests, clause)
    : tests.map((test) => bindCondition(test, clause, 'WHEN'));
  const results = [...branches.map((branch) => branch.result), otherwise ?? { kind: 'null' as const, span }];
  return choice(conditions, results, 'CASE', clause);
}

/** The functions that compute an argument only if they need it, which a call cannot do. */
export function bindConditionalCall(node: Call, clause: Clause): Expr | undefined {
  const { args, span } = node;
  const name = lower(node.name.name);
  const expect = (count: number): void => {
    if (args.length !== count) refuse(`${name} takes ${counted(count, 'argument')}, not ${args.length}`, span);
  };
  if (name === 'if') {
    expect(3);
    return choice([bindCondition(args[0], clause, name)], args.slice(1), name, clause);
  }
  if (name === 'nvl2') {
    expect(3);
    return choice([not(isNull(bindExpression(args[0], clause)))], args.slice(1), name, clause);
  }
  if (name !== 'coalesce' && name !== 'nvl' && name !== 'ifnull') return undefined;
  if (name !== 'coalesce') expect(2);
  const values = args.length > 0 ? bindArguments(args, clause) : [literal(null, VOID)];
  return coalesce(values, name, span);
}

export function coalesce(values: readonly Expr[], user: string, span: Span): Expr {
  const type = values.reduce((sofar, value) => widen(sofar, value.type, user, span), VOID);
  return { kind: 'coalesce', type, args: values.map((value) => castTo(value, type)) };
}

/** There is one result more than there are conditions. */
function choice(conditions: readonly Expr[], nodes: readonly Expression[], user: string, clause: Clause): Expr {
  const results = bindAll(nodes, clause);
  const type = results.reduce((sofar, result, i) => widen(sofar, result.type, user, nodes[i].span), VOID);
  return {
    kind: 'case',
    type,
    args: results.flatMap((result, i) => [...conditions.slice(i, i + 1), castTo(result, type)]),
  };
}

export function widen(a: DataType, b: DataType, user: string, span: Span): DataType {
  return commonType(a, b) ?? refuse(`${user} cannot mix ${typeName(a)} and ${typeName(b)}`, span, 'cast one of them');
}
