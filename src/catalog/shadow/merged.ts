import { join } from 'node:path';
import {
  type FileStatus,
  type FileSystem,
  type ListedFile,
  localFileSystem,
  type OpenFile,
  openFile,
} from '../../storage';
import { GLOB_CHARACTER } from '../../storage/listing';
import { contains } from '../../storage/paths';
import type { Location } from '../model';
import type { Ledger } from './ledger';
import { type Mirror, mirrorKey, overlaps } from './mirror';

/**
 * What a location or a glob of production holds in a shadow run, for statements that name files and not a table: the
 * twin's files, and those of production that still show. Everything goes by its path in the mirror, and the status of
 * one of production's files says where that really is.
 */
export class MergedFiles implements FileSystem {
  /** The location or glob, as a path in the mirror. */
  readonly path: string;
  /** The part of the location before any wildcard, and its twin. */
  private readonly root: Location;
  private readonly twin: string;

  constructor(
    location: Location,
    private readonly mirror: Mirror,
    private readonly ledger: Ledger,
  ) {
    const wildcard = location.search(GLOB_CHARACTER);
    this.root = wildcard < 0 ? location : location.slice(0, location.lastIndexOf('/', wildcard)) || '/';
    this.twin = mirror.twinOf(this.root, this.root);
    // A key has no `..`, which after a wildcard could otherwise lead out of the mirror.
    this.path = this.twin + mirrorKey(location).slice(mirrorKey(this.root).length);
  }

  /** Whether anything here has been written or deleted. */
  get differs(): boolean {
    const key = mirrorKey(this.root);
    return [...this.ledger.entries.keys()].some((entry) => overlaps(entry, key));
  }

  /** Whether production's files would show at a path, but cannot be reached. */
  isUnseen(path: string): boolean {
    const source = this.sourceAt(path);
    return source !== undefined && !this.mirror.view.paths.canReach(source);
  }

  /** What a path in the mirror stands for. */
  locationOf(path: string): Location {
    return this.root + path.slice(this.twin.length);
  }

  stat(path: string): FileStatus | undefined {
    const local = localFileSystem.stat(path);
    const source = local ? undefined : this.sourceAt(path);
    if (source === undefined) return local;
    const status = this.mirror.view.stat(source);
    return status && { ...status, path: this.mirror.view.paths.resolveForReading(source) };
  }

  list(folder: string): string[] {
    const source = this.sourceAt(folder);
    const inherited = source === undefined ? [] : this.mirror.view.list(source);
    const shown = inherited.filter((name) => this.sourceAt(join(folder, name)) !== undefined);
    return [...new Set([...localFileSystem.list(folder), ...shown])].sort();
  }

  open(file: ListedFile): OpenFile {
    return openFile(file);
  }

  private sourceAt(path: string): Location | undefined {
    return contains(this.twin, path) ? this.mirror.sourceOf(this.locationOf(path), this.ledger) : undefined;
  }
}
