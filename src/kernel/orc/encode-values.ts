// From the arrays of vectors, with their NULLs already taken out, to the numbers that runs hold.
import { floatAt, intAt, longAt, setLong } from '../arrays';

/**
 * Appends a bit for each flag, of `width` bytes, to the `firstBit` bits that `out` holds. The bit is set where the flag
 * is `flagged`. Without flags, all are set.
 */
export function orcPackBits(flags: usize, width: i32, count: i32, flagged: i32, firstBit: i32, out: usize): void {
  const endBit = firstBit + count;
  const kept = firstBit > 0 ? load<u8>(out) & (0xff00 >> firstBit) : 0;
  memory.fill(out, flags ? 0 : 0xff, (endBit + 7) >> 3);
  store<u8>(out, flags ? kept : kept | (0xff >> firstBit));
  for (let bit = firstBit; flags !== 0 && bit < endBit; bit++, flags += width) {
    const byte = out + (bit >> 3);
    store<u8>(byte, load<u8>(byte) | (i32(i32(load<u8>(flags)) === flagged) << (~bit & 7)));
  }
}

export function orcWidenInts(values: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setLong(out, i, intAt(values, i));
}

export function orcFillLongs(value: i32, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setLong(out, i, value);
}

export function orcNarrowToBytes(values: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) store<u8>(out + i, intAt(values, i));
}

export function orcNarrowToFloats(values: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) store<f32>(out + (i << 2), f32(floatAt(values, i)));
}

export function orcLengths(starts: usize, ends: usize, count: i32, out: usize): void {
  for (let i = 0; i < count; i++) setLong(out, i, intAt(ends, i) - intAt(starts, i));
}

export function orcSumInts(values: usize, count: i32): f64 {
  let sum: i64 = 0;
  for (let i = 0; i < count; i++) sum += intAt(values, i);
  return f64(sum);
}

export function orcSumDoubles(values: usize, count: i32): f64 {
  let sum: f64 = 0;
  for (let i = 0; i < count; i++) sum += floatAt(values, i);
  return sum;
}

/** The inverse of `orcDecodeTimes`, for a zone whose clocks are always `offset` seconds ahead of UTC. */
export function orcEncodeTimes(values: usize, count: i32, epoch: i32, offset: i32, seconds: usize, nanos: usize): void {
  for (let i = 0; i < count; i++, values += 16) {
    const micros = load<i64>(values, 8);
    let second = micros / 1_000_000;
    if (second * 1_000_000 > micros) second--;
    let fraction = u32(micros - second * 1_000_000) * 1000 + load<u32>(values);
    setLong(seconds, i, second - epoch + i64(second < offset && fraction > 999_999));
    let zeros = 0;
    if (fraction !== 0 && fraction % 100 === 0) {
      fraction /= 100;
      for (zeros = 1; zeros < 7 && fraction % 10 === 0; zeros++) fraction /= 10;
    }
    setLong(nanos, i, (i64(fraction) << 3) | zeros);
  }
}

/** Whether any timestamp lies in the last 999 milliseconds before a second. */
export function orcHasTimeJustBefore(values: usize, count: i32, second: i32): bool {
  const end = i64(second) * 1_000_000;
  for (let i = 0; i < count; i++) if (u64(end - 1 - longAt(values, 2 * i + 1)) < 999_000) return true;
  return false;
}
