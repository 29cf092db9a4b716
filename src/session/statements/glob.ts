import type { MergedFiles } from '../../catalog';
import type { FileSystem } from '../../storage';
import { GLOB_CHARACTER } from '../../storage/listing';
import { MountedFileSystem } from '../../storage/mounted';
import { exists, type Paths } from '../../storage/paths';

/** The files and folders that a path with `*`, `?`, `[]` or `{}` in it stands for, sorted. */
export function expandPath(text: string, paths: Paths): Promise<string[]> {
  const path = paths.resolve(text);
  return exists(path) ? Promise.resolve([path]) : matchesOf(path, new MountedFileSystem(paths));
}

/** As `expandPath`, for production's files in a shadow run. It gives their paths in the mirror. */
export function expandMerged(files: MergedFiles): Promise<string[]> {
  return files.stat(files.path) ? Promise.resolve([files.path]) : matchesOf(files.path, files);
}

async function matchesOf(path: string, files: FileSystem): Promise<string[]> {
  const first = path.search(GLOB_CHARACTER);
  if (first < 0) return [];
  const cut = path.lastIndexOf('/', first) + 1;
  const { matchGlob } = await import('../../storage/glob');
  // To Hadoop, two stars are no more than one.
  return matchGlob(files, path.slice(0, cut), path.slice(cut).replace(/\*+/g, '*'));
}
