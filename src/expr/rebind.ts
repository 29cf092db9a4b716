import type { FunctionDefinition } from '../functions/definition';
import { functionsOf } from '../functions/registry';
import type { QueryContext } from '../settings';
import type { Expr } from './expr';
import { someNode } from './walk';

type Kind = FunctionDefinition['kind'];
type BindingOf<K extends Kind> = ReturnType<Extract<FunctionDefinition, { kind: K }>['bind']>;

/** The code behind a call that the planner has already checked. */
export function rebind<K extends Kind>(
  kind: K,
  call: { readonly name: string; readonly args: readonly Expr[]; readonly originalArgs?: readonly Expr[] },
  context: QueryContext,
): BindingOf<K> {
  const definition = functionsOf(context).find(call.name);
  if (definition?.kind !== kind) throw new Error(`the plan calls ${call.name}, which is not a ${kind} function`);
  const args = (call.originalArgs ?? call.args).map((arg) => ({
    type: arg.type,
    constant: arg.kind === 'literal' ? arg.value : undefined,
  }));
  return definition.bind(args, context) as BindingOf<K>;
}

export function isVolatileCall(expr: Expr): boolean {
  return expr.kind === 'call' && expr.volatile === true;
}

/** Whether computing the expression twice, or on other rows, could change a result. */
export function isVolatile(expr: Expr): boolean {
  return someNode(expr, isVolatileCall);
}

/** Whether an aggregate keeps its state in columns, and gives the same result for its rows in any order. */
export function takesAnyOrder(call: Parameters<typeof rebind>[1], context: QueryContext): boolean {
  const { vectorized, ordered } = rebind('aggregate', call, context);
  return vectorized !== undefined && !ordered;
}

/** The commonest functions that have a result for any arguments. Any other may refuse some, as `xpath` or a plugin does. */
const NEVER_FAILING = new Set([
  ...['+', '-', '*', '/', '%', 'negative', 'abs', 'round', 'floor', 'ceil', 'greatest', 'least'],
  ...['not', 'isnull', 'isnotnull', 'like', 'length', 'substr', 'upper', 'lower', 'trim', 'size'],
  ...['year', 'month', 'day', 'hour', 'to_date', 'datediff'],
]);

/** Whether the expression could stop the statement, if a rewrite computed it for rows that the query leaves out. */
export function mayFail(expr: Expr): boolean {
  return someNode(expr, (node) => node.kind === 'call' && !NEVER_FAILING.has(node.name));
}

/** Whether the expression's values are one sequence, which two threads would each start afresh. */
export function isSequence(expr: Expr, context: QueryContext): boolean {
  return someNode(
    expr,
    (node) => node.kind === 'call' && isVolatileCall(node) && rebind('scalar', node, context).isSequence === true,
  );
}
