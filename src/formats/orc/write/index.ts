import { HiveletError } from '../../../errors';
import { type Allocator, Arena } from '../../../memory';
import { threadMemory } from '../../../memory/addresses';
import type { ByteBuilder } from '../../../memory/bytes';
import { type Field, structOf } from '../../../types';
import { StructVector } from '../../../vectors';
import { type Batch, inPortions } from '../../../vectors/batch';
import type { Codec } from '../../codecs';
import { Holdings } from '../../columnar/holdings';
import type { FileWriter } from '../../format';
import {
  CALENDAR,
  COMPRESSIONS,
  FOOTER,
  MAGIC,
  METADATA,
  POSTSCRIPT,
  STRIPE_STATISTICS,
  WRITER_VERSION,
} from '../layout';
import type { WriteOptions } from '../options';
import { MessageBuilder } from '../protobuf';
import { type FileColumn, schemaFor, subtreeOf, typeMessage } from '../schema';
import { Statistics } from './statistics';
import { compressed, emit, StripeWriter } from './stripe';
import { canHold, timestampsIn, ZONE_OFFSETS } from './zones';

/** For the one batch that a thread is encoding, whichever file it goes to. */
const arena = new Arena(threadMemory);

/** Writes a file of version 0.12. A stripe ends when it is as large as the table asks, or when memory is short. */
export class OrcWriter implements FileWriter {
  readonly backlog = { bytes: (): number => this.memory.size, write: (out: ByteBuilder): void => this.endStripe(out) };
  private readonly root: FileColumn;
  private readonly hasTimestamps: boolean;
  private readonly memory: Holdings;
  private stripe: StripeWriter | undefined = undefined;
  private length = 0;
  private rows = 0;
  private readonly stripeLocations: Uint8Array[] = [];
  private readonly stripeStatistics: Uint8Array[] = [];
  private readonly statistics: readonly Statistics[];

  constructor(
    fields: readonly Field[],
    private readonly options: WriteOptions,
    private readonly codec: Codec | undefined,
    memory: Allocator,
  ) {
    this.root = schemaFor(structOf(fields));
    this.hasTimestamps = subtreeOf(this.root).some(({ kind }) => kind === 'timestamp');
    this.statistics = subtreeOf(this.root).map(({ type }) => new Statistics(type));
    this.memory = new Holdings(memory);
  }

  write(batch: Batch, out: ByteBuilder): void {
    for (const portion of inPortions(batch)) {
      for (let start = 0; start < portion.length; ) {
        const end = Math.min(portion.length, start + (this.stripe?.rowsLeftInGroup ?? this.options.stride));
        this.writeRows(new StructVector(this.root.type, portion.slice(start, end)), out);
        if (this.memory.size >= this.options.stripeBytes) this.endStripe(out);
        start = end;
      }
    }
  }

  finish(out: ByteBuilder): void {
    const { options, codec, memory } = this;
    this.endStripe(out);
    this.startFile(out);
    const target = { codec, memory, chunkBytes: options.chunkBytes };
    const metadata = new MessageBuilder().parts(METADATA.stripes, this.stripeStatistics);
    const metadataLength = emit(compressed(metadata.finish(), target), out);
    const postscript = new MessageBuilder()
      .number(POSTSCRIPT.footerLength, emit(compressed(this.footer(), target), out))
      .number(POSTSCRIPT.compression, COMPRESSIONS.indexOf(options.compression))
      .number(POSTSCRIPT.chunkSize, options.chunkBytes)
      .numbers(POSTSCRIPT.version, [0, 12])
      .number(POSTSCRIPT.metadataLength, metadataLength)
      .number(POSTSCRIPT.writerVersion, WRITER_VERSION.shortDecimalBounds)
      .part(POSTSCRIPT.magic, MAGIC)
      .finish();
    out.binary(postscript);
    out.byte(postscript.length);
    memory.release();
  }

  private writeRows(rows: StructVector, out: ByteBuilder): void {
    const { options, codec, memory } = this;
    const timestamps = this.hasTimestamps ? timestampsIn(rows, arena.reset()) : [];
    if (this.stripe && canHold(this.stripe.target.zoneOffset, timestamps)) {
      this.stripe.write(rows, arena);
      arena.reset();
      return;
    }
    const zoneOffset = ZONE_OFFSETS.find((offset) => canHold(offset, timestamps));
    if (zoneOffset === undefined) {
      if (rows.length === 1) throw new HiveletError('unsupported', 'ORC cannot tell apart the timestamps of one row');
      this.write(rows.fields.slice(0, rows.length >> 1), out);
      this.write(rows.fields.slice(rows.length >> 1, rows.length), out);
      return;
    }
    this.endStripe(out);
    const { chunkBytes } = options;
    this.stripe = new StripeWriter({ options, codec, memory, chunkBytes, zoneOffset }, this.root);
    this.writeRows(rows, out);
  }

  private startFile(out: ByteBuilder): void {
    if (this.length > 0) return;
    out.text(MAGIC);
    this.length = MAGIC.length;
  }

  private endStripe(out: ByteBuilder): void {
    if (!this.stripe) return;
    this.startFile(out);
    const start = out.length;
    const { location, statistics } = this.stripe.finish(out, this.length, arena);
    this.length += out.length - start;
    this.rows += this.stripe.rows;
    this.stripeLocations.push(location);
    const encoded = statistics.map((column) => column.encode());
    this.stripeStatistics.push(new MessageBuilder().parts(STRIPE_STATISTICS.columns, encoded).finish());
    for (const [id, column] of statistics.entries()) this.statistics[id].merge(column);
    this.stripe = undefined;
    this.memory.release();
  }

  private footer(): Uint8Array {
    const { options } = this;
    const statistics = this.statistics.map((column) => column.encode());
    return new MessageBuilder()
      .number(FOOTER.headerLength, MAGIC.length)
      .number(FOOTER.contentLength, this.length)
      .parts(FOOTER.stripes, this.stripeLocations)
      .parts(FOOTER.types, subtreeOf(this.root).map(typeMessage))
      .number(FOOTER.rows, this.rows)
      .parts(FOOTER.statistics, statistics)
      .number(FOOTER.rowIndexStride, options.hasIndex ? options.stride : 0)
      .number(FOOTER.calendar, options.hasHybridCalendar ? CALENDAR.hybrid : CALENDAR.proleptic)
      .part(FOOTER.software, 'hivelet')
      .finish();
  }
}
