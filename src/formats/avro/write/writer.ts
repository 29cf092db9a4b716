import { randomBytes } from 'node:crypto';
import type { Reservation } from '../../../memory';
import { ByteBuilder } from '../../../memory/bytes';
import { localZoneId } from '../../../time/zone';
import type { Batch } from '../../../vectors/batch';
import { type Codec, maxCompressedLength } from '../../codecs';
import type { FileWriter } from '../../format';
import { type Clock, clockOf, PROLEPTIC, WRITER_ZONE } from '../clock';
import { CODEC_PROPERTY, MAGIC, SCHEMA_PROPERTY, SYNC_BYTES } from '../container';
import { parseTableSchema } from '../schema/columns';
import type { RecordSchema } from '../schema/model';
import { Encoders } from './encoders';
import { writeBytes, writeLong } from './primitives';

/** A block ends with the row that makes it this long, as with Avro's own writers. */
const BLOCK_BYTES = 64_000;

/** What all the files of one write have in common. */
export interface FilePlan {
  readonly schema: RecordSchema;
  readonly codec: Codec | undefined;
  readonly clock: Clock;
  readonly properties: ReadonlyMap<string, string>;
}

export function planFile(schemaText: string, codecName: string, codec: Codec | undefined, isHybrid: boolean): FilePlan {
  const schema = parseTableSchema(schemaText);
  const properties = new Map([
    [SCHEMA_PROPERTY, schemaText],
    [CODEC_PROPERTY, codecName],
    [PROLEPTIC, String(!isHybrid)],
  ]);
  const zoneId = /timestamp/i.test(schemaText) ? localZoneId() : undefined;
  if (zoneId) properties.set(WRITER_ZONE, zoneId);
  return { schema, codec, clock: clockOf(properties), properties };
}

export class AvroWriter implements FileWriter {
  private readonly sync = randomBytes(SYNC_BYTES);
  private block = new ByteBuilder();
  private blockRows = 0;
  private chargedBytes = 0;
  private hasHeader = false;

  readonly backlog = {
    bytes: (): number => this.chargedBytes,
    write: (out: ByteBuilder): void => this.release(out),
  };

  constructor(
    private readonly plan: FilePlan,
    private readonly memory: Reservation,
  ) {}

  write(batch: Batch, out: ByteBuilder): void {
    const { block, plan } = this;
    const writeRow = new Encoders(block, plan.clock).record(plan.schema.fields, batch.vectors());
    for (let row = 0; row < batch.length; row++) {
      writeRow(row);
      if (++this.blockRows >= BLOCK_BYTES || block.length >= BLOCK_BYTES) this.writeBlock(out);
    }
    this.charge(block.bytes.length);
  }

  finish(out: ByteBuilder): void {
    this.writeHeader(out);
    this.release(out);
  }

  private release(out: ByteBuilder): void {
    if (this.blockRows > 0) this.writeBlock(out);
    this.block = new ByteBuilder();
    this.charge(0);
  }

  private charge(bytes: number): void {
    this.memory.charge(bytes - this.chargedBytes);
    this.chargedBytes = bytes;
  }

  private writeHeader(out: ByteBuilder): void {
    if (this.hasHeader) return;
    this.hasHeader = true;
    const { properties } = this.plan;
    out.text(MAGIC);
    writeLong(out, properties.size);
    for (const text of [...properties].flat()) writeBytes(out, Buffer.from(text));
    writeLong(out, 0);
    out.binary(this.sync);
  }

  private writeBlock(out: ByteBuilder): void {
    const { codec } = this.plan;
    const rows = this.block.contents();
    this.writeHeader(out);
    writeLong(out, this.blockRows);
    if (codec) {
      const packed = this.memory.bytes(maxCompressedLength(rows.length));
      writeBytes(out, packed.subarray(0, codec.compress(rows, packed)));
      this.memory.free(packed);
    } else writeBytes(out, rows);
    out.binary(this.sync);
    this.block.clear();
    this.blockRows = 0;
  }
}
