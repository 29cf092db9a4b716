// What a table or a column depends on, and what depends on it.
import type { Dataset, FlowColumn, Linked, TracedWrite } from './flow';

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
  const overlaps = (path: readonly string[] = []): boolean =>
    path.slice(0, field.length).every((step, i) => step === field[i]);
  return paths.length === 0 || paths.some((path) => overlaps(path.field));
}

/** All that is made from these parts. A field stays a field for as long as its struct is copied whole. */
export function partsDownstream(start: readonly ColumnPart[]): ColumnPart[] {
  const parts = new Map<FlowColumn, ColumnPart>();
  const queue = [...start];
  for (const part of queue) {
    const known = parts.get(part.column);
    if (known && (known.field.length === 0 || part.field.length > 0)) continue;
    parts.set(part.column, part);
    for (const column of part.column.feeds) {
      const uses = column.derivations.filter((how) => usesPart(how, part));
      const isCopy = uses.every((how) => how.dependency === 'SIMPLE');
      if (uses.length > 0 || column.maybeSameAs.has(part.column))
        queue.push({ column, field: isCopy ? part.field : [] });
    }
  }
  return [...parts.values()];
}
