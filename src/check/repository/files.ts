import { dirname, join, relative, resolve, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { HiveletError } from '../../errors';
import { localFileSystem } from '../../storage';

const SCRIPT = /\.(hql|sql|q|ddl|sh|bash|ksh)$/i;
/** A test has a warehouse of its own, and may hold errors on purpose. */
const TEST = /\.test\.hql$/i;
const NEVER_SEARCHED = ['.git', 'node_modules'];

/** Patterns as in `.gitignore`, and the folder that they count from. */
interface Exclusion {
  readonly folder: string;
  readonly patterns: Ignore;
}

export interface ExcludedPaths {
  /** Patterns as in `.gitignore`. */
  readonly exclude?: readonly string[];
  /** The folder that they count from. */
  readonly excludeFrom?: string;
}

export const isFolder = (path: string): boolean => localFileSystem.stat(resolve(path))?.kind === 'folder';

/** The scripts under each folder, with `2.sql` before `10.sql`. Any other path is taken as it is. */
export function findScripts(
  paths: readonly string[],
  { exclude = [], excludeFrom = '.' }: ExcludedPaths = {},
): string[] {
  const own = { folder: resolve(excludeFrom), patterns: ignore().add(exclude) };
  const visited = new Set<string>();
  // A link may lead to a script that has been found already, or back to a folder above it.
  const isFirstVisit = (path: string): boolean => {
    const identity = localFileSystem.stat(resolve(path))?.identity ?? path;
    return !visited.has(identity) && Boolean(visited.add(identity));
  };
  const { compare } = new Intl.Collator('en', { numeric: true });
  const search = (folder: string, outer: readonly Exclusion[]): string[] => {
    if (!isFirstVisit(folder)) return [];
    const exclusions = [...outer, ...gitignoreOf(resolve(folder))];
    const names = localFileSystem.list(resolve(folder)).filter((name) => !NEVER_SEARCHED.includes(name));
    return names.sort(compare).flatMap((name) => {
      const path = join(folder, name);
      const kind = kindOfEntry(path);
      const isWanted = kind === 'folder' || (kind === 'file' && SCRIPT.test(name) && !TEST.test(name));
      if (!isWanted || isExcluded(path, kind === 'folder', [...exclusions, own])) return [];
      if (kind === 'folder') return search(path, exclusions);
      return isFirstVisit(path) ? [path] : [];
    });
  };
  return [...new Set(paths.flatMap((path) => (isFolder(path) ? search(path, gitignoresAbove(resolve(path))) : path)))];
}

/** A link that leads nowhere, or round in a circle, has no kind. */
function kindOfEntry(path: string): string | undefined {
  try {
    return localFileSystem.stat(resolve(path))?.kind;
  } catch (error) {
    if (error instanceof HiveletError) return undefined;
    throw error;
  }
}

/** Of the repository's scripts, the one that a path on the cluster most likely means: it has the longest end in common. */
export function scriptMeantBy(written: string, from: string, scripts: readonly string[]): string | undefined {
  const names = written.split('/');
  for (let first = 0; first < names.length; first++) {
    const ending = sep + names.slice(first).join(sep);
    const matches = scripts.filter((path) => path.endsWith(ending));
    if (matches.length === 1) return matches[0];
    if (matches.length > 1) return matches.find((path) => path === dirname(from) + ending);
  }
  return undefined;
}

function gitignoreOf(folder: string): Exclusion[] {
  const path = join(folder, '.gitignore');
  if (localFileSystem.stat(path)?.kind !== 'file') return [];
  return [{ folder, patterns: ignore({ ignorecase: false }).add(localFileSystem.readAll(path).toString()) }];
}

/** Those between the root of the Git repository and this folder. One that excludes the folder itself is overruled. */
function gitignoresAbove(start: string): Exclusion[] {
  const found: Exclusion[] = [];
  for (let folder = start; !localFileSystem.stat(join(folder, '.git')); folder = dirname(folder)) {
    if (folder === dirname(folder)) return [];
    found.unshift(...gitignoreOf(dirname(folder)));
  }
  return found.filter((exclusion) => !isExcluded(start, true, [exclusion]));
}

/** As in Git, the last pattern that matches decides. */
function isExcluded(path: string, asFolder: boolean, exclusions: readonly Exclusion[]): boolean {
  return exclusions.reduce((excluded, { folder, patterns }) => {
    const inner = relative(folder, resolve(path));
    if (!ignore.isPathValid(inner)) return excluded;
    const { ignored, unignored } = patterns.test(asFolder ? `${inner}/` : inner);
    return ignored || (excluded && !unignored);
  }, false);
}
