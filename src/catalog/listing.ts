import { join } from 'node:path';
import { localFileSystem } from '../storage';
import { refuseBrokenLink } from '../storage/listing';
import type { Paths } from '../storage/paths';
import { isHidden } from './names';

export interface DataFile {
  readonly path: string;
  readonly size: number;
  /** Differs between two files that have had the same path. */
  readonly identity: string;
}

/** The entries of a folder that are not hidden, by name. A missing folder has none, as in Hive. */
export function visibleEntries(folder: string): string[] {
  return localFileSystem.list(folder).filter((name) => !isHidden(name));
}

/** The files that hold a folder's rows. Sub-folders count, since Hive writes them for a UNION. */
export function dataFiles(folder: string, paths: Paths): DataFile[] {
  return visibleEntries(folder).flatMap((name) => {
    const path = paths.check(join(folder, name));
    const status = localFileSystem.stat(path) ?? refuseBrokenLink(path);
    if (status?.kind === 'folder') return dataFiles(path, paths);
    return status?.kind === 'file' ? [{ path, size: status.size, identity: status.identity }] : [];
  });
}

const GLIMPSED_ENTRIES = 16;

/** The size of a folder's first few files: a quick sign of whether it holds much. What cannot be read counts as empty. */
export function glimpsedBytes(folder: string): number {
  try {
    const names = visibleEntries(folder).slice(0, GLIMPSED_ENTRIES);
    return names.reduce((sum, name) => sum + (localFileSystem.stat(join(folder, name))?.size ?? 0), 0);
  } catch {
    return 0;
  }
}
