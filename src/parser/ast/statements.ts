import type { Command } from './commands';
import type { Definition } from './definitions';
import type { Identifier, Node, PartitionSpec, QualifiedName, RowFormat, StoredAs } from './names';
import type { CommonTable, Query, Relation } from './queries';

export type Statement = QueryStatement | Insert | Explain | Definition | Command;

export interface QueryStatement extends Node {
  readonly kind: 'query';
  readonly query: Query;
}

export interface Insert extends Node {
  readonly kind: 'insert';
  readonly ctes: readonly CommonTable[];
  /** Present in `FROM ... INSERT ... INSERT ...`. Each branch's query is then a `Select` with no `from` of its own. */
  readonly from?: Relation;
  /** Exactly one, unless there is a `from`. */
  readonly branches: readonly InsertBranch[];
}

export interface InsertBranch extends Node {
  readonly target: TableTarget | DirectoryTarget;
  readonly query: Query;
}

export interface TableTarget extends Node {
  readonly kind: 'table';
  readonly table: QualifiedName;
  readonly overwrite: boolean;
  /** Empty without a PARTITION clause. */
  readonly partition: PartitionSpec;
  readonly ifNotExists: boolean;
  readonly columns?: readonly Identifier[];
}

export interface DirectoryTarget extends Node {
  readonly kind: 'directory';
  readonly path: string;
  readonly local: boolean;
  readonly rowFormat?: RowFormat;
  readonly storedAs?: StoredAs;
}

export interface Explain extends Node {
  readonly kind: 'explain';
  readonly extended: boolean;
  readonly formatted: boolean;
  readonly analyze: boolean;
  readonly statement: Statement;
}
