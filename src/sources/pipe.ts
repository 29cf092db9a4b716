import { HiveletError } from '../errors';
import { type BareTable, openPipedTable, type ReadOptions } from '../formats/bare';
import { type DecodedPipe, decodePipe } from '../formats/bare/piped';
import { checkCompression } from '../formats/integrity';
import type { ScratchFile } from '../spill/scratch';
import { ByteStream, type Chunks } from '../storage/byte-stream';
import { Spool } from './spool';

/** The name and path of standard input. Every other path in a plan is absolute. */
export const STDIN = 'stdin';

/**
 * Standard input, a named pipe or a `<(…)`, as a table. Its bytes come only once, so a plan that needs them again
 * copies them to a `Spool` as they arrive. Only a fetch task reads them with no copy, and that uses the pipe up.
 */
export class Pipe {
  private readonly raw: ByteStream;
  private decoding: Promise<DecodedPipe> | undefined;
  private decoded: DecodedPipe | undefined;
  private sampling: Promise<BareTable> | undefined;
  private isUsedUp = false;
  private copy: Spool | undefined;

  constructor(
    readonly file: { readonly path: string; readonly name: string },
    chunks: Chunks,
    private readonly encoding: string | undefined,
    private readonly newScratchFile: () => ScratchFile,
  ) {
    this.raw = new ByteStream(chunks);
  }

  get spool(): Spool | undefined {
    return this.copy;
  }

  /** How many bytes have been read, while more may still come. */
  get bytesSoFar(): number | undefined {
    return this.stream.ended ? undefined : this.stream.offset;
  }

  private get stream(): ByteStream {
    return this.decoded?.stream ?? this.raw;
  }

  /** The table that a sample shows. Sampling consumes nothing. */
  table(options: ReadOptions): Promise<BareTable> {
    this.checkNotUsedUp();
    this.sampling ??= this.sample(options);
    return this.sampling;
  }

  /** From now on, whatever is read is copied. */
  keepCopy(): Spool {
    this.copy ??= new Spool(this.stream, this.newScratchFile());
    return this.copy;
  }

  async copyAll(): Promise<void> {
    this.checkNotUsedUp();
    await this.decode();
    await this.keepCopy().fill();
  }

  /** The bytes for a scan: from the start if there is a copy, and otherwise from where the last reader stopped. */
  read(): ByteStream {
    if (this.copy) return new ByteStream(this.copy.replay());
    this.isUsedUp = true;
    return this.stream;
  }

  /** Throws if the pipe is compressed, and what is left of it turns out to be damaged. */
  async checkIntact(): Promise<void> {
    if (this.decoded?.isCompressed) await checkCompression(this.read().rest());
  }

  close(): void {
    for (const stream of new Set([this.stream, this.raw])) stream.close();
    this.copy?.file.remove();
  }

  private checkNotUsedUp(): void {
    if (!this.isUsedUp) return;
    const { name } = this.file;
    const [what, relation] = name === STDIN ? ['standard input', STDIN] : [`the pipe ${name}`, `'${name}'`];
    throw new HiveletError('semantic', `an earlier statement has used up ${what}`, {
      hint: `keep its rows first: create temporary table t as select * from ${relation}`,
    });
  }

  private async sample(options: ReadOptions): Promise<BareTable> {
    if ((await this.decode()).holdsSchema) await this.copyAll();
    const { copy } = this;
    const whole = copy?.hasEnded ? { ...this.file, path: copy.file.path, size: copy.file.size } : undefined;
    return openPipedTable(this.file, whole ?? this.stream, options);
  }

  private async decode(): Promise<DecodedPipe> {
    this.decoding ??= decodePipe(this.raw, this.file.name, this.encoding);
    this.decoded = await this.decoding;
    return this.decoded;
  }
}
