import { join } from 'node:path';
import { type FileStatus, localFileSystem } from '../storage';
import { entryPath, statOfEntry } from '../storage/listing';
import { MountedFileSystem } from '../storage/mounted';
import type { Paths } from '../storage/paths';
import { isS3Uri } from '../storage/s3-uri';
import { isHidden } from './names';

export interface DataFile {
  readonly path: string;
  readonly size: number;
  /** Differs between two files that have had the same path. */
  readonly identity: string;
  readonly remote?: FileStatus['remote'];
}

/** The entries of a folder that are not hidden, by name. A missing folder has none, as in Hive. */
export function visibleEntries(folder: string): string[] {
  return localFileSystem.list(folder).filter((name) => !isHidden(name));
}

/**
 * The files that hold a folder's rows. Sub-folders count, since Hive writes them for a UNION. The folder's path has been
 * resolved. A caller with many folders shares one `view` between them, and has it list them all ahead.
 */
export function dataFiles(folder: string, paths: Paths, view = new MountedFileSystem(paths)): DataFile[] {
  const files = view.holderOf(folder);
  files.listAhead?.([folder], 'tree');
  return files.list(folder).flatMap((name) => {
    if (isHidden(name)) return [];
    // Only a local entry can be a link, which may lead out of the allowed folders.
    const path = isS3Uri(folder) ? entryPath(folder, name) : paths.check(join(folder, name));
    const status = statOfEntry(files, path);
    if (status?.kind === 'folder') return dataFiles(path, paths, view);
    return status?.kind === 'file'
      ? [{ path, size: status.size, identity: status.identity, remote: status.remote }]
      : [];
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
