// A page is some rows of a result, by column, with each value already in the bytes that Thrift's binary protocol sends.
// An engine process makes pages. The server only stores, cuts and joins them, which takes it no time to speak of.
import { displayFormatter } from '../casts/text-forms';
import type { DataType } from '../types';
import type { Value } from '../types/values';
import { slotOf } from './columns';
import type { Slot } from './tcli';

export interface Page {
  readonly rows: number;
  readonly columns: readonly PageColumn[];
}

export interface PageColumn {
  readonly slot: Slot;
  /** A NULL has a zero or an empty string here. */
  readonly values: Buffer;
  /** A byte for each row, 1 for a NULL. */
  readonly nulls: Buffer;
}

/** A string is its length, in four bytes, and then that many more. */
const LENGTH_BYTES = 4;

const WIDTHS: Readonly<Record<Slot, number>> = {
  boolVal: 1,
  byteVal: 1,
  i16Val: 2,
  i32Val: 4,
  i64Val: 8,
  doubleVal: 8,
  stringVal: LENGTH_BYTES,
  binaryVal: LENGTH_BYTES,
};

/** UTF-8 takes at most this many bytes for each UTF-16 unit. */
const MAX_UTF8_BYTES = 3;

export const pageBytes = ({ columns }: Page): number =>
  columns.reduce((sum, { values, nulls }) => sum + values.length + nulls.length, 0);

/** The first `rows` rows, and the others. */
export function splitPage(page: Page, rows: number): [Page, Page] {
  const halves = page.columns.map((column) => {
    const { slot, values, nulls } = column;
    const end = offsetOfRow(column, rows);
    return [
      { slot, values: values.subarray(0, end), nulls: nulls.subarray(0, rows) },
      { slot, values: values.subarray(end), nulls: nulls.subarray(rows) },
    ];
  });
  return [
    { rows, columns: halves.map(([head]) => head) },
    { rows: page.rows - rows, columns: halves.map(([, tail]) => tail) },
  ];
}

function offsetOfRow({ slot, values }: PageColumn, row: number): number {
  if (slot !== 'stringVal' && slot !== 'binaryVal') return row * WIDTHS[slot];
  let offset = 0;
  for (let passed = 0; passed < row; passed++) offset += LENGTH_BYTES + values.readInt32BE(offset);
  return offset;
}

/** Gathers one column of a page. It keeps nothing that belongs to a batch. */
export class ColumnEncoder {
  /** How many bytes the values take so far. */
  size = 0;
  private readonly slot: Slot;
  private readonly format: (value: Value) => string;
  private values = Buffer.allocUnsafe(64);
  private readonly nulls: number[] = [];

  constructor(private readonly type: DataType) {
    this.slot = slotOf(type);
    this.format = displayFormatter(type);
  }

  add(value: Value): void {
    const width = WIDTHS[this.slot];
    this.ensureRoom(width);
    this.nulls.push(value === null ? 1 : 0);
    if (value === null) for (let byte = 0; byte < width; byte++) this.values[this.size++] = 0;
    else this.size = this.write(value);
  }

  finish(): PageColumn {
    return { slot: this.slot, values: this.values.subarray(0, this.size), nulls: Buffer.from(this.nulls) };
  }

  /** Gives the offset of the value's end. */
  private write(value: Value): number {
    const { slot, values, size } = this;
    switch (slot) {
      case 'i64Val':
        return values.writeBigInt64BE(BigInt(value as number | bigint), size);
      case 'doubleVal':
        // As Hive does, so that a FLOAT of 0.1 does not arrive as 0.10000000149011612.
        return values.writeDoubleBE(Number(this.type.kind === 'float' ? this.format(value) : value), size);
      case 'stringVal':
        return this.writeText(this.format(value));
      case 'binaryVal':
        return this.writeBytes(value as Uint8Array);
      default:
        return values.writeIntBE(Number(value), size, WIDTHS[slot]);
    }
  }

  private writeText(text: string): number {
    this.ensureRoom(LENGTH_BYTES + MAX_UTF8_BYTES * text.length);
    const length = this.values.write(text, this.size + LENGTH_BYTES);
    return this.values.writeInt32BE(length, this.size) + length;
  }

  private writeBytes(bytes: Uint8Array): number {
    this.ensureRoom(LENGTH_BYTES + bytes.length);
    this.values.set(bytes, this.size + LENGTH_BYTES);
    return this.values.writeInt32BE(bytes.length, this.size) + bytes.length;
  }

  private ensureRoom(bytes: number): void {
    if (this.size + bytes <= this.values.length) return;
    const larger = Buffer.allocUnsafe(Math.max(2 * this.values.length, this.size + bytes));
    this.values.copy(larger, 0, 0, this.size);
    this.values = larger;
  }
}
