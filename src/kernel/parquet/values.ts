// Between Parquet's physical values, which may lie at any address, and the physical types of vectors.
import { floatAt, intAt, setFloat, setInt } from '../arrays';

const JULIAN_DAY_OF_EPOCH: i64 = 2440588;
const MICROS_PER_DAY: i64 = 86400000000;

/** Widens integers of 4 or 8 bytes to ones of 8 or 16. */
export function widenStoredIntegers(
  from: usize,
  fromBytes: i32,
  isSigned: bool,
  count: i32,
  bytes: i32,
  out: usize,
): void {
  // The commonest case is a DECIMAL of up to nine digits.
  for (; fromBytes === 4 && bytes === 8 && isSigned && count >= 4; count -= 4, from += 16, out += 32) {
    v128.store(out, v128.load32x2_s(from));
    v128.store(out, v128.load32x2_s(from, 8), 16);
  }
  for (let i = 0; i < count; i++, from += fromBytes, out += bytes) {
    const value = fromBytes === 8 ? load<i64>(from) : isSigned ? i64(load<i32>(from)) : i64(load<u32>(from));
    store<i64>(out, value);
    if (bytes === 16) store<i64>(out, isSigned ? value >> 63 : 0, 8);
  }
}

export function widenStoredFloats(from: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setFloat(out, i, load<f32>(from + (i << 2)));
}

/** Writes `count` + 1 offsets of values that all have one length. */
export function evenOffsets(length: i32, count: i32, out: usize): void {
  for (let i = 0; i <= count; i++) setInt(out, i, i * length);
}

/** Reads two's complement with the highest byte first, into integers of 8 or 16 `bytes`. Gives whether all of them fit. */
export function readBigEndian(text: usize, starts: usize, ends: usize, count: i32, bytes: i32, out: usize): bool {
  for (let i = 0; i < count; i++, out += bytes) {
    let from = text + intAt(starts, i);
    let length = intAt(ends, i) - intAt(starts, i);
    // Bytes that only repeat the sign are dropped.
    for (; length > bytes; length--, from++) if (load<i8>(from) !== load<i8>(from, 1) >> 7) return false;
    const first = bswap(load<i64>(from));
    let low = length === 0 ? 0 : first >> (64 - 8 * length);
    let high = low >> 63;
    if (length > 8) {
      low = bswap(load<i64>(from + length - 8));
      high = first >> (128 - 8 * length);
    }
    store<i64>(out, low);
    if (bytes === 16) store<i64>(out, high, 8);
  }
  return true;
}

function storeNanos(out: usize, micros: i64, nanos: i64): void {
  const whole = nanos / 1000;
  const remainder = nanos - 1000 * whole;
  store<i64>(out, remainder < 0 ? remainder + 1000 : remainder);
  store<i64>(out, micros + whole - i64(remainder < 0), 8);
}

/** Reads counts of a unit of 1, 1,000 or 1,000,000 nanoseconds. Gives whether all are within a timestamp's range. */
export function readTimestamps(from: usize, unit: i32, count: i32, out: usize): bool {
  if (unit === 1) {
    for (let i = 0; i < count; i++) storeNanos(out + (i << 4), 0, load<i64>(from + (i << 3)));
    return true;
  }
  const micros = i64(unit / 1000);
  const limit = i64.MAX_VALUE / micros;
  for (let i = 0; i < count; i++, from += 8, out += 16) {
    const value = load<i64>(from);
    if (value > limit || value < -limit) return false;
    store<i64>(out, 0);
    store<i64>(out, value * micros, 8);
  }
  return true;
}

/** An INT96 is the nanosecond of the day, and then the Julian day. */
export function readInt96s(from: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++, from += 12, out += 16) {
    const midnight = (i64(load<i32>(from, 8)) - JULIAN_DAY_OF_EPOCH) * MICROS_PER_DAY;
    inline.always(storeNanos(out, midnight, load<i64>(from)));
  }
}

export function writeInt96s(times: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++, times += 16, out += 12) {
    const micros = load<i64>(times, 8);
    const day = micros / MICROS_PER_DAY - i64(micros % MICROS_PER_DAY < 0);
    store<i64>(out, (micros - day * MICROS_PER_DAY) * 1000 + load<i64>(times));
    store<i32>(out, i32(day + JULIAN_DAY_OF_EPOCH), 8);
  }
}

export function writeFloats(values: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) store<f32>(out + (i << 2), f32(floatAt(values, i)));
}

/** Writes the lowest `length` bytes of integers that are `bytes` wide, with the highest first. */
export function writeBigEndian(values: usize, bytes: i32, count: i32, length: i32, out: usize): void {
  for (let i = 0; i < count; i++, values += bytes) {
    for (let byte = length - 1; byte >= 0; byte--) store<u8>(out++, load<u8>(values + byte));
  }
}
