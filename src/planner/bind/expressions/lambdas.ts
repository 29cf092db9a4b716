// The functions that take lambdas are bound here rather than by the registry, because a lambda's body can be bound only
// once the collection has given its parameters their types.

import { refuse } from '../../../errors';
import { counted } from '../../../errors/wording';
import { castTo } from '../../../expr/bind-call';
import { type Expr, type IterationName, type Lambda, type LambdaParameter, literal } from '../../../expr/expr';
import type { Call, Expression } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import {
  arrayOf,
  BOOLEAN,
  type DataType,
  decimal,
  INT,
  isComplex,
  MAX_PRECISION,
  mapOf,
  sameType,
  typeName,
  VOID,
} from '../../../types';
import { unionType } from '../../../types/coercion';
import { refuseRepeats } from '../binder';
import type { Clause } from '../clause';
import { Scope } from '../scope';
import { bindCondition, bindExpression } from './expression';

interface Shape {
  readonly over: 'array' | 'map';
  /** The lambda gives a BOOLEAN. */
  readonly tests?: boolean;
  /** The lambda may take an element's index too. */
  readonly indexes?: boolean;
  result(items: readonly DataType[], body: DataType): DataType;
}

const SHAPES: Readonly<Record<Exclude<IterationName, 'aggregate'>, Shape>> = {
  transform: { over: 'array', indexes: true, result: (_, body) => arrayOf(body) },
  filter: { over: 'array', indexes: true, tests: true, result: ([element]) => arrayOf(element) },
  exists: { over: 'array', tests: true, result: () => BOOLEAN },
  forall: { over: 'array', tests: true, result: () => BOOLEAN },
  map_filter: { over: 'map', tests: true, result: ([key, value]) => mapOf(key, value) },
  transform_keys: { over: 'map', result: ([, value], body) => mapOf(body, value) },
  transform_values: { over: 'map', result: ([key], body) => mapOf(key, body) },
};

/** An accumulator can go from NULL to an integer to a DECIMAL, say, before it holds what its lambda gives. */
const MAX_WIDENINGS = 3;

/** A call with a lambda among its arguments. */
export function bindIteration(node: Call, clause: Clause): Expr {
  const written = lower(node.name.name);
  if (written === 'aggregate' || written === 'reduce') return bindReduction(node, clause);
  if (node.name.database || !Object.hasOwn(SHAPES, written)) refuse(`${written} takes no lambda`, node.span);
  const name = written as keyof typeof SHAPES;
  const { over, tests, indexes, result } = SHAPES[name];
  if (node.args.length !== 2) refuse(`${name} takes 2 arguments, not ${node.args.length}`, node.span);
  const { collection, items } = bindCollection(node, over, clause);
  const [, last] = node.args;
  const takesIndex = indexes && last.kind === 'lambda' && last.parameters.length > 1;
  const lambda = bindLambda(last, takesIndex ? [...items, INT] : items, clause, tests ? bindCondition : bindExpression);
  if (name === 'transform_keys' && isComplex(lambda.type))
    refuse('the key of a map must be of a primitive type', last.span);
  return { kind: 'iteration', name, type: result(items, lambda.type), args: [collection, lambda] };
}

function bindCollection(
  { name, args }: Call,
  over: Shape['over'],
  clause: Clause,
): { collection: Expr; items: DataType[] } {
  const given = bindExpression(args[0], clause);
  const collection = given.type.kind === 'void' && over === 'array' ? castTo(given, arrayOf(VOID)) : given;
  const { type } = collection;
  if (type.kind === 'array' && over === 'array') return { collection, items: [type.element] };
  if (type.kind === 'map' && over === 'map') return { collection, items: [type.key, type.value] };
  const wanted = over === 'array' ? 'an array' : 'a map';
  return refuse(`${name.name.text} takes ${wanted} as argument 1, not ${typeName(type)}`, args[0].span);
}

function bindLambda(node: Expression, types: readonly DataType[], clause: Clause, bindBody = bindExpression): Lambda {
  if (node.kind !== 'lambda') refuse('expected a lambda here, such as x -> x + 1', node.span);
  if (node.parameters.length !== types.length) {
    refuse(`this lambda must have ${counted(types.length, 'parameter')}, not ${node.parameters.length}`, node.span);
  }
  refuseRepeats(node.parameters, 'parameter');
  const { lambdaLevel = 0 } = clause.binder;
  const parameters = node.parameters.map(
    (name, i): LambdaParameter => ({ kind: 'parameter', type: types[i], level: lambdaLevel + i, name: lower(name) }),
  );
  const own = parameters.map((expr) => ({ name: expr.name, expr }));
  const inherited = clause.parameters?.entries.filter((entry) => own.every(({ name }) => name !== entry.name)) ?? [];
  // A subquery or a window is computed beneath the clause, where the parameters have no values.
  const body = bindBody(node.body, {
    ...clause,
    name: 'a lambda',
    binder: { ...clause.binder, lambdaLevel: lambdaLevel + parameters.length },
    parameters: new Scope([...own, ...inherited]),
    steps: undefined,
    windows: undefined,
  });
  return { kind: 'lambda', type: body.type, parameters, args: [body] };
}

/** Spark demands that the lambda give the type of the start. Here the start widens, since `0` is an INT and `0.0` a DECIMAL. */
function bindReduction(node: Call, clause: Clause): Expr {
  const { args, span } = node;
  if (args.length < 3 || args.length > 4)
    refuse(`${node.name.name.text} takes 3 or 4 arguments, not ${args.length}`, span);
  const { collection, items } = bindCollection(node, 'array', clause);
  const start = bindExpression(args[1], clause);
  // Hive makes `array()` an array of strings, but as a start it can become any other.
  const isEmptyArray = args[1].kind === 'call' && lower(args[1].name.name) === 'array' && args[1].args.length === 0;
  let state = isEmptyArray ? arrayOf(VOID) : start.type;
  let merge = bindLambda(args[2], [state, ...items], clause);
  for (let attempt = 0; attempt < MAX_WIDENINGS; attempt++) {
    const wider = unionType(state, merge.type);
    if (!wider) refuse(`the start is ${typeName(state)}, but the lambda gives ${typeName(merge.type)}`, args[2].span);
    if (sameType(wider, state)) break;
    state = wider.kind === 'decimal' ? decimal(MAX_PRECISION, wider.scale) : wider;
    merge = bindLambda(args[2], [state, ...items], clause);
  }
  const step: Lambda = { ...merge, type: state, args: [castTo(merge.args[0], state)] };
  const finish = args.slice(3).map((lambda) => bindLambda(lambda, [state], clause));
  const type = finish.at(0)?.type ?? state;
  return {
    kind: 'iteration',
    name: 'aggregate',
    type,
    args: [collection, isEmptyArray ? literal([], state) : castTo(start, state), step, ...finish],
  };
}
