// A write layer lets statements change any path while the real files stay as they are.
//
// The layer is a scratch folder that mirrors the root folder. It starts empty, and grows along each path that is asked
// for: a folder on that path becomes a folder of the layer, and the entries in it become links to the real ones.
// Reading follows the links. Renaming or removing touches only the links, and a new file is made beside them.
import { join, relative, sep } from 'node:path';
import { GLOB_CHARACTER } from './listing';
import { localFileSystem } from './local';
import { contains, exists, type PathLayer, realPath } from './paths';

/** A folder of the layer that has only been passed through, and so lacks most of its links. */
interface PartialMirror {
  readonly real: string;
  /** The names that have had their link. One that is missing now was removed, and must not come back. */
  readonly linked: Set<string>;
}

export class WriteLayer implements PathLayer {
  private readonly partial = new Map<string, PartialMirror>();
  /** The real paths that have been handed out for writing. */
  private readonly entered = new Set<string>();

  /** `root` is made here. It lies in one of the `scratch` folders, which are the only ones that are really written. */
  constructor(
    private readonly root: string,
    private readonly scratch: readonly string[],
  ) {
    this.mirror(root, sep);
  }

  enter(path: string): string {
    const home = this.scratch.find((folder) => contains(folder, path));
    if (home === undefined) {
      const real = realPath(path);
      this.entered.add(real);
      return this.enter(join(this.root, relative(sep, real)));
    }
    // The warehouse is walked too, since a folder of links can be renamed into it.
    let reached = home;
    for (const name of relative(home, path).split(sep).filter(Boolean)) {
      this.link(reached, name);
      reached = join(reached, name);
      this.replaceFolderLink(reached);
    }
    this.complete(path);
    return path;
  }

  covers(path: string): boolean {
    if (this.scratch.some((folder) => contains(folder, path))) return true;
    if (this.entered.size === 0) return false;
    const wildcard = path.search(GLOB_CHARACTER);
    const real = realPath(wildcard < 0 ? path : path.slice(0, path.lastIndexOf(sep, wildcard) + 1));
    return [...this.entered].some((other) => contains(other, real) || contains(real, other));
  }

  original(path: string): string {
    return contains(this.root, path) ? join(sep, relative(this.root, path)) : path;
  }

  private mirror(folder: string, real: string): void {
    localFileSystem.makeFolder(folder);
    this.partial.set(folder, { real, linked: new Set() });
  }

  private link(folder: string, name: string): void {
    const mirror = this.partial.get(folder);
    if (!mirror || mirror.linked.has(name)) return;
    mirror.linked.add(name);
    const [real, link] = [join(mirror.real, name), join(folder, name)];
    if (exists(real) && !exists(link)) localFileSystem.symlink(real, link);
  }

  /** A write below a link to a folder would land in the real folder. */
  private replaceFolderLink(path: string): void {
    if (localFileSystem.stat(path)?.kind !== 'folder' || localFileSystem.details(path).isFolder) return;
    const real = realPath(path);
    localFileSystem.remove(path);
    this.mirror(path, real);
  }

  /** The caller may list, rename or remove the path, so nothing in it can be left for later. */
  private complete(path: string): void {
    for (const [folder, { real }] of this.partial) {
      if (!contains(path, folder)) continue;
      for (const name of localFileSystem.list(real)) this.link(folder, name);
      this.partial.delete(folder);
    }
  }
}
