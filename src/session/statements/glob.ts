import { exists, type Paths } from '../../catalog';

/** The files and folders that a path with `*`, `?`, `[]` or `{}` in it stands for, sorted. */
export async function expandPath(text: string, paths: Paths): Promise<string[]> {
  const path = paths.resolve(text);
  if (exists(path)) return [path];
  const first = path.search(/[*?[{]/);
  if (first < 0) return [];
  const cut = path.lastIndexOf('/', first) + 1;
  const { glob } = await import('tinyglobby');
  const options = { cwd: path.slice(0, cut), absolute: true, onlyFiles: false, expandDirectories: false };
  // To Hadoop, two stars are no more than one, and parentheses are plain text.
  const matches = await glob(path.slice(cut).replace(/\*+/g, '*').replace(/[()!]/g, '\\$&'), options);
  return matches.map((match) => paths.check(match.replace(/\/$/, ''))).sort();
}
