// A column's streams can be read only forwards, from their start or from a row group's. A batch's columns are lazy,
// though: a filter may drop every row before most of them are looked at. So a reader that is not asked for a batch
// merely notes that it has fallen behind. When it is next asked, it seeks to the latest row group that it was told of,
// and decodes whatever lies between that and the batch.
import { type Allocator, Arena } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import type { DataType } from '../../../types';
import type { EncodedVector, NullMask } from '../../../vectors';
import { BATCH_ROWS } from '../../../vectors/batch';
import type { StreamKind } from '../layout';
import type { FileColumn } from '../schema';
import type { InputStream, Positions } from './input-stream';
import { BitReader, integerRuns, type RunEncoding, RunReader } from './runs';
import type { Stripe } from './stripe';

/** The rows of a vector that is to be made. Only those that are not NULL have anything in the streams. */
export interface Slots {
  readonly count: number;
  readonly nulls: NullMask;
  /** How many are not NULL. */
  readonly filled: number;
}

export const allFilled = (count: number): Slots => ({ count, nulls: null, filled: count });

export interface ColumnReader {
  /** Whether it can seek. */
  readonly isIndexed: boolean;
  /** Says that the next values are the first of a row group, and whether they follow the last that it was given. */
  startGroup(group: number, follows: boolean): void;
  /** Moves past the next values, and gives a way to read them, once, that works until it next moves. */
  next(parent: Slots, arena: Allocator): () => EncodedVector;
}

export abstract class StreamsReader implements ColumnReader {
  protected children: readonly ColumnReader[] = [];
  /** In the order in which they were opened, which must be that of their positions in the row index. */
  private readonly streams: { seek(positions: Positions): void }[] = [];
  private readonly present: BitReader | undefined;
  private groupToSeek: number | undefined = undefined;
  private valuesBehind = 0;

  constructor(
    protected readonly stripe: Stripe,
    protected readonly column: FileColumn,
    /** Of the vectors that it makes. */
    protected readonly type: DataType,
  ) {
    this.present = stripe.has(column.id, 'present') ? this.openBits('present') : undefined;
  }

  get isIndexed(): boolean {
    const canSeek = this.streams.length === 0 || this.stripe.isIndexed(this.column.id);
    return canSeek && this.children.every((child) => child.isIndexed);
  }

  startGroup(group: number, follows: boolean): void {
    const isInPlace = follows && this.valuesBehind === 0 && this.groupToSeek === undefined;
    this.groupToSeek = isInPlace ? undefined : group;
    this.valuesBehind = 0;
    for (const child of this.children) child.startGroup(group, isInPlace);
  }

  next(parent: Slots, arena: Allocator): () => EncodedVector {
    this.valuesBehind += parent.filled;
    return () => {
      this.catchUp(this.valuesBehind - parent.filled);
      return this.decode(this.readSlots(parent, arena), arena);
    };
  }

  protected abstract decode(slots: Slots, arena: Allocator): EncodedVector;

  protected openBytes(kind: StreamKind): InputStream {
    return this.tracked(this.stripe.open(this.column.id, kind));
  }

  protected openBits(kind: StreamKind): BitReader {
    return this.tracked(new BitReader(this.stripe.open(this.column.id, kind), this.stripe.memory));
  }

  protected openRuns(kind: StreamKind, encoding: RunEncoding): RunReader {
    return this.tracked(new RunReader(this.stripe.open(this.column.id, kind), encoding, this.stripe.memory));
  }

  protected openIntegers(kind: StreamKind, sign: 'signed' | 'unsigned'): RunReader {
    return this.openRuns(kind, integerRuns(this.stripe.encodingOf(this.column.id).version, sign === 'signed'));
  }

  private tracked<Stream extends { seek(positions: Positions): void }>(stream: Stream): Stream {
    this.streams.push(stream);
    return stream;
  }

  private catchUp(unwanted: number): void {
    if (this.groupToSeek !== undefined && this.streams.length > 0) {
      const positions = this.stripe.positionsOf(this.column.id, this.groupToSeek);
      for (const stream of this.streams) stream.seek(positions);
    }
    this.groupToSeek = undefined;
    this.valuesBehind = 0;
    if (unwanted === 0) return;
    const scratch = new Arena(this.stripe.memory);
    for (let left = unwanted; left > 0; left -= BATCH_ROWS) {
      this.decode(this.readSlots(allFilled(Math.min(left, BATCH_ROWS)), scratch.reset()), scratch);
    }
    scratch.release();
  }

  /** Where the parent is NULL so is this column, and its PRESENT stream has no bit for that row. */
  private readSlots(parent: Slots, arena: Allocator): Slots {
    if (!this.present) return parent;
    const { flags, unflagged } = this.present.read(parent.filled, 0, arena);
    if (unflagged === parent.filled) return parent;
    return { count: parent.count, nulls: spread(flags, 1, parent, arena, 1), filled: unflagged };
  }
}

/** Values of `width` bytes, moved to their rows. */
export function spread(values: Uint8Array, width: number, slots: Slots, arena: Allocator, fill = 0): Uint8Array {
  if (!slots.nulls) return values.subarray(0, slots.count * width);
  const out = arena.bytes(slots.count * width);
  kernel.spreadValues(inputAddress(values), width, inputAddress(slots.nulls), slots.count, fill, outputAddress(out));
  return out;
}
