import { checkName, DEFAULT_DATABASE, databaseFolder } from '../../catalog';
import { refuse } from '../../errors';
import type { AlterDatabase, CreateDatabase, DropDatabase, Use } from '../../parser/ast';
import type { StatementContext } from '../context';

export function use({ database }: Use, { catalog, state }: StatementContext): undefined {
  state.database = catalog.database(database.text, database.span).name;
}

export function createDatabase(statement: CreateDatabase, { catalog, query }: StatementContext): undefined {
  const { span } = statement.name;
  const name = checkName(statement.name.text, 'database', span);
  catalog.change((transaction) => {
    if (catalog.findDatabase(name)) {
      return statement.ifNotExists ? undefined : refuse(`the database ${name} already exists`, span);
    }
    const location = statement.location === undefined ? databaseFolder(name) : catalog.locate(statement.location);
    const properties = new Map(statement.properties);
    const { comment } = statement;
    transaction.putDatabase({ name, comment, location, owner: query.user, properties, functions: new Map() });
    // A database on another file system needs no mount until one of its tables does.
    if (!catalog.paths.isRemote(location)) transaction.makeFolder(catalog.pathOf(location));
  });
}

export function alterDatabase({ name, action }: AlterDatabase, { catalog }: StatementContext): undefined {
  catalog.change((transaction) => {
    const database = catalog.database(name.text, name.span);
    switch (action.kind) {
      case 'setProperties':
        return transaction.putDatabase({
          ...database,
          properties: new Map([...database.properties, ...action.properties]),
        });
      case 'setLocation':
        return transaction.putDatabase({ ...database, location: catalog.locate(action.location) });
      case 'setOwner':
        return transaction.putDatabase({ ...database, owner: action.owner.text });
    }
  });
}

export function dropDatabase({ name, ifExists, cascade }: DropDatabase, context: StatementContext): undefined {
  const { catalog } = context;
  catalog.reclaim((transaction) => {
    if (ifExists && !catalog.findDatabase(name.text)) return;
    const database = catalog.database(name.text, name.span);
    if (database.name === DEFAULT_DATABASE) refuse('the default database cannot be dropped', name.span);
    const tables = catalog.tableNames(database.name).map((table) => ({ database: database.name, name: table }));
    if (!cascade && tables.length + database.functions.size > 0) {
      refuse(`the database ${database.name} is not empty`, name.span, 'add CASCADE to drop what it holds too');
    }
    // A temporary table may hide a permanent one of the same name.
    for (const table of new Set(tables.flatMap((table) => [catalog.find(table), catalog.findPermanent(table)]))) {
      if (table) catalog.removeTable(table, transaction);
    }
    transaction.dropDatabase(database.name);
    if (!catalog.paths.isRemote(database.location)) transaction.removeIfEmptied(catalog.pathOf(database.location));
  });
}
