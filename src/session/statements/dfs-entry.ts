// The files that `dfs` works on. Where a path is production's, a command sees production's files and the local ones
// together, writes to the twin in the warehouse, and only hides what it deletes.
import { dirname, join } from 'node:path';
import type { Catalog, MergedFiles } from '../../catalog';
import { HiveletError } from '../../errors';
import { type FileStatus, type ListedFile, localFileSystem } from '../../storage';
import { expandMerged, expandPath } from './glob';

/** A file or a folder, which need not exist. */
export class DfsEntry {
  private constructor(
    private readonly catalog: Catalog,
    /** For one of production's, this is the path of its twin. */
    readonly path: string,
    /** What the output calls it. */
    readonly shown: string,
    private readonly merged?: MergedFiles,
  ) {}

  /** `isLocal` says that the command takes this path to be on this machine, and so no part of production. */
  static at(text: string, catalog: Catalog, isLocal: boolean): DfsEntry {
    const merged = isLocal ? undefined : catalog.productionFiles(text);
    return new DfsEntry(catalog, merged?.path ?? catalog.paths.resolve(text), text, merged);
  }

  get isProduction(): boolean {
    return this.merged !== undefined;
  }

  /** Whether it is on a file system that cannot be looked at from here, such as HDFS with no mount. */
  get isUnseen(): boolean {
    return this.merged?.isUnseen(this.path) ?? false;
  }

  get status(): FileStatus | undefined {
    return (this.merged ?? localFileSystem).stat(this.path);
  }

  /** A command may write where it cannot look, and then takes the place to be free. */
  get kindAsTarget(): FileStatus['kind'] | undefined {
    return this.isUnseen ? localFileSystem.stat(this.path)?.kind : this.status?.kind;
  }

  get isFolder(): boolean {
    return this.status?.kind === 'folder';
  }

  /** Where its bytes are. */
  get realPath(): string {
    return this.status?.path ?? this.path;
  }

  /** What it stands for, if it is taken as a glob. */
  async matches(): Promise<DfsEntry[]> {
    const { catalog, merged } = this;
    const paths = await (merged ? expandMerged(merged) : expandPath(this.shown, catalog.paths));
    return paths.map((path) => {
      const shown = merged?.locationOf(path) ?? catalog.paths.layer?.original(path) ?? path;
      return path === this.path ? this : new DfsEntry(catalog, path, shown, merged);
    });
  }

  child(name: string): DfsEntry {
    const path = join(this.path, name);
    const shown = `${this.shown.replace(/\/$/, '')}/${name}`;
    return new DfsEntry(this.catalog, this.catalog.paths.layer?.enter(path) ?? path, shown, this.merged);
  }

  children(): DfsEntry[] {
    return (this.merged ?? localFileSystem).list(this.catalog.paths.check(this.path)).map((name) => this.child(name));
  }

  /** The file, to be read. A link is followed, so where it leads is checked. */
  file(): ListedFile {
    const status = this.status;
    if (status?.kind !== 'file') throw new HiveletError('io', `${this.shown} is not a file`);
    const path = status.path ?? this.catalog.paths.check(this.path);
    return { path, name: this.shown, size: status.size, remote: status.remote };
  }

  /** Refuses a path that no command may change. */
  checkWritable(): void {
    const { catalog, path } = this;
    catalog.checkOutsideCatalog(catalog.paths.check(path));
    if (!this.merged) catalog.refuseProduction(path);
  }

  /** Call it just before a file or a folder is made here. It gives the path to write to. */
  claim(): string {
    const { catalog, path } = this;
    this.checkWritable();
    if (this.merged) {
      // Production's file would otherwise be read beside the one that replaces it.
      const isReplacing = this.kindAsTarget === 'file';
      catalog.change((transaction) => {
        transaction.claim(path);
        if (isReplacing) transaction.remove(path);
      });
      localFileSystem.makeFolder(dirname(path), { parents: true });
    } else if (catalog.paths.layer && !this.isFolder) {
      // Under a layer a file may be a link to a real one, which a write in place would reach.
      localFileSystem.remove(path);
    }
    return path;
  }

  checkRemovable(): void {
    this.checkWritable();
    this.catalog.guard(this.path);
  }

  remove(): void {
    if (this.merged) this.catalog.reclaim((transaction) => transaction.remove(this.path));
    else localFileSystem.remove(this.path);
  }
}
