import { readScratch, type ScratchFile } from '../spill/scratch';
import { type ListedFile, localFileSystem, type OpenFile } from '../storage';
import type { ByteStream } from '../storage/byte-stream';

const REPLAY_BYTES = 256 * 1024;

// The slots of a spool's extent.
const SIZE = 0;
const HAS_ENDED = 1;

/** How any thread finds a spool. Its size is infinite while it is still growing. */
export interface SpoolHandle extends Omit<ListedFile, 'name'> {
  readonly extent: BigInt64Array;
}

/** A spool as a file. Through `waitUntil`, a read blocks its thread until the spool holds that range, or has ended. */
export function openSpool(
  { path, size, extent }: SpoolHandle,
  name: string,
  waitUntil: (isReady: () => boolean) => void,
): OpenFile {
  const source = localFileSystem.open({ path, name, size });
  return {
    name: source.name,
    size: source.size,
    read(offset, target): number {
      const end = offset + target.length;
      waitUntil(() => Atomics.load(extent, HAS_ENDED) !== 0n || Atomics.load(extent, SIZE) >= end);
      return source.read(offset, target);
    },
    close: () => source.close(),
  };
}

/** A copy of a pipe, so that a staged plan can read it twice, on several threads, or again with wider types. */
export class Spool {
  private readonly extent = new BigInt64Array(new SharedArrayBuffer(16));

  constructor(
    private readonly source: ByteStream,
    readonly file: ScratchFile,
  ) {}

  get handle(): SpoolHandle {
    return {
      path: this.file.path,
      size: this.hasEnded ? this.file.size : Number.POSITIVE_INFINITY,
      extent: this.extent,
    };
  }

  get hasEnded(): boolean {
    return this.extent[HAS_ENDED] !== 0n;
  }

  /** Copies until it holds that much, or all there is. */
  async fill(bytes = Number.POSITIVE_INFINITY): Promise<void> {
    const { source, file, extent } = this;
    if (file.size >= bytes) return;
    await source.pour((chunk) => {
      file.append(chunk);
      Atomics.store(extent, SIZE, BigInt(file.size));
      return file.size < bytes;
    });
    if (source.ended && source.bufferedBytes === 0) Atomics.store(extent, HAS_ENDED, 1n);
  }

  /** The pipe from its start, copying only as much as is read: a LIMIT can thus end an endless pipe. */
  async *replay(): AsyncGenerator<Uint8Array> {
    for (let offset = 0; ; ) {
      await this.fill(offset + 1);
      if (offset === this.file.size) return;
      const chunk = Buffer.allocUnsafe(Math.min(REPLAY_BYTES, this.file.size - offset));
      readScratch(this.file.descriptor, offset, chunk);
      offset += chunk.length;
      yield chunk;
    }
  }
}
