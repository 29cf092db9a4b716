import { didYouMean, HiveletError } from '../../errors';
import { type Database, DEFAULT_DATABASE, fullName, type TableName, type TableOrView } from '../model';
import { DATABASES, databaseKey, LEDGER_KEY, tableKey, tablesOf } from '../records';
import type { Transaction } from '../transaction';
import { describeDrift } from './drift';
import type { Overlay } from './index';
import { draftOf, isLocation, type Ledger, readLedger } from './ledger';
import { mirrorKey, nearest } from './mirror';
import { isHiddenBy } from './production';

type PartitionValues = readonly (readonly string[])[];

/** How a table or view differs from production's. */
export interface TableChanges {
  /** A `replaced` table is a local one under production's name. A `dropped` one is only hidden. */
  readonly state: 'changed' | 'replaced' | 'dropped';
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
  return differs ? { state: local ? 'replaced' : 'dropped', origin: name } : undefined;
}

export function listShadows(overlay: Overlay): Shadow[] {
  const { warehouse, production, mirror } = overlay;
  const ledger = readLedger(warehouse);
  const comparable = production.remote !== undefined && !production.isForeign(ledger);
  const owners = new Set(Array.from(ledger.entries.values(), ({ owner }) => owner));
  const stored = new Map(storedTables(overlay).map((table) => [fullName(table), table]));
  const origins = new Set([...stored.values()].flatMap(({ origin }) => (origin ? [fullName(origin)] : [])));
  const names = [
    ...[...stored.values()].filter(({ origin }) => origin).map(fullName),
    // A renamed table is listed once, under its new name.
    ...[...ledger.hiddenTables].filter((name) => stored.has(name) || !origins.has(name)),
  ];
  const tables = [...new Set(names)].sort().map((name): Shadow => {
    const table = stored.get(name);
    const changes = changesOf(overlay, splitFullName(name)) as TableChanges;
    const origin = table?.origin;
    const isMirrored = origin && table.kind === 'table' && owners.has(fullName(origin));
    return {
      kind: table?.kind ?? 'table',
      name,
      state: changes.state,
      changes,
      table,
      folder: isMirrored ? mirror.pathOf(mirrorKey(table.location)) : undefined,
      drift: origin && comparable ? describeDrift(origin, production.original(origin)) : undefined,
    };
  });
  const databases = [...new Set([...ledger.hiddenDatabases, ...ledger.alteredDatabases])].sort().map((name): Shadow => {
    const exists = warehouse.read(databaseKey(name)) !== undefined;
    return {
      kind: 'database',
      name,
      state: !ledger.hiddenDatabases.has(name) ? 'changed' : exists ? 'replaced' : 'dropped',
    };
  });
  const folders = [...owners]
    .filter(isLocation)
    .sort()
    .map((name): Shadow => {
      const state = mirror.sourceOf(name, ledger) === undefined ? 'replaced' : 'changed';
      return { kind: 'folder', name, state, folder: mirror.pathOf(mirrorKey(name)) };
    });
  return [...databases, ...tables, ...folders];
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

/**
 * Makes production show again, and gives all the shadows that go, which may be more than were chosen. `removeTable`
 * drops a local table with its files.
 */
export function discardShadows(
  overlay: Overlay,
  chosen: readonly Shadow[],
  transaction: Transaction,
  removeTable: (table: TableOrView) => void,
): Shadow[] {
  const { warehouse, mirror } = overlay;
  const all = listShadows(overlay);
  const ledger = draftOf(readLedger(warehouse));
  const databases = new Set(chosen.filter(({ kind }) => kind === 'database').map(({ name }) => name));
  const inDatabases = (owner: string): boolean => !isLocation(owner) && databases.has(splitFullName(owner).database);
  const everyOwner = [
    ...ledger.hiddenTables,
    ...all.flatMap(namesOf),
    ...Array.from(ledger.entries.values(), ({ owner }) => owner),
  ];
  const owners = withEntangled(
    new Set([...chosen.flatMap(namesOf), ...everyOwner.filter(inDatabases)]),
    all,
    ledger.entries,
  );
  const going = all.filter(({ kind, name }) => (kind === 'database' ? databases : owners).has(name));
  for (const { table } of going) {
    if (table?.origin) transaction.drop(table);
    else if (table) removeTable(table);
  }
  for (const name of databases) {
    ledger.hiddenDatabases.delete(name);
    ledger.alteredDatabases.delete(name);
    // Its record stays for the sake of any local tables, and only its functions would still show.
    const local = warehouse.read(databaseKey(name)) as Database | undefined;
    if (local) transaction.putDatabase({ ...local, functions: new Map() });
  }
  for (const name of owners) ledger.hiddenTables.delete(name);
  const keys = [...ledger.entries].filter(([, { owner }]) => owners.has(owner)).map(([key]) => key);
  for (const key of keys) ledger.entries.delete(key);
  const isLast = going.length === all.length;
  // A folder comes after what is in it, since a path cannot be removed once its parent has been.
  for (const path of isLast
    ? [mirror.root]
    : keys
        .sort()
        .reverse()
        .map((key) => mirror.pathOf(key)))
    transaction.remove(path);
  if (all.length > 0) transaction.records.set(LEDGER_KEY, isLast ? undefined : ledger);
  return going;
}

/** A renamed table goes by two names. */
function namesOf({ kind, name, changes }: Shadow): string[] {
  return kind === 'database' ? [] : [name, ...(changes ? [fullName(changes.origin)] : [])];
}

/** Adds the shadows that cannot stay without these: one that shares a name with them, or has files in their folders. */
function withEntangled(
  owners: ReadonlySet<string>,
  all: readonly Shadow[],
  entries: Ledger['entries'],
): ReadonlySet<string> {
  const theirs = new Map([...entries].filter(([, { owner }]) => owners.has(owner)));
  const wider = new Set([
    ...owners,
    ...all.map(namesOf).flatMap((names) => (names.some((name) => owners.has(name)) ? names : [])),
    ...[...entries].filter(([key]) => nearest(theirs, key)).map(([, { owner }]) => owner),
  ]);
  return wider.size === owners.size ? owners : withEntangled(wider, all, entries);
}

function storedTables({ warehouse }: Overlay): TableOrView[] {
  return [...new Set([DEFAULT_DATABASE, ...warehouse.list(DATABASES)])].flatMap((database) =>
    warehouse.list(tablesOf(database)).map((name) => warehouse.read(tableKey({ database, name })) as TableOrView),
  );
}

function splitFullName(text: string): TableName {
  const [database, name] = text.split('.');
  return { database, name };
}
