// The rules that every listing of data files follows.
import { basename, join, sep } from 'node:path';
import { HiveletError } from '../errors';
import type { FileStatus, FileSystem } from './file-system';
import { exists } from './paths';
import { isS3Uri } from './s3-uri';

export const GLOB_CHARACTER = /[*?[{]/;

/** As `join`, which would take one slash out of a URI's two. */
export function entryPath(folder: string, name: string): string {
  return isS3Uri(folder) ? `${folder.replace(/\/$/, '')}/${name}` : join(folder, name);
}

/** What is at a path that a folder's listing has just named. Nothing is, if it has been removed since. */
export function statOfEntry(files: FileSystem, path: string): FileStatus | undefined {
  return files.stat(path) ?? refuseBrokenLink(path);
}

/** A link that leads nowhere may stand for a disk that is not mounted, and so for rows that would be missed. */
export function refuseBrokenLink(path: string): undefined {
  if (!exists(path)) return undefined;
  throw new HiveletError('io', `cannot read ${path}: it is a link to something that does not exist`);
}

/** The folders of a transactional table: a base, or the changes of a range of writes, with Hive's optional suffixes. */
const VERSION_FOLDER = /^(?:base_(-?\d{7,})|(?:delete_)?delta_(\d{7,})_\d{7,}(?:_\d+)?)(?:_v\d+)?$/;

/**
 * Refuses a path below `root` that lies in a version of a transactional table. Only the metastore knows which versions
 * count, so reading them all would bring back rows that were replaced or deleted.
 */
export function refuseTransactional(root: string, path: string, isDeclared = false): void {
  const steps = path.slice(root.length).split(sep);
  const index = steps.findIndex((step) => {
    const [, base, delta = base] = VERSION_FOLDER.exec(step) ?? [];
    // Hive pads a write's number with zeros, which tells it from the date in a name such as `base_20240101`.
    return delta !== undefined && (isDeclared || /^[0-]/.test(delta) || /^bucket_\d+/.test(basename(path)));
  });
  if (index < 0) return;
  const table = steps.slice(0, index).filter(Boolean).reduce(entryPath, root);
  throw new HiveletError(
    'unsupported',
    `${table} holds a transactional table (${steps[index]}), which hivelet cannot read`,
    {
      hint: 'only its metastore knows which base and delta folders count: run the query on the cluster, with --connect',
    },
  );
}
