import { mkdirSync, readdirSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { onInterruption } from '../../errors/interruption';
import { contains, exists, unlessMissing } from '../../storage/paths';
import { isAbandoned, ownedName } from './owner';

/** Starts the name of a scratch folder outside the warehouse. The dot hides it from Hive too. */
export const SCRATCH_PREFIX = '.hivelet-';

/** One statement's scratch space: where new files wait for the commit, and where old ones are put aside. */
export class Staging {
  readonly name = ownedName();
  /** Each scratch folder, and the folder that it serves. The first is the warehouse's. */
  private readonly hosts: { readonly folder: string; readonly device: number; readonly scratch: string }[] = [];
  private count = 0;
  private kept = false;
  private forgetCleanup?: () => void;

  /** `prepare` makes the warehouse at `root` if need be, and gives the folder for all stagings in it. */
  constructor(
    private readonly root: string,
    private readonly prepare: () => string,
  ) {}

  /** A path that is not in use, from which one rename reaches into `folder`. */
  pathNear(folder: string): string {
    return join(this.open(folder), String(this.count++));
  }

  /** Makes an empty scratch folder, whose files can be moved into `folder` by one rename. */
  folderNear(folder: string): string {
    const path = this.pathNear(folder);
    mkdirSync(path);
    return path;
  }

  /** Whether the path is in this staging. */
  holds(path: string): boolean {
    return path.includes(this.name);
  }

  /** Leaves everything for the process that will finish the commit. */
  keep(): void {
    this.kept = true;
  }

  discard(): void {
    const [home] = this.hosts;
    if (home && !this.kept) removeStaging(home.scratch);
    this.hosts.length = 0;
    this.forgetCleanup?.();
  }

  private open(folder: string): string {
    if (this.hosts.length === 0) {
      this.forgetCleanup = onInterruption(() => this.discard());
      const home = join(this.prepare(), this.name);
      mkdirSync(home);
      this.hosts.push({ folder: this.root, device: statSync(home).dev, scratch: home });
    }
    let near = folder;
    while (!exists(near)) near = dirname(near);
    const device = statSync(near).dev;
    const host = this.hosts.find((known) => known.device === device && contains(known.folder, near));
    if (host) return host.scratch;
    // A rename cannot cross file systems. The link comes first, so that whoever clears up after us finds the folder.
    const outpost = join(near, SCRATCH_PREFIX + this.name);
    symlinkSync(outpost, join(this.hosts[0].scratch, `outpost-${this.count++}`));
    mkdirSync(outpost);
    this.hosts.push({ folder: near, device, scratch: outpost });
    return outpost;
  }
}

/** Removes what dead processes left. No journal may be pending, since it would refer to their files. */
export function sweepStagings(folder: string): void {
  for (const name of readdirSync(folder).filter(isAbandoned)) removeStaging(join(folder, name));
}

function removeStaging(home: string): void {
  try {
    const links = unlessMissing(() => readdirSync(home))?.filter((name) => name.startsWith('outpost-')) ?? [];
    for (const outpost of links.map((link) => readlinkSync(join(home, link)))) {
      if (basename(outpost) === SCRATCH_PREFIX + basename(home)) rmSync(outpost, { recursive: true, force: true });
    }
    rmSync(home, { recursive: true, force: true });
  } catch {
    // The statement's outcome is settled, and litter must not change it. A later sweep tries again.
  }
}
