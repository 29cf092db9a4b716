import { rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, posix, relative, sep } from 'node:path';
import { didYouMean, explainSystemError, HiveletError, type Span } from '../errors';
import { uninterrupted } from '../errors/interruption';
import { localFileSystem } from '../storage';
import { contains, type Paths, realPath } from '../storage/paths';
import { nonce, ownedName } from './commit/owner';
import { isDiskFull } from './commit/reserve';
import type { Staging } from './commit/staging';
import { type DataFile, dataFiles } from './listing';
import {
  type Database,
  DEFAULT_DATABASE,
  fullName,
  type Location,
  type Table,
  type TableName,
  type TableOrView,
  type TablePartition,
} from './model';
import { databaseFolder, escapePathName, isValidName, partitionName, withoutEndingSlash } from './names';
import { PartitionSet } from './partitions';
import { DATABASES, databaseKey, LEDGER_KEY, tableKey, tablesOf } from './records';
import type { PartitionChoice, RemoteCatalog } from './remote';
import { Overlay } from './shadow';
import { readLedger } from './shadow/ledger';
import type { MergedFiles } from './shadow/merged';
import { Transaction } from './transaction';
import type { Warehouse } from './warehouse';

const SNAPSHOT_ATTEMPTS = 20;

class TableChanged extends HiveletError {
  constructor(table: string) {
    super('io', `${table} was changed by another statement while this one read it`, { hint: 'run it again' });
  }
}

/** The temporary tables of a session that outlives its catalogs, as one that a server moves between processes does. */
export interface TemporaryTables {
  /** An `ownedName` of the process that keeps the session. */
  readonly folderName: string;
  readonly tables: Map<string, Table>;
}

interface Attempt<T> {
  readonly transaction: Transaction;
  readonly result: T;
  readonly notices: readonly string[];
}

export interface CatalogOptions {
  /** The catalog changes these in place, and leaves them when it is closed. */
  readonly borrowed?: TemporaryTables;
  /** Brings a stored table up to date with what lies outside the catalog, such as a file that holds its schema. */
  readonly refresh?: (table: Table) => Table;
  /** Production's catalog, whose tables show wherever the warehouse has none of the same name. */
  readonly remote?: RemoteCatalog;
}

/** One session's view of a warehouse: its tables, the session's temporary ones above them, and production's beneath. */
export class Catalog {
  private readonly temporaryTables: Map<string, Table>;
  private temporaryFolder?: string;
  /** The files that the current statement has listed, by folder. */
  private readonly reads = new Map<string, readonly DataFile[]>();
  private unchecked: (readonly DataFile[])[] = [];
  private precious?: ReadonlyMap<string, string>;
  private watched?: Set<TableOrView>;
  /** It is made when production is first met, so that other runs never load its code. */
  private overlay?: Overlay;
  /** Whether the warehouse had shadows of a metastore's tables when the current statement first asked. */
  private hasShadows?: boolean;
  private hasToldOfMetastore = false;
  /** Told of what the current statement does to shadows. */
  private onNotice?: (message: string) => void;

  constructor(
    readonly warehouse: Warehouse,
    readonly paths: Paths,
    private readonly options: CatalogOptions = {},
  ) {
    const { borrowed, remote } = options;
    if (remote) this.overlay = this.shadows;
    this.temporaryTables = borrowed?.tables ?? new Map();
    this.temporaryFolder = borrowed && join(warehouse.scratch, borrowed.folderName);
  }

  get dry(): boolean {
    return this.warehouse.dry;
  }

  get shadows(): Overlay {
    this.overlay ??= new Overlay(this.warehouse, this.paths, this.options.remote, (message) =>
      this.onNotice?.(message),
    );
    return this.overlay;
  }

  /** Forgets what the last statement learned of production. A check keeps it, since it asks for the same tables often. */
  beginStatement(onNotice?: (message: string) => void): void {
    this.onNotice = onNotice;
    this.hasShadows = undefined;
    if (this.warehouse.listsFiles) this.overlay?.production.forget();
    this.overlay?.mirror.forgetListings();
    if (onNotice && !this.options.remote && !this.hasToldOfMetastore && this.isShadowRun) {
      this.hasToldOfMetastore = true;
      const { metastore } = readLedger(this.warehouse);
      onNotice(`the warehouse holds shadows, but production's tables do not show without --metastore ${metastore}`);
    }
  }

  databaseNames(): string[] {
    const remote = this.overlay?.production.databaseNames() ?? [];
    return [...new Set([DEFAULT_DATABASE, ...this.warehouse.list(DATABASES), ...remote])].sort();
  }

  findDatabase(written: string): Database | undefined {
    const name = written.toLowerCase();
    const local = isValidName(name) ? this.localDatabase(name) : undefined;
    return (isValidName(name) && this.overlay?.production.database(name, local)) || local;
  }

  private localDatabase(name: string): Database | undefined {
    const record = this.warehouse.read(databaseKey(name));
    if (record && 'functions' in record) return record;
    if (name !== DEFAULT_DATABASE) return undefined;
    const comment = 'Default Hive database';
    return { name, comment, location: '.', owner: 'public', properties: new Map(), functions: new Map() };
  }

  database(name: string, span?: Span): Database {
    const database = this.findDatabase(name);
    if (database) return database;
    const hint = didYouMean(name, this.databaseNames());
    throw new HiveletError('semantic', `no database named ${name}`, { span, hint });
  }

  /** The class that a permanent function was created with. */
  functionClass(database: string, name: string): string | undefined {
    return this.findDatabase(database)?.functions.get(name.toLowerCase());
  }

  /** The names of a database's tables and views, sorted. */
  tableNames(written: string): string[] {
    const database = written.toLowerCase();
    const temporary = [...this.temporaryTables.values()].filter((table) => table.database === database);
    const stored = isValidName(database)
      ? [...this.warehouse.list(tablesOf(database)), ...(this.overlay?.production.tableNames(database) ?? [])]
      : [];
    return [...new Set([...stored, ...temporary.map((table) => table.name)])].sort();
  }

  find(name: TableName): TableOrView | undefined {
    const stored = this.temporaryTables.get(tableKey(lowerCased(name))) ?? this.findPermanent(name);
    const table = stored?.kind === 'table' ? (this.options.refresh?.(stored) ?? stored) : stored;
    if (table) this.watched?.add(table);
    return table;
  }

  /** Runs `work`, and tells which tables and views it looked up. */
  watch<T>(work: () => T): { readonly result: T; readonly used: readonly TableOrView[] } {
    this.watched = new Set();
    try {
      return { result: work(), used: [...this.watched] };
    } finally {
      this.watched = undefined;
    }
  }

  findPermanent(name: TableName): TableOrView | undefined {
    if (!isValidName(name.database) || !isValidName(name.name)) return undefined;
    const record = this.warehouse.read(tableKey(lowerCased(name)));
    const local = record && 'kind' in record ? record : undefined;
    return this.overlay || local?.origin ? this.shadows.production.find(lowerCased(name), local) : local;
  }

  /** All of a table's partitions, or at least those that are chosen. Production's are fetched here. */
  partitionsOf(table: TableOrView, choice?: PartitionChoice): readonly TablePartition[] {
    return this.withPartitions(table, choice).partitions;
  }

  /** The table with those partitions in it, as a statement needs it that will change or drop them. */
  withPartitions<T extends TableOrView>(table: T, choice?: PartitionChoice): T {
    const { origin } = table;
    const added = origin ? this.shadows.production.partitions(table, choice) : [];
    if (!origin || added.length === 0) return table;
    const partitions = new PartitionSet({ ...table, partitions: [...table.partitions, ...added] }).toList();
    return { ...table, partitions, origin: { ...origin, fetched: [...(origin.fetched ?? []), ...added] } };
  }

  /** The values of all of a table's partitions, which production gives far sooner than the partitions. */
  partitionValuesOf(table: TableOrView): (readonly string[])[] {
    const remote = table.origin ? this.shadows.production.partitionValues(table) : [];
    return [...table.partitions.map(({ values }) => values), ...remote];
  }

  /** Adds a temporary table without a commit. Its files are not its own, so it must be external. */
  lend(table: Table): void {
    this.temporaryTables.set(tableKey(table), { ...table, temporary: true, external: true });
  }

  get(name: TableName, span?: Span): TableOrView {
    const table = this.find(name);
    if (table) return table;
    const database = this.database(name.database, span).name;
    const shown = database === DEFAULT_DATABASE ? name.name : fullName(name);
    const hint = didYouMean(name.name, this.tableNames(database));
    throw new HiveletError('semantic', `no table named ${shown}`, { span, hint, missingTable: name.name });
  }

  /** The location that a statement's LOCATION clause stands for. */
  locate(written: string, isLocal = false): Location {
    const text = isLocal ? written : this.paths.qualify(written);
    if (this.paths.isInS3(text)) return this.paths.resolveForReading(text);
    if (this.paths.isRemote(text)) return withoutEndingSlash(text);
    const path = this.paths.resolveReal(text);
    this.checkOutsideCatalog(path);
    return contains(this.warehouse.root, path) ? relative(this.warehouse.root, path) || '.' : path;
  }

  checkOutsideCatalog(path: string): void {
    if (!contains(realPath(this.warehouse.system), realPath(path))) return;
    throw new HiveletError('permission', `${path} is in the folder that holds the warehouse's catalog`);
  }

  /** Refuses to change a path on this machine, which is no twin, if production keeps files there. */
  refuseProduction(path: string): void {
    if (this.isShadowRun) this.shadows.guard.refuseOverlap(path);
  }

  /** Refuses to delete, or to empty, a folder whose loss nobody could have meant. */
  guard(path: string): void {
    this.refuseProduction(path);
    this.precious ??= new Map([
      [realPath(this.warehouse.system), "the warehouse's catalog"],
      [realPath(this.warehouse.root), 'the warehouse'],
      [realPath(this.paths.cwd), 'the working folder'],
      [realPath(homedir()), 'the home folder'],
      [sep, 'the root folder'],
    ]);
    const real = realPath(this.paths.layer?.original(path) ?? path);
    const held = [...this.precious].findLast(([folder]) => contains(real, folder));
    if (!held) return;
    const reason = this.precious.has(real) ? `is ${this.precious.get(real)}` : `holds ${held[1]}`;
    throw new HiveletError('permission', `refusing to delete what is in ${path}, since it ${reason}`, {
      hint: 'name a folder that holds nothing else',
    });
  }

  /** Where a table goes that names no location. */
  defaultLocation({ database, name }: TableName, temporary: boolean): Location {
    if (!temporary) {
      const known = this.database(database).name;
      const { location = databaseFolder(known) } = this.localDatabase(known) ?? {};
      // A new table has nothing in production, whose folder may not even be within reach.
      const isShadowed = isOutside(location, this.paths) && this.isShadowRun;
      return joinLocation(isShadowed ? databaseFolder(known) : location, escapePathName(name));
    }
    this.temporaryFolder ??= join(this.warehouse.scratch, ownedName());
    return relative(this.warehouse.root, join(this.temporaryFolder, nonce()));
  }

  /** Whether a location may only be read. S3 always is, and in a shadow run so is all that is outside the warehouse. */
  isProduction(location: Location): boolean {
    if (!isOutside(location, this.paths)) return false;
    return this.isShadowRun || this.paths.isInS3(location);
  }

  /** A warehouse that holds shadows goes on protecting production when the metastore is not named. */
  private get isShadowRun(): boolean {
    if (this.options.remote) return true;
    this.hasShadows ??= this.warehouse.mayHold(LEDGER_KEY) && readLedger(this.warehouse).metastore.length > 0;
    return this.hasShadows;
  }

  /** Where to write in order to change a location. For one of production's, that is its twin in the warehouse. */
  pathOf(location: Location, owner: string = location): string {
    return this.isProduction(location) ? this.shadows.mirror.twinOf(location, owner) : this.ownPathOf(location);
  }

  /** The files at a path or a glob that a statement names, if those are production's. */
  productionFiles(written: string): MergedFiles | undefined {
    const { paths, warehouse } = this;
    const location = paths.isRemote(written) ? withoutEndingSlash(written) : paths.resolveReal(written);
    if (contains(warehouse.root, location) || !this.isProduction(location)) return undefined;
    return this.shadows.merged(paths.isInS3(location) ? paths.resolveForReading(location) : location);
  }

  /** As `productionFiles`, but only if a statement has written or deleted any of them. */
  shadowedFiles(written: string): MergedFiles | undefined {
    const files = this.warehouse.mayHold(LEDGER_KEY) ? this.productionFiles(written) : undefined;
    return files?.differs ? files : undefined;
  }

  /** As `pathOf`, for a location that a statement has said is LOCAL, and so is no part of production. */
  ownPathOf(location: Location): string {
    // A dry run opens nothing, so it can do without mounts.
    if (this.dry && this.paths.isRemote(location) && !this.paths.mountOf(location)) return location;
    if (this.paths.isRemote(location) || isAbsolute(location)) return this.paths.resolve(location);
    return this.paths.check(join(this.warehouse.root, location));
  }

  /** Spells a location as DESCRIBE shows it. */
  uriOf(location: Location): string {
    if (this.paths.isRemote(location)) return location;
    return `file:${isAbsolute(location) ? location : join(this.warehouse.root, location)}`;
  }

  /** Where a table's or a partition's files are written. `filesOf` also knows those that it has in production. */
  folderOf(table: Table, partition?: Pick<TablePartition, 'values' | 'location'>): string {
    const location = locationOf(table, partition);
    const isUnderTable = location.startsWith(`${table.location}/`);
    return this.pathOf(location, table.origin ? fullName(table.origin) : isUnderTable ? table.location : location);
  }

  /** Drops a table or view, with the files that are its own. */
  removeTable(table: TableOrView, transaction: Transaction): void {
    transaction.drop(table);
    if (table.kind === 'view' || table.external) return;
    const folder = this.folderOf(table);
    const elsewhere = table.partitions
      .filter((partition) => partition.location !== undefined)
      .map((partition) => this.folderOf(table, partition))
      .filter((path) => !contains(folder, path));
    for (const path of [...elsewhere, folder]) transaction.remove(path);
  }

  /** The files that a table or a partition has now. A statement that reads their rows uses `listFiles`. */
  filesOf(table: Table, partition?: Pick<TablePartition, 'values' | 'location'>): DataFile[] {
    return [...this.inheritedFiles(table, partition), ...this.ownFiles(table, this.folderOf(table, partition))];
  }

  private inheritedFiles(table: Table, partition?: Pick<TablePartition, 'values' | 'location'>): DataFile[] {
    const location = locationOf(table, partition);
    return this.isProduction(location) ? this.shadows.inheritedFiles(table, location) : [];
  }

  private ownFiles(table: Table, folder: string): DataFile[] {
    return table.origin?.isOriginal ? [] : dataFiles(folder, this.paths);
  }

  /**
   * The files of each partition, or with no partition columns of the table, as they were when `table` was read.
   * Every commit replaces the record of a table that it touches, so an unchanged record means an untouched folder.
   */
  listFiles(table: Table, partitions: readonly TablePartition[]): DataFile[][] {
    const parts = table.partitionColumns.length === 0 ? [undefined] : partitions;
    if (!this.warehouse.listsFiles) return parts.map(() => []);
    const check = (): void => {
      // Each version of a record has a list of partitions of its own, which a copy with other properties keeps.
      if (table.temporary || this.findPermanent(table)?.partitions === table.partitions) return;
      throw new TableChanged(fullName(table));
    };
    check();
    const inS3 = parts.map((partition) => locationOf(table, partition)).filter((place) => this.paths.isInS3(place));
    if (inS3.length > 0) this.shadows.listAhead(table, inS3, 'tree');
    const files = parts.map((partition) => {
      const folder = this.folderOf(table, partition);
      const own = this.ownFiles(table, folder);
      if (!table.origin?.isOriginal) this.reads.set(folder, own);
      const listed = [...this.inheritedFiles(table, partition), ...own];
      this.unchecked.push(listed);
      return listed;
    });
    check();
    return files;
  }

  /** Runs `plan`, which reads tables and lists their files, again if a commit came between the two. */
  async withSnapshot<T>(plan: () => T | Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      this.reads.clear();
      this.unchecked = [];
      try {
        return await plan();
      } catch (error) {
        if (!(error instanceof TableChanged) || attempt === SNAPSHOT_ATTEMPTS) throw error;
      }
    }
  }

  /**
   * Call it when the listed files have been read. A file that a commit took away could not be opened, which is an error
   * already. This catches the other case: LOAD DATA keeps files' names, so a new file can stand where a listed one did.
   */
  checkReads(): void {
    for (const { path, identity } of this.unchecked.splice(0).flat()) {
      const status = localFileSystem.stat(path);
      if (status && status.identity !== identity) throw new TableChanged(path);
    }
  }

  /** A statement that overwrites a folder with what it read there must not wipe out rows that came in between. */
  checkUnchanged(folder: string): void {
    const before = this.reads.get(folder);
    const summary = (files: readonly DataFile[]): string => files.map(({ path }) => path).join();
    if (before && summary(before) !== summary(dataFiles(folder, this.paths))) throw new TableChanged(folder);
  }

  /**
   * Commits all that `build` asks for, or nothing. What `build` reads from the catalog stays true until the commit.
   * It may be run twice, so it should do nothing but read and ask.
   */
  change<T>(build: (transaction: Transaction) => T, staging: Staging = this.warehouse.stage()): T {
    return this.changing(() => this.attemptChange(build, staging));
  }

  /** A change that deletes files, and so must work on a full disk. */
  reclaim<T>(build: (transaction: Transaction) => T): T {
    return this.changing(() => {
      try {
        return this.attemptChange(build, this.warehouse.stage());
      } catch (error) {
        if (!isDiskFull(error) || !this.warehouse.reserve.release()) throw error;
        return this.attemptChange(build, this.warehouse.stage());
      }
    });
  }

  private changing<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw explainSystemError(error, `write ${(error as NodeJS.ErrnoException).path ?? this.warehouse.root}`);
    } finally {
      this.warehouse.reserve.fill();
    }
  }

  private attemptChange<T>(build: (transaction: Transaction) => T, staging: Staging): T {
    const attempt = (): Attempt<T> => {
      const transaction = new Transaction(this.warehouse, staging, (path) => this.guard(path));
      const result = build(transaction);
      const overlay = this.isShadowRun ? this.shadows : this.overlay;
      return { transaction, result, notices: overlay?.amend(transaction, (path) => this.refuseProduction(path)) ?? [] };
    };
    try {
      // A statement that fails, or has nothing to store, must not leave a warehouse behind.
      const trial = this.warehouse.unmade ? attempt() : undefined;
      if (trial && !trial.transaction.changesDisk) {
        return this.commit(trial, staging);
      }
      return this.warehouse.exclusively(() => this.commit(attempt(), staging));
    } finally {
      staging.discard();
    }
  }

  private commit<T>({ transaction, result, notices }: Attempt<T>, staging: Staging): T {
    const moves = transaction.plan();
    uninterrupted(() => {
      this.warehouse.commit({ moves, records: transaction.records }, staging);
      for (const [key, table] of transaction.temporaryTables) {
        if (table) this.temporaryTables.set(key, table);
        else this.temporaryTables.delete(key);
      }
    });
    if (!this.dry) for (const message of notices) this.onNotice?.(message);
    return result;
  }

  close(): void {
    if (!this.options.borrowed) this.dropTemporaryTables();
  }

  dropTemporaryTables(): void {
    this.temporaryTables.clear();
    if (this.temporaryFolder) rmSync(this.temporaryFolder, { recursive: true, force: true });
  }
}

export function locationOf(table: Table, partition?: Pick<TablePartition, 'values' | 'location'>): Location {
  if (!partition || partition.values.length === 0) return table.location;
  return partition.location ?? joinLocation(table.location, partitionName(table.partitionColumns, partition.values));
}

const isOutside = (location: Location, paths: Paths): boolean => isAbsolute(location) || paths.isRemote(location);

function joinLocation(folder: Location, name: string): Location {
  return folder.includes(':/') ? `${folder.replace(/(?<=[^/:]|\/\/)\/$/, '')}/${name}` : posix.join(folder, name);
}

function lowerCased({ database, name }: TableName): TableName {
  return { database: database.toLowerCase(), name: name.toLowerCase() };
}
