import type { Command } from './commands';
import type { Definition } from './definitions';
import type { Expression } from './expressions';
import type { Identifier, Node, PartitionSpec, QualifiedName, RowFormat, StoredAs } from './names';
import type { CommonTable, Query, Relation } from './queries';

export type Statement = QueryStatement | Insert | Change | Explain | Definition | Command;

export interface QueryStatement extends Node {
  readonly kind: 'query';
  readonly query: Query;
  /** SUMMARIZE: statistics of each column are wanted in place of the rows. */
  readonly summarize?: boolean;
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

/** UPDATE and DELETE are a MERGE with no source and one action. */
export interface Change extends Node {
  readonly kind: 'update' | 'delete' | 'merge';
  readonly target: ChangeTarget;
  readonly source?: Relation;
  /** The WHERE, or a MERGE's ON. */
  readonly condition?: Expression;
  readonly actions: readonly ChangeAction[];
}

export interface ChangeTarget extends Node {
  readonly table: QualifiedName;
  readonly alias?: Identifier;
}

export type ChangeAction = UpdateAction | InsertAction | DeleteAction;

interface Conditional extends Node {
  /** From `WHEN [NOT] MATCHED AND condition`. */
  readonly condition?: Expression;
}

export interface UpdateAction extends Conditional {
  readonly kind: 'update';
  /** Absent in `UPDATE SET *`. */
  readonly assignments?: readonly ColumnAssignment[];
}

export interface InsertAction extends Conditional {
  readonly kind: 'insert';
  readonly columns?: readonly Identifier[];
  /** Absent in `INSERT *`. */
  readonly values?: readonly Expression[];
}

export interface DeleteAction extends Conditional {
  readonly kind: 'delete';
}

export interface ColumnAssignment extends Node {
  readonly table?: Identifier;
  readonly column: Identifier;
  readonly value: Expression;
}

/** Syntax that reads tables, and is bound to a plan. */
export type Reader = Query | Insert | Change;

export interface Explain extends Node {
  readonly kind: 'explain';
  readonly extended: boolean;
  readonly formatted: boolean;
  readonly analyze: boolean;
  readonly statement: Statement;
}
