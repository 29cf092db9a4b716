import { didYouMean, HiveletError, refuse, type Span } from '../../../errors';
import { castTo } from '../../../expr/bind-call';
import { type Expr, isNull, literal } from '../../../expr/expr';
import { foldConstants } from '../../../expr/fold';
import { datetimeFunctions } from '../../../functions/datetime';
import type { Argument, FunctionDefinition, ScalarFunction } from '../../../functions/definition';
import { builtInOfClass } from '../../../functions/java/classes';
import { functionsOf, givesWay } from '../../../functions/registry';
import { parseSchema } from '../../../parser';
import type { Call, QualifiedName } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import type { QueryContext } from '../../../settings';
import { BIGINT, type DataType, DOUBLE, isText, STRING, TIMESTAMP } from '../../../types';
import { isInstant } from '../../../types/coercion';
import { argumentsInFileSpelling } from '../bare-comparisons';
import { type Binder, located, within } from '../binder';
import type { Clause } from '../clause';
import { bindAggregate } from '../select/aggregation';
import { bindConditionalCall } from './conditionals';
import { call } from './expression';
import { hintForForeignFunction, warnOfPercentPattern, warnOfQuotedNames } from './foreign';
import { bindIteration } from './lambdas';
import { bindMacro, findMacro } from './macros';
import { bindArguments } from './names';

/** A function, and the name under which every thread finds it. */
export interface Resolved<Definition extends FunctionDefinition = FunctionDefinition> {
  readonly name: string;
  readonly definition: Definition;
}

export function bindCall(node: Call, clause: Clause): Expr {
  const written = node.name.name.text;
  const special = bindSpecialCall(node, clause);
  if (special) {
    if (node.over || node.distinct || node.filter) refuseAsScalar(node);
    return special;
  }
  const { name, definition } = resolveFunction(node.name, clause.binder);
  if (definition.kind === 'table') {
    const hint = 'select it alone, or use it in a LATERAL VIEW';
    refuse(`${written} makes rows, so it cannot be part of an expression`, node.span, hint);
  }
  if (definition.kind === 'scalar') {
    if (node.over || node.distinct || node.filter) refuseAsScalar(node);
    // In Hive, `hash(*)` leaves out a table's partition columns.
    const args = bindArguments(node.args, clause, (entry) => !entry.partition).map((arg, index) =>
      index === definition.pathArgument
        ? resolvedPath(arg, node, clause.binder)
        : index === definition.schemaArgument
          ? nullOfSchema(arg, node, clause.binder)
          : arg,
    );
    warnOfPercentPattern(name, args, clause);
    if (args.some(({ type }) => isInstant(type)))
      return callWithInstants({ name, definition }, args, node.span, clause);
    const respelt = located(node.span, () => argumentsInFileSpelling(name, args, clause.binder));
    return call(name, respelt, node.span, clause);
  }
  warnOfQuotedNames(node, clause);
  if (definition.kind === 'aggregate' && !node.over) return bindAggregate(node, { name, definition }, clause);
  if (!clause.windows) refuse(`the window function ${written} cannot be used in ${clause.name}`, node.span);
  return clause.windows.bind(node, { name, definition }, clause);
}

/** A date function sees a TIMESTAMP WITH LOCAL TIME ZONE as the local clocks show it. */
function callWithInstants(
  { name, definition }: Resolved<ScalarFunction>,
  args: readonly Expr[],
  span: Span,
  clause: Clause,
): Expr {
  // The clocks show one hour twice a year, so the seconds are taken from the instant itself.
  if (/^(to_)?unix_timestamp$/.test(name) && isInstant(args[0].type))
    return { kind: 'cast', type: BIGINT, args: [args[0]] };
  const readsClock = datetimeFunctions.includes(definition) || (name === 'date_trunc' && definition.dialect);
  return call(
    name,
    args.map((arg) => (readsClock && isInstant(arg.type) ? castTo(arg, TIMESTAMP) : arg)),
    span,
    clause,
  );
}

function resolvedPath(arg: Expr, { name, span }: Call, { context, environment }: Binder): Expr {
  const path = foldConstants(arg, context);
  if (path.kind !== 'literal') refuse(`${name.name.text} takes a constant as its path`, span);
  const { value } = path;
  return typeof value === 'string'
    ? literal(
        located(span, () => environment.catalog.paths.resolveOnDisk(value)),
        STRING,
      )
    : path;
}

function nullOfSchema(arg: Expr, { name, span }: Call, { context }: Binder): Expr {
  const schema = foldConstants(arg, context);
  const text = schema.kind === 'literal' ? schema.value : null;
  if (typeof text !== 'string') refuse(`${name.name.text} takes a constant string as its schema`, span);
  return literal(
    null,
    within(`the schema of ${name.name.text}`, span, () => parseSchema(text)),
  );
}

function bindSpecialCall(node: Call, clause: Clause): Expr | undefined {
  if (node.args.some((arg) => arg.kind === 'lambda')) return bindIteration(node, clause);
  const macro = findMacro(node.name, clause.binder);
  if (macro) return bindMacro(node, macro, clause);
  if (node.name.database || clause.binder.environment.functionClasses.has(lower(node.name.name))) return undefined;
  if (/^(ifnull|nvl2)$/i.test(node.name.name.text) && !resolveFunction(node.name, clause.binder).definition.dialect)
    return undefined;
  if (lower(node.name.name) !== 'grouping') return bindConditionalCall(node, clause);
  return clause.aggregation?.grouping(node) ?? refuse('grouping() needs a GROUP BY', node.span);
}

function refuseAsScalar({ name, over, filter, span }: Call): never {
  return refuse(
    `${name.name.text} is not an aggregate, so it takes no ${over ? 'OVER' : filter ? 'FILTER' : 'DISTINCT'}`,
    span,
  );
}

function classOf({ database, name }: QualifiedName, binder: Binder): string | undefined {
  const { functionClasses, catalog } = binder.environment;
  if (database) return catalog.functionClass(database.text, name.text);
  const temporary = functionClasses.get(lower(name));
  if (temporary) return temporary;
  const builtIn = functionsOf(binder.context).find(name.text);
  return builtIn && !givesWay(builtIn) ? undefined : catalog.functionClass(binder.database, name.text);
}

/** The name in the registry. A plugin that stands in for a class has the class's name, and comes before a built-in. */
function registeredName(className: string, { context }: Binder): string {
  const registry = functionsOf(context);
  return registry.find(className) ? className : (builtInOfClass(className, registry) ?? className);
}

/** A macro counts as a scalar function. So does an unknown name, which is refused when it is bound. */
function kindOf(name: QualifiedName, binder: Binder): FunctionDefinition['kind'] {
  if (findMacro(name, binder)) return 'scalar';
  const className = classOf(name, binder);
  return (
    functionsOf(binder.context).find(className ? registeredName(className, binder) : name.name.text)?.kind ?? 'scalar'
  );
}

export const isTableFunction = (name: QualifiedName, binder: Binder): boolean => kindOf(name, binder) === 'table';
export const isScalarFunction = (name: QualifiedName, binder: Binder): boolean => kindOf(name, binder) === 'scalar';

export function resolveFunction(qualified: QualifiedName, binder: Binder): Resolved {
  const { database, name, span } = qualified;
  const className = classOf(qualified, binder);
  const registered = className ? registeredName(className, binder) : lower(name);
  const definition = className || !database ? functionsOf(binder.context).find(registered) : undefined;
  if (definition) return { name: registered, definition };
  if (className) {
    const hint = `pass --plugin FILE, with a JavaScript module that registers a function under the name '${className}'`;
    const message = `${name.text} is the Java class ${className}, which hivelet cannot run`;
    throw new HiveletError('semantic', message, { span, hint, javaFunction: lower(name) });
  }
  const { macros, functionClasses } = binder.environment;
  const hint =
    hintForForeignFunction(lower(name)) ??
    didYouMean(name.text, [...functionsOf(binder.context).names(), ...macros.keys(), ...functionClasses.keys()]);
  const message = `no function named ${database ? `${database.text}.` : ''}${name.text}`;
  throw new HiveletError('semantic', message, { span, hint, missingFunction: lower(name) });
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
    if (name !== 'count' || star.table || star.except || distinct || args.length > 1)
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
