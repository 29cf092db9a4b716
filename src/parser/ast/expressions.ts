import type { DataType } from '../../types';
import type { Identifier, Node, QualifiedName } from './names';
import type { Query } from './queries';

/** Parentheses leave no node. No tree is deeper than about 1,000, so a recursive walk is safe. */
export type Expression =
  | Literal
  | IntervalExpression
  | ColumnReference
  | MemberAccess
  | Subscript
  | UnaryExpression
  | BinaryExpression
  | LogicalExpression
  | IsTest
  | LikeTest
  | BetweenTest
  | InList
  | InSubquery
  | Exists
  | ScalarSubquery
  | CaseExpression
  | Cast
  | Call
  | Lambda
  | Star;

export type Literal = NullLiteral | BooleanLiteral | NumberLiteral | StringLiteral | DateTimeLiteral;

export interface NullLiteral extends Node {
  readonly kind: 'null';
}

export interface BooleanLiteral extends Node {
  readonly kind: 'boolean';
  readonly value: boolean;
}

export type NumberSuffix = 'Y' | 'S' | 'L' | 'BD' | 'D';

/** Never signed: `-1` is a unary minus, as in Hive. */
export interface NumberLiteral extends Node {
  readonly kind: 'number';
  /** As written, without the suffix: `12`, `1.50`, `1.`, `.5` or `1e-3`. */
  readonly text: string;
  readonly suffix?: NumberSuffix;
}

/** Escapes are undone, and adjacent strings are joined. */
export interface StringLiteral extends Node {
  readonly kind: 'string';
  readonly value: string;
  /** Other dialects would read it as a name. */
  readonly doubleQuoted?: boolean;
}

/** `DATE '...'`, `TIMESTAMP '...'` or `TIMESTAMPLOCALTZ '...'`. The text is not checked. */
export interface DateTimeLiteral extends Node {
  readonly kind: 'date' | 'timestamp' | 'timestamplocaltz';
  readonly text: string;
}

export type IntervalUnit = 'year_month' | 'day_time' | 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second';

/** `INTERVAL '1-2' YEAR TO MONTH`, `INTERVAL 3 DAYS`, `INTERVAL (n + 1) DAY`, or Hive's short form `3 DAYS`. */
export interface IntervalExpression extends Node {
  readonly kind: 'interval';
  readonly value: Expression;
  readonly unit: IntervalUnit;
}

/** A bare name. `t.c` is a member access on the column reference `t`: only the scope can tell a table from a struct. */
export interface ColumnReference extends Node {
  readonly kind: 'column';
  readonly name: Identifier;
}

export interface MemberAccess extends Node {
  readonly kind: 'member';
  readonly object: Expression;
  readonly name: Identifier;
}

export interface Subscript extends Node {
  readonly kind: 'subscript';
  readonly object: Expression;
  readonly index: Expression;
}

export type UnaryOperator = '+' | '-' | '~' | 'not';

export interface UnaryExpression extends Node {
  readonly kind: 'unary';
  readonly operator: UnaryOperator;
  readonly operand: Expression;
}

/** `==` is read as `=`, `!=` as `<>`, and IS [NOT] DISTINCT FROM in terms of `<=>`. */
export type ComparisonOperator = '=' | '<>' | '<' | '<=' | '>' | '>=' | '<=>';
export type BinaryOperator = ComparisonOperator | '+' | '-' | '*' | '/' | '%' | 'div' | '&' | '|' | '^' | '||';

export interface BinaryExpression extends Node {
  readonly kind: 'binary';
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

export interface LogicalExpression extends Node {
  readonly kind: 'and' | 'or';
  /** Two or more. */
  readonly operands: readonly Expression[];
}

interface Test extends Node {
  readonly operand: Expression;
  readonly negated: boolean;
}

export interface IsTest extends Test {
  readonly kind: 'is';
  readonly test: 'null' | 'true' | 'false';
}

/** REGEXP is read as `rlike`. */
export interface LikeTest extends Test {
  readonly kind: 'like' | 'rlike' | 'ilike';
  readonly pattern: Expression;
}

export interface BetweenTest extends Test {
  readonly kind: 'between';
  readonly low: Expression;
  readonly high: Expression;
}

/** In `(a, b) IN ((1, 2), (3, 4))` each tuple is a call of `struct`, as in Hive. */
export interface InList extends Test {
  readonly kind: 'inList';
  readonly values: readonly Expression[];
}

export interface InSubquery extends Test {
  readonly kind: 'inSubquery';
  readonly query: Query;
}

/** NOT EXISTS is a unary `not` of this. */
export interface Exists extends Node {
  readonly kind: 'exists';
  readonly query: Query;
}

export interface ScalarSubquery extends Node {
  readonly kind: 'subquery';
  readonly query: Query;
}

export interface CaseExpression extends Node {
  readonly kind: 'case';
  /** Present in `CASE operand WHEN value THEN ...`. */
  readonly operand?: Expression;
  readonly branches: readonly CaseBranch[];
  readonly otherwise?: Expression;
}

export interface CaseBranch {
  readonly when: Expression;
  readonly result: Expression;
}

/** Also `x::int`, and `int(x)`, `date(x)` and the like. */
export interface Cast extends Node {
  readonly kind: 'cast' | 'tryCast';
  readonly operand: Expression;
  readonly type: DataType;
}

/**
 * Special syntax becomes the call that Hive makes of it: `EXTRACT(year FROM d)` is `year(d)`, `FLOOR(t TO day)` is
 * `floor_day(t)`, `CURRENT_DATE` is `current_date()` and `(a, b)` is `struct(a, b)`.
 */
export interface Call extends Node {
  readonly kind: 'call';
  readonly name: QualifiedName;
  /** `count(*)` has one argument, a star. */
  readonly args: readonly Expression[];
  readonly distinct: boolean;
  /** The condition of `FILTER (WHERE ...)`. */
  readonly filter?: Expression;
  readonly over?: WindowSpec;
}

/** `x -> x + 1` or `(a, b) -> a + b`: only ever a whole argument of a call. */
export interface Lambda extends Node {
  readonly kind: 'lambda';
  readonly parameters: readonly Identifier[];
  readonly body: Expression;
}

/** `*`, `t.*` or `db.t.*`: only ever a whole select item or a whole argument of a call or TRANSFORM. */
export interface Star extends Node {
  readonly kind: 'star';
  /** Where no table has this name, it is the path to a struct. */
  readonly table?: QualifiedName;
  /** The steps of such a path after its first two. */
  readonly fields?: readonly Identifier[];
  /** From `* EXCEPT (a, b)` or `* EXCLUDE (a, b)`. */
  readonly except?: readonly QualifiedName[];
}

export interface SortKey extends Node {
  readonly expression: Expression;
  readonly descending: boolean;
  readonly nulls?: 'first' | 'last';
}

/** DISTRIBUTE BY and SORT BY are read as PARTITION BY and ORDER BY, and CLUSTER BY as both. */
export interface WindowSpec extends Node {
  /** The named window that this one starts from: `OVER w` or `OVER (w ROWS ...)`. */
  readonly base?: Identifier;
  readonly partitionBy: readonly Expression[];
  readonly orderBy: readonly SortKey[];
  readonly frame?: WindowFrame;
}

/** Without BETWEEN, `end` is the current row. */
export interface WindowFrame extends Node {
  readonly unit: 'rows' | 'range';
  readonly start: FrameBound;
  readonly end: FrameBound;
}

export type FrameBound =
  { readonly kind: 'current' } | { readonly kind: 'preceding' | 'following'; readonly offset: number | 'unbounded' };
