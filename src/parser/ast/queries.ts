import type { DataType } from '../../types';
import type { Call, Expression, SortKey, WindowSpec } from './expressions';
import type { Identifier, Node, Properties, QualifiedName, RowFormat } from './names';

/** `FROM t SELECT ...` is read as `SELECT ... FROM t`. */
export type Query = Select | SetOperation | With | Values;

/** The clauses that arrange and cut a result. A list that was not written is empty. */
export interface Ordering {
  readonly orderBy: readonly SortKey[];
  readonly sortBy: readonly SortKey[];
  readonly distributeBy: readonly Expression[];
  readonly clusterBy: readonly Expression[];
  readonly limit?: Limit;
}

export interface Limit extends Node {
  readonly count: number;
  readonly offset: number;
}

export interface Select extends Node, Ordering {
  readonly kind: 'select';
  readonly hints: readonly Hint[];
  readonly distinct: boolean;
  /** Under a `transform`, these are the script's inputs. */
  readonly items: readonly SelectItem[];
  readonly transform?: Transform;
  readonly from?: Relation;
  /** Only in a FROM-first body, which may have lateral views of its own after the select list. */
  readonly lateralViews: readonly LateralView[];
  readonly where?: Expression;
  readonly groupBy?: GroupBy;
  readonly having?: Expression;
  readonly windows: readonly NamedWindow[];
  readonly qualify?: Expression;
}

export interface SelectItem extends Node {
  readonly expression: Expression;
  /** None, one, or for a table function several: `AS (k, v)`. */
  readonly aliases: readonly Identifier[];
}

export interface Hint extends Node {
  /** In lower case, such as `mapjoin` or `streamtable`. */
  readonly name: string;
  readonly args: readonly Identifier[];
}

/** The script of SELECT TRANSFORM, MAP or REDUCE. */
export interface Transform extends Node {
  readonly command: string;
  readonly inputFormat?: RowFormat;
  readonly recordWriter?: string;
  /** Absent without AS, when Hive's columns are `key` and `value`. */
  readonly columns?: readonly TransformColumn[];
  readonly outputFormat?: RowFormat;
  readonly recordReader?: string;
}

export interface TransformColumn {
  readonly name: Identifier;
  readonly type?: DataType;
}

export interface GroupBy extends Node {
  readonly keys: readonly Expression[];
  /** GROUP BY ALL, which lists no keys. */
  readonly all?: boolean;
  /** `ROLLUP (a, b)` and `a, b WITH ROLLUP` read alike. Without keys before GROUPING SETS, `keys` is empty. */
  readonly grouping?:
    | { readonly kind: 'rollup' | 'cube' }
    | { readonly kind: 'sets'; readonly sets: readonly (readonly Expression[])[] };
}

export interface NamedWindow {
  readonly name: Identifier;
  readonly spec: WindowSpec;
}

/** A run of one operator, applied left to right. As in Hive, INTERSECT binds no tighter than UNION. */
export interface SetOperation extends Node, Ordering {
  readonly kind: 'setOperation';
  readonly operator: 'union' | 'intersect' | 'except';
  readonly all: boolean;
  /** Two or more. */
  readonly inputs: readonly Query[];
}

export interface With extends Node {
  readonly kind: 'with';
  readonly ctes: readonly CommonTable[];
  readonly body: Query;
}

export interface CommonTable extends Node {
  readonly name: Identifier;
  readonly columns?: readonly Identifier[];
  readonly query: Query;
}

/** Rows are not checked to be of one width. */
export interface Values extends Node {
  readonly kind: 'values';
  readonly rows: readonly (readonly Expression[])[];
}

export type Relation = TableRelation | FileRelation | SubqueryRelation | Join | LateralJoin | Pivot;

/** A table, view or common table; also `stdin`. */
export interface TableRelation extends Node {
  readonly kind: 'table';
  readonly name: QualifiedName;
  /** From `FROM t ('key' = 'value')`. */
  readonly properties: Properties;
  readonly sample?: Sample;
  readonly alias?: Identifier;
}

export interface FileRelation extends Node {
  readonly kind: 'file';
  readonly path: string;
  readonly sample?: Sample;
  readonly alias?: Identifier;
}

export interface SubqueryRelation extends Node {
  readonly kind: 'subquery';
  readonly query: Query;
  readonly alias?: Identifier;
  /** From `(VALUES ...) t (a, b)`. */
  readonly columns?: readonly Identifier[];
}

/** A comma is a `cross` join. Any type may come with a condition or without. */
export type JoinType = 'inner' | 'cross' | 'left' | 'right' | 'full' | 'semi' | 'anti';

export interface Join extends Node {
  readonly kind: 'join';
  readonly type: JoinType;
  readonly left: Relation;
  readonly right: Relation;
  readonly on?: Expression;
  readonly using?: readonly Identifier[];
  readonly natural?: boolean;
}

/** `input PIVOT (aggregates FOR columns IN (values))`. */
export interface Pivot extends Node {
  readonly kind: 'pivot';
  readonly input: Relation;
  readonly aggregates: readonly PivotItem[];
  readonly columns: readonly Expression[];
  /** For several columns, each is a call of `struct`. */
  readonly values: readonly PivotItem[];
  readonly alias?: Identifier;
}

export interface PivotItem extends Node {
  readonly expression: Expression;
  readonly alias?: Identifier;
  /** The expression as it was written. */
  readonly text: string;
}

export interface LateralJoin extends Node {
  readonly kind: 'lateral';
  readonly input: Relation;
  readonly view: LateralView;
}

export interface LateralView extends Node {
  readonly outer: boolean;
  readonly call: Call;
  readonly alias: Identifier;
  /** Empty without AS, when the function names its columns. */
  readonly columns: readonly Identifier[];
}

export type Sample = Node &
  (
    | { readonly kind: 'bucket'; readonly bucket: number; readonly outOf: number; readonly on: readonly Expression[] }
    | { readonly kind: 'percent' | 'rows' | 'bytes'; readonly amount: number }
  );
