// The readers of columns whose values have a fixed width.
import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { SECONDS_PER_DAY } from '../../../time';
import { localZone, type TimeZone } from '../../../time/zone';
import type { DecimalType } from '../../../types';
import { Float64Vector, Int32Vector, Int64Vector, Int128Vector, layoutOf, type Vector } from '../../../vectors';
import { changeCalendar, daysFromHybrid, FIRST_GREGORIAN_DAY } from '../../columnar/calendar';
import { damaged } from '../../columnar/errors';
import { EPOCH_SECONDS } from '../layout';
import { type Slots, StreamsReader, spread } from './column';
import { BYTE_RUNS, WIDE_VARINTS } from './runs';
import { utc } from './stripe';

export const asInt32s = ({ buffer, byteOffset, length }: Uint8Array): Int32Array =>
  new Int32Array(buffer, byteOffset, length / 4);
const asInt64s = ({ buffer, byteOffset, length }: Uint8Array): BigInt64Array =>
  new BigInt64Array(buffer, byteOffset, length / 8);
const asFloat64s = ({ buffer, byteOffset, length }: Uint8Array): Float64Array =>
  new Float64Array(buffer, byteOffset, length / 8);

const MAX_DAY = 98_999_999;

/** Narrows the 64-bit integers of a stream in place. */
export function narrowed(values: Uint8Array, lowest: number, highest: number, what: string): Uint8Array {
  const address = outputAddress(values);
  if (!kernel.orcNarrow(address, values.length / 8, lowest, highest, address)) throw damaged(`${what} is out of range`);
  return values.subarray(0, values.length / 2);
}

export function widenedBytes(bytes: Uint8Array, arena: Allocator): Int32Array {
  const values = arena.int32s(bytes.length);
  kernel.orcWidenBytes(inputAddress(bytes), bytes.length, outputAddress(values));
  return values;
}

export class BooleanReader extends StreamsReader {
  private readonly data = this.openBits('data');

  protected decode(slots: Slots, arena: Allocator): Vector {
    const { flags } = this.data.read(slots.filled, 1, arena);
    return new Int32Vector(this.type, widenedBytes(spread(flags, 1, slots, arena), arena), slots.nulls);
  }
}

export class TinyintReader extends StreamsReader {
  private readonly data = this.openRuns('data', BYTE_RUNS);

  protected decode(slots: Slots, arena: Allocator): Vector {
    const bytes = spread(this.data.read(slots.filled, arena), 1, slots, arena);
    return new Int32Vector(this.type, widenedBytes(bytes, arena), slots.nulls);
  }
}

/** Its type may be wider than the file's. */
export class IntegerReader extends StreamsReader {
  private readonly data = this.openIntegers('data', 'signed');

  protected decode(slots: Slots, arena: Allocator): Vector {
    const { type } = this;
    const values = this.data.read(slots.filled, arena);
    if (type.kind === 'bigint') return new Int64Vector(type, asInt64s(spread(values, 8, slots, arena)), slots.nulls);
    const limit = type.kind === 'int' ? 2 ** 31 : 2 ** 15;
    const narrow = narrowed(values, -limit, limit - 1, `a value of type ${type.kind}`);
    return new Int32Vector(type, asInt32s(spread(narrow, 4, slots, arena)), slots.nulls);
  }
}

export class DateReader extends StreamsReader {
  private readonly data = this.openIntegers('data', 'signed');

  protected decode(slots: Slots, arena: Allocator): Vector {
    const values = narrowed(this.data.read(slots.filled, arena), -MAX_DAY, MAX_DAY, 'a date');
    const days = asInt32s(spread(values, 4, slots, arena));
    if (this.stripe.file.hasHybridCalendar) for (let i = 0; i < days.length; i++) days[i] = daysFromHybrid(days[i]);
    return new Int32Vector(this.type, days, slots.nulls);
  }
}

export class FloatingReader extends StreamsReader {
  private readonly data = this.openBytes('data');

  protected decode(slots: Slots, arena: Allocator): Vector {
    const values = arena.bytes(8 * slots.filled);
    const isSingle = this.column.kind === 'float';
    // The stream's bytes cannot serve as they are, because they need not be aligned.
    const stored = this.data.take(slots.filled * (isSingle ? 4 : 8)).byteOffset;
    if (isSingle) kernel.orcWidenFloats(stored, slots.filled, outputAddress(values));
    else kernel.copyMemory(outputAddress(values), stored, values.length);
    return new Float64Vector(this.type, asFloat64s(spread(values, 8, slots, arena)), slots.nulls);
  }
}

/** Its type may have any precision and scale. */
export class DecimalReader extends StreamsReader {
  private readonly digits = this.openRuns('data', WIDE_VARINTS);
  private readonly scales = this.openIntegers('secondary', 'signed');

  protected decode(slots: Slots, arena: Allocator): Vector {
    const type = this.type as DecimalType;
    const width = layoutOf(type) === 'int64' ? 8 : 16;
    const values = arena.bytes(width * slots.filled);
    const overflows = arena.bytes(slots.filled);
    const hasOverflow = kernel.orcRescaleDecimals(
      inputAddress(this.digits.read(slots.filled, arena)),
      inputAddress(this.scales.read(slots.filled, arena)),
      slots.filled,
      type.precision,
      type.scale,
      width,
      outputAddress(values),
      outputAddress(overflows),
    );
    const nulls = hasOverflow ? spread(overflows, 1, slots, arena, 1) : slots.nulls;
    const words = asInt64s(spread(values, width, slots, arena));
    return width === 8 ? new Int64Vector(type, words, nulls) : new Int128Vector(type, words, nulls);
  }
}

/** A TIMESTAMP is read as the writer's clock showed it, and an instant as this machine's clock would. */
export class TimestampReader extends StreamsReader {
  private readonly seconds = this.openIntegers('data', 'signed');
  private readonly nanos = this.openIntegers('secondary', 'unsigned');
  private readonly zone: TimeZone = this.column.kind === 'instant' ? localZone : this.stripe.timeZone();
  private readonly epoch = EPOCH_SECONDS - (this.column.kind === 'instant' ? 0 : this.zone(EPOCH_SECONDS));

  protected decode(slots: Slots, arena: Allocator): Vector {
    const { zone } = this;
    const count = slots.filled;
    const seconds = asFloat64s(this.seconds.read(count, arena));
    const nanos = this.nanos.read(count, arena);
    const earliest = kernel.orcDecodeTimes(outputAddress(seconds), outputAddress(nanos), count, this.epoch);
    if (Number.isNaN(earliest)) throw damaged('a timestamp is out of range');
    if (zone !== utc) for (let i = 0; i < count; i++) seconds[i] += zone(seconds[i]);
    if (this.stripe.file.hasHybridCalendar && earliest < (FIRST_GREGORIAN_DAY + 1) * SECONDS_PER_DAY) {
      for (let i = 0; i < count; i++) seconds[i] = changeCalendar(seconds[i], daysFromHybrid);
    }
    const values = arena.bytes(16 * count);
    kernel.orcJoinTimes(inputAddress(seconds), inputAddress(nanos), count, outputAddress(values));
    return new Int128Vector(this.type, asInt64s(spread(values, 16, slots, arena)), slots.nulls);
  }
}
