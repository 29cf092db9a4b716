// Holds rows back, as vectors, until they make a row group or memory is wanted, and then encodes them a leaf at a time.
// Seeing a whole chunk at once, it knows whether a dictionary pays. A file that has no rows waiting holds only its footer.
import { packageVersion } from '../../../assets';
import type { Reservation } from '../../../memory';
import { ByteBuilder } from '../../../memory/bytes';
import { localZoneId } from '../../../time/zone';
import type { Field } from '../../../types';
import type { Batch } from '../../../vectors/batch';
import { BatchBuilder } from '../../../vectors/batch-builder';
import { Holdings } from '../../columnar/holdings';
import type { FileWriter } from '../../format';
import { columnsOf, type SchemaNode } from '../metadata/schema';
import {
  ColumnChunk,
  FileMetaData,
  MAGIC,
  PROLEPTIC_DATES,
  type RowGroup,
  type SchemaElement,
  WRITER_ZONE,
} from '../metadata/structures';
import { ThriftInput } from '../metadata/thrift';
import { type ChunkOptions, ChunkWriter } from './chunk-writer';
import { schemaOf } from './schema';
import { shred } from './shredding';

export interface WriterOptions extends ChunkOptions {
  /** Of a row group's vectors. */
  readonly groupBytes: number;
}

/** A row group is what one thread reads, so even narrow rows should make several. */
const MAX_GROUP_ROWS = 512 * 1024;
/** Writing a smaller one early would free too little. */
const MIN_GROUP_BYTES = 2 ** 20;

/** Spark takes every INT96 for an instant. Hive does so only if this starts as the name of Java's library does. */
const CREATED_BY = `parquet-mr-compatible hivelet version ${packageVersion()} (build none)`;

export class ParquetWriter implements FileWriter {
  readonly backlog = {
    bytes: (): number => this.held?.byteSize ?? 0,
    write: (out: ByteBuilder): void => this.writeGroup(out),
  };
  private readonly schema: SchemaElement[];
  private readonly columns: readonly SchemaNode[];
  private readonly memory: Holdings;
  private readonly rowGroups: RowGroup[] = [];
  private held: BatchBuilder | undefined;
  /** How long the file is so far. */
  private offset = 0;

  constructor(
    private readonly fields: readonly Field[],
    private readonly options: WriterOptions,
    private readonly budget: Reservation,
  ) {
    this.schema = schemaOf(fields);
    this.columns = columnsOf(this.schema);
    this.memory = new Holdings(budget);
  }

  write(batch: Batch, out: ByteBuilder): void {
    if (batch.length === 0) return;
    this.held ??= new BatchBuilder(
      this.fields.map(({ type }) => type),
      this.memory,
    );
    this.held.append(batch);
    const { length, byteSize } = this.held;
    // The vectors may soon double, and encoding them takes room too.
    const lacksRoom = byteSize >= MIN_GROUP_BYTES && !this.budget.canGrow(2 * byteSize);
    if (length >= MAX_GROUP_ROWS || byteSize >= this.options.groupBytes || lacksRoom) this.writeGroup(out);
  }

  finish(out: ByteBuilder): void {
    this.writeGroup(out);
    writeFooter(this.schema, this.rowGroups, out);
  }

  private writeGroup(out: ByteBuilder): void {
    if (this.offset === 0) {
      out.text(MAGIC);
      this.offset = MAGIC.length;
    }
    if (!this.held) return;
    const batch = this.held.batch();
    const chunks = new ByteBuilder();
    const starts: number[] = [];
    let uncompressedBytes = 0;
    for (const [index, column] of this.columns.entries()) {
      const scratch = new Holdings(this.memory);
      for (const leaf of shred(column, batch.vector(index), scratch)) {
        const metadata = new ChunkWriter(leaf, this.options, out, scratch).write(batch.length, this.offset);
        starts.push(chunks.length);
        ColumnChunk.write({ fileOffset: this.offset, metadata }, chunks);
        this.offset += metadata.compressedBytes;
        uncompressedBytes += metadata.uncompressedBytes;
      }
      scratch.release();
    }
    this.rowGroups.push({ chunks: keptSmall(chunks, starts), uncompressedBytes, rowCount: batch.length });
    this.held = undefined;
    this.memory.release();
  }
}

/** Thousands of files may be open, so what their footers will say of each chunk waits as bytes. */
function keptSmall(chunks: ByteBuilder, starts: readonly number[]): RowGroup['chunks'] {
  // A small buffer from Node's pool would keep its whole slab alive.
  const bytes = Buffer.alloc(chunks.length, chunks.contents());
  return starts.map((start) => () => ColumnChunk.read(new ThriftInput(bytes, 'a footer', start)));
}

function writeFooter(schema: SchemaElement[], rowGroups: RowGroup[], out: ByteBuilder): void {
  const start = out.length;
  const zone = schema.some(({ type }) => type === 'INT96') ? localZoneId() : undefined;
  const properties = Object.entries({ [PROLEPTIC_DATES]: 'true', [WRITER_ZONE]: zone });
  FileMetaData.write(
    {
      version: 1,
      schema,
      rowCount: rowGroups.reduce((sum, group) => sum + group.rowCount, 0),
      rowGroups,
      properties: properties.flatMap(([key, value]) => (value ? [{ key, value: Buffer.from(value) }] : [])),
      createdBy: CREATED_BY,
      columnOrders: schema.filter(({ type }) => type).map(() => ({ TYPE_ORDER: {} })),
    },
    out,
  );
  const trailer = Buffer.from(`size${MAGIC}`);
  trailer.writeUInt32LE(out.length - start);
  out.binary(trailer);
}

export function emptyParquetFile(fields: readonly Field[]): Uint8Array {
  const out = new ByteBuilder();
  out.text(MAGIC);
  writeFooter(schemaOf(fields), [], out);
  return out.contents();
}
