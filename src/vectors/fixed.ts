// Vectors whose values all have one width. JavaScript reads and writes their integers as 32-bit words, low word first,
// because each `bigint` is an allocation and most values are small enough not to need one.
import type { Allocator } from '../memory';
import type { DataType } from '../types';
import { type Exact, fromNanoseconds, type Value } from '../types/values';
import { gatherFlags, gatherWords } from './gather';
import { layoutOf, type NullMask } from './layout';

/** The layouts as `../kernel/layouts.ts` numbers them. */
export const KERNEL_LAYOUTS = { int32: 0, int64: 1, int128: 2, float64: 3 } as const;

const WORD = 2 ** 32;

export abstract class FixedVector {
  abstract readonly values: Int32Array | BigInt64Array | Float64Array;
  readonly length: number;

  protected constructor(
    readonly type: DataType,
    /** The same memory as `values`. */
    readonly words: Int32Array,
    /** How many words a value has. */
    readonly stride: number,
    readonly kernelLayout: number,
    readonly nulls: NullMask,
  ) {
    this.length = words.length / stride;
  }

  abstract get(row: number): Value;

  /** For whoever is filling the vector in. It leaves the null mask alone. */
  abstract set(row: number, value: NonNullable<Value>): void;

  gather(rows: Int32Array, allocator: Allocator): this {
    const gathered = allocateFixed(this.type, rows.length, allocator, gatherFlags(this.nulls, rows, allocator));
    gatherWords(this.words, this.stride, rows, gathered.words);
    return gathered as this;
  }

  slice(start: number, end: number): this {
    const { type, words, stride, nulls } = this;
    return fixedVectorOver(type, words.subarray(start * stride, end * stride), nulls?.subarray(start, end)) as this;
  }

  /** The same values, under another mask or as another type of the same layout. */
  relabelled(type: DataType, nulls: NullMask = this.nulls): FixedVector {
    return fixedVectorOver(type, this.words, nulls);
  }

  byteSize(): number {
    return this.words.byteLength;
  }
}

const wordsOf = ({ buffer, byteOffset, byteLength }: BigInt64Array | Float64Array): Int32Array =>
  new Int32Array(buffer, byteOffset, byteLength / 4);

/** BOOLEAN, TINYINT to INT, DATE and INTERVAL_YEAR_MONTH. */
export class Int32Vector extends FixedVector {
  constructor(
    type: DataType,
    readonly values: Int32Array,
    nulls: NullMask = null,
  ) {
    super(type, values, 1, KERNEL_LAYOUTS.int32, nulls);
  }

  get(row: number): number | boolean | null {
    if (this.nulls?.[row]) return null;
    return this.type.kind === 'boolean' ? this.values[row] !== 0 : this.values[row];
  }

  set(row: number, value: NonNullable<Value>): void {
    this.values[row] = Number(value);
  }
}

/** FLOAT and DOUBLE. */
export class Float64Vector extends FixedVector {
  constructor(
    type: DataType,
    readonly values: Float64Array,
    nulls: NullMask = null,
  ) {
    super(type, wordsOf(values), 2, KERNEL_LAYOUTS.float64, nulls);
  }

  get(row: number): number | null {
    return this.nulls?.[row] ? null : this.values[row];
  }

  set(row: number, value: NonNullable<Value>): void {
    this.values[row] = value as number;
  }
}

/** The 64-bit integer that starts at a word, or NaN if a double cannot hold it exactly. */
function safeIntegerAt(words: Int32Array, at: number): number {
  const low = words[at];
  if (words[at + 1] === low >> 31) return low;
  const value = words[at + 1] * WORD + (low >>> 0);
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : Number.NaN;
}

function setSafeInteger(words: Int32Array, at: number, value: number): void {
  words[at] = value;
  words[at + 1] = Math.floor(value / WORD);
}

/** BIGINT, and a DECIMAL of up to 18 digits. */
export class Int64Vector extends FixedVector {
  constructor(
    type: DataType,
    readonly values: BigInt64Array,
    nulls: NullMask = null,
  ) {
    super(type, wordsOf(values), 2, KERNEL_LAYOUTS.int64, nulls);
  }

  get(row: number): Exact | null {
    if (this.nulls?.[row]) return null;
    const value = safeIntegerAt(this.words, 2 * row);
    return Number.isNaN(value) ? this.values[row] : value;
  }

  set(row: number, value: NonNullable<Value>): void {
    if (typeof value === 'bigint') this.values[row] = value;
    else setSafeInteger(this.words, 2 * row, value as number);
  }
}

/**
 * A wider DECIMAL, as pairs of a low and a high 64-bit half. A TIMESTAMP or an INTERVAL_DAY_TIME has its whole
 * microseconds in the high half and its last three digits in the low one: that orders rightly, and reads with no division.
 */
export class Int128Vector extends FixedVector {
  private readonly isTime: boolean;

  constructor(
    type: DataType,
    readonly values: BigInt64Array,
    nulls: NullMask = null,
  ) {
    super(type, wordsOf(values), 4, KERNEL_LAYOUTS.int128, nulls);
    this.isTime = type.kind !== 'decimal';
  }

  get(row: number): Exact | null {
    if (this.nulls?.[row]) return null;
    const { words, values } = this;
    const at = 4 * row;
    if (this.isTime) {
      const micros = words[at] === 0 ? safeIntegerAt(words, at + 2) : Number.NaN;
      return Number.isNaN(micros) ? fromNanoseconds(values[2 * row + 1] * 1000n + values[2 * row]) : micros;
    }
    const sign = words[at + 1] >> 31;
    const value = words[at + 2] === sign && words[at + 3] === sign ? safeIntegerAt(words, at) : Number.NaN;
    return Number.isNaN(value) ? (values[2 * row + 1] << 64n) + BigInt.asUintN(64, values[2 * row]) : value;
  }

  set(row: number, value: NonNullable<Value>): void {
    const { words, values, isTime } = this;
    const at = 4 * row;
    if (typeof value === 'bigint') {
      const low = isTime ? ((value % 1000n) + 1000n) % 1000n : value;
      values[2 * row] = low;
      values[2 * row + 1] = isTime ? (value - low) / 1000n : value >> 64n;
    } else if (isTime) {
      words[at] = words[at + 1] = 0;
      setSafeInteger(words, at + 2, value as number);
    } else {
      setSafeInteger(words, at, value as number);
      words[at + 2] = words[at + 3] = words[at + 1] >> 31;
    }
  }
}

/** A vector whose values are still to be filled in. */
export function allocateFixed(
  type: DataType,
  length: number,
  allocator: Allocator,
  nulls: NullMask = null,
): FixedVector {
  switch (layoutOf(type)) {
    case 'int32':
      return new Int32Vector(type, allocator.int32s(length), nulls);
    case 'float64':
      return new Float64Vector(type, allocator.float64s(length), nulls);
    case 'int64':
      return new Int64Vector(type, allocator.int64s(length), nulls);
    default:
      return new Int128Vector(type, allocator.int64s(2 * length), nulls);
  }
}

export function fixedVectorOver(type: DataType, words: Int32Array, nulls: NullMask = null): FixedVector {
  const layout = layoutOf(type);
  if (layout === 'int32') return new Int32Vector(type, words, nulls);
  const { buffer, byteOffset, length } = words;
  if (layout === 'float64') return new Float64Vector(type, new Float64Array(buffer, byteOffset, length / 2), nulls);
  const values = new BigInt64Array(buffer, byteOffset, length / 2);
  return layout === 'int64' ? new Int64Vector(type, values, nulls) : new Int128Vector(type, values, nulls);
}
