import { aggregateFunctions } from './aggregates';
import { binaryFunctions } from './binary';
import { collectionFunctions } from './collections';
import { datetimeFunctions } from './datetime';
import type { FunctionDefinition } from './definition';
import { documentFunctions } from './documents';
import { internalFunctions } from './internal';
import { introspectionFunctions } from './introspection';
import { mathFunctions } from './math';
import { operators } from './operators';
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
};

const byName = new Map<string, FunctionDefinition>();
const unloaded = Object.values(families);

const namesOf = ({ name, aliases = [] }: FunctionDefinition): string[] => [name, ...aliases];

function loadFamily(): void {
  for (const definition of unloaded.shift()?.() ?? []) {
    for (const name of namesOf(definition)) if (!byName.has(name)) byName.set(name, definition);
  }
}

/** The function with this name or alias, in any letter case. */
export function findFunction(name: string): FunctionDefinition | undefined {
  const key = name.toLowerCase();
  while (!byName.has(key) && unloaded.length > 0) loadFamily();
  return byName.get(key);
}

/** The names and aliases of the documented functions, sorted. */
export function functionNames(): string[] {
  while (unloaded.length > 0) loadFamily();
  return [...byName].flatMap(([name, { doc }]) => (doc === undefined ? [] : [name])).sort();
}

/** Adds a function for the rest of the process's life, in place of any other of that name. */
export function registerFunction(definition: FunctionDefinition): void {
  for (const name of namesOf(definition)) byName.set(name.toLowerCase(), definition);
}
