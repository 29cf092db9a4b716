import { join } from 'node:path';
import { didYouMean, HiveletError } from '../../errors';
import { exists } from '../../storage/paths';
import { DEFAULT_DATABASE, fullName, type Location, type TableName, type TableOrView } from '../model';
import { DATABASES, databaseKey, tableKey, tablesOf } from '../records';
import type { Warehouse } from '../warehouse';
import { describeDrift } from './drift';
import type { Overlay } from './index';
import { isLocation, type Ledger, readLedger } from './ledger';
import { mirrorKey } from './mirror';
import { isHiddenBy } from './production';

type PartitionValues = readonly (readonly string[])[];

/** How a table or view differs from production's. */
export interface TableChanges {
  /** A `replaced` table is a local one under production's name, and a `new` one under another. A `dropped` one is only hidden. */
  readonly state: 'changed' | 'replaced' | 'new' | 'dropped';
  /** Production's name for it, which differs after a rename. */
  readonly origin: TableName;
  /** Only a changed table with partition columns has these. Its other partitions are production's. */
  readonly partitions?: { readonly written: PartitionValues; readonly dropped: PartitionValues };
}

/** One thing that differs from production. */
export interface Shadow {
  readonly kind: 'table' | 'view' | 'database' | 'folder';
  /** A table's or database's name, or a folder's location. */
  readonly name: string;
  readonly state: TableChanges['state'];
  readonly changes?: TableChanges;
  /** Its local record, if it is a table or view that still exists. */
  readonly table?: TableOrView;
  /** Where its local files are, if it has any. */
  readonly folder?: string;
  /** How production's definition has changed since. */
  readonly drift?: string;
}

export function changesOf({ warehouse, production }: Overlay, name: TableName): TableChanges | undefined {
  const local = warehouse.read(tableKey(name)) as TableOrView | undefined;
  if (local?.origin) {
    const { database, name, droppedPartitions: dropped } = local.origin;
    const written = local.partitions.map(({ values }) => values);
    const partitions = local.partitionColumns.length > 0 ? { written, dropped } : undefined;
    return { state: 'changed', origin: { database, name }, partitions };
  }
  const ledger = readLedger(warehouse);
  const differs =
    ledger.hiddenTables.has(fullName(name)) || ((local || isHiddenBy(ledger, name)) && production.original(name));
  if (differs) return { state: local ? 'replaced' : 'dropped', origin: name };
  return ledger.newTables.has(fullName(name)) ? { state: 'new', origin: name } : undefined;
}

export function listShadows(overlay: Overlay): Shadow[] {
  const ledger = readLedger(overlay.warehouse);
  return [...databaseShadows(overlay, ledger), ...tableShadows(overlay, ledger), ...folderShadows(overlay, ledger)];
}

function databaseShadows({ warehouse }: Overlay, { hiddenDatabases, alteredDatabases }: Ledger): Shadow[] {
  return [...new Set([...hiddenDatabases, ...alteredDatabases])].sort().map((name) => {
    const isStored = warehouse.read(databaseKey(name)) !== undefined;
    const state = !hiddenDatabases.has(name) ? 'changed' : isStored ? 'replaced' : 'dropped';
    return { kind: 'database', name, state };
  });
}

function tableShadows(overlay: Overlay, ledger: Ledger): Shadow[] {
  const { production } = overlay;
  const isComparable = production.remote !== undefined && !production.isForeign(ledger);
  const stored = new Map(storedTables(overlay.warehouse).map((table) => [fullName(table), table]));
  const origins = new Set([...stored.values()].flatMap(({ origin }) => (origin ? [fullName(origin)] : [])));
  const names = [
    ...[...stored.values()].filter(({ origin }) => origin).map(fullName),
    ...ledger.newTables,
    // A renamed table is listed once, under its new name.
    ...[...ledger.hiddenTables].filter((name) => stored.has(name) || !origins.has(name)),
  ];
  return [...new Set(names)].sort().map((name) => {
    const table = stored.get(name);
    const changes = changesOf(overlay, splitFullName(name)) as TableChanges;
    const origin = table?.origin;
    return {
      kind: table?.kind ?? 'table',
      name,
      state: changes.state,
      changes,
      table,
      folder: table?.kind === 'table' ? localFolder(overlay, table.location) : undefined,
      drift: origin && isComparable ? describeDrift(origin, production.original(origin)) : undefined,
    };
  });
}

function folderShadows(overlay: Overlay, ledger: Ledger): Shadow[] {
  const owners = new Set(Array.from(ledger.entries.values(), ({ owner }) => owner));
  return [...owners]
    .filter(isLocation)
    .sort()
    .map((name) => {
      const folder = localFolder(overlay, name);
      const state = overlay.mirror.sourceOf(name, ledger) !== undefined ? 'changed' : folder ? 'replaced' : 'dropped';
      return { kind: 'folder', name, state, folder };
    });
}

function localFolder({ warehouse, mirror }: Overlay, location: Location): string | undefined {
  const path = isLocation(location) ? mirror.pathOf(mirrorKey(location)) : join(warehouse.root, location);
  return exists(path) ? path : undefined;
}

/** The shadow that a user means by a table's or database's name, or by a location. */
export function shadowNamed(shadows: readonly Shadow[], written: string, database: string): Shadow {
  const lower = written.toLowerCase();
  const isNamed = (wanted: string) => (shadow: Shadow) =>
    shadow.kind === 'folder'
      ? isLocation(written) && mirrorKey(shadow.name) === mirrorKey(written)
      : shadow.name === wanted;
  const hasOrigin = ({ changes }: Shadow): boolean => changes !== undefined && fullName(changes.origin) === lower;
  const found =
    shadows.find(isNamed(lower)) ?? shadows.find(isNamed(`${database}.${lower}`)) ?? shadows.find(hasOrigin);
  if (found) return found;
  const hint = didYouMean(
    written,
    shadows.map(({ name }) => name),
  );
  throw new HiveletError('semantic', `no shadow named ${written}`, { hint: hint ?? 'list them with: hivelet shadows' });
}

export function storedTables(warehouse: Warehouse): TableOrView[] {
  return [...new Set([DEFAULT_DATABASE, ...warehouse.list(DATABASES)])].flatMap((database) =>
    warehouse.list(tablesOf(database)).map((name) => warehouse.read(tableKey({ database, name })) as TableOrView),
  );
}

export function splitFullName(text: string): TableName {
  const [database, name] = text.split('.');
  return { database, name };
}
