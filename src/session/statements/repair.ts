import { join } from 'node:path';
import {
  type Catalog,
  isHidden,
  locationOf,
  partitionLayoutOf,
  partitionName,
  type Table,
  type TablePartition,
  unescapePathName,
} from '../../catalog';
import { HiveletError } from '../../errors';
import type { RepairTable } from '../../parser/ast';
import { setting } from '../../settings';
import { type FileSystem, localFileSystem } from '../../storage';
import { entryPath, statOfEntry } from '../../storage/listing';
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
    const named = baseTable(name, context, 'MSCK');
    if (context.dry || named.partitionColumns.length === 0) return [];
    const table = catalog.withPartitions(named);
    const nameOf = ({ values }: Pick<Found, 'values'>): string => partitionName(table.partitionColumns, values);
    const known = new Set(table.partitions.map(nameOf));
    const found = new Map(partitionFolders(table, context).map((folder) => [nameOf(folder), folder]));
    const unknown = [...found.values()].filter((folder) => !known.has(nameOf(folder)));
    const missing = table.partitions.filter((partition) => !hasFolder(table, partition, catalog));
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

function hasFolder(table: Table, partition: TablePartition, catalog: Catalog): boolean {
  const location = locationOf(table, partition);
  if (exists(catalog.folderOf(table, partition))) return true;
  return catalog.isProduction(location) && catalog.shadows.inheritedFolders(table, [location])[0] !== undefined;
}

/** It goes down one level at a time, so that S3 can list all the folders of a level at once. */
function partitionFolders(table: Table, context: StatementContext): Found[] {
  const { catalog } = context;
  let level: Found[] = [{ values: [], path: '' }];
  for (const column of table.partitionColumns) {
    const locations = level.map(({ path }) => (path === '' ? table.location : `${table.location}/${path}`));
    if (catalog.isProduction(table.location)) catalog.shadows.listAhead(table, locations, 'entries');
    level = level.flatMap((parent, index) => {
      const own = catalog.paths.check(join(catalog.folderOf(table), parent.path));
      const inherited = inheritedSubfolders(table, locations[index], catalog);
      const names = new Set([...subfolders(localFileSystem, own), ...inherited].sort());
      return [...names].flatMap((entry) => {
        const [, key = '', value] = /^([^=]+)=([^=]+)$/.exec(entry) ?? [];
        if (unescapePathName(key).toLowerCase() === column.name) {
          return { values: [...parent.values, unescapePathName(value)], path: join(parent.path, entry) };
        }
        if (setting(context.query, 'hive.msck.path.validation') !== 'throw') return [];
        const path = inherited.includes(entry) ? `${locations[index]}/${entry}` : join(own, entry);
        throw new HiveletError('data', `the folder ${path} is not named ${column.name}=VALUE`, {
          hint: 'SET hive.msck.path.validation=skip to leave such folders out',
        });
      });
    });
  }
  return level;
}

function subfolders(files: FileSystem, folder: string): string[] {
  return files
    .list(folder)
    .filter((name) => !isHidden(name) && statOfEntry(files, entryPath(folder, name))?.kind === 'folder');
}

/** Production's folders in a location, less those that a statement has deleted here. */
function inheritedSubfolders(table: Table, location: string, catalog: Catalog): string[] {
  const [folder] = catalog.isProduction(location) ? catalog.shadows.inheritedFolders(table, [location]) : [];
  if (folder === undefined) return [];
  const names = subfolders(catalog.shadows.mirror.view, folder);
  const shown = catalog.shadows.inheritedFolders(
    table,
    names.map((name) => `${location}/${name}`),
  );
  return names.filter((_, index) => shown[index] !== undefined);
}
