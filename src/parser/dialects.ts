// The grammar reads one language: Hive 2.3's, with additions from later Hive, from Spark, and of its own. This table says
// who else accepts each addition. The grammar notes every use of one, so that a script can be checked for portability.
import type { Span } from '../errors';

/** `hive2` is Hive 2.3, and `hive3` is Hive 3 and 4. */
export const DIALECTS = ['hive2', 'hive3', 'spark'] as const;
export type Dialect = (typeof DIALECTS)[number];

export interface ConstructInfo {
  /** As messages and the manual name it. */
  readonly title: string;
  /** The dialects that accept it. There are none for hivelet's own. */
  readonly dialects: readonly Dialect[];
}

const construct = (title: string, ...dialects: Dialect[]): ConstructInfo => ({ title, dialects });

/** The constructs that some dialect lacks. `docs/dialects.md` is made from this list. */
export const CONSTRUCTS = {
  // Definitions and writes
  notNull: construct('NOT NULL on a column', 'hive3', 'spark'),
  columnDefault: construct('DEFAULT on a column', 'hive3', 'spark'),
  check: construct('CHECK', 'hive3'),
  tableKey: construct('PRIMARY KEY and FOREIGN KEY of a table', 'hive2', 'hive3'),
  uniqueKey: construct('UNIQUE', 'hive3'),
  columnKey: construct('a key that is declared on its column', 'hive3'),
  provider: construct('CREATE TABLE … USING', 'spark'),
  clauseOrder: construct("the clauses of CREATE TABLE or VIEW out of Hive's order", 'spark'),
  partitionNames: construct('PARTITIONED BY with names and no types', 'hive3', 'spark'),
  temporaryView: construct('a temporary view', 'spark'),
  materializedView: construct('CREATE and DROP MATERIALIZED VIEW', 'hive2', 'hive3'),
  materializedViewUpkeep: construct('ALTER and SHOW of materialized views, and PARTITIONED ON in one', 'hive3'),
  cache: construct('CACHE, UNCACHE and REFRESH TABLE, and CLEAR CACHE', 'spark'),
  changeAlias: construct('an alias for the table of an UPDATE or DELETE', 'spark'),
  qualifiedAssignment: construct('`SET table.column = …`', 'spark'),
  mergeColumns: construct("a list of columns in MERGE's INSERT", 'hive3', 'spark'),
  mergeStar: construct('`UPDATE SET *` and `INSERT *` in MERGE', 'spark'),
  describeQuery: construct('DESCRIBE of a query, and DESCRIBE TABLE', 'spark'),
  summarize: construct('SUMMARIZE'),
  describeFile: construct('DESCRIBE of a file'),

  // Queries and expressions
  qualify: construct('QUALIFY', 'hive3'),
  naturalJoin: construct('NATURAL JOIN', 'spark'),
  severalColumnsIn: construct('several columns in IN with a subquery', 'spark'),
  unnamedSubquery: construct('a FROM subquery with no alias', 'spark'),
  catalogName: construct('a catalog in a three-part name', 'spark'),
  sparkHint: construct('hints such as BROADCAST and REPARTITION', 'spark'),
  aggregateFilter: construct('FILTER (WHERE ...) on an aggregate', 'spark'),
  sparkType: construct('the type names LONG, SHORT, BYTE and REAL', 'spark'),
  fieldWithoutColon: construct("a struct's field with no colon before its type", 'spark'),
  localTimeZone: construct('TIMESTAMP WITH LOCAL TIME ZONE', 'hive3'),
  tryCast: construct('TRY_CAST', 'spark'),
  groupByAll: construct('GROUP BY ALL', 'spark'),
  starExcept: construct('`* EXCEPT (...)` and `* EXCLUDE (...)`'),
  ilike: construct('ILIKE', 'spark'),
  castOperator: construct('the cast operator `::`'),
  pivot: construct('PIVOT', 'spark'),
  lambda: construct('a lambda, such as `x -> x + 1`', 'spark'),
} as const satisfies Record<string, ConstructInfo>;

export type Construct = keyof typeof CONSTRUCTS;

/** One place where a statement uses a construct. */
export interface ConstructUse {
  readonly construct: Construct;
  readonly span: Span;
}
