import { dirname, join, posix, relative } from 'node:path';
import { refuseTransactional } from '../../storage/listing';
import { MountedFileSystem } from '../../storage/mounted';
import { contains, type Paths } from '../../storage/paths';
import { type DataFile, dataFiles } from '../listing';
import type { Location } from '../model';
import type { Warehouse } from '../warehouse';
import { type Ledger, type MirrorEntry, readLedger } from './ledger';

/** No table's or database's folder can have this name. */
const MIRROR_FOLDER = 'shadow.files';

/** A location of production that a statement has asked for, and the shadow that a write to it belongs to. */
interface Use {
  readonly location: Location;
  readonly owner: string;
}

/**
 * The local twins of production's folders. `s3a://lake/sales/day=1` has the key `s3/lake/sales/day=1`, which is the
 * path of its twin in the mirror's folder. A twin is made by the first write to it.
 */
export class Mirror {
  readonly root: string;
  /** Production's files. It remembers what it has listed in S3, and so lasts for one statement. */
  view: MountedFileSystem;
  /** By key. A transaction knows only paths, so this is how they are traced back. */
  private readonly uses = new Map<string, Use>();
  /** The key for each folder of production that has been listed, by the path that it was listed under. */
  private readonly listed = new Map<string, string>();

  constructor(
    private readonly warehouse: Warehouse,
    private readonly paths: Paths,
  ) {
    this.root = join(warehouse.root, MIRROR_FOLDER);
    this.view = new MountedFileSystem(paths);
  }

  forgetListings(): void {
    this.view = new MountedFileSystem(this.paths);
  }

  /** Where a statement must write in place of `location`. */
  twinOf(location: Location, owner: string): string {
    const key = mirrorKey(location);
    this.uses.set(key, { location, owner });
    return this.paths.check(this.pathOf(key));
  }

  pathOf(key: string): string {
    return join(this.root, key);
  }

  holds(path: string): boolean {
    return contains(this.root, path);
  }

  /** The key of a path in the mirror, or of a file that was listed in production. Any other path has none. */
  keyAt(path: string): string | undefined {
    if (this.holds(path)) return relative(this.root, path);
    const [folder, key] = nearest(this.listed, path) ?? [];
    return folder === undefined ? undefined : key + path.slice(folder.length);
  }

  /** What a statement meant by a key that it got from `twinOf`, or by one under that. */
  useOf(key: string): Use {
    const found = nearest(this.uses, key);
    if (!found) throw new Error(`the mirror has not handed out ${key}`);
    const [above, { location, owner }] = found;
    return { location: location + key.slice(above.length), owner };
  }

  /** Where the files of production are that show at a location, if any still do. */
  sourceOf(location: Location, { entries }: Ledger = readLedger(this.warehouse)): Location | undefined {
    const key = mirrorKey(location);
    const [above, entry] = nearest(entries, key) ?? [];
    if (above === undefined) return location;
    const source = entry?.source && entry.source + key.slice(above.length);
    // The caller's spelling is kept, since a mount may name `s3a://` and not `s3://`.
    return source && mirrorKey(source) === key ? location : source;
  }

  /** Production's files that still show at a location. `open` gives the path of a source, or refuses to. */
  inheritedFiles(location: Location, ledger: Ledger, open: (source: Location) => string | undefined): DataFile[] {
    const key = mirrorKey(location);
    const arrivals = renamedEntries(ledger).filter(([inner]) => inner.startsWith(`${key}/`));
    return [location, ...arrivals.map(([inner]) => location + inner.slice(key.length))].flatMap((place) => {
      const source = this.sourceOf(place, ledger);
      const folder = source && open(source);
      if (!source || !folder) return [];
      this.listed.set(folder, mirrorKey(place));
      const stillShows = ({ path }: DataFile): boolean => {
        const rest = path.slice(folder.length);
        return mirrorKey(this.sourceOf(place + rest, ledger) ?? '') === mirrorKey(source + rest);
      };
      const files = this.productionFiles(folder);
      return ledger.entries.size === 0 ? files : files.filter(stillShows);
    });
  }

  productionFiles(folder: string): DataFile[] {
    const files = dataFiles(folder, this.paths, this.view);
    for (const { path } of files) refuseTransactional(folder, path);
    return files;
  }
}

/** Hadoop's three schemes for S3 name the same objects. A step that could lead out of the mirror is escaped. */
export function mirrorKey(location: Location): string {
  const [, scheme = 'file', host = '', path] = /^(?:([a-z][\w+.-]+):(?:\/\/([^/]*))?)?(.*)$/is.exec(location) ?? [];
  const steps = [scheme.toLowerCase().replace(/^s3[an]$/, 's3'), host.replace(/.*@/, ''), ...path.split('/')];
  return posix.join(...steps.map((step) => (/^\.\.?$/.test(step) ? step.replaceAll('.', '%2E') : step)));
}

/** Whether a key is `folder`, or lies under it. */
export const isWithin = (folder: string, key: string): boolean => key === folder || key.startsWith(`${folder}/`);

export const overlaps = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);

/** The entry for a path, or else for the closest folder above it. */
export function nearest<T>(entries: ReadonlyMap<string, T>, path: string): readonly [string, T] | undefined {
  for (let above = path; entries.size > 0; above = dirname(above)) {
    const entry = entries.get(above);
    if (entry !== undefined) return [above, entry];
    if (above === dirname(above)) break;
  }
  return undefined;
}

type Entries = readonly (readonly [key: string, entry: MirrorEntry])[];
const renamedByLedger = new WeakMap<Ledger, Entries>();

/** The few entries that show production's files from another place, since their folder was renamed here. */
function renamedEntries(ledger: Ledger): Entries {
  const renamed =
    renamedByLedger.get(ledger) ??
    [...ledger.entries].filter(([key, { source }]) => source && mirrorKey(source) !== key);
  renamedByLedger.set(ledger, renamed);
  return renamed;
}
