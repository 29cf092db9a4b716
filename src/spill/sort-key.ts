import { ByteBuilder, SLACK, viewOf } from '../core/bytes';
import { comparatorFor } from '../core/compare';
import { type Allocator, unpooled } from '../core/memory';
import { BINARY, type DataType } from '../core/types';
import type { Value } from '../core/values';
import { Float64Vector, Int32Vector, layoutOf, ObjectVector, TextVector, type Vector } from '../core/vector';
import { vectorOf } from '../core/vector-builder';

// A sort key is a row's ORDER BY values as one run of bytes that compares as the values do. Sorting, merging and
// finding groups then need to know nothing of types. No key is a prefix of another of the same columns.

export interface Direction {
  readonly descending: boolean;
  readonly nullsFirst: boolean;
}

export const ASCENDING: Direction = { descending: false, nullsFirst: true };

// Each value starts with one of these.
const NULL_FIRST = 1;
const PRESENT = 2;
const NULL_LAST = 3;

const WIDE_BYTES = 16;
const SAFE_LIMIT = 2 ** 53;

/** The keys of a batch, written a column at a time. Each row has room for its longest possible key. */
export class SortKeys {
  private readonly vectors: readonly Exclude<Vector, ObjectVector>[];
  private readonly bytes: Buffer;
  private readonly view: DataView;
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  private written = 0;

  constructor(
    vectors: readonly Vector[],
    rows: number,
    private readonly allocator: Allocator,
  ) {
    this.vectors = vectors.map((vector) => (vector instanceof ObjectVector ? flatten(vector, allocator) : vector));
    const room = allocator.int32s(rows).fill(this.vectors.reduce((sum, vector) => sum + fixedRoom(vector), 0));
    for (const vector of this.vectors) {
      if (!(vector instanceof TextVector)) continue;
      for (let row = 0; row < rows; row++) room[row] += 2 * (vector.ends[row] - vector.starts[row]);
    }
    this.starts = allocator.int32s(rows);
    let total = 0;
    for (let row = 0; row < rows; row++) {
      this.starts[row] = total;
      total += room[row];
    }
    this.ends = room;
    this.ends.set(this.starts);
    this.bytes = allocator.bytes(total + SLACK);
    this.view = viewOf(this.bytes);
  }

  /** Writes the next columns. */
  write(directions: readonly Direction[]): this {
    for (const { descending, nullsFirst } of directions) {
      const vector = this.vectors[this.written++];
      const flip = descending ? -1 : 0;
      this.writeMarks(vector.nulls, nullsFirst ? NULL_FIRST : NULL_LAST);
      if (vector instanceof Int32Vector) this.writeInt32s(vector, flip);
      else if (vector instanceof TextVector) this.writeText(vector, flip);
      else if (isNanos(vector.type)) this.writeNanos(vector, flip);
      else this.writeFloat64s(vector, flip);
    }
    return this;
  }

  /** How long each key is so far. */
  lengths(): Int32Array {
    const { starts, ends } = this;
    const lengths = this.allocator.int32s(starts.length);
    for (let row = 0; row < starts.length; row++) lengths[row] = ends[row] - starts[row];
    return lengths;
  }

  vector(): TextVector {
    return new TextVector(BINARY, this.bytes, this.starts, this.ends, null, this.view);
  }

  private writeMarks(nulls: Uint8Array | null, nullMark: number): void {
    const { bytes, ends } = this;
    for (let row = 0; row < ends.length; row++) bytes[ends[row]++] = nulls?.[row] ? nullMark : PRESENT;
  }

  private writeInt32s({ values }: Int32Vector, flip: number): void {
    const { view, ends } = this;
    for (let row = 0; row < ends.length; row++) {
      view.setInt32(ends[row], values[row] ^ (1 << 31) ^ flip);
      ends[row] += 4;
    }
  }

  private writeFloat64s({ values, wide }: Float64Vector, flip: number): void {
    const { view, ends } = this;
    for (let row = 0; row < ends.length; row++) {
      const big = wide === null ? undefined : wide[row];
      if (big !== undefined) ends[row] = writeBig(view, ends[row], big, flip);
      else ends[row] = writeDouble(view, ends[row], values[row], flip);
    }
  }

  /** Whole microseconds, then the nanoseconds that are left. */
  private writeNanos({ values, wide }: Float64Vector, flip: number): void {
    const { view, ends } = this;
    for (let row = 0; row < ends.length; row++) {
      const big = wide === null ? undefined : wide[row];
      const rest = big === undefined ? 0 : Number(((big % 1000n) + 1000n) % 1000n);
      const at =
        big === undefined
          ? writeDouble(view, ends[row], values[row], flip)
          : writeBig(view, ends[row], (big - BigInt(rest)) / 1000n, flip);
      view.setInt16(at, rest ^ flip);
      ends[row] = at + 2;
    }
  }

  /** Text ends in 0, so 0 and 1 inside it become 1 1 and 1 2. */
  private writeText(vector: TextVector, flip: number): void {
    const { bytes, ends } = this;
    const { bytes: text, starts: textStarts, ends: textEnds } = vector;
    for (let row = 0; row < ends.length; row++) {
      let to = ends[row];
      for (let at = textStarts[row], end = textEnds[row]; at < end; at++) {
        let byte = text[at];
        if (byte <= 1) {
          bytes[to++] = 1 ^ flip;
          byte++;
        }
        bytes[to++] = byte ^ flip;
      }
      bytes[to] = flip;
      ends[row] = to + 1;
    }
  }
}

const isNanos = ({ kind }: DataType): boolean => kind === 'timestamp' || kind === 'interval_day_time';

function fixedRoom(vector: Vector): number {
  if (!(vector instanceof Float64Vector)) return vector instanceof Int32Vector ? 5 : 2;
  return 9 + (vector.wide ? WIDE_BYTES : 0) + (isNanos(vector.type) ? 2 : 0);
}

/** A double's bits order as unsigned bytes do once the sign bit is set, and for a negative number all are inverted. */
function writeDouble(view: DataView, at: number, value: number, flip: number): number {
  view.setFloat64(at, value + 0);
  const high = Number.isNaN(value) ? 0x7ff80000 : view.getInt32(at);
  const low = Number.isNaN(value) ? 0 : view.getInt32(at + 4);
  const sign = high >> 31;
  view.setInt32(at, high ^ (sign | (1 << 31)) ^ flip);
  view.setInt32(at + 4, low ^ sign ^ flip);
  return at + 8;
}

/** The nearest double places it among the others. Where doubles cannot tell neighbours apart, all its bits follow. */
function writeBig(view: DataView, at: number, value: bigint, flip: number): number {
  const next = writeDouble(view, at, Number(value), flip);
  if (Math.abs(Number(value)) < SAFE_LIMIT) return next;
  const bits = value ^ BigInt(flip);
  view.setBigUint64(next, BigInt.asUintN(64, bits >> 64n));
  view.setBigUint64(next + 8, BigInt.asUintN(64, bits));
  return next + WIDE_BYTES;
}

/** Arrays, maps and structs as bytes that compare as they do, item by item. Equal values give equal bytes. */
export function flatten({ type, values, nulls }: ObjectVector, allocator: Allocator): TextVector {
  const out = new ByteBuilder(allocator);
  const offsets = allocator.int32s(values.length + 1);
  offsets[0] = 0;
  values.forEach((value, row) => {
    if (value !== null) writeValue(type, value, out);
    offsets[row + 1] = out.length;
  });
  return new TextVector(BINARY, out.bytes, offsets.subarray(0, -1), offsets.subarray(1), nulls);
}

function writeValue(type: DataType, value: Value, out: ByteBuilder): void {
  if (value === null) {
    out.byte(NULL_FIRST);
  } else if (layoutOf(type) !== 'object') {
    const key = new SortKeys([vectorOf(type, [value])], 1, unpooled).write([ASCENDING]).vector();
    out.slice(key, 0, key.ends[0]);
  } else {
    out.byte(PRESENT);
    for (const [partType, part] of partsOf(type, value)) writeValue(partType, part, out);
    out.byte(0);
  }
}

function partsOf(type: DataType, value: Value): (readonly [DataType, Value])[] {
  if (type.kind === 'array') return (value as Value[]).map((item) => [type.element, item]);
  if (type.kind === 'struct') return type.fields.map((field, index) => [field.type, (value as Value[])[index]]);
  if (type.kind !== 'map') throw new Error(`a value of type ${type.kind} has no order`);
  const compare = comparatorFor(type.key);
  const entries = [...(value as Map<Value, Value>)].sort(([a], [b]) => compare(a, b));
  return entries.flatMap(([key, item]) => [[type.key, key] as const, [type.value, item] as const]);
}
