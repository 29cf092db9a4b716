import { HiveletError } from '../errors';
import type { QueryContext } from '../settings';
import { type DataType, isComplex, isInteger, isText, sameType, typeName } from '../types';
import { implicitlyConvertible } from '../types/coercion';
import { doubleToInt } from '../types/exact';
import type { Value } from '../types/values';
import type {
  AggregateBinding,
  AggregateFunction,
  Argument,
  ScalarBinding,
  ScalarFunction,
  TableBinding,
  TableFunction,
  WindowBinding,
  WindowFunction,
} from './definition';

/** One use of a function: its arguments, with the checks that binders share. Indexes count from 0. */
export class CallSite {
  readonly types: readonly DataType[];

  constructor(
    readonly name: string,
    private readonly usage: string,
    readonly args: readonly Argument[],
    readonly context: QueryContext,
  ) {
    this.types = args.map((arg) => arg.type);
  }

  /** Refuses the call. The message continues a sentence that starts with the function's name. */
  refuse(message: string): never {
    throw new HiveletError('semantic', `${this.name} ${message}`, { hint: `usage: ${this.usage}` });
  }

  refuseArgument(index: number, expected: string): never {
    return this.refuse(`takes ${expected} as argument ${index + 1}, not ${typeName(this.types[index])}`);
  }

  arity(least: number, most = least): void {
    const { length } = this.args;
    if (length >= least && length <= most) return;
    const range = most === Infinity ? `at least ${least}` : `${least} ${most === least + 1 ? 'or' : 'to'} ${most}`;
    const noun = (most === Infinity ? least : most) === 1 ? 'argument' : 'arguments';
    this.refuse(`takes ${least === most ? least : range} ${noun}, not ${length}`);
  }

  /** The type of an argument, which must pass the test or be that of a bare NULL. */
  expect(index: number, test: (type: DataType) => boolean, expected: string): DataType {
    const type = this.types[index];
    return type.kind === 'void' || test(type) ? type : this.refuseArgument(index, expected);
  }

  primitive(index: number): DataType {
    return this.expect(index, (type) => !isComplex(type), 'a primitive value');
  }

  /** The value of an argument that must be a constant, in the argument's own type. */
  constant(index: number): Value {
    const { constant } = this.args[index];
    return constant === undefined ? this.refuse(`takes a constant as argument ${index + 1}`) : constant;
  }

  positiveConstant(index: number): number {
    this.expect(index, isInteger, 'an integer');
    const value = this.constant(index);
    return Number(value) > 0 ? Number(value) : this.refuse(`takes 1 or more as argument ${index + 1}, not ${value}`);
  }
}

export interface Parameter {
  readonly type: DataType;
  readonly occurs: 'once' | 'optional' | 'repeated';
  readonly accepts: (given: DataType) => boolean;
  /** For an INT: a BIGINT stops at the ends of the range, where a cast would wrap it around. */
  readonly saturates?: boolean;
}

/** A bare type takes whatever Hive converts to it implicitly. */
type ParameterSpec = DataType | Parameter;

function parameter(spec: ParameterSpec): Parameter {
  return 'occurs' in spec ? spec : accepting((given) => implicitlyConvertible(given, spec), spec);
}

/** Takes the types that pass the test, and casts them to `type`. */
export function accepting(accepts: (given: DataType) => boolean, type: DataType): Parameter {
  return { type, occurs: 'once', accepts };
}

/** Takes any primitive, and casts it to `type`. */
export const lenient = (type: DataType): Parameter => accepting((given) => !isComplex(given), type);
/** May be left out, and is then `undefined`. */
export const optional = (spec: ParameterSpec): Parameter => ({ ...parameter(spec), occurs: 'optional' });
/** Stands last, for any number of arguments. */
export const repeated = (spec: ParameterSpec): Parameter => ({ ...parameter(spec), occurs: 'repeated' });

export interface Signature {
  readonly parameters: readonly Parameter[];
  readonly implement: (site: CallSite) => Omit<ScalarBinding, 'parameters'>;
}

export function sig(
  parameters: readonly ParameterSpec[],
  result: DataType,
  call: ScalarBinding['call'],
  extras?: Pick<ScalarBinding, 'acceptsNulls' | 'vectorized'>,
): Signature {
  return sigWith(parameters, () => ({ result, call, ...extras }));
}

/** A signature whose code or result type depends on the call: on a constant argument, say, or on the session. */
export function sigWith(parameters: readonly ParameterSpec[], implement: Signature['implement']): Signature {
  return { parameters: parameters.map(parameter), implement };
}

type Overload = Pick<Signature, 'parameters'>;

const fewest = ({ parameters }: Overload): number => parameters.filter(({ occurs }) => occurs === 'once').length;
const most = ({ parameters }: Overload): number =>
  parameters.at(-1)?.occurs === 'repeated' ? Infinity : parameters.length;
const parameterAt = ({ parameters }: Overload, index: number): Parameter =>
  parameters[Math.min(index, parameters.length - 1)];

function conversionCost(given: DataType, { type, accepts }: Parameter): number {
  if (given.kind === 'void' || sameType(given, type) || (isText(given) && type.kind === 'string')) return 0;
  return accepts(given) ? 1 : Infinity;
}

/** The overload that needs the fewest conversions. Of equals the first wins, so list narrow types before wide ones. */
function chooseOverload<T extends Overload>(site: CallSite, overloads: readonly T[]): T {
  const { types } = site;
  site.arity(Math.min(...overloads.map(fewest)), Math.max(...overloads.map(most)));
  const fitting = overloads.filter((overload) => fewest(overload) <= types.length && types.length <= most(overload));
  const costs = fitting.map((overload) =>
    types.reduce((sum, type, index) => sum + conversionCost(type, parameterAt(overload, index)), 0),
  );
  const lowest = Math.min(...costs);
  if (lowest < Infinity) return fitting[costs.indexOf(lowest)];

  for (const [index, type] of types.entries()) {
    const wanted = fitting.map((overload) => parameterAt(overload, index));
    if (wanted.length > 0 && wanted.every((candidate) => conversionCost(type, candidate) === Infinity)) {
      site.refuseArgument(index, [...new Set(wanted.map((candidate) => typeName(candidate.type)))].join(' or '));
    }
  }
  return site.refuse(`cannot take (${types.map(typeName).join(', ')})`);
}

/** Checks a call against one list of parameters, and gives the type to cast each argument to. */
export function matchParameters(site: CallSite, parameters: readonly ParameterSpec[]): DataType[] {
  return castTargets(site, chooseOverload(site, [{ parameters: parameters.map(parameter) }]));
}

function castTargets(site: CallSite, overload: Overload): DataType[] {
  return site.types.map((_, index) => parameterAt(overload, index).type);
}

export function bindSignatures(site: CallSite, signatures: readonly Signature[]): ScalarBinding {
  const signature = chooseOverload(site, signatures);
  const binding = { parameters: castTargets(site, signature), ...signature.implement(site) };
  const isWide = site.types.map(({ kind }, index) => kind === 'bigint' && parameterAt(signature, index).saturates);
  if (!isWide.includes(true)) return binding;
  const narrowed = (value: Value, index: number): Value =>
    isWide[index] && value !== null ? doubleToInt(Number(value)) : value;
  return {
    ...binding,
    parameters: binding.parameters.map((type, index) => (isWide[index] ? site.types[index] : type)),
    call: (...args: Value[]): Value => binding.call(...(args.map(narrowed) as never[])),
    vectorized: undefined,
  };
}

export type Manual = Pick<ScalarFunction, 'usage' | 'doc' | 'examples' | 'aliases' | 'dialect' | 'replaceable'>;

interface Bound<Binding> {
  readonly bind: (site: CallSite) => Binding;
}

function define<Kind, Binding>(
  kind: Kind,
  name: string,
  { bind, ...manual }: Manual & Bound<Binding>,
): Manual & { kind: Kind; name: string; bind(args: readonly Argument[], context: QueryContext): Binding } {
  return { ...manual, kind, name, bind: (args, context) => bind(new CallSite(name, manual.usage, args, context)) };
}

type ScalarSpec = Manual &
  Pick<ScalarFunction, 'volatile' | 'pathArgument' | 'schemaArgument'> &
  (Bound<ScalarBinding> | { readonly signatures: readonly Signature[] });

export function scalar(name: string, spec: ScalarSpec): ScalarFunction {
  if ('bind' in spec) return define('scalar', name, spec);
  const { signatures, ...manual } = spec;
  return define('scalar', name, { ...manual, bind: (site) => bindSignatures(site, signatures) });
}

export function aggregate(name: string, spec: Manual & Bound<AggregateBinding>): AggregateFunction {
  return define('aggregate', name, spec);
}

export function table(name: string, spec: Manual & Bound<TableBinding>): TableFunction {
  return define('table', name, spec);
}

export function window(name: string, spec: Manual & Bound<WindowBinding>): WindowFunction {
  return define('window', name, spec);
}
