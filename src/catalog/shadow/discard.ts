// Discarding a shadow removes its record, its files and its entries in the ledger, so that production shows again.
import type { Catalog } from '../catalog';
import { type Database, fullName } from '../model';
import { databaseKey, LEDGER_KEY } from '../records';
import type { Transaction } from '../transaction';
import { listShadows, type Shadow, splitFullName } from './inventory';
import { draftOf, isLocation, type Ledger, type LedgerDraft, readLedger } from './ledger';
import { isWithin, mirrorKey, nearest } from './mirror';

/** Gives all the shadows that have gone, which may be more than were chosen. */
export function discardShadows(catalog: Catalog, choose: (all: readonly Shadow[]) => readonly Shadow[]): Shadow[] {
  const { warehouse, mirror } = catalog.shadows;
  return catalog.reclaim((transaction) => {
    const all = listShadows(catalog.shadows);
    const chosen = choose(all);
    const ledger = draftOf(readLedger(warehouse));
    const databases = new Set(chosen.filter(({ kind }) => kind === 'database').map(({ name }) => name));
    const named = [...chosen.flatMap(namesOf), ...tablesIn(databases, all, ledger)];
    const owners = withEntangled(new Set(named), all, ledger);
    const going = all.filter(({ kind, name }) => (kind === 'database' ? databases : owners).has(name));

    for (const { table } of going) {
      if (table?.origin) transaction.drop(table);
      else if (table) catalog.removeTable(table, transaction);
    }
    for (const name of databases) restoreDatabase(name, catalog, transaction, ledger);
    for (const name of owners) for (const names of [ledger.hiddenTables, ledger.newTables]) names.delete(name);
    const keys = [...ledger.entries].filter(([, { owner }]) => owners.has(owner)).map(([key]) => key);
    for (const key of keys) ledger.entries.delete(key);

    const isLast = going.length === all.length;
    // A folder comes after what is in it, since a path cannot be removed once its parent has been.
    const deepestFirst = keys.sort().reverse();
    for (const path of isLast ? [mirror.root] : deepestFirst.map((key) => mirror.pathOf(key))) transaction.remove(path);
    if (all.length > 0) transaction.records.set(LEDGER_KEY, isLast ? undefined : ledger);
    return going;
  });
}

/** A renamed table goes by two names. */
function namesOf({ kind, name, changes }: Shadow): string[] {
  return kind === 'database' ? [] : [name, ...(changes ? [fullName(changes.origin)] : [])];
}

/** The tables of a dropped database are not listed one by one, but may have entries in the ledger. */
function tablesIn(databases: ReadonlySet<string>, all: readonly Shadow[], ledger: Ledger): string[] {
  const owners = Array.from(ledger.entries.values(), ({ owner }) => owner);
  return [...ledger.hiddenTables, ...all.flatMap(namesOf), ...owners].filter(
    (owner) => !isLocation(owner) && databases.has(splitFullName(owner).database),
  );
}

function restoreDatabase(name: string, { warehouse }: Catalog, transaction: Transaction, ledger: LedgerDraft): void {
  ledger.hiddenDatabases.delete(name);
  ledger.alteredDatabases.delete(name);
  // Its record stays for the sake of any local tables, and only its functions would still show.
  const local = warehouse.read(databaseKey(name)) as Database | undefined;
  if (local) transaction.putDatabase({ ...local, functions: new Map() });
}

/** Adds the shadows that cannot stay without these: one that shares a name with them, or has files in their folders. */
function withEntangled(owners: ReadonlySet<string>, all: readonly Shadow[], ledger: Ledger): ReadonlySet<string> {
  const entries = [...ledger.entries];
  const theirEntries = new Map(entries.filter(([, { owner }]) => owners.has(owner)));
  const theirTables = all.flatMap(({ name, table }) =>
    owners.has(name) && table?.kind === 'table' && isLocation(table.location) ? mirrorKey(table.location) : [],
  );
  const isInTheirTable = ({ kind, name }: Shadow): boolean =>
    kind === 'folder' && theirTables.some((key) => isWithin(key, mirrorKey(name)));
  const wider = new Set([
    ...owners,
    ...all.map(namesOf).flatMap((names) => (names.some((name) => owners.has(name)) ? names : [])),
    ...all.filter(isInTheirTable).map(({ name }) => name),
    ...entries.filter(([key]) => nearest(theirEntries, key)).map(([, { owner }]) => owner),
  ]);
  return wider.size === owners.size ? owners : withEntangled(wider, all, ledger);
}
