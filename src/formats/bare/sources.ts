// Which files a path, a glob or a folder stands for.
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { didYouMean, HiveletError } from '../../errors';
import type { FileStatus, FileSystem } from '../../storage';
import { GLOB_CHARACTER, refuseTransactional, statOfEntry } from '../../storage/listing';

export interface SourceFile {
  readonly path: string;
  readonly name: string;
  readonly size: number;
  /** The `k=v` folders between the source and the file. */
  readonly folders: readonly (readonly [key: string, value: string | null])[];
}

const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';

/** Hadoop's rule: `_SUCCESS` and `.part.crc` are not data. */
const isHidden = (name: string): boolean => name.startsWith('_') || name.startsWith('.');

/** A name that exists is taken as it is, even if it could be read as a glob. */
export async function listSource(source: string, cwd: string, files: FileSystem): Promise<SourceFile[]> {
  const path = resolve(cwd, source);
  const isGlob = GLOB_CHARACTER.test(source) && !(await files.stat(path));
  const root = isGlob ? await fixedFolderOf(path, files) : path;
  const found = new Map<string, FileStatus>();
  for (const match of isGlob ? await matchesOf(root, relative(root, path), files) : [path]) {
    await collect(match, files, found, []);
  }
  if (found.size === 0) throw await noFiles(source, path, isGlob, files);
  return [...found].map(([file, { size }]) => {
    refuseTransactional(root, file);
    return {
      path: file,
      name: nameOf(file, isAbsolute(source), cwd),
      size,
      folders: partitionFolders(relative(root, file)),
    };
  });
}

function nameOf(file: string, absolute: boolean, cwd: string): string {
  const name = relative(cwd, file);
  return absolute && name.startsWith('..') ? file : name;
}

async function fixedFolderOf(pattern: string, files: FileSystem): Promise<string> {
  const parent = dirname(pattern);
  return GLOB_CHARACTER.test(parent) && !(await files.stat(parent)) ? fixedFolderOf(parent, files) : parent;
}

async function matchesOf(root: string, pattern: string, files: FileSystem): Promise<string[]> {
  const { matchGlob } = await import('../../storage/glob');
  const wantsHidden = pattern.split(sep).some(isHidden);
  return matchGlob(files, root, pattern, wantsHidden ? undefined : isHidden);
}

/** `ancestors` holds the identities of the folders above, so that a link back to one of them ends the walk. */
async function collect(
  path: string,
  files: FileSystem,
  found: Map<string, FileStatus>,
  ancestors: readonly string[],
): Promise<void> {
  const status = await statOfEntry(files, path);
  if (!status || ancestors.includes(status.identity)) return;
  if (status.kind === 'file') found.set(path, status);
  else if (status.kind === 'folder') {
    const names = (await files.list(path)).filter((name) => !isHidden(name));
    for (const name of names) await collect(join(path, name), files, found, [...ancestors, status.identity]);
  } else {
    const hint =
      status.kind === 'pipe' ? 'a pipe must be named by itself' : 'pipe it into hivelet, and select FROM stdin';
    throw new HiveletError('io', `${path} is a pipe or a device, not a file`, { hint });
  }
}

async function noFiles(source: string, path: string, isGlob: boolean, files: FileSystem): Promise<HiveletError> {
  if (isGlob) return new HiveletError('io', `no file matches ${source}`);
  if (await files.stat(path)) return new HiveletError('io', `the folder ${source} has no data files`);
  return new HiveletError('io', `cannot read ${source}: no such file or folder`, {
    hint: didYouMean(basename(path), await files.list(dirname(path))),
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
