// A shadow run reads production's tables and keeps every write in the local warehouse. It works as an overlay file
// system does, in two layers that know little of each other:
//
// - Names (`./production`). A name that the warehouse lacks is looked up in the remote catalog. Changing such a table
//   stores a local record, its shadow, which holds only the partitions that changed.
// - Files (`./mirror`). Each of production's folders has a twin in the warehouse, and statements are only ever given
//   the twin to write to. A read sees the files of both, less those of production that a statement has deleted.
//
// So statements need not know that they run on shadows. What they ask a transaction to delete is turned into notes in
// the ledger (`./amendment`, `./ledger`), which is committed with the rest. `./inventory` lists shadows, and
// `./discard` removes them. A write that has no twin, such as one to a LOCAL directory, must get past `./guard`.

import { HiveletError } from '../../errors';
import type { Paths } from '../../storage/paths';
import type { DataFile } from '../listing';
import { fullName, type Location, type Table, type TableName, type TableOrView } from '../model';
import { LEDGER_KEY } from '../records';
import type { RemoteCatalog } from '../remote';
import type { Transaction } from '../transaction';
import type { Warehouse } from '../warehouse';
import { Amendment } from './amendment';
import { ProductionGuard } from './guard';
import { isLocation, readLedger } from './ledger';
import { MergedFiles } from './merged';
import { Mirror, mirrorKey, overlaps } from './mirror';
import { Production } from './production';

export class Overlay {
  readonly production: Production;
  readonly mirror: Mirror;
  readonly guard: ProductionGuard;

  constructor(
    readonly warehouse: Warehouse,
    private readonly paths: Paths,
    remote: RemoteCatalog | undefined,
    notice: (message: string) => void,
  ) {
    this.production = new Production(warehouse, paths, remote, notice);
    this.mirror = new Mirror(warehouse, paths);
    this.guard = new ProductionGuard(this.production, warehouse, paths);
  }

  /** Production's table or view, to be read as it really is. */
  original(name: TableName): TableOrView {
    if (!this.production.remote) {
      const hint = 'name its catalog with --metastore';
      throw new HiveletError('usage', `production's ${fullName(name)} cannot be read without a metastore`, { hint });
    }
    const table = this.production.original(name);
    if (!table?.origin) throw new HiveletError('semantic', `production has no table named ${fullName(name)}`);
    return { ...table, origin: { ...table.origin, isOriginal: true } };
  }

  /** The files of production that a table still has in one of its folders. */
  inheritedFiles(table: Table, location: Location): DataFile[] {
    const open = (source: Location): string | undefined => this.open(table, source);
    if (!table.origin?.isOriginal) return this.mirror.inheritedFiles(location, readLedger(this.warehouse), open);
    const folder = open(location);
    return folder === undefined ? [] : this.mirror.productionFiles(folder);
  }

  /**
   * Makes a test of whether a statement has changed files at a location by their path, and not through their table.
   * There is none if no statement has.
   */
  changedByPath(): ((location: Location) => boolean) | undefined {
    const keys = [...readLedger(this.warehouse).entries].flatMap(([key, { owner }]) => (isLocation(owner) ? key : []));
    return keys.length === 0 ? undefined : (location) => keys.some((key) => overlaps(key, mirrorKey(location)));
  }

  merged(location: Location): MergedFiles {
    return new MergedFiles(location, this.mirror, readLedger(this.warehouse));
  }

  /** Has S3 list the folders of many locations at once, since each would otherwise wait for the one before. */
  listAhead(table: Table, locations: readonly Location[], depth: 'entries' | 'tree'): void {
    const sources = this.sourcesOf(table, locations).filter((source) => source !== undefined);
    if (table.origin?.unreadable === undefined) this.mirror.view.listAhead(sources, depth);
  }

  /** For each location, the path of the folder of production that still shows there, if one does. */
  inheritedFolders(table: Table, locations: readonly Location[]): (string | undefined)[] {
    return this.sourcesOf(table, locations).map((source) => {
      const path = source && this.open(table, source);
      return path && this.mirror.view.stat(path)?.kind === 'folder' ? path : undefined;
    });
  }

  private sourcesOf(table: Table, locations: readonly Location[]): readonly (Location | undefined)[] {
    const ledger = readLedger(this.warehouse);
    return table.origin?.isOriginal ? locations : locations.map((location) => this.mirror.sourceOf(location, ledger));
  }

  /** The path at which to list one of a table's folders in production. A dry run does without one that is out of reach. */
  private open(table: Table, source: Location): string | undefined {
    const { paths } = this;
    const isReachable = paths.canReach(source);
    const unreadable = table.origin?.unreadable;
    if (unreadable === undefined && isReachable) return paths.resolveForReading(source);
    if (unreadable === undefined && this.warehouse.dry) return undefined;
    const root = /^[^/]*(\/\/[^/]*|\/)/.exec(source)?.[0];
    if (unreadable !== undefined) throw readingRefused(table, unreadable);
    throw readingRefused(
      table,
      `its files are in ${source}, and no --mount stands for that`,
      `add --mount ${root}=DIR, or `,
    );
  }

  /**
   * Such a table as Delta Lake's keeps its partitions in a log of its own. The metastore lists few or none, so a scan
   * would meet no folder to refuse, and would give too few rows. A transactional table's are all listed.
   */
  refuseUnlisted(table: Table): void {
    const unreadable = table.origin?.unreadable;
    const isListed = table.properties.get('transactional')?.toLowerCase() === 'true';
    if (unreadable !== undefined && !isListed) throw readingRefused(table, unreadable);
  }

  /** Rewrites a transaction so that it leaves production alone. It gives what to tell the user after the commit. */
  amend(transaction: Transaction, refuseProduction: (path: string) => void): string[] {
    // Only a discard writes the ledger itself, and what that removes is local.
    if (transaction.records.has(LEDGER_KEY)) return [];
    return new Amendment(this, transaction, readLedger(this.warehouse), refuseProduction).apply();
  }
}

function readingRefused(table: Table, reason: string, remedy = ''): HiveletError {
  return new HiveletError('unsupported', `${fullName(table.origin ?? table)} cannot be read here: ${reason}`, {
    hint: `${remedy}run the statement on the cluster: hivelet --connect jdbc:hive2://HOST:10000/${table.database} …`,
  });
}
