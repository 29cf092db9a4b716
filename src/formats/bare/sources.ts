// Which files a path, a glob or a folder stands for.
import { basename, dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { didYouMean, HiveletError } from '../../errors';
import type { FileStatus, FileSystem, ListedFile } from '../../storage';
import { entryPath, GLOB_CHARACTER, refuseTransactional, statOfEntry } from '../../storage/listing';
import { isS3Uri } from '../../storage/s3-uri';

export interface SourceFile extends ListedFile {
  /** The `k=v` folders between the source and the file. */
  readonly folders: readonly (readonly [key: string, value: string | null])[];
}

const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';

/** Hadoop's rule: `_SUCCESS` and `.part.crc` are not data. */
const isHidden = (name: string): boolean => name.startsWith('_') || name.startsWith('.');

/** A name that exists is taken as it is, even if it could be read as a glob. */
export async function listSource(source: string, cwd: string, files: FileSystem): Promise<SourceFile[]> {
  const path = isS3Uri(source) ? source : resolve(cwd, source);
  const isGlob = GLOB_CHARACTER.test(source) && !files.stat(path);
  const root = isGlob ? fixedFolderOf(path, files) : path;
  const found = new Map<string, FileStatus>();
  const matches = isGlob ? await matchesOf(root, relative(root, path), files) : [path];
  if (isS3Uri(path))
    files.listAhead?.(
      matches.filter((match) => files.stat(match)?.kind === 'folder'),
      'tree',
    );
  for (const match of matches) collect(match, files, found, []);
  if (found.size === 0) throw noFiles(source, path, isGlob, files);
  return [...found].map(([file, { size, remote, path: real = file }]) => {
    refuseTransactional(root, file);
    return {
      path: real,
      name: remote ? real : nameOf(real, isAbsolute(source), cwd),
      size,
      remote,
      folders: partitionFolders(relative(root, file)),
    };
  });
}

function nameOf(file: string, absolute: boolean, cwd: string): string {
  const name = relative(cwd, file);
  return absolute && name.startsWith('..') ? file : name;
}

function fixedFolderOf(pattern: string, files: FileSystem): string {
  const parent = dirname(pattern);
  return GLOB_CHARACTER.test(parent) && !files.stat(parent) ? fixedFolderOf(parent, files) : parent;
}

async function matchesOf(root: string, pattern: string, files: FileSystem): Promise<string[]> {
  const { matchGlob } = await import('../../storage/glob');
  const wantsHidden = pattern.split(sep).some(isHidden);
  return matchGlob(files, root, pattern, wantsHidden ? undefined : isHidden);
}

/** `ancestors` holds the identities of the folders above, so that a link back to one of them ends the walk. */
function collect(path: string, files: FileSystem, found: Map<string, FileStatus>, ancestors: readonly string[]): void {
  const status = statOfEntry(files, path);
  if (!status || ancestors.includes(status.identity)) return;
  if (status.kind === 'file') found.set(path, status);
  else if (status.kind === 'folder') {
    const names = files.list(path).filter((name) => !isHidden(name));
    for (const name of names) collect(entryPath(path, name), files, found, [...ancestors, status.identity]);
  } else {
    const hint =
      status.kind === 'pipe' ? 'a pipe must be named by itself' : 'pipe it into hivelet, and select FROM stdin';
    throw new HiveletError('io', `${path} is a pipe or a device, not a file`, { hint });
  }
}

function noFiles(source: string, path: string, isGlob: boolean, files: FileSystem): HiveletError {
  if (isGlob) return new HiveletError('io', `no file matches ${source}`);
  if (files.stat(path)) return new HiveletError('io', `the folder ${source} has no data files`);
  // A bucket's listing may be long, or forbidden.
  const neighbours = isS3Uri(path) ? [] : files.list(dirname(path));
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
