// Each kind of statement but a query has a handler, which checks it against the catalog. A handler gives rows to show, or
// a write for the session to run, or nothing once it has committed its change.
import type { Analyze, Cache, Change, Definition, Describe, Insert, ShellCommand, Show, Use } from '../../parser/ast';
import type { Outcome, StatementContext } from '../context';
import { alterTable } from './alter/table';
import { createTable } from './create-table';
import { alterDatabase, createDatabase, dropDatabase, use } from './databases';
import { dfs } from './dfs';
import { dropTable, truncateTable } from './drop';
import { createFunction, createMacro, dropFunction, dropMacro } from './functions';
import { describeDatabase, describeFile, describeQuery, describeTable } from './inspect/describe';
import { describeFunction, showFunctions } from './inspect/functions';
import { cache, showColumns, showDatabases, showPartitions, showProperties, showTables } from './inspect/show';
import { showCreateDatabase, showCreateTable } from './inspect/show-create';
import { showTableExtended } from './inspect/table-extended';
import type { Of } from './lookup';
import { alterMaterializedView } from './materialized-views';
import { repairTable } from './repair';
import { createView } from './views';
import { changeRows } from './write/change';
import { insert } from './write/insert';
import { loadData } from './write/load';

/** The statements that read or change the catalog, or the files of tables. */
type CatalogStatement =
  | Insert
  | Change
  | Definition
  | Describe
  | Use
  | Analyze
  | Cache
  | Exclude<Show, { kind: 'showConf' }>
  | Of<ShellCommand, 'dfs'>;

type Handler<Statement> = (statement: Statement, context: StatementContext) => Outcome | Promise<Outcome>;

const handlers: { readonly [Kind in CatalogStatement['kind']]: Handler<Of<CatalogStatement, Kind>> } = {
  alterDatabase,
  alterMaterializedView,
  alterTable,
  analyze: async (statement, context) => (await import('./analyze')).analyze(statement, context),
  cache,
  createDatabase,
  createFunction,
  createMacro,
  createTable,
  createView,
  delete: changeRows,
  describeDatabase,
  describeFile,
  describeFunction,
  describeQuery,
  describeTable,
  dfs,
  dropDatabase,
  dropFunction,
  dropMacro,
  dropTable,
  insert,
  loadData,
  merge: changeRows,
  repairTable,
  showColumns,
  showCreateDatabase,
  showCreateTable,
  showDatabases,
  showFunctions,
  showMaterializedViews: showTables,
  showPartitions,
  showProperties,
  showTableExtended,
  showTables,
  showViews: showTables,
  truncateTable,
  update: changeRows,
  use,
};

export async function handleStatement(statement: CatalogStatement, context: StatementContext): Promise<Outcome> {
  return (handlers[statement.kind] as Handler<CatalogStatement>)(statement, context);
}
