import {
  fullName,
  glimpsedBytes,
  kindOf,
  type Properties,
  type Table,
  type TableName,
  type Transaction,
  visibleEntries,
} from '../../catalog';
import { refuse } from '../../errors';
import { counted } from '../../errors/wording';
import { checkStorable, isInherited, MATERIALIZED_VIEW_FORMAT } from '../../formats/declared';
import type { CreateTable, Query, StoredAs } from '../../parser/ast';
import { aimAtTable, bindQuery, type Environment, resultFields } from '../../planner/bind';
import { declaredStorage } from '../../planner/storage';
import { type QueryContext, setting } from '../../settings';
import { withSchemaColumns } from '../../sources/own-schema';
import { declarationOf } from '../../sources/warehouse';
import type { StatementContext, Write } from '../context';
import { columnIndex, epochSecondsOf, newTableName, tableOrView } from './lookup';
import { withoutProvider } from './providers';
import { checkDefaults, checkedTable, declaredBucketing, declaredColumn, declaredSkew, withConstraint } from './schema';
import { bindLasting } from './views';
import { appendingTo, stagedWrite } from './write/staged-write';
import { TableWriter } from './write/table-writer';

export async function createTable(written: CreateTable, context: StatementContext): Promise<Write | undefined> {
  const name = newTableName(written.name, context);
  if (isTaken(name, written, context)) return undefined;
  const statement = written.provider ? await withoutProvider(written, written.provider, context) : written;
  if (statement.query) return createTableAs(statement, statement.query, name, context);
  await checkDefaults(statement.columns, context);
  const table = statement.like
    ? likeTable(statement, statement.like, name, context)
    : declaredTable(statement, name, context, await context.environment());
  context.catalog.change((transaction) => {
    if (!isTaken(name, statement, context)) add(transaction, table, statement, context);
  });
  const adopts = !table.external && statement.location === undefined && !context.dry;
  const folder = context.catalog.folderOf(table);
  if (adopts && visibleEntries(folder).length > 0) {
    context.notice(`${folder} already holds files: they are now the table's, and DROP TABLE will delete them`);
  }
  if (table.external && !context.dry) context.expect(glimpsedBytes(folder));
  return undefined;
}

/** Asked again under the lock, since another process may have been quicker. */
function isTaken(name: TableName, statement: CreateTable, { catalog }: StatementContext): boolean {
  catalog.database(name.database, statement.name.span);
  const existing = statement.temporary ? catalog.find(name) : catalog.findPermanent(name);
  // A temporary table may hide a permanent one.
  const hides = statement.temporary && !(existing?.kind === 'table' && existing.temporary);
  if (!existing || (hides && !statement.ifNotExists)) return false;
  return (
    statement.ifNotExists || refuse(`the ${kindOf(existing)} ${fullName(name)} already exists`, statement.name.span)
  );
}

function add(transaction: Transaction, table: Table, { location }: CreateTable, { catalog }: StatementContext): void {
  transaction.put(table);
  // A temporary table's own folder is made by its first write.
  if (!table.temporary || location !== undefined) transaction.makeFolder(catalog.folderOf(table));
}

async function createTableAs(
  statement: CreateTable,
  query: Query,
  name: TableName,
  context: StatementContext,
): Promise<Write> {
  const { span } = statement.name;
  const refuseClause = (clause: string): never =>
    refuse(`CREATE TABLE AS SELECT cannot have ${clause}`, span, 'create the table, and then INSERT into it');
  if (statement.columns.length > 0) refuseClause('a list of columns');
  if (statement.partitionedBy.length > 0) refuseClause('partitions with types');
  if (statement.bucketing && !statement.provider) refuseClause('buckets');
  if (statement.external && !statement.provider) refuseClause('the word EXTERNAL');
  const environment = await context.environment(query);
  const plan =
    statement.definition === undefined ? bindQuery(query, environment) : bindLasting(query, name, span, environment);
  const columns = resultFields(plan).map(({ name, type }) => ({ name: name.toLowerCase(), type }));
  const table = declaredTable(statement, name, context, environment, columns);
  if (table.columns.length + table.partitionColumns.length !== columns.length) {
    refuse(`the query gives ${counted(columns.length, 'column')}, but the schema has ${table.columns.length}`, span);
  }
  const checkVacant = (): void => {
    const folder = context.catalog.folderOf(table);
    const isProduction = context.catalog.isProduction(table.location);
    if (context.dry || (isProduction ? context.catalog.filesOf(table) : visibleEntries(folder)).length === 0) return;
    refuse(
      `${isProduction ? table.location : folder} already holds files`,
      span,
      'remove them, or name another LOCATION',
    );
  };
  checkVacant();
  const destination = appendingTo(table, span);
  const aimed = aimAtTable(plan, table, environment, span);
  return stagedWrite(aimed, [destination], context, (transaction, [files], staging) => {
    if (isTaken(name, statement, context)) return;
    checkVacant();
    const writer = new TableWriter(table, transaction, context);
    const target = writer.addWritten(destination, files, staging);
    writer.finish();
    context.note({ kind: 'write', plan: aimed, targets: [{ ...target, replaced: true }] });
  });
}

function declaredTable(
  statement: CreateTable,
  name: TableName,
  context: StatementContext,
  environment: Environment,
  all = statement.columns.map(declaredColumn),
): Table {
  const keys = statement.partitionNames.map((key) => all[columnIndex(all, key)]);
  const listed = all.filter((column) => !keys.includes(column));
  const { bucketing, skew, partitionedBy } = statement;
  const shell = withSchemaColumns({ ...emptyTable(statement, name, context), columns: listed }, context.catalog.paths);
  const { columns } = shell;
  const table: Table = {
    ...shell,
    partitionColumns: [...partitionedBy.map(declaredColumn), ...keys],
    bucketing: bucketing && declaredBucketing(bucketing, columns),
    skew: skew && declaredSkew(skew, columns),
  };
  checkStorable(declarationOf(table, context.query));
  const constrained = statement.constraints.reduce(
    (result, key) => withConstraint(result, key, context, environment),
    table,
  );
  return checkedTable(constrained, statement.name.span);
}

/** Hive copies the columns and the storage, but of the properties only those that the SerDe reads. */
function likeTable(
  statement: CreateTable,
  like: NonNullable<CreateTable['like']>,
  name: TableName,
  context: StatementContext,
): Table {
  const model = tableOrView(like, context);
  const shell = emptyTable(statement, name, context);
  const { columns, partitionColumns } = model;
  const checked = (table: Table): Table =>
    checkedTable(withSchemaColumns(table, context.catalog.paths), statement.name.span);
  if (model.kind === 'view') return checked({ ...shell, columns, partitionColumns });
  const inherited = [...model.properties].filter(([key]) => isInherited(key));
  const table: Table = {
    ...shell,
    columns,
    partitionColumns,
    storage: statement.rowFormat || statement.storedAs ? shell.storage : model.storage,
    bucketing: model.bucketing,
    skew: model.skew,
    properties: new Map([...inherited, ...shell.properties]),
  };
  if (statement.storedAs) checkStorable(declarationOf(table, context.query));
  return checked(table);
}

function emptyTable(statement: CreateTable, name: TableName, context: StatementContext): Table {
  const { catalog, query } = context;
  const { temporary, location, comment } = statement;
  const properties = new Map([...defaultProperties(query), ...statement.properties]);
  if (comment !== undefined) properties.set('comment', comment);
  return {
    kind: 'table',
    ...name,
    ...withoutExternal(properties, statement.external),
    temporary,
    location: location === undefined ? catalog.defaultLocation(name, temporary) : catalog.locate(location),
    storage: declaredStorage(
      statement.rowFormat,
      statement.storedAs ?? defaultFormat(statement, query),
      query.settings,
    ),
    columns: [],
    partitionColumns: [],
    partitions: [],
    constraints: [],
    definition:
      statement.definition === undefined ? undefined : { text: statement.definition, textDatabase: query.database },
    owner: query.user,
    created: epochSecondsOf(context),
  };
}

function defaultFormat({ external, definition, rowFormat, span }: CreateTable, query: QueryContext): StoredAs {
  if (definition !== undefined && !rowFormat) return { kind: 'named', name: MATERIALIZED_VIEW_FORMAT, span };
  const managed = setting(query, 'hive.default.fileformat.managed');
  const name = external || managed === 'none' ? setting(query, 'hive.default.fileformat') : managed;
  return { kind: 'named', name, span };
}

function defaultProperties(query: QueryContext): [string, string][] {
  const pairs = setting(query, 'hive.table.parameters.default').matchAll(/([^,=]+)=([^,]*)/g);
  return Array.from(pairs, ([, key, value]) => [key, value]);
}

/** The property EXTERNAL is Hive's other way to say that a table is external. */
export function withoutExternal(properties: Properties, otherwise: boolean): Pick<Table, 'properties' | 'external'> {
  const said = properties.get('EXTERNAL');
  return {
    external: said === undefined ? otherwise : said.toUpperCase() === 'TRUE',
    properties: new Map([...properties].filter(([key]) => key !== 'EXTERNAL')),
  };
}
