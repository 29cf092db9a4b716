// The loop behind every format that writes a row as a line. A common value goes from its vector straight to bytes;
// the format's style is asked only about the others.

import { Arena } from '../../memory';
import { threadMemory } from '../../memory/addresses';
import { ByteBuilder, type ByteSource, byteSource } from '../../memory/bytes';
import type { DataType } from '../../types';
import type { Value } from '../../types/values';
import { type FixedVector, Int32Vector, TextVector, type Vector } from '../../vectors';
import type { Batch } from '../../vectors/batch';
import { printNumbers } from '../../vectors/text-results';
import { isPlainDate, LONGEST_NUMBER, writeDate, writeInteger, writePlainDouble, writeTimestamp } from './digits';

/** `rowEnds` is given the place in `out` at which each row ends. */
export type RowWriter = (batch: Batch, out: ByteBuilder, rowEnds?: number[]) => void;
export type ValueWriter = (value: Value, out: ByteBuilder) => void;
export type TextWriter = (source: ByteSource, start: number, end: number, out: ByteBuilder) => void;

export interface RowStyle {
  /** What comes before each column's cell. */
  readonly prefixes: readonly (string | Uint8Array)[];
  readonly lineEnd: string;
  readonly nullText: string;
  /** The bytes, beside control characters, that cannot stand in a cell as they are. */
  readonly reserved: readonly number[];
  /** A whole DOUBLE ends in `.0`. */
  readonly javaDoubles?: boolean;
  /** Strings, dates and timestamps always stand in double quotes. */
  readonly quoted?: boolean;
  /** Every string goes to `textWriter`, whatever bytes it holds. */
  readonly checksAllText?: boolean;
  /** Writes a string that is empty, or holds a reserved byte or a control character. */
  textWriter(column: number): TextWriter;
  /** Writes any value of the type but NULL. */
  valueWriter(type: DataType, column: number): ValueWriter;
}

enum Kind {
  Other,
  Boolean,
  Int,
  /** A BIGINT or a DECIMAL, whose whole column the kernel prints first. */
  Printed,
  Double,
  Date,
  Timestamp,
  Text,
}

const KINDS: Partial<Record<DataType['kind'], Kind>> = {
  boolean: Kind.Boolean,
  tinyint: Kind.Int,
  smallint: Kind.Int,
  int: Kind.Int,
  bigint: Kind.Printed,
  decimal: Kind.Printed,
  double: Kind.Double,
  date: Kind.Date,
  timestamp: Kind.Timestamp,
  string: Kind.Text,
  varchar: Kind.Text,
};

const QUOTE = 0x22;
const ONES = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;
const NO_INTS = new Int32Array(0);
const scratch = new ByteBuilder();
const printedNumbers = new Arena(threadMemory);

type Constant = ReturnType<typeof byteSource>;

/** One column of one batch. All have the same shape, which keeps the loop over them monomorphic. */
class Column {
  readonly kind: Kind;
  readonly nulls: Uint8Array | null;
  readonly ints: Int32Array;
  readonly text: TextVector | undefined;

  constructor(
    readonly vector: Vector,
    readonly prefix: Constant,
    readonly writeText: TextWriter,
    readonly writeValue: ValueWriter,
    plainScalars: boolean,
  ) {
    const kind = KINDS[vector.type.kind] ?? Kind.Other;
    this.kind = plainScalars || kind === Kind.Text ? kind : Kind.Other;
    this.nulls = vector.nulls;
    this.ints = vector instanceof Int32Vector ? vector.values : NO_INTS;
    if (this.kind === Kind.Printed) this.text = printNumbers(vector as FixedVector, false, printedNumbers);
    else this.text = vector instanceof TextVector ? vector : undefined;
  }
}

export function rowWriter(style: RowStyle): RowWriter {
  const prefixes = style.prefixes.map((prefix) => byteSource(prefix));
  const textWriters = prefixes.map((_, column) => style.textWriter(column));
  const [lineEnd, nullText, ...booleans] = [style.lineEnd, style.nullText, 'false', 'true'].map((text) =>
    byteSource(text),
  );
  const plainScalars = !style.reserved.some((byte) => /[-\da-z.: ]/.test(String.fromCharCode(byte)));
  const printable = [...new Set(style.reserved)].filter((byte) => byte >= 0x20);
  const copiesText = !style.checksAllText && printable.length <= 2;
  const [first, second] = [0, 1].map((i) => Math.imul(printable[i] ?? 0, ONES));
  const javaDoubles = style.javaDoubles ?? false;
  const quotes = style.quoted ? 1 : 0;

  function writeString({ text, writeText }: Column, row: number, out: ByteBuilder): void {
    if (!text) return;
    const start = text.starts[row];
    const count = text.ends[row] - start;
    out.reserve(count + 2);
    const at = out.length + quotes;
    if (copiesText && count > 0 && copyUnreserved(text.view, start, count, out.view, at, first, second)) {
      close(out, at + count);
    } else writeText(text, start, start + count, out);
  }

  /** Ends a cell that was written after room for its opening quote. */
  function close(out: ByteBuilder, end: number): void {
    if (quotes) out.bytes[out.length] = out.bytes[end] = QUOTE;
    out.length = end + quotes;
  }

  /** Whether the value was common enough to be written here. */
  function writeScalar({ kind, ints, vector, text }: Column, row: number, out: ByteBuilder): boolean {
    out.reserve(LONGEST_NUMBER);
    const { bytes, length } = out;
    if (kind === Kind.Int) out.length = writeInteger(bytes, length, ints[row]);
    else if (kind === Kind.Printed && text) out.slice(text, text.starts[row], text.ends[row]);
    else if (kind === Kind.Boolean) writeConstant(booleans[ints[row] === 0 ? 0 : 1], out);
    else if (kind === Kind.Date) {
      if (!isPlainDate(ints[row])) return false;
      close(out, writeDate(bytes, length + quotes, ints[row]));
    } else return kind !== Kind.Other && writeNumber(kind, vector.get(row), out);
    return true;
  }

  function writeNumber(kind: Kind, value: Value, out: ByteBuilder): boolean {
    if (typeof value !== 'number') return false;
    const { bytes, length } = out;
    if (kind === Kind.Timestamp) close(out, writeTimestamp(bytes, length + quotes, value));
    else {
      const end = writePlainDouble(bytes, length, value, javaDoubles);
      if (end < 0) return false;
      out.length = end;
    }
    return true;
  }

  function writeRow(columns: readonly Column[], row: number, out: ByteBuilder): void {
    for (let index = 0; index < columns.length; index++) {
      const column = columns[index];
      writeConstant(column.prefix, out);
      if (column.nulls !== null && column.nulls[row] !== 0) writeConstant(nullText, out);
      else if (column.kind === Kind.Text) writeString(column, row, out);
      else if (!writeScalar(column, row, out)) column.writeValue(column.vector.get(row), out);
    }
    writeConstant(lineEnd, out);
  }

  return (batch, out, rowEnds) => {
    printedNumbers.reset();
    // Types are taken from each batch, since a column of a bare file may widen between two of them.
    const columns = prefixes.map((prefix, index) => {
      const vector = batch.vector(index);
      return new Column(vector, prefix, textWriters[index], style.valueWriter(vector.type, index), plainScalars);
    });
    for (let row = 0; row < batch.length; row++) {
      writeRow(columns, row, out);
      rowEnds?.push(out.length);
    }
  };
}

function writeConstant(constant: Constant, out: ByteBuilder): void {
  if (constant.length === 1) out.byte(constant.bytes[0]);
  else if (constant.length > 1) out.slice(constant, 0, constant.length);
}

/**
 * Copies text four bytes at a time, and tells whether it was free of control characters and of two bytes, each given
 * four times over. `(word - ONES * n) & ~word` sets a high bit exactly when some byte is below n.
 */
function copyUnreserved(
  from: DataView,
  start: number,
  count: number,
  to: DataView,
  at: number,
  first: number,
  second: number,
): boolean {
  let found = 0;
  for (let done = 0; done < count; done += 4) {
    const word = from.getInt32(start + done, true);
    to.setInt32(at + done, word, true);
    const a = word ^ first;
    const b = word ^ second;
    const marks = (((word - 0x20202020) | 0) & ~word) | (((a - ONES) | 0) & ~a) | (((b - ONES) | 0) & ~b);
    found |= count - done >= 4 ? marks : marks & ((1 << ((count - done) << 3)) - 1);
  }
  return (found & HIGH_BITS) === 0;
}

/** Writes values by spelling them, and passing the text through a `TextWriter`. */
export function spelt(spell: (value: Value) => string | Uint8Array, writeText: TextWriter): ValueWriter {
  return (value, out) => {
    const text = spell(value);
    scratch.clear();
    if (typeof text === 'string') scratch.text(text);
    else scratch.binary(text);
    writeText(scratch, 0, scratch.length, out);
  };
}

/** The prefixes of cells that have a separator between them. */
export function separated(count: number, separator: string | Uint8Array): RowStyle['prefixes'] {
  return Array.from({ length: count }, (_, column) => (column === 0 ? '' : separator));
}
