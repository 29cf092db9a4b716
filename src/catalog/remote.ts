// A remote catalog is production's record of its tables, such as a Hive metastore. It can only be read: this interface
// has no call that could change it. Its methods answer at once, as the planner needs, so an implementation blocks
// until its server has answered. Failures are `HiveletError`s, and nothing is cached from one call to the next.
import type { Database, TableName, TableOrView, TablePartition } from './model';

export interface RemoteCatalog {
  /** The servers' addresses, as `thrift://host:port`. A shadow remembers them, to know which catalog it belongs to. */
  readonly addresses: readonly string[];
  databaseNames(): string[];
  /** Its location is a URI or an absolute path, as are those of tables and partitions. */
  database(name: string): Database | undefined;
  /** The names of a database's tables and views. A missing database has none. */
  tableNames(database: string): string[];
  table(name: TableName): RemoteTable | undefined;
  /** The values of every partition, which cost far less than the partitions do. */
  partitionValues(table: TableOrView): string[][];
  /** All partitions, or at least those that meet the condition: whatever the server cannot test counts as true. */
  partitions(table: TableOrView, condition?: PartitionPredicate): RemotePartition[];
  /** Those of these partitions that exist, in any order. */
  partitionsWithValues(table: TableOrView, values: readonly (readonly string[])[]): RemotePartition[];
  /** What ANALYZE last found in a table without partition columns, or in these partitions together, by column. */
  columnStatistics(table: TableOrView, partitions?: readonly TablePartition[]): Map<string, RemoteColumnStatistics>;
  close(): void;
}

export interface RemoteTable {
  /** It comes without its partitions. Its properties are Hive's, with `numRows` and `totalSize` if those are known. */
  readonly table: TableOrView;
  /** Why its rows cannot be read from its files, as the end of a sentence such as "it is transactional". */
  readonly unreadable?: string;
}

export interface RemotePartition extends TablePartition {
  readonly location: string;
  /** Hive's properties of the partition, with `numRows` and `totalSize` if those are known. */
  readonly properties?: ReadonlyMap<string, string>;
}

/**
 * A test of partition columns, as plain data. A value is spelled as in a partition's name, and is compared by its
 * column's type: 9 is less than 10 in an INT column, and greater in a STRING column.
 */
export type PartitionPredicate =
  | { readonly kind: 'and' | 'or'; readonly terms: readonly PartitionPredicate[] }
  | { readonly kind: 'in'; readonly column: string; readonly values: readonly string[] }
  | {
      readonly kind: 'comparison';
      readonly column: string;
      readonly operator: '=' | '<>' | '<' | '<=' | '>' | '>=';
      readonly value: string;
    };

/** The partitions that a statement needs: those that may pass a test, or those with exactly these values. */
export type PartitionChoice =
  PartitionPredicate | { readonly kind: 'values'; readonly values: readonly (readonly string[])[] };

export interface RemoteColumnStatistics {
  readonly distinct?: number;
  readonly nulls?: number;
  /** Only numbers and dates have bounds. A date is in days since 1970. */
  readonly min?: number;
  readonly max?: number;
}
