import type { ByteStream } from '../formats/byte-stream';
import { readScratch, type ScratchFile } from '../spill/scratch';

const REPLAY_BYTES = 256 * 1024;

/** A copy of standard input, so that a staged plan can read it twice, on several threads, or again with wider types. */
export class Spool {
  constructor(
    private readonly source: ByteStream,
    readonly file: ScratchFile,
  ) {}

  /** Copies all that is left. `onGrowth` hears of each new size. */
  async fill(onGrowth: (size: number) => void): Promise<void> {
    while (await this.extend()) onGrowth(this.file.size);
  }

  /** Standard input from its start, copying only as much as is read: a LIMIT can thus end an endless pipe. */
  async *replay(): AsyncGenerator<Uint8Array> {
    for (let offset = 0; offset < this.file.size || (await this.extend()); ) {
      const chunk = Buffer.allocUnsafe(Math.min(REPLAY_BYTES, this.file.size - offset));
      readScratch(this.file.descriptor, offset, chunk);
      offset += chunk.length;
      yield chunk;
    }
  }

  private async extend(): Promise<boolean> {
    const { source } = this;
    await source.fill(1);
    if (source.bufferedBytes === 0) return false;
    this.file.append(source.buffered());
    source.consume(source.bufferedBytes);
    return true;
  }
}
