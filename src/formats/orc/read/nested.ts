// The readers of columns that have other columns below them.
import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { type DataType, TINYINT } from '../../../types';
import { type EncodedVector, Int32Vector, SpanVector, StructVector, type Vector } from '../../../vectors';
import { Batch, rowRange, Selected } from '../../../vectors/batch';
import { withUniqueKeys } from '../../../vectors/map-keys';
import { damaged, readingFile } from '../../columnar/errors';
import { LazyColumn } from '../../columnar/lazy-column';
import type { FileColumn } from '../schema';
import { allFilled, type ColumnReader, type Slots, StreamsReader, spread } from './column';
import { widenedBytes } from './numbers';
import { BYTE_RUNS } from './runs';
import { offsetsOf } from './strings';
import type { Stripe } from './stripe';

/** In one batch. It keeps a damaged length from claiming all the memory. */
const MAX_ELEMENTS = 2 ** 25;

abstract class ParentReader extends StreamsReader {
  constructor(stripe: Stripe, column: FileColumn, type: DataType, children: readonly ColumnReader[]) {
    super(stripe, column, type);
    this.children = children;
  }

  /** A column that is decoded when it is first read. `all` lists every row. */
  protected lazily(read: () => EncodedVector, all: Int32Array, arena: Allocator): Selected {
    return new Selected(new LazyColumn(all, () => readingFile(this.stripe.file.name, 'ORC', read)), all, arena);
  }
}

/** The rows of a file are structs too, so this is what makes the columns of a batch lazy. */
export class StructReader extends ParentReader {
  protected decode(slots: Slots, arena: Allocator): Vector {
    const all = rowRange(0, slots.count, arena);
    const fields = this.children.map((child) => this.lazily(child.next(slots, arena), all, arena));
    return new StructVector(this.type, new Batch(slots.count, fields), slots.nulls);
  }
}

/** Each alternative's column has values only for the rows with its tag. */
export class UnionReader extends ParentReader {
  private readonly tags = this.openRuns('data', BYTE_RUNS);

  protected decode(slots: Slots, arena: Allocator): Vector {
    const { count } = slots;
    const tags = widenedBytes(spread(this.tags.read(slots.filled, arena), 1, slots, arena), arena);
    const all = rowRange(0, count, arena);
    let unclaimed = slots.filled;
    const alternatives = this.children.map((child, tag) => {
      const nulls = arena.bytes(count);
      const filled = kernel.orcFlagOtherTags(
        inputAddress(tags),
        inputAddress(slots.nulls),
        count,
        tag,
        outputAddress(nulls),
      );
      unclaimed -= filled;
      return this.lazily(child.next({ count, nulls: filled < count ? nulls : null, filled }, arena), all, arena);
    });
    if (unclaimed > 0) throw damaged('the tag of a union is out of range');
    const fields = new Batch(count, [new Int32Vector(TINYINT, tags, slots.nulls), ...alternatives]);
    return new StructVector(this.type, fields, slots.nulls);
  }
}

/** An array has one column below it, and a map two. */
export class CollectionReader extends ParentReader {
  private readonly lengths = this.openIntegers('length', 'unsigned');

  protected decode(slots: Slots, arena: Allocator): Vector {
    const offsets = offsetsOf(this.lengths.read(slots.filled, arena), slots, MAX_ELEMENTS, arena);
    const items = this.children.map((child) => child.next(allFilled(offsets[slots.count]), arena)());
    return withUniqueKeys(SpanVector.packed(this.type, items, offsets, slots.nulls), arena);
  }
}
