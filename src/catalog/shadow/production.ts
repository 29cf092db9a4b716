import { isAbsolute } from 'node:path';
import { HiveletError } from '../../errors';
import { FILE_URI, type Paths } from '../../storage/paths';
import {
  type Database,
  fullName,
  type Location,
  type TableName,
  type TableOrView,
  type TablePartition,
} from '../model';
import { partitionName, withoutEndingSlash } from '../names';
import type { PartitionChoice, RemoteCatalog, RemoteColumnStatistics } from '../remote';
import type { Warehouse } from '../warehouse';
import { describeDrift, hasSamePartitioning, originOf } from './drift';
import { type Ledger, readLedger } from './ledger';

/** Every table of production has this one list, so that fetching a table again does not look like a commit to it. */
const UNFETCHED: readonly TablePartition[] = [];

/** Production's databases, tables and partitions, as they show through the warehouse's own. */
export class Production {
  /** The remote catalog's answers, so that a statement asks each question once and sees one state. */
  private readonly answers = new Map<string, unknown>();
  private readonly partitionObjects = new Map<string, TablePartition>();
  /** What production keeps in each folder that has been met, if that is on this machine or under a mount. */
  readonly folders = new Map<Location, string>();
  private readonly told = new Set<string>();

  constructor(
    private readonly warehouse: Warehouse,
    private readonly paths: Paths,
    readonly remote: RemoteCatalog | undefined,
    private readonly notice: (message: string) => void,
  ) {}

  forget(): void {
    this.answers.clear();
    this.partitionObjects.clear();
  }

  /** Whether the warehouse's shadows were made over another metastore than this run's. */
  isForeign({ metastore }: Ledger): boolean {
    const { remote } = this;
    return remote !== undefined && metastore.length > 0 && !metastore.some((uri) => remote.addresses.includes(uri));
  }

  databaseNames(): string[] {
    const { hiddenDatabases } = this.ledger();
    return (this.ask(['databases'], (remote) => remote.databaseNames()) ?? []).filter(
      (name) => !hiddenDatabases.has(name),
    );
  }

  /** Production's own database, whatever has been done to it here. */
  originalDatabase(name: string): Database | undefined {
    return this.ask(['database', name], (remote) => {
      const database = remote.database(name);
      return database && { ...database, location: this.located(database.location, `the database ${name}`) };
    });
  }

  database(name: string, local?: Database): Database | undefined {
    const { hiddenDatabases, alteredDatabases } = this.ledger();
    const original = hiddenDatabases.has(name) || alteredDatabases.has(name) ? undefined : this.originalDatabase(name);
    if (!original || !local) return original ?? local;
    return { ...original, functions: new Map([...original.functions, ...local.functions]) };
  }

  tableNames(database: string): string[] {
    const ledger = this.ledger();
    const names = this.ask(['tables', database], (remote) => remote.tableNames(database)) ?? [];
    return names.filter((name) => !isHiddenBy(ledger, { database, name }));
  }

  /** Production's own table, whatever has been done to it here. */
  original({ database, name }: TableName): TableOrView | undefined {
    return this.ask(['table', database, name], (remote) => {
      const found = remote.table({ database, name });
      if (!found) return undefined;
      const { table: given, unreadable } = found;
      const table =
        given.kind === 'view' ? given : { ...given, location: this.located(given.location, fullName(given)) };
      return { ...table, partitions: UNFETCHED, origin: { ...originOf(table), unreadable } };
    });
  }

  /** What a name means, given the warehouse's own record for it. */
  find(name: TableName, local?: TableOrView): TableOrView | undefined {
    const isHidden = isHiddenBy(this.ledger(), name);
    if (!local) return isHidden ? undefined : this.original(name);
    if (!this.remote) return local;
    if (local.origin) {
      const drift = describeDrift(local.origin, this.original(local.origin));
      if (drift) this.tellOnce(`the shadow ${fullName(local)} is out of date: ${drift}`);
    } else if (!isHidden && this.original(name)) {
      this.tellOnce(`${fullName(name)} is a local ${local.kind}, which hides production's of the same name`);
    }
    return local;
  }

  /** Those of production's partitions that show in a table, and that the table does not hold yet. */
  partitions(table: TableOrView, choice?: PartitionChoice): TablePartition[] {
    const original = this.partitioned(table);
    if (!original || (choice?.kind === 'values' && choice.values.length === 0)) return [];
    // The server would compare by its own types, and so could leave out a partition that matches here.
    const isRetyped = table.partitionColumns.some(
      ({ type }, i) => type.kind !== original.partitionColumns[i].type.kind,
    );
    const fetched = this.ask(['partitions', fullName(original), choice], (remote) =>
      choice?.kind === 'values'
        ? remote.partitionsWithValues(original, choice.values)
        : remote.partitions(original, isRetyped ? undefined : choice),
    );
    const shows = showsIn(table);
    return (fetched ?? [])
      .filter(({ values }) => shows(values))
      .map((partition) => {
        // Two scans of one table must agree on which partition is which.
        const name = `${fullName(original)}/${partitionName(table.partitionColumns, partition.values)}`;
        const location = localForm(partition.location, name);
        if (!location.startsWith(`${original.origin?.location}/`)) this.noteFolder(location, name);
        const known = this.partitionObjects.get(name) ?? { ...partition, location };
        this.partitionObjects.set(name, known);
        return known;
      });
  }

  /** What production's ANALYZE last found in a table, or in some of its partitions. */
  columnStatistics(
    { origin }: TableOrView,
    partitions: readonly TablePartition[],
  ): Map<string, RemoteColumnStatistics> | undefined {
    const original = origin && this.original(origin);
    const question = ['statistics', origin && fullName(origin), partitions.map(({ values }) => values)];
    return original && this.ask(question, (remote) => remote.columnStatistics(original, partitions));
  }

  partitionValues(table: TableOrView): string[][] {
    const original = this.partitioned(table);
    const values = original && this.ask(['values', fullName(original)], (remote) => remote.partitionValues(original));
    return values?.filter(showsIn(table)) ?? [];
  }

  noteFolder(location: Location, name: string): void {
    if (isAbsolute(location) || this.paths.mountOf(location)) this.folders.set(location, name);
  }

  /** Production's table, if `table` may have partitions there. Where those cannot be known, no answer would be whole. */
  private partitioned(table: TableOrView): TableOrView | undefined {
    const { origin } = table;
    if (!origin || origin.isComplete || table.partitionColumns.length === 0) return undefined;
    const name = fullName(table);
    const discard = `hivelet shadows discard ${name}`;
    if (!this.remote) {
      throw new HiveletError('semantic', `${name} is a shadow, and its other partitions are in production`, {
        hint: `add --metastore ${this.ledger().metastore.join(',')}, or run: ${discard}`,
      });
    }
    const original = this.original(origin);
    if (original && hasSamePartitioning(origin, original)) return original;
    const message = `the partitions of the shadow ${name} cannot be read: ${describeDrift(origin, original)}`;
    throw new HiveletError('semantic', message, { hint: `run: ${discard}` });
  }

  private located(written: Location, name: string): Location {
    const location = localForm(written, name);
    this.noteFolder(location, name);
    return location;
  }

  private ledger(): Ledger {
    const ledger = readLedger(this.warehouse);
    if (!this.isForeign(ledger)) return ledger;
    const message = `the warehouse in ${this.warehouse.root} holds shadows of another metastore, ${ledger.metastore.join(',')}`;
    throw new HiveletError('semantic', message, {
      hint: 'name another folder with --warehouse, or run: hivelet shadows discard --all',
    });
  }

  private ask<T>(question: readonly unknown[], fetch: (remote: RemoteCatalog) => T): T | undefined {
    if (!this.remote) return undefined;
    const key = JSON.stringify(question);
    if (!this.answers.has(key)) this.answers.set(key, fetch(this.remote));
    return this.answers.get(key) as T;
  }

  private tellOnce(message: string): void {
    if (!this.told.has(message) && this.warehouse.listsFiles) this.notice(message);
    this.told.add(message);
  }
}

export function isHiddenBy({ hiddenDatabases, hiddenTables }: Ledger, name: TableName): boolean {
  return hiddenDatabases.has(name.database) || hiddenTables.has(fullName(name));
}

function showsIn({ partitions, partitionColumns, origin }: TableOrView): (values: readonly string[]) => boolean {
  const held = [...partitions, ...(origin?.fetched ?? [])].map(({ values }) => values);
  const nameOf = (values: readonly string[]): string => partitionName(partitionColumns, values);
  const names = new Set([...held, ...(origin?.droppedPartitions ?? [])].map(nameOf));
  return (values) => names.size === 0 || !names.has(nameOf(values));
}

/** A relative location would mean a folder of the warehouse, so a table that has no proper one gets one that leads nowhere. */
function localForm(location: Location, name: string): Location {
  const plain = withoutEndingSlash(location.replace(FILE_URI, ''));
  return isAbsolute(plain) || plain.includes(':/') ? plain : `unknown:/${name}`;
}
