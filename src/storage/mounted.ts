import type { FileStatus, FileSystem, ListedFile, OpenFile } from './file-system';
import { localFileSystem, openFile } from './index';
import type { Paths } from './paths';
import { S3FileSystem } from './s3';
import { isS3Uri } from './s3-uri';

/**
 * The files as one session sees them. It takes any path that a statement could name: a relative one, a `file:` URI, a
 * URI under a mount, or one in S3. It refuses one that leads outside the folders that the session may use.
 * It remembers what it has listed in S3, so each walk makes its own.
 */
export class MountedFileSystem implements FileSystem {
  private s3: S3FileSystem | undefined;

  constructor(readonly paths: Paths) {}

  stat(written: string): FileStatus | undefined {
    const path = this.paths.resolveForReading(written);
    return this.holderOf(path).stat(path);
  }

  list(written: string): string[] {
    const path = this.paths.resolveForReading(written);
    return this.holderOf(path).list(path);
  }

  listAhead(folders: readonly string[], depth: 'entries' | 'tree'): void {
    const uris = folders.filter((folder) => this.paths.isInS3(folder)).map((uri) => this.paths.resolveForReading(uri));
    if (uris.length > 0) this.holderOf(uris[0]).listAhead?.(uris, depth);
  }

  open(file: ListedFile): OpenFile {
    return openFile({ ...file, path: this.paths.resolveForReading(file.path) });
  }

  /** The file system of a path that has been resolved. */
  holderOf(path: string): FileSystem {
    if (!isS3Uri(path)) return localFileSystem;
    this.s3 ??= new S3FileSystem(this.paths.s3Access());
    return this.s3;
  }
}
