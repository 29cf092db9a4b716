import { refuse } from '../../errors';
import { functionsOf } from '../../functions/registry';
import type { CreateFunction, CreateMacro, DropFunction, DropMacro } from '../../parser/ast';
import { lower } from '../../parser/names';
import { checkMacro } from '../../planner/bind';
import type { StatementContext } from '../context';
import { ignoresMissing } from './drop';
import { tableName } from './lookup';

export async function createMacro(
  { name, parameters, body }: CreateMacro,
  context: StatementContext,
): Promise<undefined> {
  const seen = new Set<string>();
  for (const parameter of parameters) {
    if (seen.has(lower(parameter.name)))
      refuse(`there are two parameters named ${parameter.name.text}`, parameter.name.span);
    seen.add(lower(parameter.name));
  }
  const macro = { parameters: parameters.map(({ name, type }) => ({ name: lower(name), type })), body };
  checkMacro(macro, await context.environment());
  context.state.macros.set(lower(name), macro);
}

export function dropMacro({ name, ifExists }: DropMacro, context: StatementContext): undefined {
  const dropped = context.state.macros.delete(lower(name));
  if (!dropped && !ignoresMissing(ifExists, context)) refuse(`no macro named ${name.text}`, name.span);
}

/** The class need not be known yet: a script may declare functions that it never calls. */
export function createFunction({ name, temporary, className }: CreateFunction, context: StatementContext): undefined {
  const { catalog, state } = context;
  if (temporary) {
    if (name.database) refuse('a temporary function belongs to no database', name.span);
    state.functionClasses.set(lower(name.name), className);
    return;
  }
  const target = tableName(name, context);
  catalog.change((transaction) => {
    const database = catalog.database(target.database, name.span);
    if (database.functions.has(target.name)) refuse(`the function ${target.name} already exists`, name.span);
    transaction.putDatabase({ ...database, functions: new Map(database.functions).set(target.name, className) });
  });
}

export function dropFunction({ name, temporary, ifExists }: DropFunction, context: StatementContext): undefined {
  const { catalog, state } = context;
  const target = tableName(name, context);
  const dropped = temporary
    ? state.functionClasses.delete(target.name)
    : catalog.change((transaction) => {
        const database = catalog.findDatabase(target.database);
        const functions = new Map(database?.functions);
        if (!database || !functions.delete(target.name)) return false;
        transaction.putDatabase({ ...database, functions });
        return true;
      });
  if (dropped) return;
  if (!name.database && functionsOf(context.query).find(target.name))
    refuse(`the built-in function ${target.name} cannot be dropped`, name.span);
  if (!ignoresMissing(ifExists, context)) refuse(`no function named ${target.name}`, name.span);
}
