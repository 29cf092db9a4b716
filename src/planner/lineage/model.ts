import type { LogicalPlan } from '../plan';

/** How a column is made, as Hive's hook says: copied, computed, or given by a script, a table function or a window. */
export type Dependency = 'SIMPLE' | 'EXPRESSION' | 'SCRIPT';

const BY_STRENGTH: readonly Dependency[] = ['SIMPLE', 'EXPRESSION', 'SCRIPT'];

export function strongest(dependencies: readonly Dependency[]): Dependency {
  return BY_STRENGTH.findLast((dependency) => dependencies.includes(dependency)) ?? 'SIMPLE';
}

/** The name that stands for all the columns of a table whose definition is missing. */
export const UNKNOWN_COLUMNS = '*';

/** A column of a stored table or a bare file. Both names may hold dots, so they are kept apart. */
export interface BaseColumn {
  readonly table: string;
  readonly name: string;
  /** The path to one field of a struct. */
  readonly field?: readonly string[];
}

export interface Formula {
  /** As SQL over base columns, each under its table's alias. */
  readonly expression: string;
  readonly sources: readonly BaseColumn[];
  /** The struct fields that it uses, of those sources that it does not use whole. */
  readonly fields?: readonly BaseColumn[];
  /** Without the tables' definitions, its sources or the name of its column could only be guessed. */
  readonly uncertain?: boolean;
}

/** Sorts the columns and fields that a formula uses into its `sources` and `fields`, each once. */
export function sourcesAndFields(used: readonly BaseColumn[]): Pick<Formula, 'sources' | 'fields'> {
  const keyOf = ({ table, name }: BaseColumn): string => JSON.stringify([table, name]);
  const whole = new Set(used.filter(({ field }) => !field).map(keyOf));
  const fields = new Map(
    used.filter((part) => !whole.has(keyOf(part))).map((part) => [keyOf(part) + part.field, part]),
  );
  const sources = new Map(used.map((part) => [keyOf(part), { table: part.table, name: part.name }]));
  return { sources: [...sources.values()], ...(fields.size > 0 && { fields: [...fields.values()] }) };
}

export interface Predicate extends Formula {
  /** It is the condition of a join, rather than of a filter. */
  readonly joins: boolean;
}

export interface ColumnLineage extends Formula {
  readonly name: string;
  readonly dependency: Dependency;
}

/** The value of each partition column. That of a dynamic one is null until there are rows to tell. */
export type PartitionValues = ReadonlyMap<string, string | null>;

/** What one output of a plan was written to. */
export interface Target {
  readonly kind: 'table' | 'temporary' | 'view' | 'directory';
  readonly name: string;
  /** Whether the write replaced all that the target held before. */
  readonly replaced: boolean;
  /** The partitions that were written. A target without partition columns has one, with no values. */
  readonly partitions: readonly PartitionValues[];
}

export interface OutputLineage extends Target {
  readonly columns: readonly ColumnLineage[];
  /** The filters and join conditions that choose its rows. */
  readonly predicates: readonly Predicate[];
  /** The tables that it reads, even if only to count their rows. */
  readonly inputs: readonly string[];
}

/** What a statement did that lineage must know. Noting one costs nothing: the plan is only walked on request. */
export type Effect =
  | { readonly kind: 'write'; readonly plan: LogicalPlan; readonly targets: readonly Target[] }
  | { readonly kind: 'sketch'; readonly outputs: readonly OutputLineage[] }
  | { readonly kind: 'rename'; readonly from: string; readonly to: Target; readonly columns: readonly string[] }
  | { readonly kind: 'drop'; readonly table: string };
