// Lineage from syntax alone, for a statement that cannot be bound: its tables' definitions are missing, or it has an error.
//
// The tables that it reads and writes are always certain. A column is certain if only one table could hold it. Otherwise
// all the candidates are its sources, and it is marked as uncertain. So is a target column whose name had to be guessed.
import type { Change, ChangeAction, Insert, InsertBranch, QualifiedName, Query, Statement } from '../../../parser/ast';
import { lower } from '../../../parser/names';
import { type Effect, type OutputLineage, sourcesAndFields, type Target, UNKNOWN_COLUMNS } from '../model';
import { QuerySketch, type SketchContext } from './query';
import { isWildcard, mergedValue, renamedColumns, type SketchedColumn } from './scope';

export type { SketchContext } from './query';

const UNPARTITIONED = [new Map()];

export function sketchEffect(statement: Statement, context: SketchContext): Effect | undefined {
  const replacing = (kind: Target['kind'], name: QualifiedName): Target => ({
    kind,
    name: context.fullName(name),
    replaced: true,
    partitions: UNPARTITIONED,
  });
  const defined = (target: Target, query: Query, names: readonly string[] = []): Effect => {
    const sketch = new QuerySketch(context);
    const columns = sketch.query(query);
    return {
      kind: 'sketch',
      outputs: [outputOf(target, names.length > 0 ? renamedColumns(columns, names) : columns, sketch)],
    };
  };
  switch (statement.kind) {
    case 'insert':
      return { kind: 'sketch', outputs: statement.branches.map((branch) => sketchBranch(statement, branch, context)) };
    case 'update':
    case 'delete':
    case 'merge':
      return { kind: 'sketch', outputs: statement.actions.map((action) => sketchAction(statement, action, context)) };
    case 'createTable':
      return (
        statement.query &&
        defined(replacing(statement.temporary ? 'temporary' : 'table', statement.name), statement.query)
      );
    case 'createView':
      return defined(
        replacing('view', statement.name),
        statement.query,
        statement.columns.map(({ name }) => lower(name)),
      );
    case 'dropTable':
      return { kind: 'drop', table: context.fullName(statement.name) };
    case 'alterTable': {
      if (statement.action.kind !== 'rename') return undefined;
      const columns = context.columnsOf(statement.name) ?? [UNKNOWN_COLUMNS];
      return {
        kind: 'rename',
        from: context.fullName(statement.name),
        to: replacing(statement.object, statement.action.to),
        columns,
      };
    }
    default:
      return undefined;
  }
}

function sketchBranch({ ctes, from }: Insert, { target, query }: InsertBranch, context: SketchContext): OutputLineage {
  const sketch = new QuerySketch(context);
  sketch.define(ctes);
  const selected = sketch.query(query, undefined, from);
  if (target.kind === 'directory') {
    return outputOf(
      { kind: 'directory', name: target.path, replaced: true, partitions: UNPARTITIONED },
      selected,
      sketch,
    );
  }
  const partition = new Map(target.partition.map(({ column, value }) => [lower(column), value ?? null]));
  const dynamic = [...partition.keys()].filter((name) => partition.get(name) === null);
  const listed = target.columns?.map(lower) ?? context.columnsOf(target.table);
  const names = listed && [...listed.filter((name) => !partition.has(name)), ...dynamic];
  const columns = names ? renamedColumns(selected, names) : guessedNames(selected, dynamic);
  const replaced = target.overwrite && partition.size === 0;
  return outputOf(
    { kind: 'table', name: context.fullName(target.table), replaced, partitions: [partition] },
    columns,
    sketch,
  );
}

/** An insert goes by position, so the query's names are only likely to be the table's. Dynamic partitions come last. */
function guessedNames(columns: readonly SketchedColumn[], dynamic: readonly string[]): SketchedColumn[] {
  const namedFrom = Math.max(columns.length - dynamic.length, columns.findLastIndex(isWildcard) + 1);
  return columns.map((column, i) =>
    i < namedFrom ? { ...column, uncertain: true } : { ...column, name: dynamic[dynamic.length - columns.length + i] },
  );
}

function sketchAction(
  { target, source, condition }: Change,
  action: ChangeAction,
  context: SketchContext,
): OutputLineage {
  const sketch = new QuerySketch(context);
  const changed = sketch.table(target.table, target.alias);
  const sources = source ? sketch.relations(source) : [];
  const scope = { relations: [changed, ...sources] };
  sketch.choose(condition, scope, source !== undefined);
  sketch.choose(action.condition, scope);
  const columnsSet = (): SketchedColumn[] => {
    if (action.kind === 'delete') return [];
    if (action.kind === 'update' && action.assignments) {
      return action.assignments.map(({ column, value }) => sketch.column(lower(column), value, scope));
    }
    if (action.kind === 'update' || !action.values) return sources.flatMap(({ columns }) => columns);
    const values = action.values.map((value, i) => sketch.column(`_c${i}`, value, { relations: sources }));
    const names = action.columns?.map(lower) ?? context.columnsOf(target.table);
    return names ? renamedColumns(values, names) : guessedNames(values, []);
  };
  const name = context.fullName(target.table);
  return outputOf({ kind: 'table', name, replaced: false, partitions: UNPARTITIONED }, columnsSet(), sketch);
}

function outputOf(
  target: Target,
  selected: readonly SketchedColumn[],
  { inputs, predicates }: QuerySketch,
): OutputLineage {
  const wildcards = selected.filter(isWildcard);
  const columns = new Map<string, SketchedColumn>();
  for (const [i, column] of selected.entries()) {
    if (isWildcard(column)) columns.set(column.name, { ...column, ...mergedValue('SIMPLE', wildcards, true) });
    else columns.set(columns.has(column.name) ? `_c${i}` : column.name, column);
  }
  return {
    ...target,
    columns: [...columns].map(([name, { dependency, expression, sources, uncertain }]) => ({
      name,
      dependency,
      expression,
      ...sourcesAndFields(sources),
      uncertain,
    })),
    predicates: [...predicates],
    inputs: [...inputs],
  };
}
