import { sep } from 'node:path';
import type { Catalog, TableName, TableOrView } from '../../catalog';
import type { Mention } from './mentions';
import { isStandIn } from './placeholders';

/** What is known of a table: its record, that it does not exist, or that it exists with columns that nobody knows. */
export type KnownTable = TableOrView | 'absent' | 'unknown';

/** A job, as far as its view of the tables goes. */
export interface Viewpoint {
  readonly folder: string;
  /** The tables that it has created, altered or dropped. */
  readonly own: Map<string, KnownTable>;
}

/** What the jobs of one folder have made of a table. */
interface Version {
  readonly folder: string;
  definition: KnownTable;
}

export function splitName(table: string): TableName {
  const dot = table.indexOf('.');
  return { database: table.slice(0, dot), name: table.slice(dot + 1) };
}

/**
 * The tables of a repository. A job sees its own definition of a table if it has made one, and otherwise that of the
 * nearest folder. So two jobs may each have a `tmp`, two projects may each have `orders`, and a job that drops a table
 * takes it from no other.
 */
export class Definitions {
  /** The latest comes last. */
  private readonly versions = new Map<string, Version[]>();
  private readonly inWarehouse = new Map<string, KnownTable>();
  private readonly byBareName = new Map<string, Set<string>>();

  constructor(private readonly catalog: Catalog) {}

  /** Notes that some statement creates the table. */
  expect(table: string): void {
    const { name } = splitName(table);
    this.byBareName.set(name, (this.byBareName.get(name) ?? new Set<string>()).add(table));
  }

  /** The table that is meant. A database named by a placeholder may be any, if just one has such a table. */
  resolve(table: string): string {
    const { database, name } = splitName(table);
    const namesakes = this.byBareName.get(name);
    if (!namesakes || namesakes.has(table)) return table;
    const matches = [...namesakes].filter((other) => isStandIn(database) || isStandIn(splitName(other).database));
    return matches.length === 1 ? matches[0] : table;
  }

  /** Makes the catalog hold the table as a job should see it, and gives that. */
  show({ table, role }: Mention, { own, folder }: Viewpoint): KnownTable {
    if (!this.inWarehouse.has(table)) this.inWarehouse.set(table, this.stored(table));
    const seen = own.get(table) ?? (role === 'create' ? 'absent' : this.shared(table, folder));
    this.store(table, seen);
    return seen;
  }

  /** Records what a job's statement has made of a table that it creates, alters or drops. */
  settle({ table, role }: Mention, hasSucceeded: boolean, { own, folder }: Viewpoint): void {
    const stored = this.stored(table);
    const definition = hasSucceeded || stored !== 'absent' ? stored : 'unknown';
    own.set(table, definition);
    const versions = this.versions.get(table) ?? [];
    const altered = role === 'alter' ? this.nearest(table, folder) : undefined;
    if (typeof definition === 'object') {
      if (altered) altered.definition = definition;
      else this.versions.set(table, [...versions.filter((other) => other.folder !== folder), { folder, definition }]);
      return;
    }
    const isFirst = role === 'create' && !versions.some((other) => other.folder === folder);
    if (isFirst) this.versions.set(table, [{ folder, definition }, ...versions]);
    // Other jobs' views may read the table, so it stays in the catalog.
    this.store(table, this.shared(table, folder));
  }

  /** Makes a missing table stand as unknown, so that it is reported only once. */
  markUnknown(table: string, { own }: Viewpoint): void {
    (own.has(table) ? own : this.inWarehouse).set(table, 'unknown');
  }

  private shared(table: string, folder: string): KnownTable {
    return this.nearest(table, folder)?.definition ?? this.inWarehouse.get(table) ?? 'absent';
  }

  private nearest(table: string, folder: string): Version | undefined {
    const versions = this.versions.get(table) ?? [];
    if (versions.length <= 1) return versions[0];
    const names = [...folder.split(sep), sep];
    const closeness = versions.map((version) => {
      const others = [...version.folder.split(sep), sep];
      const parting = names.findIndex((name, i) => name !== others[i]);
      return parting < 0 ? names.length : parting;
    });
    return versions[closeness.lastIndexOf(Math.max(...closeness))];
  }

  private stored(table: string): KnownTable {
    return this.catalog.findPermanent(splitName(table)) ?? 'absent';
  }

  private store(table: string, wanted: KnownTable): void {
    const stored = this.stored(table);
    if (stored === wanted) return;
    if (typeof wanted === 'object') this.catalog.change((transaction) => transaction.put(wanted));
    else if (typeof stored === 'object') this.catalog.change((transaction) => transaction.drop(stored));
  }
}
