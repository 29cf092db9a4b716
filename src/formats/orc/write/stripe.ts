import type { Allocator } from '../../../memory';
import type { ByteBuilder } from '../../../memory/bytes';
import type { StructVector } from '../../../vectors';
import { STREAM, STREAM_KIND, STRIPE, STRIPE_FOOTER, type StreamKind, type TypeKind } from '../layout';
import { MessageBuilder } from '../protobuf';
import type { FileColumn } from '../schema';
import type { ColumnWriter, StripeTarget } from './column';
import { CollectionWriter, StructWriter, UnionWriter } from './nested';
import {
  BooleanWriter,
  DateWriter,
  DecimalWriter,
  FloatingWriter,
  IntegerWriter,
  TimestampWriter,
  TinyintWriter,
} from './numbers';
import { OutputStream, type StreamTarget } from './output-stream';
import type { Statistics } from './statistics';
import { TextWriter } from './strings';
import { zoneNameOf } from './zones';

type WriterClass = new (target: StripeTarget, column: FileColumn, children: readonly ColumnWriter[]) => ColumnWriter;

const WRITERS: Record<TypeKind, WriterClass> = {
  boolean: BooleanWriter,
  tinyint: TinyintWriter,
  smallint: IntegerWriter,
  int: IntegerWriter,
  bigint: IntegerWriter,
  float: FloatingWriter,
  double: FloatingWriter,
  decimal: DecimalWriter,
  date: DateWriter,
  timestamp: TimestampWriter,
  instant: TimestampWriter,
  string: TextWriter,
  varchar: TextWriter,
  char: TextWriter,
  binary: TextWriter,
  array: CollectionWriter,
  map: CollectionWriter,
  struct: StructWriter,
  uniontype: UnionWriter,
};

export interface WrittenStripe {
  /** Its entry in the file's footer. */
  readonly location: Uint8Array;
  /** By column id. */
  readonly statistics: readonly Statistics[];
}

/** Holds one stripe, encoded and compressed, until it is complete: its index comes first, and says where all else is. */
export class StripeWriter {
  rows = 0;
  /** By column id. */
  private readonly columns: ColumnWriter[] = [];

  constructor(
    readonly target: StripeTarget,
    root: FileColumn,
  ) {
    const create = (column: FileColumn): ColumnWriter => {
      const writer = new WRITERS[column.kind](target, column, column.children.map(create));
      this.columns[column.id] = writer;
      return writer;
    };
    create(root);
  }

  get rowsLeftInGroup(): number {
    return this.target.options.stride - (this.rows % this.target.options.stride);
  }

  /** The rows must fit in the current row group. */
  write(rows: StructVector, arena: Allocator): void {
    const endsGroup = rows.length === this.rowsLeftInGroup;
    this.columns[0].write(rows, arena);
    this.rows += rows.length;
    if (endsGroup) this.endGroup(arena);
  }

  /** `offset` is where the stripe starts in its file. */
  finish(out: ByteBuilder, offset: number, arena: Allocator & { reset(): void }): WrittenStripe {
    const { target } = this;
    if (this.rows % target.options.stride !== 0) this.endGroup(arena);
    const columns = this.columns.map((column) => {
      arena.reset();
      return column.finish(arena);
    });
    const footer = new MessageBuilder();
    const add = (column: number, kind: StreamKind, chunks: readonly Uint8Array[]): number => {
      const length = emit(chunks, out);
      const stream = new MessageBuilder().number(STREAM.kind, STREAM_KIND[kind]).number(STREAM.column, column);
      footer.part(STRIPE_FOOTER.streams, stream.number(STREAM.length, length));
      return length;
    };
    let [indexLength, dataLength] = [0, 0];
    for (const [id, { rowIndex }] of columns.entries()) {
      if (target.options.hasIndex) indexLength += add(id, 'rowIndex', compressed(rowIndex, target));
    }
    for (const [id, { streams }] of columns.entries()) {
      for (const { kind, chunks } of streams) dataLength += add(id, kind, chunks);
    }
    for (const { encoding } of columns) footer.part(STRIPE_FOOTER.encodings, encoding);
    footer.part(STRIPE_FOOTER.timeZone, zoneNameOf(target.zoneOffset));
    const location = new MessageBuilder()
      .number(STRIPE.offset, offset)
      .number(STRIPE.indexLength, indexLength)
      .number(STRIPE.dataLength, dataLength)
      .number(STRIPE.footerLength, emit(compressed(footer.finish(), target), out))
      .number(STRIPE.rows, this.rows);
    return { location: location.finish(), statistics: columns.map(({ statistics }) => statistics) };
  }

  private endGroup(arena: Allocator): void {
    for (const column of this.columns) column.endGroup(arena);
  }
}

/** A section of metadata, in chunks like any stream. */
export function compressed(bytes: Uint8Array, target: StreamTarget): readonly Uint8Array[] {
  const stream = new OutputStream(target);
  stream.append(bytes);
  return stream.finish();
}

/** Gives how many bytes it added. */
export function emit(chunks: readonly Uint8Array[], out: ByteBuilder): number {
  const start = out.length;
  for (const chunk of chunks) out.binary(chunk);
  return out.length - start;
}
