import { join } from 'node:path';
import { partitionLayoutOf, partitionName, type Table, unescapePathName, visibleEntries } from '../../catalog';
import { HiveletError } from '../../errors';
import type { RepairTable } from '../../parser/ast';
import { setting } from '../../settings';
import { localFileSystem } from '../../storage';
import { refuseBrokenLink } from '../../storage/listing';
import { exists } from '../../storage/paths';
import type { Listing, StatementContext } from '../context';
import { baseTable, singleColumn } from './lookup';

interface Found {
  readonly values: readonly string[];
  /** The folder's path under the table's, which may be spelt otherwise than the partition's name. */
  readonly path: string;
}

/** MSCK: compares a table's partitions with its folders. */
export function repairTable({ name, repair, add, drop }: RepairTable, context: StatementContext): Listing {
  const { catalog } = context;
  const report = catalog.change((transaction) => {
    const table = baseTable(name, context, 'MSCK');
    if (context.dry || table.partitionColumns.length === 0) return [];
    const nameOf = ({ values }: Pick<Found, 'values'>): string => partitionName(table.partitionColumns, values);
    const known = new Set(table.partitions.map(nameOf));
    const found = new Map(
      partitionFolders(table, { values: [], path: '' }, context).map((folder) => [nameOf(folder), folder]),
    );
    const unknown = [...found.values()].filter((folder) => !known.has(nameOf(folder)));
    const missing = table.partitions.filter((partition) => !exists(catalog.folderOf(table, partition)));
    const added = repair && add ? unknown : [];
    const dropped = new Set(repair && drop ? missing : []);
    if (added.length + dropped.size > 0) {
      const layout = partitionLayoutOf(table);
      const fresh = added.map(({ values, path }) => ({
        values,
        location: path === nameOf({ values }) ? undefined : `${table.location}/${path}`,
        layout,
      }));
      transaction.put({ ...table, partitions: [...table.partitions.filter((kept) => !dropped.has(kept)), ...fresh] });
    }
    const label = (partition: Pick<Found, 'values'>): string => `${table.name}:${nameOf(partition)}`;
    const line = (title: string, labels: readonly string[]): string[] =>
      labels.length > 0 ? [[title, ...labels].join('\t')] : [];
    return [
      ...line('Partitions not in metastore:', unknown.map(label)),
      ...line('Partitions missing from filesystem:', missing.map(label)),
      ...added.map((partition) => `Repair: Added partition to metastore ${label(partition)}`),
      ...[...dropped].map((partition) => `Repair: Dropped partition from metastore ${label(partition)}`),
    ];
  });
  return singleColumn('result', report);
}

function partitionFolders(table: Table, parent: Found, context: StatementContext): Found[] {
  const column = table.partitionColumns[parent.values.length];
  if (!column) return [parent];
  const folder = context.catalog.paths.check(join(context.catalog.folderOf(table), parent.path));
  return visibleEntries(folder).flatMap((entry) => {
    if ((localFileSystem.stat(join(folder, entry)) ?? refuseBrokenLink(join(folder, entry)))?.kind !== 'folder')
      return [];
    const [, key = '', value] = /^([^=]+)=([^=]+)$/.exec(entry) ?? [];
    if (unescapePathName(key).toLowerCase() === column.name) {
      const child = { values: [...parent.values, unescapePathName(value)], path: join(parent.path, entry) };
      return partitionFolders(table, child, context);
    }
    if (setting(context.query, 'hive.msck.path.validation') !== 'throw') return [];
    throw new HiveletError('data', `the folder ${join(folder, entry)} is not named ${column.name}=VALUE`, {
      hint: 'SET hive.msck.path.validation=skip to leave such folders out',
    });
  });
}
