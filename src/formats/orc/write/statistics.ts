// What a writer records of a column, for each row group, each stripe and the file, so that readers can skip them.

import type { Allocator } from '../../../memory';
import { inputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { nanosOf, secondsOf } from '../../../time';
import type { DataType } from '../../../types';
import { formatDecimal } from '../../../types/decimal';
import type { Exact } from '../../../types/values';
import { type FixedVector, Float64Vector, type TextVector } from '../../../vectors';
import { extremesOf } from '../../columnar/extremes';
import { BINARY_TOTAL, BOOLEAN_COUNTS, RANGE, STATISTICS, TIMESTAMP_RANGE } from '../layout';
import { MessageBuilder } from '../protobuf';

/** A number, or the bytes of a text. A timestamp's is in milliseconds. */
type Bound = Exact | Buffer;

/** Longer texts are recorded by a shorter bound. */
const MAX_BOUND_BYTES = 1024;

export class Statistics {
  values = 0;
  hasNull = false;
  /** Of doubles, of the lengths of texts, or of booleans. */
  sum = 0;
  private min: Bound | undefined = undefined;
  private max: Bound | undefined = undefined;

  constructor(private readonly type: DataType) {}

  /** The vector has no NULL, and is not empty. */
  addNumbers(vector: FixedVector, arena: Allocator): void {
    // A sum that is NaN warns readers off the bounds.
    if (vector instanceof Float64Vector) this.sum += kernel.orcSumDoubles(inputAddress(vector.words), vector.length);
    const extremes = extremesOf(vector, arena);
    const [min, max] = [extremes.get(0) as Exact, extremes.get(1) as Exact];
    if (this.type.kind === 'timestamp') this.widen(millisOf(min), millisOf(max));
    else this.widen(min, max);
  }

  /** It only widens the bounds, so a text that repeats need be given only once. */
  addTexts(vector: TextVector, arena: Allocator): void {
    if (this.type.kind === 'binary') return;
    const { bytes, starts, ends } = extremesOf(vector, arena);
    this.widen(lowerBoundOf(bytes.subarray(starts[0], ends[0])), upperBoundOf(bytes.subarray(starts[1], ends[1])));
  }

  merge(other: Statistics): void {
    this.values += other.values;
    this.hasNull ||= other.hasNull;
    this.sum += other.sum;
    if (other.min !== undefined && other.max !== undefined) this.widen(other.min, other.max);
  }

  encode(): Uint8Array {
    const message = new MessageBuilder().number(STATISTICS.values, this.values);
    const details = this.details();
    if (details) message.part(...details);
    return message.number(STATISTICS.hasNull, Number(this.hasNull)).finish();
  }

  private widen(min: Bound, max: Bound): void {
    if (this.min === undefined || isLess(min, this.min)) this.min = min;
    if (this.max === undefined || isLess(this.max, max)) this.max = max;
  }

  private details(): [field: number, message: MessageBuilder] | undefined {
    const { type, sum } = this;
    const [min, max] = [this.min, this.max] as [never, never];
    const message = new MessageBuilder();
    switch (type.kind) {
      case 'boolean':
        return [STATISTICS.boolean, message.numbers(BOOLEAN_COUNTS.trues, [sum])];
      case 'tinyint':
      case 'smallint':
      case 'int':
      case 'bigint':
        return [STATISTICS.integer, message.signed(RANGE.min, min).signed(RANGE.max, max)];
      case 'float':
      case 'double':
        return [STATISTICS.double, message.double(RANGE.min, min).double(RANGE.max, max).double(RANGE.sum, sum)];
      case 'decimal': {
        const [least, greatest] = this.values > 0 ? [min, max].map((bound) => formatDecimal(bound, type.scale)) : [];
        return [STATISTICS.decimal, message.part(RANGE.min, least).part(RANGE.max, greatest)];
      }
      case 'string':
      case 'varchar':
      case 'char':
        return [STATISTICS.string, message.part(RANGE.min, min).part(RANGE.max, max).signed(RANGE.sum, sum)];
      case 'binary':
        return [STATISTICS.binary, message.signed(BINARY_TOTAL.sum, sum)];
      case 'date':
        return [STATISTICS.date, message.signed(RANGE.min, min).signed(RANGE.max, max)];
      case 'timestamp':
        return [STATISTICS.timestamp, message.signed(TIMESTAMP_RANGE.minUtc, min).signed(TIMESTAMP_RANGE.maxUtc, max)];
      default:
        return undefined;
    }
  }
}

const millisOf = (time: Exact): number => 1000 * secondsOf(time) + Math.floor(nanosOf(time) / 1e6);

/** NaN is the greatest number, as it is for Java's readers. */
function isLess(a: Bound, b: Bound): boolean {
  return typeof a === 'object' ? a.compare(b as Buffer) < 0 : a < (b as Exact) || Number.isNaN(b);
}

/** A copy of the text's start, cut between two characters. */
function lowerBoundOf(text: Buffer): Buffer {
  let end = Math.min(text.length, MAX_BOUND_BYTES);
  while (end > 0 && (text[end] & 0xc0) === 0x80) end--;
  return Buffer.from(text.subarray(0, end));
}

/** A copy of the text's start with its last ASCII character raised by one, or of the whole text if it has none. */
function upperBoundOf(text: Buffer): Buffer {
  const isLong = text.length > MAX_BOUND_BYTES;
  const last = isLong ? text.subarray(0, MAX_BOUND_BYTES).findLastIndex((byte) => byte < 0x7f) : -1;
  return last < 0 ? Buffer.from(text) : Buffer.concat([text.subarray(0, last), Buffer.of(text[last] + 1)]);
}
