import type { DataType } from '../../types';
import type { ComparisonOperator, Expression } from './expressions';
import type { Identifier, Node, PartitionSpec, Properties, QualifiedName, RowFormat, StoredAs } from './names';
import type { Query } from './queries';

/** The statements that change the catalog. A list or PARTITION clause that was not written is empty. */
export type Definition =
  | CreateDatabase
  | AlterDatabase
  | DropDatabase
  | CreateTable
  | AlterTable
  | DropTable
  | TruncateTable
  | RepairTable
  | LoadData
  | CreateView
  | AlterMaterializedView
  | CreateMacro
  | DropMacro
  | CreateFunction
  | DropFunction;

export interface CreateDatabase extends Node {
  readonly kind: 'createDatabase';
  readonly name: Identifier;
  readonly ifNotExists: boolean;
  readonly comment?: string;
  readonly location?: string;
  readonly properties: Properties;
}

export interface AlterDatabase extends Node {
  readonly kind: 'alterDatabase';
  readonly name: Identifier;
  readonly action: SetProperties | SetLocation | SetOwner;
}

export interface DropDatabase extends Node {
  readonly kind: 'dropDatabase';
  readonly name: Identifier;
  readonly ifExists: boolean;
  readonly cascade: boolean;
}

export interface ColumnDefinition extends Node {
  readonly name: Identifier;
  readonly type: DataType;
  readonly comment?: string;
  /** False also for NOT NULL DISABLE, which Hive does not enforce. */
  readonly notNull: boolean;
  readonly default?: Expression;
  readonly defaultText?: string;
}

/** Keys are declarations that Hive never enforces. A constraint written on a column is listed with the table's. */
export interface TableConstraint extends Node {
  readonly kind: 'primaryKey' | 'unique' | 'foreignKey' | 'check';
  readonly name?: Identifier;
  readonly columns: readonly Identifier[];
  readonly references?: { readonly table: QualifiedName; readonly columns: readonly Identifier[] };
  readonly check?: { readonly condition: Expression; readonly text: string; readonly enabled: boolean };
}

export interface Bucketing extends Node {
  readonly columns: readonly Identifier[];
  readonly sortedBy: readonly { readonly column: Identifier; readonly descending: boolean }[];
  readonly count: number;
}

export interface Skew extends Node {
  readonly columns: readonly Identifier[];
  /** One list of constants, as text, for each skewed key. */
  readonly values: readonly (readonly string[])[];
  readonly storedAsDirectories: boolean;
}

/** Spark's `USING name OPTIONS (...)`. */
export interface Provider extends Node {
  readonly name: Identifier;
  readonly options: Properties;
}

/** Also CREATE MATERIALIZED VIEW. */
export interface CreateTable extends Node {
  readonly kind: 'createTable';
  readonly name: QualifiedName;
  readonly temporary: boolean;
  readonly external: boolean;
  readonly ifNotExists: boolean;
  readonly like?: QualifiedName;
  readonly columns: readonly ColumnDefinition[];
  readonly constraints: readonly TableConstraint[];
  readonly comment?: string;
  readonly partitionedBy: readonly ColumnDefinition[];
  /** Partition columns that are only named, and take their types from the list of columns or the query. */
  readonly partitionNames: readonly Identifier[];
  readonly provider?: Provider;
  readonly bucketing?: Bucketing;
  readonly skew?: Skew;
  readonly rowFormat?: RowFormat;
  readonly storedAs?: StoredAs;
  readonly location?: string;
  readonly properties: Properties;
  readonly query?: Query;
  /** For a materialized view, the query's text. */
  readonly definition?: string;
}

export interface AlterMaterializedView extends Node {
  readonly kind: 'alterMaterializedView';
  readonly name: QualifiedName;
  /** `rewrite` is ENABLE or DISABLE REWRITE. */
  readonly action: 'rebuild' | 'rewrite';
}

/** ALTER TABLE, and ALTER VIEW other than `AS query`. */
export interface AlterTable extends Node {
  readonly kind: 'alterTable';
  readonly object: 'table' | 'view';
  readonly name: QualifiedName;
  /** From `ALTER TABLE t PARTITION (...) action`. */
  readonly partition: PartitionSpec;
  readonly action: AlterAction;
}

export interface SetProperties {
  readonly kind: 'setProperties';
  readonly properties: Properties;
}

export interface SetLocation {
  readonly kind: 'setLocation';
  readonly location: string;
}

export interface SetOwner {
  readonly kind: 'setOwner';
  readonly owner: Identifier;
}

export type AlterAction =
  | SetProperties
  | SetLocation
  | SetOwner
  | { readonly kind: 'rename'; readonly to: QualifiedName }
  | { readonly kind: 'unsetProperties'; readonly keys: readonly string[]; readonly ifExists: boolean }
  | {
      readonly kind: 'addColumns' | 'replaceColumns';
      readonly columns: readonly ColumnDefinition[];
      readonly cascade: boolean;
    }
  | {
      readonly kind: 'changeColumn';
      readonly name: Identifier;
      readonly column: ColumnDefinition;
      readonly first: boolean;
      readonly after?: Identifier;
      readonly cascade: boolean;
    }
  | { readonly kind: 'changePartitionColumn'; readonly column: ColumnDefinition }
  | { readonly kind: 'addConstraint'; readonly constraint: TableConstraint }
  | { readonly kind: 'dropConstraint'; readonly name: Identifier }
  | { readonly kind: 'addPartitions'; readonly ifNotExists: boolean; readonly partitions: readonly NewPartition[] }
  | {
      readonly kind: 'dropPartitions';
      readonly ifExists: boolean;
      /** A partition goes if it meets every condition of any one list. */
      readonly partitions: readonly (readonly PartitionCondition[])[];
    }
  | { readonly kind: 'renamePartition'; readonly to: PartitionSpec }
  | { readonly kind: 'exchangePartition'; readonly partition: PartitionSpec; readonly source: QualifiedName }
  | { readonly kind: 'setSerde'; readonly className: string; readonly properties: Properties }
  | { readonly kind: 'setSerdeProperties'; readonly properties: Properties }
  | { readonly kind: 'setFileFormat'; readonly storedAs: StoredAs }
  // Without `bucketing`, NOT CLUSTERED; without `skew`, NOT SKEWED.
  | { readonly kind: 'setBucketing'; readonly bucketing?: Bucketing }
  | { readonly kind: 'setSkew'; readonly skew?: Skew }
  | { readonly kind: 'setBucketCount'; readonly count: number }
  | { readonly kind: 'notSorted' }
  // Upkeep of files and statistics that changes no row, such as TOUCH, CONCATENATE, COMPACT and UPDATE STATISTICS.
  | { readonly kind: 'upkeep' };

export interface NewPartition {
  readonly spec: PartitionSpec;
  readonly location?: string;
}

export interface PartitionCondition extends Node {
  readonly column: Identifier;
  readonly operator: Exclude<ComparisonOperator, '<=>'>;
  readonly value: string;
}

export interface DropTable extends Node {
  readonly kind: 'dropTable';
  readonly object: 'table' | 'view' | 'materialized view';
  readonly name: QualifiedName;
  readonly ifExists: boolean;
}

export interface TruncateTable extends Node {
  readonly kind: 'truncateTable';
  readonly name: QualifiedName;
  readonly partition: PartitionSpec;
}

/** MSCK, which only reports unless `repair` is set. ALTER TABLE RECOVER PARTITIONS reads as this too. */
export interface RepairTable extends Node {
  readonly kind: 'repairTable';
  readonly name: QualifiedName;
  readonly repair: boolean;
  readonly add: boolean;
  readonly drop: boolean;
}

export interface LoadData extends Node {
  readonly kind: 'loadData';
  readonly path: string;
  readonly local: boolean;
  readonly overwrite: boolean;
  readonly table: QualifiedName;
  readonly partition: PartitionSpec;
}

export interface CreateView extends Node {
  readonly kind: 'createView';
  readonly name: QualifiedName;
  readonly temporary?: boolean;
  /** What to do if the view exists. `alter` is ALTER VIEW AS, for which it must. */
  readonly mode: 'create' | 'ifNotExists' | 'replace' | 'alter';
  readonly columns: readonly { readonly name: Identifier; readonly comment?: string }[];
  readonly comment?: string;
  readonly partitionedOn: readonly Identifier[];
  readonly properties: Properties;
  readonly query: Query;
  /** The query's text, which `parseStatement` reads back as a query. */
  readonly queryText: string;
}

export interface CreateMacro extends Node {
  readonly kind: 'createMacro';
  readonly name: Identifier;
  readonly parameters: readonly { readonly name: Identifier; readonly type: DataType }[];
  readonly body: Expression;
}

export interface DropMacro extends Node {
  readonly kind: 'dropMacro';
  readonly name: Identifier;
  readonly ifExists: boolean;
}

export interface CreateFunction extends Node {
  readonly kind: 'createFunction';
  readonly name: QualifiedName;
  readonly temporary: boolean;
  readonly className: string;
}

export interface DropFunction extends Node {
  readonly kind: 'dropFunction';
  readonly name: QualifiedName;
  readonly temporary: boolean;
  readonly ifExists: boolean;
}
