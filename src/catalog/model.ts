import type { Field } from '../types';
import type { Analysis } from './analysis';

export const DEFAULT_DATABASE = 'default';

export type Properties = ReadonlyMap<string, string>;

/**
 * Where files live: a path relative to the warehouse, so that a warehouse can be moved; an absolute path; or a URI,
 * which a mount turns into a folder each time it is used.
 */
export type Location = string;

/** Every name in the catalog is in lower case. */
export interface Database {
  readonly name: string;
  readonly comment?: string;
  readonly location: Location;
  readonly owner: string;
  readonly properties: Properties;
  /** The class name of each permanent function. */
  readonly functions: ReadonlyMap<string, string>;
}

export interface TableName {
  readonly database: string;
  readonly name: string;
}

export interface TableColumn extends Field {
  readonly comment?: string;
  readonly notNull?: boolean;
  /** The text of an expression. */
  readonly default?: string;
}

/** The Java classes that Hive would use, as they were declared. */
export interface Storage {
  readonly serde: string;
  readonly serdeProperties: Properties;
  readonly inputFormat: string;
  readonly outputFormat: string;
}

export interface Bucketing {
  readonly count: number;
  readonly columns: readonly string[];
  readonly sortedBy: readonly { readonly column: string; readonly descending: boolean }[];
}

/** What the files in one folder hold. A partition keeps the layout that its table had when it was made. */
export interface Layout {
  readonly columns: readonly TableColumn[];
  readonly storage: Storage;
  readonly bucketing?: Bucketing;
}

export interface TablePartition {
  /** One for each partition column, as text. `DEFAULT_PARTITION` stands for NULL. */
  readonly values: readonly string[];
  /** Absent if it is the usual `k=v` folder under the table's. */
  readonly location?: Location;
  readonly layout: Layout;
  readonly analysis?: Analysis;
}

export interface Skew {
  readonly columns: readonly string[];
  readonly values: readonly (readonly string[])[];
  readonly storedAsDirectories: boolean;
}

export interface Constraint {
  readonly kind: 'primaryKey' | 'unique' | 'foreignKey' | 'check';
  readonly name: string;
  readonly columns: readonly string[];
  readonly references?: { readonly table: string; readonly columns: readonly string[] };
  /** The text of a condition on `columns`, and whether writes are held to it. */
  readonly check?: { readonly text: string; readonly enabled: boolean };
}

/** What ties a table or view to the one in production that it was fetched from, or is a shadow of. */
export interface TableOrigin extends TableName {
  /** Production's definition at the time, as text. A column is its name and type. */
  readonly columns: readonly string[];
  readonly partitionColumns: readonly string[];
  readonly storage: string;
  readonly location?: Location;
  /** Why its rows cannot be read from production's files. */
  readonly unreadable?: string;
  /** The values of production's partitions that have been dropped here. */
  readonly droppedPartitions: readonly (readonly string[])[];
  /** Production's partitions that `Catalog.withPartitions` put among the table's. They are never stored. */
  readonly fetched?: readonly TablePartition[];
  /** It stands for production's table as that really is, whatever has been written or deleted here. */
  readonly isOriginal?: boolean;
  /** The table has only the partitions that it holds, and gets no more from production. */
  readonly isComplete?: boolean;
}

interface Described extends TableName {
  /** Without the partition columns, which follow them in a row. */
  readonly columns: readonly TableColumn[];
  readonly partitionColumns: readonly TableColumn[];
  /**
   * Empty if there are no partition columns. Sorted by name, once stored. With an `origin` these are only the local
   * ones: ask `Catalog.partitionsOf` for production's too.
   */
  readonly partitions: readonly TablePartition[];
  readonly origin?: TableOrigin;
  /** The table's comment is among them, as `comment`. */
  readonly properties: Properties;
  readonly owner: string;
  /** In seconds since the epoch. */
  readonly created: number;
}

export interface Table extends Described, Layout {
  readonly kind: 'table';
  readonly external: boolean;
  readonly temporary: boolean;
  readonly location: Location;
  /** A table with partition columns has none: each of its partitions has its own. */
  readonly analysis?: Analysis;
  readonly skew?: Skew;
  readonly constraints: readonly Constraint[];
  /** For a materialized view, the query that fills it. */
  readonly definition?: Pick<View, 'text' | 'textDatabase'>;
}

/** Its query gives `columns` and then `partitionColumns`. Its partitions are only labels. */
export interface View extends Described {
  readonly kind: 'view';
  readonly text: string;
  /** The database that unqualified names in the text belong to. */
  readonly textDatabase: string;
  /** Only a temporary view has this: the names in its text that meant other temporary views when it was made. */
  readonly temporaryViews?: readonly string[];
}

export type TableOrView = Table | View;

/** What statements call it. */
export function kindOf(table: TableOrView): 'table' | 'view' | 'materialized view' {
  return table.kind === 'table' && table.definition ? 'materialized view' : table.kind;
}

export const fullName = ({ database, name }: TableName): string => `${database}.${name}`;

export const partitionLayoutOf = ({ columns, storage, bucketing }: Layout): Layout => ({ columns, storage, bucketing });
