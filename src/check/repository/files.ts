import { dirname, join, relative, resolve } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { localFileSystem } from '../../storage';

const SCRIPT = /\.(hql|sql|q|ddl|sh)$/i;
/** A test has a warehouse of its own, and may hold errors on purpose. */
const TEST = /\.test\.hql$/i;
const NEVER_SEARCHED = ['.git', 'node_modules'];

/** Patterns as in `.gitignore`, and the folder that they count from. */
interface Exclusion {
  readonly folder: string;
  readonly patterns: Ignore;
}

export const isFolder = (path: string): boolean => localFileSystem.stat(resolve(path))?.kind === 'folder';

/** The scripts under each folder, with `2.sql` before `10.sql`. Any other path is taken as it is. */
export function findScripts(paths: readonly string[], excluded: readonly string[] = []): string[] {
  const own = { folder: process.cwd(), patterns: ignore().add(excluded) };
  const visited = new Set<string>();
  const { compare } = new Intl.Collator('en', { numeric: true });
  const search = (folder: string, outer: readonly Exclusion[]): string[] => {
    // A link may lead back to a folder above it.
    const identity = localFileSystem.stat(resolve(folder))?.identity ?? folder;
    if (visited.has(identity)) return [];
    visited.add(identity);
    const exclusions = [...outer, ...gitignoreOf(resolve(folder))];
    const names = localFileSystem.list(resolve(folder)).filter((name) => !NEVER_SEARCHED.includes(name));
    return names.sort(compare).flatMap((name) => {
      const path = join(folder, name);
      const kind = localFileSystem.stat(resolve(path))?.kind;
      const isWanted = kind === 'folder' || (kind === 'file' && SCRIPT.test(name) && !TEST.test(name));
      if (!isWanted || isExcluded(path, kind === 'folder', [...exclusions, own])) return [];
      return kind === 'folder' ? search(path, exclusions) : [path];
    });
  };
  return [...new Set(paths.flatMap((path) => (isFolder(path) ? search(path, gitignoresAbove(resolve(path))) : path)))];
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
