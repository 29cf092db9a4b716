// Most writes of a shadow run go to a twin, and so cannot reach production. The rest are made where they were aimed: those
// in the warehouse, and those to a path that a statement calls LOCAL. If production's files are on this machine too, such
// a path may be among them.
import { isAbsolute } from 'node:path';
import { HiveletError, unlessRefused } from '../../errors';
import { contains, type Paths, realPath } from '../../storage/paths';
import { fullName } from '../model';
import type { Warehouse } from '../warehouse';
import { storedTables } from './inventory';
import type { Production } from './production';

/** Each costs a round trip. A metastore with more is a cluster's, whose files are not on this machine. */
const MAX_SURVEYED_DATABASES = 100;

export class ProductionGuard {
  private hasSurveyed = false;
  /** By location. A commit asks about each of its files, and following links is slow. */
  private readonly realFolders = new Map<string, string>();

  constructor(
    private readonly production: Production,
    private readonly warehouse: Warehouse,
    private readonly paths: Paths,
  ) {}

  /** Refuses a path that is in one of production's folders, or holds one. */
  refuseOverlap(path: string): void {
    const real = realPath(path);
    const isInWarehouse = contains(realPath(this.warehouse.root), real);
    const refuseIn = (location: string, reason: (folder: string) => string): void => {
      const folder = this.realFolder(location);
      if (!contains(folder, real) && !contains(real, folder)) return;
      throw new HiveletError('permission', `refusing to change ${path}: ${reason(folder)}`, {
        hint: isInWarehouse ? 'name another folder with --warehouse' : 'name another folder',
      });
    };
    // A mount may well be of the working folder, and so hold the warehouse.
    if (!isInWarehouse) {
      for (const [uri] of this.paths.mounts) refuseIn(uri, (folder) => `${folder} stands for production's ${uri}`);
      this.survey();
    }
    for (const [location, name] of this.production.folders) {
      refuseIn(location, (folder) => `production keeps ${name} in ${folder}`);
    }
  }

  private realFolder(location: string): string {
    const folder = this.realFolders.get(location) ?? realPath(this.paths.absolute(location));
    this.realFolders.set(location, folder);
    return folder;
  }

  /**
   * Learns the folders of tables that no statement has named. To fetch every table of a large metastore would take too
   * long, so only the tables that have shadows, and the databases that are themselves on this machine, are searched.
   */
  private survey(): void {
    const { production } = this;
    if (this.hasSurveyed) return;
    for (const { origin } of storedTables(this.warehouse))
      if (origin?.location) production.noteFolder(origin.location, fullName(origin));
    const databases = production.databaseNames();
    // A user may well be denied some databases, and a table may be broken. That is no reason to refuse every write.
    for (const database of databases.length > MAX_SURVEYED_DATABASES ? [] : databases) {
      if (!isAbsolute(unlessRefused(() => production.originalDatabase(database))?.location ?? '')) continue;
      for (const name of unlessRefused(() => production.tableNames(database)) ?? []) {
        unlessRefused(() => production.original({ database, name }));
      }
    }
    this.hasSurveyed = true;
  }
}
