import { didYouMean, HiveletError, type Span } from '../../../errors';
import { castTo } from '../../../expr/bind-call';
import { type Expr, isNull, literal } from '../../../expr/expr';
import { foldConstants } from '../../../expr/fold';
import type { Argument, FunctionDefinition } from '../../../functions/definition';
import { functionsOf } from '../../../functions/registry';
import type { Call, QualifiedName } from '../../../parser/ast';
import type { QueryContext } from '../../../settings';
import { type DataType, DOUBLE, isText, STRING } from '../../../types';
import { type Binder, located, lower, refuse } from '../binder';
import type { Clause } from '../clause';
import { bindAggregate } from '../select/aggregation';
import { bindConditionalCall } from './conditionals';
import { call } from './expression';
import { bindMacro, findMacro } from './macros';
import { bindArguments } from './names';

const NO_JAVA = 'hivelet runs no Java: write the function in JavaScript, and pass it with --plugin';

/** Functions of Hive's that hivelet lacks, each with its hint. */
const UNSUPPORTED: ReadonlyMap<string, string> = new Map([
  ['reflect', NO_JAVA],
  ['reflect2', NO_JAVA],
  ['java_method', NO_JAVA],
]);

/** A function, and the name under which every thread finds it. */
export interface Resolved<Definition extends FunctionDefinition = FunctionDefinition> {
  readonly name: string;
  readonly definition: Definition;
}

export function bindCall(node: Call, clause: Clause): Expr {
  const written = node.name.name.text;
  const special = bindSpecialCall(node, clause);
  if (special) {
    if (node.over || node.distinct) refuseAsScalar(node);
    return special;
  }
  const { name, definition } = resolveFunction(node.name, clause.binder);
  if (definition.kind === 'table') {
    const hint = 'select it alone, or use it in a LATERAL VIEW';
    refuse(`${written} makes rows, so it cannot be part of an expression`, node.span, hint);
  }
  if (definition.kind === 'scalar') {
    if (node.over || node.distinct) refuseAsScalar(node);
    // In Hive, `hash(*)` leaves out a table's partition columns.
    const args = bindArguments(node.args, clause, (entry) => !entry.partition).map((arg, index) =>
      index === definition.pathArgument ? resolvedPath(arg, node, clause.binder) : arg,
    );
    return call(name, args, node.span, clause);
  }
  if (definition.kind === 'aggregate' && !node.over) return bindAggregate(node, { name, definition }, clause);
  if (!clause.windows) refuse(`the window function ${written} cannot be used in ${clause.name}`, node.span);
  return clause.windows.bind(node, { name, definition }, clause);
}

function resolvedPath(arg: Expr, { name, span }: Call, { context, environment }: Binder): Expr {
  const path = foldConstants(arg, context);
  if (path.kind !== 'literal') refuse(`${name.name.text} takes a constant as its path`, span);
  const { value } = path;
  return typeof value === 'string'
    ? literal(
        located(span, () => environment.catalog.paths.resolve(value)),
        STRING,
      )
    : path;
}

function bindSpecialCall(node: Call, clause: Clause): Expr | undefined {
  const macro = findMacro(node.name, clause.binder);
  if (macro) return bindMacro(node, macro, clause);
  if (node.name.database || clause.binder.environment.functionClasses.has(lower(node.name.name))) return undefined;
  if (lower(node.name.name) !== 'grouping') return bindConditionalCall(node, clause);
  return clause.aggregation?.grouping(node) ?? refuse('grouping() needs a GROUP BY', node.span);
}

function refuseAsScalar({ name, over, span }: Call): never {
  return refuse(`${name.name.text} is not an aggregate, so it takes no ${over ? 'OVER' : 'DISTINCT'}`, span);
}

function classOf({ database, name }: QualifiedName, binder: Binder): string | undefined {
  const { functionClasses, catalog } = binder.environment;
  if (database) return catalog.functionClass(database.text, name.text);
  const temporary = functionClasses.get(lower(name));
  return (
    temporary ??
    (functionsOf(binder.context).find(name.text) ? undefined : catalog.functionClass(binder.database, name.text))
  );
}

export function isTableFunction(name: QualifiedName, binder: Binder): boolean {
  return (
    !findMacro(name, binder) &&
    functionsOf(binder.context).find(classOf(name, binder) ?? name.name.text)?.kind === 'table'
  );
}

export function resolveFunction(qualified: QualifiedName, binder: Binder): Resolved {
  const { database, name, span } = qualified;
  const className = classOf(qualified, binder);
  const definition = className || !database ? functionsOf(binder.context).find(className ?? name.text) : undefined;
  if (definition) return { name: className ?? lower(name), definition };
  if (className) {
    const hint = `pass --plugin FILE, with a JavaScript module that registers a function under the name '${className}'`;
    refuse(`${name.text} is the Java class ${className}, which hivelet cannot run`, span, hint);
  }
  const unsupported = UNSUPPORTED.get(lower(name));
  if (unsupported) throw new HiveletError('unsupported', `${name.text} is not supported`, { span, hint: unsupported });
  const { macros, functionClasses } = binder.environment;
  const hint = didYouMean(name.text, [
    ...functionsOf(binder.context).names(),
    ...macros.keys(),
    ...functionClasses.keys(),
  ]);
  return refuse(`no function named ${database ? `${database.text}.` : ''}${name.text}`, span, hint);
}

/** Checks the arguments of an aggregate, window or table function, and casts them to its parameters. */
export function applyFunction<Binding extends { readonly parameters: readonly DataType[] }>(
  definition: { bind(args: readonly Argument[], context: QueryContext): Binding },
  given: readonly Expr[],
  span: Span,
  { context }: Binder,
): { readonly binding: Binding; readonly args: readonly Expr[] } {
  const folded = given.map((arg) => foldConstants(arg, context));
  const known = folded.map((arg) => ({ type: arg.type, constant: arg.kind === 'literal' ? arg.value : undefined }));
  const binding = located(span, () => definition.bind(known, context));
  const args = given.map((arg, i) => {
    const cast = castTo(arg, binding.parameters[i]);
    return folded[i].kind === 'literal' ? foldConstants(cast, context) : cast;
  });
  return { binding, args };
}

/** The arguments of an aggregate or a window function, where only `count` takes a star, and takes it as none. */
export function bindAggregateArguments(node: Call, name: string, clause: Clause): Expr[] {
  const { args, distinct, span } = node;
  const star = args.find((arg) => arg.kind === 'star');
  if (star) {
    if (name !== 'count' || star.table || distinct || args.length > 1)
      refuse('of the aggregates, only count(*) takes a *', star.span);
    return [];
  }
  if (name === 'count' && args.length === 0) refuse('count needs an argument', span, 'write count(*)');
  if (name === 'count' && args.length > 1 && !distinct)
    refuse('count takes several arguments only with DISTINCT', span);
  const bound = bindArguments(args, clause);
  return name === 'sum' ? bound.map((arg) => summand(arg, clause.binder)) : bound;
}

/** Hive's `sum` takes text that is not a number as 0. In a bare file such text is NULL, and earns a notice. */
function summand(arg: Expr, { bareText }: Binder): Expr {
  if (!isText(arg.type) || (arg.kind === 'column' && bareText.has(arg.id))) return arg;
  const zero: Expr = { kind: 'case', type: DOUBLE, args: [isNull(arg), literal(null, DOUBLE), literal(0, DOUBLE)] };
  return { kind: 'coalesce', type: DOUBLE, args: [castTo(arg, DOUBLE), zero], implicit: true };
}
