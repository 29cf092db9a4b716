// A shadow keeps the definition that its table had when it was made. Production's may move on, and the user is told.
import { typeName } from '../../types';
import { fullName, type TableColumn, type TableOrigin, type TableOrView } from '../model';

export function originOf(table: TableOrView): TableOrigin {
  const spell = ({ name, type }: TableColumn): string => `${name} ${typeName(type)}`;
  return {
    database: table.database,
    name: table.name,
    columns: table.columns.map(spell),
    partitionColumns: table.partitionColumns.map(spell),
    storage: table.kind === 'view' ? table.text : `${table.storage.serde} ${table.storage.inputFormat}`,
    location: table.kind === 'view' ? undefined : table.location,
    droppedPartitions: [],
  };
}

export function hasSamePartitioning(origin: TableOrigin, current: TableOrView): boolean {
  const names = origin.partitionColumns.map((column) => column.split(' ')[0]);
  return names.join() === current.partitionColumns.map(({ name }) => name).join();
}

/** How production's table differs from what it was, or nothing if it is the same. */
export function describeDrift(origin: TableOrigin, current: TableOrView | undefined): string | undefined {
  if (!current) return `production no longer has ${fullName(origin)}`;
  const now = originOf(current);
  const changes = [
    ...columnChanges('columns', origin.columns, now.columns),
    ...columnChanges('partition columns', origin.partitionColumns, now.partitionColumns),
    ...(origin.storage === now.storage ? [] : [`changed its ${current.kind === 'view' ? 'query' : 'format'}`]),
    ...(origin.location && now.location && origin.location !== now.location ? [`moved to ${now.location}`] : []),
  ];
  return changes.length > 0 ? `production's ${fullName(origin)} has since ${changes.join(' and ')}` : undefined;
}

function columnChanges(what: string, before: readonly string[], after: readonly string[]): string[] {
  const lost = before.filter((column) => !after.includes(column));
  const gained = after.filter((column) => !before.includes(column));
  if (lost.length + gained.length === 0) return before.join() === after.join() ? [] : [`reordered its ${what}`];
  return [
    ...(lost.length > 0 ? [`lost the ${what} (${lost.join(', ')})`] : []),
    ...(gained.length > 0 ? [`gained the ${what} (${gained.join(', ')})`] : []),
  ];
}
