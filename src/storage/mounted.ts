import type { Awaitable, FileStatus, FileSystem, ListedFile, OpenFile } from './file-system';
import { fileSystemOf } from './index';
import type { Paths } from './paths';

/**
 * The files as one session sees them. It takes any path that a statement could name: a relative one, a `file:` URI or
 * a URI under a mount. It refuses one that leads outside the folders that the session may use.
 */
export class MountedFileSystem implements FileSystem {
  constructor(private readonly paths: Paths) {}

  stat(written: string): Awaitable<FileStatus | undefined> {
    const path = this.paths.resolveForReading(written);
    return fileSystemOf(path).stat(path);
  }

  list(written: string): Awaitable<string[]> {
    const path = this.paths.resolveForReading(written);
    return fileSystemOf(path).list(path);
  }

  open(file: ListedFile): OpenFile {
    const path = this.paths.resolveForReading(file.path);
    return fileSystemOf(path).open({ ...file, path });
  }
}
