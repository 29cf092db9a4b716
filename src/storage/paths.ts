import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, posix, resolve, sep } from 'node:path';
import { explainSystemError, HiveletError, isSystemError } from '../errors';
import type { S3Access } from './s3';
import { containsS3Uri, isS3Uri, normalS3Uri } from './s3-uri';

export interface PathOptions {
  readonly cwd: string;
  /** The local folder that stands for each URI, such as `hdfs://prod/data`. */
  readonly mounts?: ReadonlyMap<string, string>;
  /** If given, the only folders that a statement may reach. Those in S3 are URIs. */
  readonly allowed?: readonly string[];
  readonly layer?: PathLayer;
  /** The present value of `fs.defaultFS`. */
  readonly defaultFileSystem?: () => string | undefined;
  /** Whose home folder a relative path starts in, on a cluster's file system. */
  readonly user?: string;
  /** How the session reaches S3 at present. Without it, only a mount can stand for a bucket. */
  readonly s3Access?: () => S3Access;
}

/** Stands between statements and the real files, and takes all their writes. */
export interface PathLayer {
  /** The path in the layer that holds the same, and that may be renamed, removed or added to. */
  enter(path: string): string;
  /** Whether the layer may differ from the real files at a path or a glob. */
  covers(path: string): boolean;
  /** The real path that one in the layer stands for. */
  original(path: string): string;
}

export const FILE_URI = /^file:(?:\/\/(?:localhost)?(?=\/)|(?!\/\/))/i;
const URI_ROOT = /^[a-z][a-z0-9+.-]+:(?:\/\/[^/]*|(?=\/))/i;

/** Turns each path that a statement names into an absolute local one or, only for reading, a URI in S3. */
export class Paths {
  readonly cwd: string;
  readonly mounts: readonly (readonly [uri: string, folder: string])[];
  private readonly allowed?: readonly string[];
  readonly layer?: PathLayer;

  constructor(private readonly options: PathOptions) {
    const { cwd, mounts = new Map<string, string>(), allowed } = options;
    this.layer = options.layer;
    this.cwd = resolve(cwd);
    this.mounts = [...mounts]
      .map(([uri, folder]) => [uri.replace(/\/+$/, ''), resolve(cwd, folder)] as const)
      .sort(([a], [b]) => b.length - a.length);
    this.allowed = allowed?.map((folder) => (isS3Uri(folder) ? normalS3Uri(folder) : realPath(resolve(cwd, folder))));
  }

  /** Where to read and write what the text names. */
  resolve(text: string): string {
    return this.check(this.absolute(text));
  }

  /** For a file that is only read. It keeps its real path, which messages show, unless a layer has hidden that. */
  resolveForReading(text: string): string {
    return this.isInS3(text) ? this.permitted(normalS3Uri(text)) : this.resolveOnDisk(text);
  }

  /** As `resolveForReading`, for what must be on this machine, such as a script. */
  resolveOnDisk(text: string): string {
    const path = this.absolute(text);
    return this.layer?.covers(path) ? this.check(path) : this.permitted(path);
  }

  /** The path that the text names, whatever layer lies over it. */
  resolveReal(text: string): string {
    return this.permitted(this.absolute(text));
  }

  /** As in Hadoop, a path with no scheme, or with no host, is on the default file system. */
  qualify(text: string): string {
    const root = URI_ROOT.exec(this.options.defaultFileSystem?.()?.trim() ?? '')?.[0];
    if (root === undefined || FILE_URI.test(root) || FILE_URI.test(text) || text === '') return text;
    const written = URI_ROOT.exec(text)?.[0];
    if (written === undefined) return root + posix.resolve('/user', this.options.user ?? '', text) + endingSlash(text);
    const lacksHost = /:(\/\/)?$/.test(written) && root.startsWith(written);
    return lacksHost && this.mountOf(root + text.slice(written.length)) ? root + text.slice(written.length) : text;
  }

  /** As `resolveReal`, with no check that the path may be used. */
  absolute(text: string): string {
    if (text === '') throw new HiveletError('semantic', 'a path cannot be empty');
    if (text.includes('\0')) throw new HiveletError('semantic', 'a path cannot hold a NUL character');
    return this.isRemote(text) ? this.mounted(text) : resolve(this.cwd, text.replace(FILE_URI, ''));
  }

  /** Whether the text names a place on another file system, such as HDFS or S3. */
  isRemote(text: string): boolean {
    return URI_ROOT.test(text.replace(FILE_URI, ''));
  }

  /** Whether the text names a place that is read from S3 itself, since no mount stands for it. */
  isInS3(text: string): boolean {
    return isS3Uri(text) && this.options.s3Access !== undefined && !this.mountOf(text);
  }

  /** Whether what the text names can be read: on this machine, through a mount, or from S3. */
  canReach(text: string): boolean {
    return !this.isRemote(text) || this.mountOf(text) !== undefined || this.isInS3(text);
  }

  s3Access(): S3Access {
    return (this.options.s3Access as () => S3Access)();
  }

  /** As `resolve`, for a path that is absolute already, such as an entry of a folder. */
  check(path: string): string {
    this.permitted(path);
    return this.layer?.enter(path) ?? path;
  }

  /** Refuses an absolute path that leads, through links or not, outside the allowed folders. */
  private permitted(path: string): string {
    if (!this.allowed) return path;
    const real = isS3Uri(path) ? path : realPath(path);
    const holds = isS3Uri(path) ? containsS3Uri : contains;
    if (this.allowed.some((folder) => isS3Uri(folder) === isS3Uri(path) && holds(folder, real))) return path;
    throw new HiveletError('permission', `${path} is outside the folders that this server may use`, {
      hint: 'its operator can add a folder with --allow-path',
    });
  }

  mountOf(uri: string): readonly [prefix: string, folder: string] | undefined {
    return this.mounts.find(([prefix]) => uri === prefix || uri.startsWith(`${prefix}/`));
  }

  private mounted(uri: string): string {
    const mount = this.mountOf(uri);
    if (!mount) {
      const root = URI_ROOT.exec(uri)?.[0].replace(/:(\/\/)?$/, ':///');
      if (this.isInS3(uri)) {
        throw new HiveletError(
          'unsupported',
          `${normalS3Uri(uri)} is in S3, where hivelet only reads tables and data files`,
          {
            hint: `a local folder can stand for it: --mount ${root}=DIR`,
          },
        );
      }
      throw new HiveletError('io', `${uri} is not on this machine, and no --mount stands for it`, {
        hint: `name a local folder for it: --mount ${root}=DIR`,
      });
    }
    const [prefix, folder] = mount;
    const path = resolve(folder, `./${uri.slice(prefix.length)}`);
    if (contains(folder, path)) return path;
    throw new HiveletError('permission', `${uri} leads out of the folder that is mounted for ${prefix}`);
  }
}

function endingSlash(text: string): string {
  return /[^/]\/+$/.test(text) ? '/' : '';
}

/** Whether `path` is `folder` or lies under it. Both are absolute and normalised. */
export function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** The path with every link followed, even if its end does not exist yet. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!isMissing(error)) throw explainSystemError(error, `reach ${path}`);
  }
  const parent = realPath(dirname(path));
  const end = join(parent, basename(path));
  const dangles = unlessMissing(() => lstatSync(end))?.isSymbolicLink();
  return dangles ? realPath(resolve(parent, readlinkSync(end))) : end;
}

function isMissing(error: unknown): boolean {
  return isSystemError(error) && (error.code === 'ENOENT' || error.code === 'ENOTDIR');
}

/** The result of a file-system call, or `undefined` if what it asks about is not there. */
export function unlessMissing<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Unlike `existsSync`, it counts a dangling link, and does not take a failure to look for a no. */
export function exists(path: string): boolean {
  return unlessMissing(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined;
}
