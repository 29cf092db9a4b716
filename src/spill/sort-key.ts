import { type Allocator, Arena } from '../memory';
import { copy, inputAddress, outputAddress, threadMemory, zeroed } from '../memory/addresses';
import { ByteBuilder, SLACK, viewOf } from '../memory/bytes';
import { kernel } from '../memory/kernel';
import { BINARY, type DataType } from '../types';
import { comparatorFor } from '../types/compare';
import type { Value } from '../types/values';
import { Float64Vector, Int32Vector, layoutOf, ObjectVector, TextVector, type Vector } from '../vectors';
import { vectorOf } from '../vectors/builder';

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
    this.starts = zeroed(allocator.int32s(rows));
    for (const vector of this.vectors) {
      if (vector instanceof TextVector)
        kernel.addLengths(inputAddress(vector.starts), inputAddress(vector.ends), rows, 2, outputAddress(this.starts));
    }
    const fixed = this.vectors.reduce((sum, vector) => sum + fixedRoom(vector), 0);
    this.bytes = allocator.bytes(kernel.sizesToOffsets(outputAddress(this.starts), rows, fixed) + SLACK);
    this.ends = copy(this.starts, allocator.int32s(rows));
    this.view = viewOf(this.bytes);
  }

  /** Writes the next columns. */
  write(directions: readonly Direction[]): this {
    for (const { descending, nullsFirst } of directions) {
      const vector = this.vectors[this.written++];
      const flip = descending ? -1 : 0;
      const target = [
        vector.length,
        nullsFirst ? NULL_FIRST : NULL_LAST,
        flip,
        outputAddress(this.bytes),
        outputAddress(this.ends),
      ] as const;
      if (vector instanceof Int32Vector)
        kernel.writeIntKeys(inputAddress(vector.values), inputAddress(vector.nulls), ...target);
      else if (vector instanceof TextVector)
        kernel.writeTextKeys(...vector.addresses(), inputAddress(vector.nulls), ...target);
      else {
        kernel.writeFloatKeys(inputAddress(nearestDoubles(vector)), inputAddress(vector.nulls), ...target);
        if (vector.wide || isNanos(vector.type)) this.writeRemainders(vector, flip);
      }
    }
    return this;
  }

  /** How long each key is so far. */
  lengths(): Int32Array {
    const lengths = zeroed(this.allocator.int32s(this.starts.length));
    kernel.addLengths(outputAddress(this.starts), outputAddress(this.ends), lengths.length, 1, outputAddress(lengths));
    return lengths;
  }

  vector(): TextVector {
    return new TextVector(BINARY, this.bytes, this.starts, this.ends, null, this.view);
  }

  /** What the nearest double leaves out: all the bits of a wide value, and the nanoseconds of a time. */
  private writeRemainders({ type, wide }: Float64Vector, flip: number): void {
    const { view, ends } = this;
    const hasNanos = isNanos(type);
    for (let row = 0; row < ends.length; row++) {
      const value = wide?.[row];
      const whole = value === undefined ? 0n : wholeUnits(value, type);
      if (value !== undefined && Math.abs(Number(whole)) >= SAFE_LIMIT) {
        view.setBigUint64(ends[row], BigInt.asUintN(64, (whole ^ BigInt(flip)) >> 64n));
        view.setBigUint64(ends[row] + 8, BigInt.asUintN(64, whole ^ BigInt(flip)));
        ends[row] += WIDE_BYTES;
      }
      if (!hasNanos) continue;
      view.setInt16(ends[row], (value === undefined ? 0 : Number(value - whole * 1000n)) ^ flip);
      ends[row] += 2;
    }
  }
}

const isNanos = ({ kind }: DataType): boolean => kind === 'timestamp' || kind === 'interval_day_time';

/** A wide value in the unit of its column's narrow ones: for a time, whole microseconds. */
function wholeUnits(value: bigint, type: DataType): bigint {
  return isNanos(type) ? (value - (((value % 1000n) + 1000n) % 1000n)) / 1000n : value;
}

function nearestDoubles({ type, values, wide }: Float64Vector): Float64Array {
  return wide
    ? values.map((value, row) => (wide[row] === undefined ? value : Number(wholeUnits(wide[row], type))))
    : values;
}

function fixedRoom(vector: Vector): number {
  if (!(vector instanceof Float64Vector)) return vector instanceof Int32Vector ? 5 : 2 + SLACK;
  return 9 + (vector.wide ? WIDE_BYTES : 0) + (isNanos(vector.type) ? 2 : 0);
}

const oneValueArena = new Arena(threadMemory);

/** Arrays, maps and structs as bytes that compare as they do, item by item. Equal values give equal bytes. */
export function flatten({ type, values, nulls }: ObjectVector, allocator: Allocator): TextVector {
  const out = new ByteBuilder(allocator);
  const offsets = allocator.int32s(values.length + 1);
  offsets[0] = 0;
  values.forEach((value, row) => {
    if (value !== null) writeValue(type, value, out);
    offsets[row + 1] = out.length;
  });
  return TextVector.packed(BINARY, out.bytes, offsets, nulls);
}

function writeValue(type: DataType, value: Value, out: ByteBuilder): void {
  if (value === null) {
    out.byte(NULL_FIRST);
  } else if (layoutOf(type) !== 'object') {
    const key = new SortKeys([vectorOf(type, [value])], 1, oneValueArena.reset()).write([ASCENDING]).vector();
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
