import { availableParallelism, tmpdir, totalmem, userInfo } from 'node:os';
import { resolve } from 'node:path';
import { Catalog, type RemoteCatalog, type Table, type TemporaryTables, Warehouse } from '../catalog';
import { Engine } from '../exec/engine';
import { loadPlugins } from '../functions/plugin';
import { openMetastore } from '../metastore';
import { parseType } from '../parser';
import { withCurrentColumns } from '../sources/own-schema';
import type { Paths } from '../storage/paths';
import type { Hook } from './hooks';

export interface HostOptions {
  /** The folder where tables live. Without one they are thrown away at the end. */
  readonly warehouse?: string;
  /** The budget in bytes, for all running statements together. By default a quarter of what the machine or cgroup has. */
  readonly memory?: number;
  /** How many threads may run statements. By default there is one for each core. */
  readonly threads?: number;
  readonly spillDirectory?: string;
  /** JavaScript modules of functions and hooks. */
  readonly plugins?: readonly string[];
  readonly hooks?: readonly Hook[];
  /** Hive's `hive.metastore.*` settings for production's metastore, whose tables then show beneath the warehouse's. */
  readonly metastoreSettings?: ReadonlyMap<string, string>;
  /**
   * Statements are planned and not run, and changes to the catalog are kept in memory. The planner sees only the
   * `catalog`, or the sizes of the tables' `files` too.
   */
  readonly dry?: 'catalog' | 'files';
}

/** What the sessions of one process share: the threads, the memory budget, the warehouse and the plugins. */
export class Host {
  private readonly catalogs = new Set<Catalog>();

  private constructor(
    readonly engine: Engine,
    private readonly warehouse: Warehouse,
    readonly plugins: readonly string[],
    readonly hooks: readonly Hook[],
    readonly remote: RemoteCatalog | undefined,
    private readonly ownsEngine = true,
  ) {
    process.on('exit', this.removeFiles);
  }

  static async open(options: HostOptions): Promise<Host> {
    const remote = options.metastoreSettings && openMetastore(options.metastoreSettings, processUser());
    const paths = (options.plugins ?? []).map((path) => resolve(path));
    const plugins = await loadPlugins(paths, parseType);
    const engine = new Engine({
      memory: options.memory ?? defaultMemory(),
      threads: options.threads ?? availableParallelism(),
      spillDirectory: resolve(options.spillDirectory ?? tmpdir()),
      runsPlugins: paths.length > 0,
    });
    const warehouse = new Warehouse({
      folder: options.warehouse,
      dry: options.dry !== undefined,
      listsFiles: options.dry !== 'catalog',
    });
    const hooks = [...(options.hooks ?? []), ...plugins.flatMap((plugin) => plugin.hooks)];
    return new Host(engine, warehouse, paths, hooks, remote);
  }

  /** A host with a throw-away warehouse of its own, that borrows all else from this one. */
  withFreshWarehouse(): Host {
    return new Host(this.engine, new Warehouse({}), this.plugins, this.hooks, this.remote, false);
  }

  get warehouseFolder(): string {
    return this.warehouse.root;
  }

  openCatalog(paths: Paths, temporaryTables?: TemporaryTables): Catalog {
    const refresh = (table: Table): Table => withCurrentColumns(table, paths);
    const catalog = new Catalog(this.warehouse, paths, { borrowed: temporaryTables, refresh, remote: this.remote });
    this.catalogs.add(catalog);
    return catalog;
  }

  closeCatalog(catalog: Catalog): void {
    this.catalogs.delete(catalog);
    catalog.close();
  }

  async close(): Promise<void> {
    process.off('exit', this.removeFiles);
    if (this.ownsEngine) await this.engine.close();
    if (this.ownsEngine) this.remote?.close();
    this.removeFiles();
  }

  private readonly removeFiles = (): void => {
    for (const catalog of this.catalogs) this.closeCatalog(catalog);
    this.warehouse.close();
  };
}

export function defaultMemory(): number {
  return Math.floor(Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 4);
}

export function processUser(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return process.env.USER ?? 'anonymous';
  }
}
