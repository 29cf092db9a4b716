import { readdirSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { explainSystemError } from '../errors';
import { isHidden } from './names';
import { type Paths, unlessMissing } from './paths';

export interface DataFile {
  readonly path: string;
  readonly size: number;
  /** Differs between two files that have had the same path. */
  readonly identity: string;
}

export const identityOf = ({ ino, birthtimeMs }: Stats): string => `${ino}:${birthtimeMs}`;

/** The entries of a folder that are not hidden, by name. A missing folder has none, as in Hive. */
export function visibleEntries(folder: string): string[] {
  try {
    return (unlessMissing(() => readdirSync(folder)) ?? []).filter((name) => !isHidden(name)).sort();
  } catch (error) {
    throw explainSystemError(error, `list ${folder}`);
  }
}

/** The files that hold a folder's rows. Sub-folders count, since Hive writes them for a UNION. */
export function dataFiles(folder: string, paths: Paths): DataFile[] {
  return visibleEntries(folder).flatMap((name) => {
    const path = paths.check(join(folder, name));
    try {
      const stats = unlessMissing(() => statSync(path));
      if (stats?.isDirectory()) return dataFiles(path, paths);
      return stats?.isFile() ? [{ path, size: stats.size, identity: identityOf(stats) }] : [];
    } catch (error) {
      throw explainSystemError(error, `read ${path}`);
    }
  });
}

const GLIMPSED_ENTRIES = 16;

/** The size of a folder's first few files: a quick sign of whether it holds much. What cannot be read counts as empty. */
export function glimpsedBytes(folder: string): number {
  try {
    const names = visibleEntries(folder).slice(0, GLIMPSED_ENTRIES);
    return names.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  } catch {
    return 0;
  }
}
