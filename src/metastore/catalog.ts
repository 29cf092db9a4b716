// The questions of a `RemoteCatalog`, each as one or a few of the metastore's calls.
import type { Database, TableName, TableOrView, TablePartition } from '../catalog';
import { partitionName, unescapePathName } from '../catalog/names';
import type {
  PartitionPredicate,
  RemoteCatalog,
  RemoteColumnStatistics,
  RemotePartition,
  RemoteTable,
} from '../catalog/remote';
import { HiveletError } from '../errors';
import { partitionTest, serverFilter } from './partition-filter';
import { withoutSecrets } from './properties';
import {
  type CallName,
  type CallOutcome,
  type CallParameters,
  type CallResult,
  type HiveTable,
  INSERT_ONLY_TABLES,
} from './protocol';
import type { MetastoreOptions } from './settings';
import { statisticsFromHive, statisticsFromSpark } from './statistics';
import { partitionMaker, tableFromHive } from './tables';

/** A client whose calls return once the server has answered. */
export interface BlockingMetastore {
  call<Name extends CallName>(name: Name, parameters: CallParameters<Name>): CallOutcome<CallResult<Name>>;
  close(): void;
}

const NO_LIMIT = -1;
const STATISTICS_ENGINE = 'hive';

const named = ({ database, name }: TableName): { dbName: string; tblName: string } => ({
  dbName: database,
  tblName: name,
});

const valuesInName = (name: string): string[] =>
  name.split('/').map((step) => unescapePathName(step.slice(step.indexOf('=') + 1)));

export class MetastoreCatalog implements RemoteCatalog {
  readonly addresses: readonly string[];
  private hasTableRequests = true;
  private integersAreNumbers: boolean | undefined;

  constructor(
    private readonly client: BlockingMetastore,
    private readonly options: MetastoreOptions,
  ) {
    this.addresses = options.addresses.map(({ uri }) => uri);
  }

  databaseNames(): string[] {
    return [...(this.ask('get_all_databases', {}, 'list its databases') ?? [])];
  }

  database(name: string): Database | undefined {
    const action = `describe the database ${name}`;
    const stored = this.ask('get_database', { name }, action);
    if (!stored) return undefined;
    const functions = this.functionsOf(name);
    const { description: comment, locationUri: location = '', ownerName: owner = '' } = stored;
    return { name, comment, location, owner, properties: withoutSecrets(stored.parameters), functions };
  }

  tableNames(database: string): string[] {
    const outcome = this.client.call('get_all_tables', { dbName: database });
    // Some versions answer for a missing database with an exception that does not say which kind it is.
    if (outcome.kind !== 'result' && this.client.call('get_database', { name: database }).kind === 'missing') return [];
    return [...(resultOf(outcome, `list the tables of ${database}`) ?? [])];
  }

  table(name: TableName): RemoteTable | undefined {
    const stored = this.storedTable(name);
    if (!stored) return undefined;
    const found = tableFromHive(name, stored);
    if (found.table.columns.length > 0) return found;
    // Its SerDe knows its columns, from a schema that perhaps only the cluster can reach.
    const cols = this.attempt('get_fields', named(name));
    return cols ? tableFromHive(name, { ...stored, sd: { ...stored.sd, cols } }) : found;
  }

  partitionValues(table: TableOrView): string[][] {
    return this.partitionNames(table).map(valuesInName);
  }

  partitions(table: TableOrView, condition?: PartitionPredicate): RemotePartition[] {
    if (!condition) return this.partitionsNamed(table, this.partitionNames(table));
    const { batchSize } = this.options;
    const test = partitionTest(condition, table.partitionColumns);
    const filter = serverFilter(condition, table.partitionColumns, () => this.comparesIntegers());
    // A filter's answer cannot come in batches, so a long one is given up for the names, as is one that is refused.
    const found =
      filter && this.attempt('get_partitions_by_filter', { ...named(table), filter, maxParts: batchSize + 1 });
    if (found && found.length <= batchSize)
      return found.map(partitionMaker(table)).filter(({ values }) => test(values));
    return this.partitionsNamed(
      table,
      this.partitionNames(table).filter((name) => test(valuesInName(name))),
    );
  }

  partitionsWithValues(table: TableOrView, values: readonly (readonly string[])[]): RemotePartition[] {
    return this.partitionsNamed(table, [...new Set(values.map((one) => partitionName(table.partitionColumns, one)))]);
  }

  /** Statistics only guide the planner, so a server that has none, or will not give them, fails no statement. */
  columnStatistics(
    table: TableOrView,
    partitions: readonly TablePartition[] = [],
  ): Map<string, RemoteColumnStatistics> {
    const request = { ...named(table), colNames: table.columns.map(({ name }) => name), engine: STATISTICS_ENGINE };
    // The server adds them up at each call, so a long list is thinned to a batch.
    const stride = Math.max(1, Math.ceil(partitions.length / this.options.batchSize));
    const partNames = partitions
      .filter((_, index) => index % stride === 0)
      .map(({ values }) => partitionName(table.partitionColumns, values));
    if (table.partitionColumns.length > 0 && partNames.length === 0) return new Map();
    const found =
      table.partitionColumns.length > 0
        ? this.attempt('get_aggr_stats_for', { request: { ...request, partNames } })?.colStats
        : this.attempt('get_table_statistics_req', { request })?.tableStats;
    const ofHive = found?.map((column) => [column.colName ?? '', statisticsFromHive(column, stride)] as const) ?? [];
    // Spark's are of the whole table, so they say little of some of its partitions.
    return new Map([...ofHive, ...(table.partitionColumns.length > 0 ? [] : statisticsFromSpark(table.properties))]);
  }

  close(): void {
    this.client.close();
  }

  /** Most databases have none. For the others, one call for all functions is cheaper than a call for each. */
  private functionsOf(dbName: string): Map<string, string> {
    if (!this.attempt('get_functions', { dbName, pattern: '*' })?.length) return new Map();
    const own = this.attempt('get_all_functions', {})?.functions?.filter((stored) => stored.dbName === dbName);
    return new Map(own?.map(({ functionName = '', className = '' }) => [functionName.toLowerCase(), className]));
  }

  private storedTable(name: TableName): HiveTable | undefined {
    const action = `describe ${name.database}.${name.name}`;
    if (this.hasTableRequests) {
      const req = { ...named(name), capabilities: { values: [INSERT_ONLY_TABLES] } };
      const outcome = this.client.call('get_table_req', { req });
      if (outcome.kind !== 'unknownCall') return resultOf(outcome, action)?.table;
      this.hasTableRequests = false;
    }
    return this.ask('get_table', named(name), action);
  }

  private partitionNames(table: TableOrView): readonly string[] {
    if (table.partitionColumns.length === 0) return [];
    const action = `list the partitions of ${table.database}.${table.name}`;
    return this.ask('get_partition_names', { ...named(table), maxParts: NO_LIMIT }, action) ?? [];
  }

  private partitionsNamed(table: TableOrView, names: readonly string[]): RemotePartition[] {
    const { batchSize } = this.options;
    const action = `describe the partitions of ${table.database}.${table.name}`;
    const make = partitionMaker(table);
    const partitions: RemotePartition[] = [];
    for (let start = 0; start < names.length; start += batchSize) {
      const batch = { ...named(table), names: names.slice(start, start + batchSize) };
      for (const stored of this.ask('get_partitions_by_names', batch, action) ?? []) partitions.push(make(stored));
    }
    return partitions;
  }

  /** With this setting on, a server may compare integers as text, and so miss `month=01` when it is asked for 1. */
  private comparesIntegers(): boolean {
    const setting = { name: 'hive.metastore.integral.jdo.pushdown', defaultValue: 'false' };
    this.integersAreNumbers ??= this.attempt('get_config_value', setting)?.toLowerCase() === 'false';
    return this.integersAreNumbers;
  }

  /** Gives nothing if the object does not exist, and throws any other exception of the server's. */
  private ask<Name extends CallName>(
    name: Name,
    parameters: CallParameters<Name>,
    action: string,
  ): CallResult<Name> | undefined {
    return resultOf(this.client.call(name, parameters), action);
  }

  /** Gives nothing whatever the server's exception, for a call that can be done without. */
  private attempt<Name extends CallName>(name: Name, parameters: CallParameters<Name>): CallResult<Name> | undefined {
    const outcome = this.client.call(name, parameters);
    return outcome.kind === 'result' ? outcome.result : undefined;
  }
}

function resultOf<Result>(outcome: CallOutcome<Result>, action: string): Result | undefined {
  if (outcome.kind === 'result') return outcome.result;
  if (outcome.kind === 'missing') return undefined;
  // A Java stack trace may follow the first line.
  const reason = outcome.message.trim().split('\n')[0].slice(0, 500);
  const isDenied = /AccessControlException|permission denied/i.test(reason);
  throw new HiveletError(isDenied ? 'permission' : 'io', `the metastore could not ${action}: ${reason}`);
}
