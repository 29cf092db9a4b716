import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { HiveletError } from '../../errors';
import { type Database, DEFAULT_DATABASE, fullName, type TableOrigin, type TableOrView } from '../model';
import { databaseFolder, partitionName } from '../names';
import { databaseKey, LEDGER_KEY, tableKey } from '../records';
import type { FileStep, Transaction } from '../transaction';
import type { Overlay } from './index';
import { draftOf, isLocation, type Ledger, type LedgerDraft } from './ledger';
import { isWithin, mirrorKey, nearest } from './mirror';

/** Turns what one transaction would do to production into local records, and into entries of the ledger. */
export class Amendment {
  private readonly ledger: LedgerDraft;
  private readonly notices: string[] = [];
  /** The owners that the user has been told of, by this statement or an earlier one. */
  private readonly owners: Set<string>;
  /** The keys that may have entries under them, so that the others need no search. */
  private readonly parents = new Set<string>();
  private storesShadow = false;
  /** Whether the statement renames a table that is no shadow, and must not become one that a discard would drop. */
  private movesOwnTable = false;
  /** Whether it renames a table that a shadow run has made, which the user has been told of already. */
  private movesNewTable = false;

  constructor(
    private readonly overlay: Overlay,
    private readonly transaction: Transaction,
    private readonly before: Ledger,
    private readonly refuseProduction: (path: string) => void,
  ) {
    this.ledger = draftOf(before);
    this.owners = new Set(Array.from(before.entries.values(), ({ owner }) => owner));
    for (const key of before.entries.keys()) this.noteParents(key);
  }

  apply(): string[] {
    const { transaction, ledger } = this;
    for (const name of transaction.droppedDatabases) this.dropDatabase(name);
    for (const table of transaction.droppedTables) this.dropTable(table);
    for (const record of [...transaction.records.values()]) {
      if (record && 'kind' in record) this.putTable(record);
      else if (record && 'functions' in record) this.putDatabase(record);
    }
    transaction.steps = transaction.steps.filter((step) => this.divert(step));
    // A folder that has been emptied still exists, and now only its twin can show that.
    const emptied = transaction.steps.filter(({ kind, path }) => kind === 'empty' && this.overlay.mirror.holds(path));
    for (const { path } of emptied) transaction.makeFolder(path);
    const { remote } = this.overlay.production;
    const differs = (): boolean => !isDeepStrictEqual(ledger, this.before);
    if (remote && ledger.metastore.length === 0 && (this.storesShadow || differs()))
      ledger.metastore = remote.addresses;
    if (differs()) transaction.records.set(LEDGER_KEY, ledger);
    return this.notices;
  }

  private dropDatabase(name: string): void {
    const wasAltered = this.ledger.alteredDatabases.delete(name);
    if (this.ledger.hiddenDatabases.has(name) || !(wasAltered || this.overlay.production.originalDatabase(name)))
      return;
    this.ledger.hiddenDatabases.add(name);
    this.notices.push(`the database ${name} is now hidden here; production keeps it`);
  }

  private putDatabase(database: Database): void {
    const { name } = database;
    const original = this.ledger.hiddenDatabases.has(name) ? undefined : this.overlay.production.originalDatabase(name);
    if (!original) return;
    if (database.location === original.location) {
      const location = (this.overlay.warehouse.read(databaseKey(name)) as Database | undefined)?.location;
      this.transaction.putDatabase({ ...database, location: location ?? databaseFolder(name) });
    }
    if (!this.ledger.alteredDatabases.has(name)) this.tellOfShadow(`the database ${name}`);
    this.ledger.alteredDatabases.add(name);
  }

  private dropTable(table: TableOrView): void {
    const name = fullName(table);
    if (this.ledger.newTables.delete(name)) this.movesNewTable = true;
    else if (!table.origin && !this.ledger.hiddenTables.has(name)) this.movesOwnTable = true;
    const isInProduction = (table.origin && fullName(table.origin) === name) || this.overlay.production.original(table);
    if (!isInProduction || this.ledger.hiddenTables.has(name) || this.ledger.hiddenDatabases.has(table.database))
      return;
    this.ledger.hiddenTables.add(name);
    this.notices.push(`${name} is now hidden here; production keeps it`);
  }

  private putTable(table: TableOrView): void {
    const { warehouse, production } = this.overlay;
    const stored = warehouse.read(tableKey(table)) as TableOrView | undefined;
    const name = fullName(table);
    if (!stored) this.keepDatabaseOf(table);
    if (table.origin) {
      this.storesShadow = true;
      this.transaction.put(shadowRecord(table, table.origin, stored));
      if (!stored) this.tellOfShadow(name);
      return;
    }
    const isKnownAsLocal = (stored && !stored.origin) || this.ledger.hiddenTables.has(name);
    if (isKnownAsLocal) return;
    if (production.original(table)) {
      this.ledger.hiddenTables.add(name);
      if (!stored) this.tellOfShadow(name);
    } else if (!stored) {
      this.addTable(table);
    }
  }

  /** A new table in one of production's databases is a shadow too, so that a discard leaves nothing of a job. */
  private addTable(table: TableOrView): void {
    const { warehouse, production } = this.overlay;
    if (this.movesOwnTable || !(this.movesNewTable || production.originalDatabase(table.database))) return;
    this.ledger.newTables.add(fullName(table));
    if (this.movesNewTable) return;
    this.notices.push(`${fullName(table)} is made only here, in ${warehouse.root}; production is not changed`);
  }

  /** A table in one of production's databases must be found without the metastore too. */
  private keepDatabaseOf({ database: name }: TableOrView): void {
    if (name === DEFAULT_DATABASE || this.overlay.warehouse.read(databaseKey(name))) return;
    const original = this.overlay.production.originalDatabase(name);
    if (original) this.transaction.putDatabase({ ...original, location: databaseFolder(name), functions: new Map() });
  }

  private tellOfShadow(name: string): void {
    this.notices.push(`${name} now has a local shadow in ${this.overlay.warehouse.root}; production is not changed`);
  }

  /** Notes what a step does to production's files, and says whether there is anything left for it to do here. */
  private divert(step: FileStep): boolean {
    const { mirror } = this.overlay;
    const key = mirror.keyAt(step.path);
    if (step.kind === 'move') return this.move(step.path, step.to);
    if (key === undefined) {
      this.refuseProduction(step.path);
      return true;
    }
    switch (step.kind) {
      case 'remove':
      case 'empty':
        this.clear(key);
        this.tellOfFolder(key, step.kind === 'remove');
        return mirror.holds(step.path);
      case 'place':
        if (!this.ledger.entries.has(dirname(key))) this.enter(dirname(key), this.sourceAt(dirname(key)));
        this.tellOfFolder(key);
        return true;
      case 'claim':
        if (nearest(this.ledger.entries, key)) return false;
        this.enter(key, this.sourceAt(key));
        this.tellOfFolder(key);
        return false;
      case 'makeFolder':
        // Declaring a table or a partition writes nothing.
        return this.ledger.entries.has(key);
      case 'removeIfEmptied':
        return true;
    }
  }

  /** Production's files cannot move, so the new place is told where they are. */
  private move(fromPath: string, toPath: string): boolean {
    const { mirror } = this.overlay;
    const [from, to] = [fromPath, toPath].map((path) => {
      if (!mirror.holds(path)) this.refuseProduction(path);
      return mirror.keyAt(path);
    });
    const source = from && this.sourceAt(from);
    if (source && to === undefined) {
      throw new HiveletError('unsupported', `production's files in ${source} cannot move into a local table`, {
        hint: 'copy the rows with INSERT … SELECT',
      });
    }
    const inner = from === undefined ? [] : [...this.ledger.entries].filter(([key]) => key.startsWith(`${from}/`));
    if (from !== undefined) this.clear(from);
    if (to === undefined) return true;
    this.enter(to, source);
    for (const [key, entry] of inner) this.enter(to + key.slice(from?.length), entry.source);
    return true;
  }

  private sourceAt(key: string): string | undefined {
    const { mirror } = this.overlay;
    return mirror.sourceOf(mirror.useOf(key).location, this.ledger);
  }

  /** From now on nothing of production shows at the key, or under it. */
  private clear(key: string): void {
    const { entries } = this.ledger;
    if (this.parents.has(key)) for (const inner of entries.keys()) if (isWithin(key, inner)) entries.delete(inner);
    this.enter(key, undefined);
  }

  private enter(key: string, source: string | undefined): void {
    this.ledger.entries.set(key, { owner: this.overlay.mirror.useOf(key).owner, source });
    this.noteParents(key);
  }

  private noteParents(key: string): void {
    for (let above = dirname(key); !this.parents.has(above); above = dirname(above)) this.parents.add(above);
  }

  private tellOfFolder(key: string, isRemoved = false): void {
    const { mirror } = this.overlay;
    const { owner } = mirror.useOf(key);
    if (this.owners.has(owner) || !isLocation(owner)) return;
    this.owners.add(owner);
    this.notices.push(
      isRemoved
        ? `what is deleted in ${owner} is only hidden here; the original is not changed`
        : `what is written to ${owner} is kept in ${mirror.pathOf(mirrorKey(owner))}; the original is not changed`,
    );
  }
}

/** A shadow's record holds only the partitions that differ from production's, and the values of those that were dropped. */
function shadowRecord(table: TableOrView, { fetched = [], ...origin }: TableOrigin, stored?: TableOrView): TableOrView {
  const nameOf = (values: readonly string[]): string => partitionName(table.partitionColumns, values);
  const earlier = [...fetched, ...(stored?.partitions ?? [])].map(({ values }) => values);
  const dropped = new Map([...origin.droppedPartitions, ...earlier].map((values) => [nameOf(values), values]));
  for (const { values } of table.partitions) dropped.delete(nameOf(values));
  const unchanged = new Set(fetched);
  return {
    ...table,
    partitions: table.partitions.filter((partition) => !unchanged.has(partition)),
    origin: { ...origin, droppedPartitions: [...dropped.values()] },
  };
}
