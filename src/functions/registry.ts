import type { QueryContext } from '../settings';
import { aggregateFunctions } from './aggregates';
import { binaryFunctions } from './binary';
import { collectionFunctions } from './collections';
import { datetimeFunctions } from './datetime';
import type { FunctionDefinition } from './definition';
import { diffFunctions } from './diff';
import { documentFunctions } from './documents';
import { internalFunctions } from './internal';
import { introspectionFunctions } from './introspection';
import { javaFunctions } from './java';
import { mathFunctions } from './math';
import { operators } from './operators';
import { sparkFunctions } from './spark';
import { tableFunctions } from './tables';
import { textFunctions } from './text';
import { windowFunctions } from './windows';

/** The built-in functions, under the headings of the manual. A family is loaded only when a search gets that far. */
export const families: Readonly<Record<string, () => readonly FunctionDefinition[]>> = {
  Operators: () => [...operators, ...internalFunctions],
  Aggregates: () => aggregateFunctions,
  'Window functions': () => windowFunctions,
  Text: () => textFunctions,
  'Dates and times': () => datetimeFunctions,
  Numbers: () => mathFunctions,
  'Arrays, maps and structs': () => collectionFunctions,
  'Table functions': () => tableFunctions,
  'JSON, XML and URLs': () => documentFunctions,
  'Bytes and digests': () => binaryFunctions,
  'Session and values': () => introspectionFunctions,
  'Java methods': () => javaFunctions,
  'From Spark': () => sparkFunctions,
};

/** Whether a user's function may take its name. Scripts for Hive 2.3 define their own `nvl2` or `to_json`. */
export const givesWay = ({ dialect, replaceable }: FunctionDefinition): boolean => replaceable ?? dialect !== undefined;

const namesOf = ({ name, aliases = [] }: FunctionDefinition): string[] => [name, ...aliases];

/** The functions that one session can call: the built-in ones, and those of its plugins. */
export class FunctionRegistry {
  private readonly byName = new Map<string, FunctionDefinition>();
  private readonly unloaded = [...Object.values(families), () => diffFunctions];

  /** The function with this name or alias, in any letter case. */
  find(name: string): FunctionDefinition | undefined {
    const key = name.toLowerCase();
    while (!this.byName.has(key) && this.unloaded.length > 0) this.loadFamily();
    return this.byName.get(key);
  }

  /** The names and aliases of the documented functions, sorted. */
  names(): string[] {
    while (this.unloaded.length > 0) this.loadFamily();
    return [...this.byName].flatMap(([name, { doc }]) => (doc === undefined ? [] : [name])).sort();
  }

  add(definition: FunctionDefinition): void {
    for (const name of namesOf(definition)) this.byName.set(name.toLowerCase(), definition);
  }

  private loadFamily(): void {
    for (const definition of this.unloaded.shift()?.() ?? []) this.add(definition);
  }
}

/**
 * Code cannot be sent to another thread, so a statement's context names its registry by the session's plugins, and each
 * thread makes its own copy. Sessions with the same plugins have the same functions, and share one.
 */
const registries = new Map<string, FunctionRegistry>();

const keyOf = (plugins: readonly string[]): string => plugins.join('\0');

/** The registry of the session that has these plugins, which this thread must have loaded. */
export function functionsOf({ plugins }: Pick<QueryContext, 'plugins'>): FunctionRegistry {
  const registry = registries.get(keyOf(plugins));
  if (registry) return registry;
  if (plugins.length > 0) throw new Error(`this thread has not loaded ${plugins.join(', ')}`);
  return keepRegistry(plugins, new FunctionRegistry());
}

export function keepRegistry(plugins: readonly string[], registry: FunctionRegistry): FunctionRegistry {
  registries.set(keyOf(plugins), registry);
  return registry;
}
