import type { ScalarBinding } from '../../functions/definition';
import { compareBytes, equalBytes } from '../../memory/bytes';
import type { DataType } from '../../types';
import type { Value } from '../../types/values';
import { layoutOf, type TextVector } from '../../vectors';
import { vectorOf } from '../../vectors/builder';
import { Strings } from '../../vectors/strings';
import type { Call, Case, Cast, Coalesce, Comparison, Expr, InList, Junction } from '../expr';
import { rebind } from '../rebind';
import { comparisonTest, isEquality, isRelabelling, membershipTest } from '../semantics';
import { type CompileEnvironment, noticingConverter } from './environment';
import type { Loop, VectorSupplier } from './loop';

/** Code for an expression's result in the current row. Text stays a slice of bytes until something needs a string. */
export type Operand = Scalar | Slice;

interface Scalar {
  readonly isNull: string;
  readonly value: string;
}

interface Slice {
  readonly isNull: string;
  readonly source: string;
  readonly start: string;
  readonly end: string;
  /** Code for the same as a string, where there is a faster way than to decode the slice. */
  readonly decoded?: string;
}

export interface EmitterInputs extends CompileEnvironment {
  /** How to get the vector of a column, or of a call that has a vectorized form. */
  supplierOf(expr: Expr, vectorized?: ScalarBinding['vectorized']): VectorSupplier;
}

/** Up to this many values, IN is faster as a chain of comparisons than as a set. */
const SHORT_LIST = 12;

const anyOf = (flags: readonly string[]): string => flags.filter((flag) => flag !== 'false').join(' || ') || 'false';

/** A start for a variable, of the kind that it will hold, so that V8 keeps numbers unboxed. */
const placeholder = (type: DataType): string => (type.kind === 'boolean' ? 'false' : '0');

const decodeText = ({ bytes }: TextVector, start: number, end: number): string => bytes.toString(undefined, start, end);
const copyBinary = ({ bytes }: TextVector, start: number, end: number): Uint8Array =>
  new Uint8Array(bytes.subarray(start, end));

/** Writes the statements that compute expressions into a loop. */
export class Emitter {
  private readonly loaders = new Map<number, () => Operand>();
  private readonly bindings = new Map<Call, ScalarBinding>();

  constructor(
    private readonly loop: Loop,
    private readonly inputs: EmitterInputs,
  ) {}

  operand(expr: Expr): Operand {
    switch (expr.kind) {
      case 'column': {
        const load = this.loaders.get(expr.id) ?? this.loader(this.inputs.supplierOf(expr), expr.type);
        this.loaders.set(expr.id, load);
        return load();
      }
      case 'literal':
        return this.literal(expr.value, expr.type);
      case 'cast':
        return isRelabelling(expr)
          ? this.operand(expr.args[0])
          : this.apply(noticingConverter(expr, this.inputs), expr);
      case 'call':
        return this.call(expr);
      case 'comparison':
        return this.comparison(expr);
      case 'and':
      case 'or':
        return this.junction(expr);
      case 'case':
      case 'coalesce':
        return this.choice(expr);
      case 'in':
        return this.inList(expr);
    }
  }

  scalar(expr: Expr): Scalar {
    if (expr.kind === 'literal') return { isNull: `${expr.value === null}`, value: this.loop.constant(expr.value) };
    const operand = this.operand(expr);
    if ('value' in operand) return operand;
    if (operand.decoded && expr.type.kind !== 'binary') return { isNull: operand.isNull, value: operand.decoded };
    const decode = this.loop.constant(expr.type.kind === 'binary' ? copyBinary : decodeText);
    return { isNull: operand.isNull, value: `${decode}(${operand.source}, ${operand.start}, ${operand.end})` };
  }

  /** Code that is true when the expression is TRUE, and false when it is FALSE or NULL. */
  holds(expr: Expr): string {
    const { isNull, value } = this.scalar(expr);
    return `(!(${isNull}) && ${value})`;
  }

  private binding(call: Call): ScalarBinding {
    const binding = this.bindings.get(call) ?? rebind('scalar', call, this.inputs.context);
    this.bindings.set(call, binding);
    return binding;
  }

  /** Whether it can be computed for the whole batch first, with no risk of an error from a row that a CASE skips. */
  private isVectorized(expr: Expr): boolean {
    if (expr.kind === 'column' || expr.kind === 'literal') return true;
    if (expr.kind === 'cast') return this.isVectorized(expr.args[0]);
    if (expr.kind !== 'call' || !this.binding(expr).vectorized) return false;
    // Once there is a loop, numbers are best computed in it.
    const isNumeric = [expr, ...expr.args].every(({ type }) => !['text', 'object'].includes(layoutOf(type)));
    return !isNumeric && expr.args.every((arg) => this.isVectorized(arg));
  }

  /** Whether its text is only ever bytes from somewhere else, and never a string. */
  isSlice(expr: Expr): boolean {
    if (layoutOf(expr.type) !== 'text') return false;
    if (expr.kind === 'cast') return isRelabelling(expr) && this.isSlice(expr.args[0]);
    if (expr.kind === 'case' || expr.kind === 'coalesce') return resultsOf(expr).every((arg) => this.isSlice(arg));
    return this.isVectorized(expr);
  }

  private loader(supplier: VectorSupplier, type: DataType): () => Operand {
    const { loop } = this;
    const vector = loop.hoist('vector', `${loop.constant(supplier)}(batch, allocator)`);
    const nulls = loop.hoist('nulls', `${vector}.nulls`);
    const isNull = `(${nulls} !== null && ${nulls}[i] !== 0)`;
    if (layoutOf(type) === 'text') {
      const [starts, ends] = [loop.hoist('starts', `${vector}.starts`), loop.hoist('ends', `${vector}.ends`)];
      const decoded = `${loop.hoist('strings', `new ${loop.constant(Strings)}(${vector}, allocator)`)}.at(i)`;
      return () => ({ isNull, source: vector, start: `${starts}[i]`, end: `${ends}[i]`, decoded });
    }
    const values = loop.hoist('values', `${vector}.values`);
    if (layoutOf(type) !== 'exact') {
      return () => ({ isNull, value: type.kind === 'boolean' ? `(${values}[i] !== 0)` : `${values}[i]` });
    }
    return () => {
      const value = loop.local('value', `${values}[i]`);
      loop.line(`if (${value} !== ${value}) ${value} = ${vector}.wide[i];`);
      return { isNull, value };
    };
  }

  private literal(value: Value, type: DataType): Operand {
    const isNull = `${value === null}`;
    if (layoutOf(type) !== 'text')
      return { isNull, value: value === null ? placeholder(type) : this.loop.constant(value) };
    const vector = vectorOf(type, [value]) as TextVector;
    return { isNull, source: this.loop.constant(vector), start: '0', end: this.loop.constant(vector.ends[0]) };
  }

  private call(call: Call): Operand {
    if (call.name === 'isnull' || call.name === 'isnotnull') {
      const { isNull } = this.operand(call.args[0]);
      return { isNull: 'false', value: call.name === 'isnull' ? `(${isNull})` : `!(${isNull})` };
    }
    const binding = this.binding(call);
    if (this.isVectorized(call)) return this.loader(this.inputs.supplierOf(call, binding.vectorized), call.type)();
    return this.apply(binding.call, call, binding.acceptsNulls);
  }

  private apply(code: unknown, { args, type }: Call | Cast, acceptsNulls = false): Scalar {
    const { loop } = this;
    const operands = args.map((arg) => this.scalar(arg));
    const values = operands.map(({ isNull, value }) => (acceptsNulls ? `${isNull} ? null : ${value}` : value));
    const result = { isNull: loop.local('isNull', 'true'), value: loop.local('value', placeholder(type)) };
    loop.block(acceptsNulls ? '' : `if (!(${anyOf(operands.map(({ isNull }) => isNull))}))`, () => {
      const returned = loop.local('returned', `${loop.constant(code)}(${values.join(', ')})`);
      loop.line(`if (${returned} !== null) { ${result.isNull} = false; ${result.value} = ${returned}; }`);
    });
    return result;
  }

  private comparison({ operator, args }: Comparison): Scalar {
    const { loop } = this;
    const onBytes = args.every((arg) => this.isSlice(arg));
    const [a, b] = args.map((arg) => (onBytes ? this.operand(arg) : this.scalar(arg)));
    let test: string;
    if ('value' in a && 'value' in b) {
      test = `${loop.constant(comparisonTest(operator, args[0].type))}(${a.value}, ${b.value})`;
    } else if (isEquality(operator)) {
      test = `${operator === '<>' ? '!' : ''}${this.equalSlices(a as Slice, b as Slice)}`;
    } else {
      const slices = ([a, b] as Slice[]).map(({ source, start, end }) => `${source}.view, ${start}, ${end}`);
      test = `${loop.constant(compareBytes)}(${slices.join(', ')}) ${operator} 0`;
    }
    const isNull = loop.local('isNull', anyOf([a.isNull, b.isNull]));
    if (operator !== '<=>') return { isNull, value: loop.local('value', `!${isNull} && ${test}`) };
    return { isNull: 'false', value: loop.local('value', `${isNull} ? (${a.isNull}) && (${b.isNull}) : ${test}`) };
  }

  private equalSlices(a: Slice, b: Slice): string {
    const length = `${b.end} - ${b.start}`;
    const bytes = `${a.source}.view, ${a.start}, ${b.source}.view, ${b.start}, ${length}`;
    return `(${a.end} - ${a.start} === ${length} && ${this.loop.constant(equalBytes)}(${bytes}))`;
  }

  private junction({ kind, args }: Junction): Scalar {
    const { loop } = this;
    const decisive = kind === 'or';
    const result = { isNull: loop.local('isNull', 'false'), value: loop.local('value', `${!decisive}`) };
    const label = loop.name('junction');
    loop.block(`${label}:`, () => {
      for (const arg of args) {
        loop.block('', () => {
          const { isNull, value } = this.scalar(arg);
          loop.line(`if (${isNull}) ${result.isNull} = true;`);
          loop.line(`else if (${value} === ${decisive}) {`);
          loop.line(`${result.isNull} = false; ${result.value} = ${decisive}; break ${label}; }`);
        });
      }
    });
    return result;
  }

  /** CASE and COALESCE: the first result that qualifies is taken, and later ones are not computed. */
  private choice(expr: Case | Coalesce): Operand {
    const { loop } = this;
    const onBytes = this.isSlice(expr);
    const isNull = loop.local('isNull', 'true');
    const result: Operand = onBytes
      ? { isNull, source: loop.local('source', 'null'), start: loop.local('start', '0'), end: loop.local('end', '0') }
      : { isNull, value: loop.local('value', placeholder(expr.type)) };
    const label = loop.name('choice');
    const take = (arg: Expr): void => {
      const chosen: Record<string, string> = { ...(onBytes ? this.operand(arg) : this.scalar(arg)) };
      const moves = Object.entries(result).map(
        ([part, name]) => `${name} = ${part === 'isNull' ? false : chosen[part]};`,
      );
      loop.line(`if (!(${chosen.isNull})) { ${moves.join(' ')} break ${label}; }`);
      if (expr.kind === 'case') loop.line(`break ${label};`);
    };
    loop.block(`${label}:`, () => {
      resultsOf(expr).forEach((arg, index) => {
        const isGuarded = expr.kind === 'case' && 2 * index + 1 < expr.args.length;
        loop.block('', () => loop.block(isGuarded ? `if ${this.holds(expr.args[2 * index])}` : '', () => take(arg)));
      });
    });
    return result;
  }

  private inList(expr: InList): Scalar {
    const { loop } = this;
    const [arg] = expr.args;
    const members = expr.values.filter((value) => value !== null);
    const isChain =
      members.length <= SHORT_LIST &&
      !members.includes(Number.NaN) &&
      (this.isSlice(arg) || !['text', 'object'].includes(layoutOf(arg.type)));
    const operand = isChain ? this.operand(arg) : this.scalar(arg);
    const equals = (member: Value): string =>
      'value' in operand
        ? `${operand.value} === ${loop.constant(member)}`
        : this.equalSlices(operand, this.literal(member, arg.type) as Slice);
    const test = isChain
      ? anyOf(members.map(equals))
      : `${loop.constant(membershipTest(expr))}(${(operand as Scalar).value})`;
    const value = loop.local('value', `!(${operand.isNull}) && (${test})`);
    return { isNull: members.length < expr.values.length ? `!${value}` : operand.isNull, value };
  }
}

function resultsOf({ kind, args }: Case | Coalesce): readonly Expr[] {
  return kind === 'coalesce' ? args : args.filter((_, index) => index % 2 === 1 || index === args.length - 1);
}
