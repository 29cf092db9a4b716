// What a table or a column depends on, and what depends on it.
import type { Dataset, FlowColumn, Linked, TracedStatement, TracedWrite } from './flow';
import type { ColumnLineage } from './model';

export type FlowDirection = 'upstream' | 'downstream';

/** A column, or with a path one field of its struct. */
export interface ColumnPart {
  readonly column: FlowColumn;
  readonly field: readonly string[];
}

/** The writes that lie on the way to these tables, or on the way from them. */
export function writesReached(start: readonly Dataset[], direction: FlowDirection): Set<TracedWrite> {
  const datasets = new Set(start);
  const reached = new Set<TracedWrite>();
  for (const dataset of datasets) {
    for (const write of direction === 'upstream' ? dataset.writes : dataset.readers) {
      reached.add(write);
      for (const next of direction === 'upstream' ? write.inputs : [write.dataset]) datasets.add(next);
    }
  }
  return reached;
}

/** Whether a formula uses this part: the field itself, one inside it, or a struct that holds it. */
export function usesPart({ links, sources, fields }: Linked, { column, field }: ColumnPart): boolean {
  const source = sources[links.indexOf(column)];
  if (!source) return false;
  const paths = fields?.filter(({ table, name }) => table === source.table && name === source.name) ?? [];
  return paths.length === 0 || paths.some((path) => overlaps(path.field ?? [], field));
}

function overlaps(path: readonly string[], field: readonly string[]): boolean {
  return path.slice(0, field.length).every((step, i) => step === field[i]);
}

/** The statements that name this part anywhere, also where it only groups or sorts rows. */
export function statementsNaming({ column, field }: ColumnPart): TracedStatement[] {
  return [...new Set(column.uses.filter((use) => overlaps(use.field, field)).map(({ statement }) => statement))];
}

/** Where a field is in the column that a formula makes. It is everywhere, unless that is a copy of a struct around it. */
function fieldAfter(
  { dependency, expression, fields, sources }: Linked<ColumnLineage>,
  field: readonly string[],
): readonly string[] {
  if (dependency === 'SIMPLE') return field;
  const path = sources.length === 1 && fields?.length === 1 ? fields[0].field : undefined;
  return path && /^[\w.]+$/.test(expression) ? field.slice(path.length) : [];
}

/** All that is made from these parts. A field stays a field for as long as a struct around it is copied. */
export function partsDownstream(start: readonly ColumnPart[]): ColumnPart[] {
  const parts = new Map<FlowColumn, ColumnPart>();
  const queue = [...start];
  for (const reached of queue) {
    const known = parts.get(reached.column);
    // Two fields of one column are followed as the struct that holds both.
    const parting = known?.field.findIndex((step, i) => step !== reached.field[i]);
    if (parting === -1) continue;
    const part = { column: reached.column, field: reached.field.slice(0, parting) };
    parts.set(part.column, part);
    for (const column of part.column.feeds) {
      const uses = column.derivations.filter((how) => usesPart(how, part));
      for (const how of uses) queue.push({ column, field: fieldAfter(how, part.field) });
      if (column.maybeSameAs.has(part.column)) queue.push({ column, field: part.field });
    }
  }
  return [...parts.values()];
}
