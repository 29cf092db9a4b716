import { GLOB_CHARACTER } from '../../storage/listing';
import { MountedFileSystem } from '../../storage/mounted';
import { exists, type Paths } from '../../storage/paths';

/** The files and folders that a path with `*`, `?`, `[]` or `{}` in it stands for, sorted. */
export async function expandPath(text: string, paths: Paths): Promise<string[]> {
  const path = paths.resolve(text);
  if (exists(path)) return [path];
  const first = path.search(GLOB_CHARACTER);
  if (first < 0) return [];
  const cut = path.lastIndexOf('/', first) + 1;
  const { matchGlob } = await import('../../storage/glob');
  // To Hadoop, two stars are no more than one.
  return matchGlob(new MountedFileSystem(paths), path.slice(0, cut), path.slice(cut).replace(/\*+/g, '*'));
}
