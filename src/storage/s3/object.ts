import { whileCancellable } from '../../errors/interruption';
import type { ByteRange, ListedFile, OpenFile, RemoteHandle } from '../file-system';
import { type S3Thread, s3ThreadAt } from './connection';
import { copyFromBlock, holdsBlock, type PlacedBlock, type SharedPages } from './pages';
import type { ObjectVersion } from './service/client';

/** A reader of columns goes back and forth between this many blocks, at most, without asking where they are. */
const REMEMBERED_BLOCKS = 256;

const sharedPages = new WeakMap<S3Thread, SharedPages>();

export function objectVersionOf({ path, size, remote }: ListedFile): ObjectVersion {
  const { client, version } = remote as RemoteHandle;
  return { client, uri: path, size, etag: version };
}

/** One version of an object. A read blocks only for the bytes that have not arrived. */
export class S3Object implements OpenFile {
  readonly name = this.file.name;
  readonly size = this.file.size;
  private readonly object = objectVersionOf(this.file);
  private readonly thread = s3ThreadAt((this.file.remote as RemoteHandle).thread);
  private blocks: PlacedBlock[] = [];

  constructor(
    private readonly file: ListedFile,
    private readonly isCancelled = (): boolean => false,
  ) {}

  read(offset: number, target: Uint8Array): number {
    const end = Math.min(this.size, offset + target.length);
    for (let position = offset; position < end; ) {
      const block = this.blockAt(position) ?? this.remember(this.thread.call('read', this.object, [position, end]));
      const blockEnd = Math.min(end, block.end);
      const part = target.subarray(position - offset, blockEnd - offset);
      if (copyFromBlock(this.pages, block, position, part)) position = blockEnd;
    }
    return Math.max(0, end - offset);
  }

  async prefetch(ranges: readonly ByteRange[]): Promise<void> {
    const missing = ranges.filter(([start, end]) => end > (this.blockAt(start)?.end ?? start));
    if (missing.length === 0) return;
    const arrival = whileCancellable(this.isCancelled, () => this.thread.callAsync('prefetch', this.object, missing));
    for (const block of await arrival) this.remember(block);
  }

  close(): void {
    this.blocks = [];
  }

  private get pages(): SharedPages {
    if (!sharedPages.has(this.thread)) sharedPages.set(this.thread, this.thread.call('pages'));
    return sharedPages.get(this.thread) as SharedPages;
  }

  private blockAt(offset: number): PlacedBlock | undefined {
    return this.blocks.findLast(
      (block) => block.start <= offset && offset < block.end && holdsBlock(this.pages, block),
    );
  }

  private remember(block: PlacedBlock): PlacedBlock {
    if (this.blocks.push(block) > REMEMBERED_BLOCKS) this.blocks.shift();
    return block;
  }
}
