import type { Column, Expr } from '../expr/expr';
import type { FormatSpec, LazyTextSpec } from '../formats/spec';
import type { TableSource } from '../sources/table-source';

/** What one statement computes, before it is decided how. */
export interface LogicalPlan {
  /** Results with more than one reader, such as the FROM of a multi-insert. Each may refer to earlier ones. */
  readonly shared: readonly Plan[];
  /** One for a query, and one for each branch of an insert. */
  readonly outputs: readonly Output[];
  readonly columnIds: ColumnIds;
}

/** Gives each new column of a statement an id of its own. */
export class ColumnIds {
  private next = 0;

  create(name: string, type: Column['type']): Column {
    return { kind: 'column', id: this.next++, name, type };
  }
}

export interface Output {
  readonly input: Plan;
  /** Columns of the input, in order, under the names that the client sees. One may repeat. */
  readonly columns: readonly Column[];
  /** For each column that came from a `*`, the table that Hive's header names it by. */
  readonly qualifiers?: readonly (string | undefined)[];
  /** Absent when the rows go to the client. */
  readonly target?: WriteTarget;
}

/** Files to write. The columns already have the target's types, and those of dynamic partitions come last. */
export interface WriteTarget {
  /** The table or folder, for `explain`. */
  readonly name: string;
  readonly format: FormatSpec;
  readonly encoding?: string;
  /** How many of the last columns choose a partition instead of being stored. */
  readonly dynamicPartitions: number;
  /** Rows go to one file a bucket, by Hive's hash of the columns at these positions. */
  readonly buckets?: { readonly count: number; readonly columns: readonly number[] };
}

/** A relational operator. No column id is made twice in a plan, even where a table or a view is named twice. */
export type Plan =
  | Scan
  | Values
  | Reference
  | Filter
  | Project
  | Expand
  | Aggregate
  | Join
  | Union
  | Sort
  | Limit
  | Window
  | Generate
  | Transform;

/** A column and what it holds. A column that only passes through is assigned to itself. */
export interface Assignment {
  readonly column: Column;
  readonly expr: Expr;
}

export interface Scan {
  readonly kind: 'scan';
  /** `db.table`, or a bare file's name. */
  readonly table: string;
  readonly alias: string;
  /** From a hint that names this table, or a subquery that it is in. */
  readonly hint?: 'mapjoin' | 'streamtable';
  readonly columns: readonly ScanColumn[];
  /** Once partitions have been pruned, it holds only those that are left. */
  readonly source: TableSource;
  /** TABLESAMPLE by rows, which counts in each file, or by size. Sampling by buckets is a filter, or a choice of files. */
  readonly sample?: Sample;
}

export type Sample = { readonly kind: 'rows' | 'percent' | 'bytes'; readonly amount: number };

export interface ScanColumn {
  readonly column: Column;
  readonly source:
    | { readonly kind: 'field' | 'partition'; readonly index: number; readonly name: string }
    | { readonly kind: 'fileName' | 'offset' }
    // `number` is one of the file's `numbers`. `position` is a BIGINT that tells a file's rows apart in every scan.
    | { readonly kind: 'number'; readonly of: 'file' | 'unit' }
    | { readonly kind: 'position' }
    // A scan with this column reads no field, and each of its rows stands for this many of a file's.
    | { readonly kind: 'rowCount' };
}

/** Constant rows. A SELECT without FROM reads one row of no columns. */
export interface Values {
  readonly kind: 'values';
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Expr[])[];
}

/** Reads one of the statement's shared results. Each `expr` is over that result's columns. */
export interface Reference {
  readonly kind: 'reference';
  readonly shared: number;
  readonly assignments: readonly Assignment[];
}

export interface Filter {
  readonly kind: 'filter';
  readonly input: Plan;
  readonly condition: Expr;
}

export interface Project {
  readonly kind: 'project';
  readonly input: Plan;
  readonly assignments: readonly Assignment[];
}

/** Makes several rows of each input row, as for grouping sets. All its columns are new. */
export interface Expand {
  readonly kind: 'expand';
  readonly input: Plan;
  readonly columns: readonly Column[];
  readonly rows: readonly (readonly Expr[])[];
}

/** Gives the keys, then the aggregates. With no keys it gives exactly one row; with no aggregates it is DISTINCT. */
export interface Aggregate {
  readonly kind: 'aggregate';
  readonly input: Plan;
  readonly keys: readonly Assignment[];
  readonly aggregates: readonly AggregateCall[];
}

export interface AggregateCall {
  readonly column: Column;
  readonly name: string;
  readonly args: readonly Expr[];
  readonly distinct: boolean;
  /** Only the rows where this holds are added. */
  readonly filter?: Expr;
  /** Whether the call gives each group's unfinished state, as a struct, in place of its result. */
  readonly givesState?: boolean;
  /** Set if the call merges such states. These are the arguments that the states were made from, kept for binding. */
  readonly originalArgs?: readonly Expr[];
}

/**
 * `semi` and `anti` give the left rows that have a match, or have none. `mark` gives every left row, and a BOOLEAN that
 * says whether it has one. A cross join is an `inner` join on TRUE.
 */
export type JoinKind = 'inner' | 'left' | 'right' | 'full' | 'semi' | 'anti' | 'mark';

export interface Join {
  readonly kind: 'join';
  readonly join: JoinKind;
  readonly left: Plan;
  readonly right: Plan;
  readonly condition: Expr;
  readonly mark?: Column;
}

/** UNION ALL. Its columns are new, and each branch names, in order, those of its own that feed them. */
export interface Union {
  readonly kind: 'union';
  readonly columns: readonly Column[];
  readonly branches: readonly { readonly input: Plan; readonly columns: readonly Column[] }[];
}

export interface SortKey {
  readonly expr: Expr;
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

/** ORDER BY; and SORT, DISTRIBUTE and CLUSTER BY, as they are with one reducer. */
export interface Sort {
  readonly kind: 'sort';
  readonly input: Plan;
  readonly keys: readonly SortKey[];
}

export interface Limit {
  readonly kind: 'limit';
  readonly input: Plan;
  readonly offset: number;
  readonly count: number;
}

/** Adds a column for each call. All its calls share one partitioning and one order. */
export interface Window {
  readonly kind: 'window';
  readonly input: Plan;
  readonly partitionBy: readonly Expr[];
  readonly orderBy: readonly SortKey[];
  readonly calls: readonly WindowCall[];
}

/** A window function or an aggregate, over a frame. */
export interface WindowCall {
  readonly column: Column;
  readonly name: string;
  readonly args: readonly Expr[];
  readonly distinct: boolean;
  readonly frame: Frame;
}

/** Bounds count from the current row: negative is PRECEDING, 0 is CURRENT ROW, and an infinity is UNBOUNDED. */
export interface Frame {
  readonly unit: 'rows' | 'range';
  readonly start: number;
  readonly end: number;
}

/** A table function: each input row, beside each row that the function makes of it. */
export interface Generate {
  readonly kind: 'generate';
  readonly input: Plan;
  readonly name: string;
  readonly args: readonly Expr[];
  readonly columns: readonly Column[];
  /** An input row that makes nothing is kept, beside NULLs. */
  readonly outer: boolean;
}

/** TRANSFORM: `args` are written to a child process, and `columns` are read from it. */
export interface Transform {
  readonly kind: 'script';
  readonly input: Plan;
  readonly command: string;
  readonly args: readonly Expr[];
  readonly columns: readonly Column[];
  readonly inputFormat: LazyTextSpec;
  readonly outputFormat: LazyTextSpec;
}
