import type { FunctionDefinition } from '../../../functions/definition';
import { functionsOf } from '../../../functions/registry';
import type { Describe, Show } from '../../../parser/ast';
import type { Listing, StatementContext } from '../../context';
import { type Of, singleColumn } from '../lookup';
import { matching } from './show';

export function showFunctions(
  { pattern }: Of<Show, 'showFunctions'>,
  { catalog, state, query }: StatementContext,
): Listing {
  const permanent = catalog
    .databaseNames()
    .flatMap((database) => [...catalog.database(database).functions.keys()].map((name) => `${database}.${name}`));
  const names = new Set([
    ...functionsOf(query).names(),
    ...state.macros.keys(),
    ...state.functionClasses.keys(),
    ...permanent,
  ]);
  return singleColumn('tab_name', matching([...names].sort(), pattern));
}

export function describeFunction(
  { name, extended }: Of<Describe, 'describeFunction'>,
  context: StatementContext,
): Listing {
  const lowerName = name.toLowerCase();
  const className = classOf(lowerName, context);
  const definition = functionsOf(context.query).find(className ?? lowerName);
  if (definition?.doc !== undefined) {
    const details = extended ? detailsOf(definition, lowerName) : [];
    return singleColumn('tab_name', [`${definition.usage} - ${definition.doc}`, ...details]);
  }
  const exists = className !== undefined || context.state.macros.has(lowerName);
  return singleColumn('tab_name', [
    exists ? `There is no documentation for function '${name}'` : `Function '${name}' does not exist.`,
  ]);
}

function classOf(name: string, { catalog, state }: StatementContext): string | undefined {
  const [plain, database = state.database] = name.split('.').reverse();
  return state.functionClasses.get(name) ?? catalog.functionClass(database, plain);
}

function detailsOf({ name, aliases = [], examples = [] }: FunctionDefinition, asked: string): string[] {
  const synonyms = [name, ...aliases].filter((other) => other !== asked).sort();
  const shown = examples.flatMap(([sql, printed]) => [
    `  > ${/^select\b/i.test(sql) ? sql : `SELECT ${sql}`};`,
    ...printed.split('\n').map((line) => `  ${line}`),
  ]);
  return [
    ...(synonyms.length > 0 ? [`Synonyms: ${synonyms.join(', ')}`] : []),
    ...(shown.length > 0 ? ['Example:', ...shown] : []),
  ];
}
