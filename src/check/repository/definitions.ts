import type { Catalog, TableName, TableOrView } from '../../catalog';
import type { Mention } from './mentions';
import { isStandIn } from './placeholders';

/** What is known of a table: its record, that it does not exist, or that it exists with columns that nobody knows. */
export type KnownTable = TableOrView | 'absent' | 'unknown';

export function splitName(table: string): TableName {
  const dot = table.indexOf('.');
  return { database: table.slice(0, dot), name: table.slice(dot + 1) };
}

/**
 * The tables of a repository. A job sees its own definition of a table if it has made one, and otherwise the latest.
 * So two jobs may each have a `tmp`, and a job that drops a table takes it from no other.
 */
export class Definitions {
  private readonly latest = new Map<string, KnownTable>();
  private readonly byBareName = new Map<string, Set<string>>();
  /** The tables with a column whose type is a guess. */
  readonly vague = new Set<string>();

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
  show({ table, role }: Mention, own: ReadonlyMap<string, KnownTable>): KnownTable {
    if (!this.latest.has(table)) this.latest.set(table, this.stored(table));
    const seen = own.get(table) ?? (role === 'create' ? 'absent' : (this.latest.get(table) as KnownTable));
    this.store(table, seen);
    return seen;
  }

  /** Records what a job's statement has made of the table. */
  settle(table: string, hasSucceeded: boolean, own: Map<string, KnownTable>): void {
    const stored = this.stored(table);
    const definition = hasSucceeded || stored !== 'absent' ? stored : 'unknown';
    own.set(table, definition);
    const latest = this.latest.get(table) ?? 'absent';
    if (typeof definition === 'object' || latest === 'absent') this.latest.set(table, definition);
    // Other jobs' views may read it.
    else this.store(table, latest);
  }

  markUnknown(table: string): void {
    this.latest.set(table, 'unknown');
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
