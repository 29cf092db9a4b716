import { HiveletError } from '../errors';
import { type BareTable, openPipedTable, type ReadOptions } from '../formats/bare';
import { canonicalEncoding, compressionOf, decodedBytes } from '../formats/decode';
import { SIGNATURE_BYTES } from '../formats/format';
import { checkCompression } from '../formats/integrity';
import { jsonLayoutOf } from '../formats/json/document';
import { formatOfBytes } from '../formats/registry';
import type { ScratchFile } from '../spill/scratch';
import { ByteStream, type Chunks } from '../storage/byte-stream';
import { Spool } from './spool';

const LINE_FEED = 10;

/**
 * Standard input, a named pipe or a `<(…)`, as a table. Its bytes come only once, so a plan that needs them again
 * copies them to a `Spool` as they arrive. Only a fetch task reads them with no copy, and that uses the pipe up.
 */
export class Pipe {
  /** The raw bytes, and then each layer of decoding. The last gives UTF-8 text, or a binary file as it is. */
  private readonly layers: ByteStream[];
  private decoding: Promise<Buffer> | undefined;
  private sampling: Promise<BareTable> | undefined;
  private isCompressed = false;
  private isUsedUp = false;
  private copy: Spool | undefined;

  constructor(
    readonly file: { readonly path: string; readonly name: string },
    chunks: Chunks,
    private readonly encoding: string | undefined,
    private readonly newScratchFile: () => ScratchFile,
  ) {
    this.layers = [new ByteStream(chunks)];
  }

  get spool(): Spool | undefined {
    return this.copy;
  }

  /** How many bytes have been read, while more may still come. */
  get bytesSoFar(): number | undefined {
    return this.stream.ended ? undefined : this.stream.offset;
  }

  private get stream(): ByteStream {
    return this.layers[this.layers.length - 1];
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
    if (this.isCompressed) await checkCompression(this.read().rest());
  }

  close(): void {
    for (const layer of this.layers) layer.close();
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
    const format = formatOfBytes(await this.decode(), Buffer.alloc(0));
    // Such a file is read by ranges, and may keep its schema at its end.
    if (format.bareSpec) await this.copyAll();
    const { copy } = this;
    const whole = copy?.hasEnded ? { ...this.file, path: copy.file.path, size: copy.file.size } : undefined;
    return openPipedTable(this.file, whole ?? this.stream, options);
  }

  /** Adds the layers that the first bytes and the options call for, and gives the first bytes of what was compressed. */
  private decode(): Promise<Buffer> {
    const addLayer = (coding: Omit<Parameters<typeof decodedBytes>[1], 'name'>): void => {
      this.layers.push(new ByteStream(decodedBytes(this.stream.rest(), { ...coding, name: this.file.name })));
    };
    const addLayers = async (): Promise<Buffer> => {
      const compression = compressionOf(await headOf(this.stream));
      this.isCompressed = compression !== undefined;
      if (compression) addLayer({ compression });
      const head = await headOf(this.stream);
      const encoding = canonicalEncoding(this.encoding);
      if (encoding && !formatOfBytes(head, Buffer.alloc(0)).bareSpec) addLayer({ encoding });
      if ((await jsonLayoutOf(this.stream)) === 'document') addLayer({ isJsonDocument: true });
      return head;
    };
    this.decoding ??= addLayers();
    return this.decoding;
  }
}

/** The name and path of standard input. Every other path in a plan is absolute. */
export const STDIN = 'stdin';

/** Enough bytes to tell a format by, or a whole line: a slow pipe of text must not have to wait for more. */
async function headOf(stream: ByteStream): Promise<Buffer> {
  while (!stream.ended && stream.bufferedBytes < SIGNATURE_BYTES && stream.buffered().at(-1) !== LINE_FEED) {
    await stream.more();
  }
  return Buffer.from(stream.buffered().subarray(0, SIGNATURE_BYTES));
}
