// A plugin describes a function in plain JavaScript (`./api`). Here that description is wrapped as a definition like a
// built-in one's, so that nothing else need know of plugins. What the function returns is checked (`./results`).
import { type Cell, cellConverter } from '../../casts/cells';
import { HiveletError } from '../../errors';
import { type DataType, typeName, VOID } from '../../types';
import type { Value } from '../../types/values';
import type { Fold, FunctionDefinition } from '../definition';
import { accepting, aggregate, type CallSite, matchParameters, repeated, scalar, table } from '../signature';
import type { PluginAggregate, PluginFunction, PluginScalar, PluginTable } from './api';
import { isRecord, refuseResult, resultReader } from './results';

export type TypeParser = (text: string) => DataType;

const ANY = 'any';
const ANY_PARAMETER = accepting(() => true, VOID);

export const causeOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function guarded<T>(name: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof HiveletError) throw error;
    throw new HiveletError('data', `the plugin function ${name} failed: ${causeOf(error)}`);
  }
}

/** What the three kinds of function share: their manual entry and their arguments. */
class Declaration {
  readonly manual: { usage: string; doc: string };
  /** `undefined` stands for any type. */
  private readonly types: readonly (DataType | undefined)[];
  private readonly isVariadic: boolean;

  constructor(
    readonly name: string,
    private readonly declared: PluginFunction,
    private readonly parseType: TypeParser,
  ) {
    const { parameters, doc = 'A function from a plugin.' } = declared;
    if (!Array.isArray(parameters)) this.refuse("parameters, an array of Hive types such as ['string']");
    this.isVariadic = String(parameters.at(-1)).endsWith('...');
    this.types = parameters.map((given, at) => {
      const text = this.isVariadic && at === parameters.length - 1 ? given.slice(0, -3) : given;
      return text === ANY ? undefined : this.type(text, 'each parameter');
    });
    const names = this.types.map((type) => (type ? typeName(type) : ANY));
    this.manual = { usage: `${name}(${names.join(', ')}${this.isVariadic ? '...' : ''})`, doc };
  }

  refuse(needed: string): never {
    throw new Error(`${this.name} needs ${needed}`);
  }

  type(text: unknown, role: string): DataType {
    if (typeof text !== 'string') this.refuse(`a Hive type, such as 'string', for ${role}`);
    try {
      return this.parseType(text);
    } catch {
      return this.refuse(`a Hive type for ${role}, and '${text}' is not one`);
    }
  }

  /** `cells` gives `undefined` for a row that the function is not to see. */
  bind(site: CallSite): { parameters: DataType[]; cells(args: readonly Value[]): never[] | undefined } {
    const { types, isVariadic } = this;
    const wanted = types
      .map((type) => type ?? ANY_PARAMETER)
      .map((type, at) => (isVariadic && at === types.length - 1 ? repeated(type) : type));
    const parameters = matchParameters(site, wanted).map((type, at) =>
      types[Math.min(at, types.length - 1)] ? type : site.types[at],
    );
    const converters = parameters.map(cellConverter);
    const skipsNulls = !this.declared.acceptsNulls;
    const convert = (value: Value, at: number): Cell => converters[at](value);
    return {
      parameters,
      cells: (args) => (skipsNulls && args.includes(null) ? undefined : (args.map(convert) as never[])),
    };
  }
}

function adaptScalar(declaration: Declaration, user: PluginScalar): FunctionDefinition {
  const { name, manual } = declaration;
  const result = declaration.type(user.returns, 'returns');
  const read = resultReader(name, result);
  return scalar(name, {
    ...manual,
    volatile: user.volatile,
    bind: (site) => {
      const { parameters, cells } = declaration.bind(site);
      const call = (...values: Value[]): Value => {
        const args = cells(values);
        return args ? guarded(name, () => read(user.call(...args))) : null;
      };
      return { parameters, result, acceptsNulls: true, call };
    },
  });
}

function adaptAggregate(declaration: Declaration, user: PluginAggregate): FunctionDefinition {
  const { name, manual } = declaration;
  const missing = (['start', 'add', 'merge', 'finish'] as const).find((step) => typeof user[step] !== 'function');
  if (missing) declaration.refuse(`the method ${missing}, as every aggregate does`);
  const result = declaration.type(user.returns, 'returns');
  const read = resultReader(name, result);
  const nextState = (step: () => unknown): unknown => {
    const state = guarded(name, step);
    return state === undefined || state instanceof Promise ? refuseResult(name, state, 'its state') : state;
  };
  return aggregate(name, {
    ...manual,
    bind: (site) => {
      const { parameters, cells } = declaration.bind(site);
      // The copies let a user's code change or keep whatever it is given.
      const fold: Fold = {
        start: () => nextState(() => structuredClone(user.start())),
        add: (state, values) => {
          const args = cells(values);
          return args ? nextState(() => user.add(state, ...args)) : state;
        },
        merge: (state, later) => nextState(() => user.merge(state, structuredClone(later))),
        finish: (state) => guarded(name, () => read(user.finish(structuredClone(state)))),
      };
      return { parameters, result, fold, ordered: user.ordered };
    },
  });
}

function adaptTable(declaration: Declaration, user: PluginTable): FunctionDefinition {
  const { name, manual } = declaration;
  const declared = isRecord(user.columns) ? Object.entries(user.columns) : [];
  if (declared.length === 0) declaration.refuse("columns, such as { word: 'string' }");
  const columns = declared.map(([key, type]) => ({ name: key, type: declaration.type(type, `the column ${key}`) }));
  const readers = columns.map(({ type }) => resultReader(name, type));
  const readRow = (row: unknown): Value[] =>
    Array.isArray(row) && row.length === columns.length
      ? readers.map((read, at) => read(row[at]))
      : refuseResult(name, row, `a row of [${columns.map((column) => column.name).join(', ')}]`);
  const iterate = (rows: Iterable<unknown>): Iterator<unknown> =>
    rows?.[Symbol.iterator]?.() ?? refuseResult(name, rows, 'an array or a generator of rows');
  return table(name, {
    ...manual,
    bind: (site) => {
      const { parameters, cells } = declaration.bind(site);
      function* rows(...values: Value[]): Iterable<Value[]> {
        const args = cells(values);
        if (!args) return;
        const iterator = guarded(name, () => iterate(user.rows(...args)));
        const next = (): IteratorResult<unknown> => guarded(name, () => iterator.next());
        for (let row = next(); !row.done; row = next()) yield readRow(row.value);
      }
      return { parameters, columns, rows };
    },
  });
}

/** Checks a user's description of a function, whose methods say which kind it is. */
export function adaptFunction(name: string, user: PluginFunction, parseType: TypeParser): FunctionDefinition {
  if (typeof user !== 'object' || user === null)
    throw new Error(`${name} must be an object, such as { parameters, returns, call }`);
  const declaration = new Declaration(name, user, parseType);
  if ('call' in user) return adaptScalar(declaration, user);
  if ('rows' in user) return adaptTable(declaration, user);
  return 'add' in user ? adaptAggregate(declaration, user) : declaration.refuse('a method named call, rows or add');
}
