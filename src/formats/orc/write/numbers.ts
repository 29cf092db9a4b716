// The writers of columns whose values have a fixed width.

import type { Allocator } from '../../../memory';
import { inputAddress, outputAddress } from '../../../memory/addresses';
import { kernel } from '../../../memory/kernel';
import { daysOf, nanosOf, secondsOf, timestampOf } from '../../../time';
import type { DecimalType } from '../../../types';
import type { Nanos } from '../../../types/values';
import {
  allocateFixed,
  type FixedVector,
  type Float64Vector,
  Int32Vector,
  type Int64Vector,
  type Int128Vector,
} from '../../../vectors';
import { changeCalendar, daysToHybrid, FIRST_GREGORIAN_DAY } from '../../columnar/calendar';
import { extremesOf } from '../../columnar/extremes';
import { EPOCH_SECONDS } from '../layout';
import { asBytes, ColumnWriter, widened } from './column';

export class BooleanWriter extends ColumnWriter<Int32Vector> {
  private readonly data = this.openBits('data');

  protected encode({ values, length }: Int32Vector, arena: Allocator): void {
    this.statistics.sum += kernel.orcSumInts(inputAddress(values), length);
    this.data.append(values, length, 1, arena);
  }
}

export class TinyintWriter extends ColumnWriter<Int32Vector> {
  private readonly data = this.openRuns('data', 'bytes');

  protected encode(vector: Int32Vector, arena: Allocator): void {
    this.statistics.addNumbers(vector, arena);
    this.data.append(asBytes(vector.values, arena));
  }
}

export class IntegerWriter extends ColumnWriter<Int32Vector | Int64Vector> {
  private readonly data = this.openRuns('data', 'signed');

  protected encode(vector: Int32Vector | Int64Vector, arena: Allocator): void {
    this.statistics.addNumbers(vector, arena);
    this.data.append(vector instanceof Int32Vector ? widened(vector.values, arena) : vector.values);
  }
}

export class DateWriter extends IntegerWriter {
  protected override encode(vector: Int32Vector, arena: Allocator): void {
    const isJulian = this.target.options.hasHybridCalendar && earliestOf(vector, arena) < FIRST_GREGORIAN_DAY;
    super.encode(isJulian ? mapped(vector, (days) => daysToHybrid(days as number), arena) : vector, arena);
  }
}

export class FloatingWriter extends ColumnWriter<Float64Vector> {
  private readonly data = this.openBytes('data');

  protected encode(vector: Float64Vector, arena: Allocator): void {
    const { values, length } = vector;
    this.statistics.addNumbers(vector, arena);
    const bytes = length * (this.column.kind === 'float' ? 4 : 8);
    this.data.write(bytes, (out) => {
      if (this.column.kind === 'float') kernel.orcNarrowToFloats(inputAddress(values), length, out);
      else kernel.copyMemory(out, inputAddress(values), bytes);
      return bytes;
    });
  }
}

const MAX_VARINT_BYTES = 19;

export class DecimalWriter extends ColumnWriter<FixedVector> {
  private readonly digits = this.openBytes('data');
  private readonly scales = this.openRuns('secondary', 'signed');

  protected encode(vector: FixedVector, arena: Allocator): void {
    const { words, stride, length } = vector;
    this.statistics.addNumbers(vector, arena);
    const digits = arena.bytes(MAX_VARINT_BYTES * length);
    const end = kernel.orcEncodeWideVarints(inputAddress(words), 4 * stride, length, outputAddress(digits));
    this.digits.append(digits.subarray(0, end));
    const scales = arena.int64s(length);
    kernel.orcFillLongs((this.column.type as DecimalType).scale, length, outputAddress(scales));
    this.scales.append(scales);
  }
}

export class TimestampWriter extends ColumnWriter<Int128Vector> {
  private readonly seconds = this.openRuns('data', 'signed');
  private readonly nanos = this.openRuns('secondary', 'unsigned');

  protected encode(times: Int128Vector, arena: Allocator): void {
    const { options, zoneOffset } = this.target;
    const isJulian = options.hasHybridCalendar && daysOf(earliestOf(times, arena)) < FIRST_GREGORIAN_DAY;
    const vector = isJulian ? mapped(times, timeToHybrid, arena) : times;
    this.statistics.addNumbers(vector, arena);
    const { words, length } = vector;
    const [seconds, nanos] = [arena.int64s(length), arena.int64s(length)];
    const streams = [outputAddress(seconds), outputAddress(nanos)] as const;
    kernel.orcEncodeTimes(inputAddress(words), length, EPOCH_SECONDS, zoneOffset, ...streams);
    this.seconds.append(seconds);
    this.nanos.append(nanos);
  }
}

function timeToHybrid(time: Nanos): Nanos {
  return timestampOf(changeCalendar(secondsOf(time), daysToHybrid), nanosOf(time));
}

function earliestOf(vector: FixedVector, arena: Allocator): Nanos {
  return extremesOf(vector, arena).get(0) as Nanos;
}

function mapped<V extends FixedVector>(vector: V, change: (value: Nanos) => Nanos, arena: Allocator): V {
  const changed = allocateFixed(vector.type, vector.length, arena);
  for (let row = 0; row < vector.length; row++) changed.set(row, change(vector.get(row) as Nanos));
  return changed as V;
}
