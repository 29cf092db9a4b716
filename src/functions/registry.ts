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

/** The built-in functions, under the headings of the manual. */
export const families: Readonly<Record<string, readonly FunctionDefinition[]>> = {
  Operators: [...operators, ...internalFunctions],
  Numbers: mathFunctions,
  Text: textFunctions,
  'Bytes and digests': binaryFunctions,
  'JSON, XML and URLs': documentFunctions,
  'Dates and times': datetimeFunctions,
  'Arrays, maps and structs': collectionFunctions,
  'Session and values': introspectionFunctions,
  Aggregates: aggregateFunctions,
  'Window functions': windowFunctions,
  'Table functions': tableFunctions,
};

let byName: Map<string, FunctionDefinition> | undefined;

const namesOf = ({ name, aliases = [] }: FunctionDefinition): string[] => [name, ...aliases];

function registry(): Map<string, FunctionDefinition> {
  byName ??= new Map(
    Object.values(families)
      .flat()
      .flatMap((definition) => namesOf(definition).map((name) => [name, definition])),
  );
  return byName;
}

/** The function with this name or alias, in any letter case. */
export function findFunction(name: string): FunctionDefinition | undefined {
  return registry().get(name.toLowerCase());
}

/** The names and aliases of the documented functions, sorted. */
export function functionNames(): string[] {
  return [...registry()].flatMap(([name, { doc }]) => (doc === undefined ? [] : [name])).sort();
}

/** Adds a function for the rest of the process's life, in place of any other of that name. */
export function registerFunction(definition: FunctionDefinition): void {
  for (const name of namesOf(definition)) registry().set(name.toLowerCase(), definition);
}
