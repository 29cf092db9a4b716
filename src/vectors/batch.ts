import { type Allocator, unpooled } from '../memory';
import { inputAddress, outputAddress } from '../memory/addresses';
import { kernel } from '../memory/kernel';
import type { DataType } from '../types';
import type { Value } from '../types/values';
import type { Vector } from '.';
import { vectorOf } from './builder';
import { ConstantVector, DictionaryVector, type EncodedVector, flatten } from './encoded';
import { gatherInt32s } from './gather';

/** Few enough rows that a batch's columns stay in the processor's cache. */
export const BATCH_ROWS = 16_384;

/** Values that are not yet a vector, such as text that is still to be converted, or a page still to be decoded. */
export interface ColumnSource {
  gather(rows: Int32Array, allocator: Allocator): EncodedVector;
}

/** Chosen rows of a source, not yet fetched. */
export class Selected {
  fetched: EncodedVector | undefined = undefined;
  /** How many of its rows other batches have taken, to fetch for themselves. */
  taken = 0;

  constructor(
    readonly source: ColumnSource,
    readonly rows: Int32Array,
    readonly allocator: Allocator,
  ) {}
}

export type BatchColumn = EncodedVector | Selected;

/**
 * Some rows, held by column. A column is fetched when it is first read, so a filter or a join only narrows a selection
 * vector, and the text of a row that it drops is never converted.
 *
 * A batch is valid until its maker is asked for the next one. An operator copies whatever it keeps.
 */
export class Batch {
  constructor(
    readonly length: number,
    readonly columns: readonly BatchColumn[],
  ) {}

  static fromRows(types: readonly DataType[], rows: readonly (readonly Value[])[], allocator = unpooled): Batch {
    const column = (type: DataType, index: number): Vector =>
      vectorOf(
        type,
        rows.map((row) => row[index]),
        allocator,
      );
    return new Batch(rows.length, types.map(column));
  }

  /** A column as its maker holds it, for an operator that can use a constant or a dictionary. */
  encoded(index: number): EncodedVector {
    const column = this.columns[index];
    if (!(column instanceof Selected)) return column;
    column.fetched ??= column.source.gather(column.rows, column.allocator);
    return column.fetched;
  }

  vector(index: number): Vector {
    return flatten(this.encoded(index));
  }

  vectors(): Vector[] {
    return this.columns.map((_, index) => this.vector(index));
  }

  row(row: number): Value[] {
    return this.columns.map((_, index) => this.vector(index).get(row));
  }

  /** The given rows, in the given order. A row may repeat. */
  take(rows: Int32Array, allocator: Allocator): Batch {
    // The columns that came from one scan, or from one side of a join, share their selection.
    const selections = new Map<Int32Array, Int32Array>();
    const narrow = (selection: Int32Array): Int32Array => {
      const narrowed = selections.get(selection) ?? gatherInt32s(selection, rows, allocator);
      selections.set(selection, narrowed);
      return narrowed;
    };
    const columns = this.columns.map((column, index): BatchColumn => {
      if (column instanceof Selected && !column.fetched) {
        column.taken += rows.length;
        // A join may repeat rows many times over, and then it is cheaper to convert each of them once.
        if (column.taken <= 2 * this.length) return new Selected(column.source, narrow(column.rows), allocator);
      }
      const fetched = this.encoded(index);
      const vector = fetched instanceof DictionaryVector ? fetched.smallestForm() : fetched;
      if (vector instanceof ConstantVector) return vector.gather(rows, allocator);
      return vector instanceof DictionaryVector
        ? new DictionaryVector(vector.entries, narrow(vector.codes), allocator)
        : new DictionaryVector(vector, rows, allocator);
    });
    return new Batch(rows.length, columns);
  }

  slice(start: number, end: number): Batch {
    if (start === 0 && end === this.length) return this;
    const columns = this.columns.map((column) => {
      if (!(column instanceof Selected)) return column.slice(start, end);
      return (
        column.fetched?.slice(start, end) ??
        new Selected(column.source, column.rows.subarray(start, end), column.allocator)
      );
    });
    return new Batch(end - start, columns);
  }

  pick(indexes: readonly number[]): Batch {
    return new Batch(
      this.length,
      indexes.map((index) => this.columns[index]),
    );
  }

  /** About what a copy would take. It fetches every column. */
  byteSize(): number {
    return this.vectors().reduce((sum, vector) => sum + vector.byteSize(), 0);
  }

  /** These rows with more columns on their right. */
  beside(columns: readonly BatchColumn[]): Batch {
    return new Batch(this.length, [...this.columns, ...columns]);
  }
}

const PORTION_BYTES = 4 * 2 ** 20;

/** A join or a lateral view repeats a long value at no cost. Whoever copies the rows must take a few at a time. */
export function inPortions(batch: Batch, maxBytes = PORTION_BYTES): Batch[] {
  if (batch.byteSize() <= maxBytes || batch.length === 1) return [batch];
  const half = batch.length >> 1;
  return [batch.slice(0, half), batch.slice(half, batch.length)].flatMap((part) => inPortions(part, maxBytes));
}

/**
 * Batches, made on demand by synchronous code. Where that code has to wait, as for a pipe, it yields a promise,
 * and is resumed once the promise is fulfilled.
 */
export type Flow = Iterable<Batch | Promise<unknown>>;

/** Inside a flow, `yield* settled(promise)` is what `await promise` is elsewhere. */
export function* settled<T>(promise: Promise<T>): Generator<Promise<unknown>, T> {
  let result: T | undefined;
  yield promise.then((value) => {
    result = value;
  });
  return result as T;
}

/** The row numbers from `start` up to `end`. */
export function rowRange(start: number, end: number, allocator: Allocator): Int32Array {
  const rows = allocator.int32s(end - start);
  kernel.countFrom(start, rows.length, outputAddress(rows));
  return rows;
}

/** Those of `rows`, or of all rows, whose flag is `wanted`. */
export function rowsFlagged(
  flags: Uint8Array,
  wanted: 0 | 1,
  allocator: Allocator,
  rows: Int32Array | null = null,
): Int32Array {
  const kept = allocator.int32s((rows ?? flags).length);
  return kept.subarray(
    0,
    kernel.rowsFlagged(inputAddress(flags), wanted, inputAddress(rows), kept.length, outputAddress(kept)),
  );
}
