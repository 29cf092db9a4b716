// Which files a path, a glob or a folder stands for.
import { readdirSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { didYouMean, explainSystemError, HiveletError } from '../../errors';

export interface SourceFile {
  readonly path: string;
  readonly name: string;
  readonly size: number;
  /** The `k=v` folders between the source and the file. */
  readonly folders: readonly (readonly [key: string, value: string | null])[];
}

/** Throws if the file or folder may not be read. */
export type PathCheck = (path: string) => void;

const GLOB_CHARACTER = /[*?[{]/;
const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';

/** Hadoop's rule: `_SUCCESS` and `.part.crc` are not data. */
const isHidden = (name: string): boolean => name.startsWith('_') || name.startsWith('.');

/** A name that exists is taken as it is, even if it could be read as a glob. */
export async function listSource(source: string, cwd: string, check: PathCheck): Promise<SourceFile[]> {
  const path = resolve(cwd, source);
  try {
    const isGlob = GLOB_CHARACTER.test(source) && !statOf(path);
    const root = isGlob ? fixedFolderOf(path) : path;
    check(root);
    const matches = isGlob ? await matchGlob(root, relative(root, path)) : [path];
    const files = [...new Map(matches.flatMap((match) => filesAt(match, check, new Set())))];
    if (files.length === 0) throw noFiles(source, path, isGlob);
    return files.map(([file, { size }]) => ({
      path: file,
      name: nameOf(file, isAbsolute(source), cwd),
      size,
      folders: partitionFolders(relative(root, file)),
    }));
  } catch (error) {
    throw explainSystemError(error, `read ${source}`);
  }
}

function nameOf(file: string, absolute: boolean, cwd: string): string {
  const name = relative(cwd, file);
  return absolute && name.startsWith('..') ? file : name;
}

function statOf(path: string): Stats | undefined {
  if (path.includes('\0')) throw new HiveletError('io', 'a path cannot hold a NUL character');
  return statSync(path, { throwIfNoEntry: false });
}

function fixedFolderOf(pattern: string): string {
  const parent = dirname(pattern);
  return GLOB_CHARACTER.test(parent) && !statOf(parent) ? fixedFolderOf(parent) : parent;
}

async function matchGlob(root: string, pattern: string): Promise<string[]> {
  const { globSync } = await import('tinyglobby');
  const found = globSync(pattern.replace(/[()]/g, '\\$&'), { cwd: root, onlyFiles: false, expandDirectories: false });
  const wantsHidden = pattern.split(sep).some(isHidden);
  const shown = found.filter((match) => wantsHidden || !match.split('/').some(isHidden));
  return shown.sort().map((match) => resolve(root, match));
}

/** `ancestors` holds the folders above, by identity, so that a link back to one of them ends the walk. */
function filesAt(path: string, check: PathCheck, ancestors: ReadonlySet<string>): [string, Stats][] {
  check(path);
  const stats = statOf(path);
  if (!stats) return [];
  if (stats.isFile()) return [[path, stats]];
  if (!stats.isDirectory()) {
    throw new HiveletError('io', `${path} is a pipe or a device, not a file`, {
      hint: 'pipe it into hivelet, and select FROM stdin',
    });
  }
  const identity = `${stats.dev}:${stats.ino}`;
  if (ancestors.has(identity)) return [];
  const inside = new Set(ancestors).add(identity);
  const names = readdirSync(path).filter((name) => !isHidden(name));
  return names.sort().flatMap((name) => filesAt(join(path, name), check, inside));
}

function noFiles(source: string, path: string, isGlob: boolean): HiveletError {
  if (isGlob) return new HiveletError('io', `no file matches ${source}`);
  if (statOf(path)) return new HiveletError('io', `the folder ${source} has no data files`);
  const neighbours = statOf(dirname(path))?.isDirectory() ? readdirSync(dirname(path)) : [];
  return new HiveletError('io', `cannot read ${source}: no such file or folder`, {
    hint: didYouMean(basename(path), neighbours),
  });
}

function partitionFolders(file: string): SourceFile['folders'] {
  return file
    .split(sep)
    .slice(0, -1)
    .flatMap((folder) => {
      const equals = folder.indexOf('=');
      if (equals < 1) return [];
      const value = folder.slice(equals + 1);
      return [[unescaped(folder.slice(0, equals)), value === NULL_PARTITION ? null : unescaped(value)] as const];
    });
}

function unescaped(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (codes) => Buffer.from(codes.replaceAll('%', ''), 'hex').toString());
}
