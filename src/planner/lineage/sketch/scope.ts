// What is known of a query's columns when the definitions of its tables may be missing.
import { type BaseColumn, type Dependency, type Formula, strongest, UNKNOWN_COLUMNS } from '../model';

/** Where a value comes from. `sources` may hold a column twice, and holds the paths of struct fields. */
export interface SketchedValue extends Pick<Formula, 'sources' | 'uncertain'> {
  readonly dependency: Dependency;
  /** It is its sources unchanged, so a field of it is a field of theirs. */
  readonly isPath?: boolean;
}

/** The name `*` stands for any number of columns, whose names are not known. */
export interface SketchedColumn extends SketchedValue {
  readonly name: string;
  readonly expression: string;
}

/** One item of a FROM clause. */
export interface SketchedRelation {
  readonly alias?: string;
  readonly columns: readonly SketchedColumn[];
}

export interface SketchScope {
  readonly relations: readonly SketchedRelation[];
  readonly outer?: SketchScope;
}

export function mergedValue(least: Dependency, values: readonly SketchedValue[], isGuess = false): SketchedValue {
  const keyed = values.flatMap((value) => value.sources).map((source) => [sourceKey(source), source] as const);
  return {
    dependency: strongest([least, ...values.map((value) => value.dependency)]),
    sources: [...new Map(keyed).values()],
    uncertain: isGuess || values.some((value) => value.uncertain) || undefined,
  };
}

function sourceKey({ table, name, field }: BaseColumn): string {
  return JSON.stringify([table, name, field]);
}

export function isWildcard({ name }: { readonly name: string }): boolean {
  return name === UNKNOWN_COLUMNS;
}

/** A name that no relation is known to have must be in one of those whose columns are unknown. */
export function columnAmong(relations: readonly SketchedRelation[], name: string): SketchedValue | undefined {
  const columns = relations.flatMap((relation) => relation.columns);
  const known = columns.find((column) => column.name === name);
  if (known) return known;
  const candidates = columns.filter(isWildcard).map((wildcard) => ({
    ...wildcard,
    sources: wildcard.sources.map((source) => (isWildcard(source) ? { ...source, name } : source)),
  }));
  return candidates.length > 0
    ? { ...mergedValue('SIMPLE', candidates, candidates.length > 1), isPath: true }
    : undefined;
}

export function columnInScope(scope: SketchScope | undefined, name: string): SketchedValue | undefined {
  return scope && (columnAmong(scope.relations, name) ?? columnInScope(scope.outer, name));
}

export function relationInScope(scope: SketchScope | undefined, alias: string): SketchedRelation | undefined {
  return scope && (scope.relations.find((relation) => relation.alias === alias) ?? relationInScope(scope.outer, alias));
}

/**
 * Gives columns the names of a list, by position. A wildcard has no known width, so each name that it could reach may
 * come from any column between the first wildcard and the last.
 */
export function renamedColumns(columns: readonly SketchedColumn[], names: readonly string[]): SketchedColumn[] {
  const [first, last] = [columns.findIndex(isWildcard), columns.findLastIndex(isWildcard)];
  const middle = first < 0 ? columns : columns.slice(first, last + 1);
  const vague = {
    ...mergedValue('SIMPLE', middle, true),
    expression: middle.map((column) => column.expression).join(', '),
  };
  return names.map((name, position) => {
    const fromEnd = columns.length - (names.length - position);
    const exact = first < 0 || position < first ? columns[position] : fromEnd > last ? columns[fromEnd] : undefined;
    return { ...(exact ?? vague), name };
  });
}

/** The branches of a union meet by position. Those that are each one wildcard are taken to agree in their names. */
export function unitedColumns(branches: readonly (readonly SketchedColumn[])[]): SketchedColumn[] {
  const [head] = branches;
  const names = head.map((column) => column.name);
  const hasShape = (branch: readonly SketchedColumn[]): boolean =>
    branch.length === head.length && branch.every((column, i) => isWildcard(column) === isWildcard(head[i]));
  const anyOf = (branch: readonly SketchedColumn[]): SketchedColumn[] =>
    head.map((column) => ({ ...column, ...mergedValue('SIMPLE', branch, true) }));
  const aligned = branches.map((branch) =>
    hasShape(branch) ? branch : head.some(isWildcard) ? anyOf(branch) : renamedColumns(branch, names),
  );
  return names.map((name, i) => {
    const choices = aligned.map((branch) => branch[i]);
    const expression = `union(${[...new Set(choices.map((choice) => choice.expression))].join(', ')})`;
    return { ...mergedValue('EXPRESSION', choices), name, expression };
  });
}
