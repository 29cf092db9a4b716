import { fullName, type TableName, type TableOrView } from '../../../catalog';
import type { Effect, Target } from '../../../planner/lineage/model';

/** Describes a write for lineage. `written` has the values of each partition, or of its leading columns. */
export function tableTarget(
  table: TableOrView,
  written: readonly (readonly string[])[] = [[]],
  overwrite = true,
): Target {
  const keys = table.kind === 'view' ? [] : table.partitionColumns;
  return {
    kind: table.kind === 'table' && table.temporary ? 'temporary' : table.kind,
    name: fullName(table),
    replaced: overwrite && keys.length === 0,
    partitions: written.map((values) => new Map(keys.map(({ name }, i) => [name, values[i] ?? null]))),
  };
}

export function renaming(table: TableOrView, name: TableName): Effect {
  const columns = [...table.columns, ...table.partitionColumns].map((column) => column.name);
  return {
    kind: 'rename',
    from: fullName(table),
    to: { ...tableTarget({ ...table, ...name }), replaced: true },
    columns,
  };
}

export function directoryTarget(path: string): Target {
  return { kind: 'directory', name: path, replaced: true, partitions: [new Map()] };
}
