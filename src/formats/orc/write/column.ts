import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import type { SpanVector, TextVector, Vector } from '../../../vectors';
import { rowsFlagged } from '../../../vectors/batch';
import { ENCODING, ENCODING_KIND, ROW_INDEX, ROW_INDEX_ENTRY, type StreamKind } from '../layout';
import type { WriteOptions } from '../options';
import { MessageBuilder } from '../protobuf';
import type { FileColumn } from '../schema';
import { BitWriter, OutputStream, RunWriter, type Stream, type StreamTarget } from './output-stream';
import { Statistics } from './statistics';

/** What all the columns of one stripe share. */
export interface StripeTarget extends StreamTarget {
  readonly options: WriteOptions;
  /** How many seconds the stripe's time zone is ahead of UTC. */
  readonly zoneOffset: number;
}

export interface WrittenStream {
  readonly kind: StreamKind;
  readonly chunks: readonly Uint8Array[];
}

export interface WrittenColumn {
  readonly streams: readonly WrittenStream[];
  readonly rowIndex: Uint8Array;
  readonly encoding: MessageBuilder;
  readonly statistics: Statistics;
}

/** One column of one stripe. It takes the NULLs out of each vector, and a subclass encodes the rest. */
export abstract class ColumnWriter<V extends Vector = Vector> {
  /** Of the current row group. */
  protected statistics: Statistics;
  private readonly finishedGroups: Statistics[] = [];
  /** In the order in which they were opened, which must be that of their positions in the row index. */
  private readonly streams: { readonly kind: StreamKind; readonly stream: Stream }[] = [];
  private readonly present: BitWriter;
  private hasIntegers = false;

  constructor(
    protected readonly target: StripeTarget,
    protected readonly column: FileColumn,
    readonly children: readonly ColumnWriter[],
  ) {
    this.statistics = new Statistics(column.type);
    this.present = this.openBits('present');
  }

  write(vector: Vector, arena: Allocator): void {
    const { nulls, length } = vector;
    this.present.append(nulls, length, 0, arena);
    const values = nulls ? vector.gather(rowsFlagged(nulls, 0, arena), arena) : vector;
    this.statistics.hasNull ||= values.length < length;
    this.statistics.values += values.length;
    if (values.length > 0) this.encode(values as V, arena);
  }

  endGroup(_arena: Allocator): void {
    this.finishedGroups.push(this.statistics);
    this.statistics = new Statistics(this.column.type);
    for (const { stream } of this.streams) stream.mark();
  }

  /** The last row group must have been ended. */
  finish(_arena: Allocator): WrittenColumn {
    const statistics = new Statistics(this.column.type);
    for (const group of this.finishedGroups) statistics.merge(group);
    const kept = this.streams.filter(({ kind }) => kind !== 'present' || statistics.hasNull);
    const marks = kept.map(({ stream }) => stream.marks);
    const entries = this.finishedGroups.map((group, index) => {
      const positions = marks.flatMap((ofStream) => ofStream[index]);
      return new MessageBuilder()
        .numbers(ROW_INDEX_ENTRY.positions, positions)
        .part(ROW_INDEX_ENTRY.statistics, group.encode());
    });
    return {
      streams: kept.map(({ kind, stream }) => ({ kind, chunks: stream.finish() })),
      rowIndex: new MessageBuilder().parts(ROW_INDEX.entries, entries).finish(),
      encoding: new MessageBuilder().number(ENCODING.kind, ENCODING_KIND[this.hasIntegers ? 'directV2' : 'direct']),
      statistics,
    };
  }

  /** The vector has no NULL, and is not empty. */
  protected abstract encode(vector: V, arena: Allocator): void;

  protected openBytes(kind: StreamKind): OutputStream {
    return this.tracked(kind, new OutputStream(this.target));
  }

  protected openBits(kind: StreamKind): BitWriter {
    return this.tracked(kind, new BitWriter(this.target));
  }

  protected openRuns(kind: StreamKind, values: 'bytes' | 'signed' | 'unsigned'): RunWriter {
    this.hasIntegers ||= values !== 'bytes';
    return this.tracked(kind, new RunWriter(this.target, values));
  }

  private tracked<S extends Stream>(kind: StreamKind, stream: S): S {
    this.streams.push({ kind, stream });
    return stream;
  }
}

export function widened(values: Int32Array, arena: Allocator): BigInt64Array {
  const wide = arena.int64s(values.length);
  kernel.orcWidenInts(inputAddress(values), values.length, outputAddress(wide));
  return wide;
}

export function asBytes(values: Int32Array, arena: Allocator): Uint8Array {
  const bytes = arena.bytes(values.length);
  kernel.orcNarrowToBytes(inputAddress(values), values.length, outputAddress(bytes));
  return bytes;
}

export function lengthsOf({ starts, ends, length }: TextVector | SpanVector, arena: Allocator): BigInt64Array {
  const lengths = arena.int64s(length);
  kernel.orcLengths(inputAddress(starts), inputAddress(ends), length, outputAddress(lengths));
  return lengths;
}
