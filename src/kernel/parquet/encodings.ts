// Parquet's encodings of values. Each decoder checks its input against `end`, and gives -1 if it is malformed.
import { intAt, setInt } from '../arrays';

/** PLAIN byte arrays each follow their length. Finds them as offsets in `page`, and gives the offset after the last. */
export function findByteArrays(page: usize, offset: u32, end: u32, count: i32, starts: usize, ends: usize): i32 {
  for (let i = 0; i < count; i++) {
    const length = load<u32>(page + offset);
    offset += 4;
    if (u64(offset) + length > u64(end)) return -1;
    setInt(starts, i, offset);
    offset += length;
    setInt(ends, i, offset);
  }
  return offset;
}

/** BYTE_STREAM_SPLIT keeps the first bytes of all values, then all second bytes, and so on, `stride` bytes apart. */
export function joinByteStreams(streams: usize, stride: i32, width: i32, count: i32, out: usize): void {
  for (let byte = 0; byte < width; byte++, streams += stride) {
    for (let i = 0; i < count; i++) store<u8>(out + i * width + byte, load<u8>(streams + i));
  }
}

/** Where `decodeDeltas` is in its input. Every thread has its own globals. */
let next: usize = 0;

function readVarint(): u64 {
  let value: u64 = 0;
  for (let shift: u64 = 0, byte: u64 = 128; byte >= 128 && shift < 70; shift += 7) {
    byte = load<u8>(next++);
    value |= (byte & 127) << shift;
  }
  return value;
}

function readZigzag(): u64 {
  const value = readVarint();
  return (value >> 1) ^ (0 - (value & 1));
}

function bitsAt(packed: usize, bit: u64, width: u64): u64 {
  const at = packed + usize(bit >> 3);
  const bits = (load<u64>(at) >> (bit & 7)) | ((load<u64>(at, 8) << 1) << (63 - (bit & 7)));
  return width === 64 ? bits : bits & ((u64(1) << width) - 1);
}

function storeInteger(out: usize, index: u64, bytes: i32, value: u64): void {
  if (bytes === 4) store<u32>(out + (usize(index) << 2), u32(value));
  else store<u64>(out + (usize(index) << 3), value);
}

/** How many values a stretch of DELTA_BINARY_PACKED says that it has. */
export function countDeltas(source: usize): f64 {
  next = source;
  readVarint();
  readVarint();
  return f64(readVarint());
}

/**
 * DELTA_BINARY_PACKED has a first value and then blocks. A block has its least difference, and for each of its
 * miniblocks a bit width, at which that packs what its differences add to the least.
 * `out` has room for `countDeltas` integers of 4 or 8 `bytes`. Gives how long the input was.
 */
export function decodeDeltas(source: usize, length: i32, bytes: i32, out: usize): i32 {
  const end = source + length;
  next = source;
  const blockSize = readVarint();
  const miniblocks = readVarint();
  const count = readVarint();
  let value = readZigzag();
  if (miniblocks === 0 || miniblocks > blockSize || blockSize > 1 << 30) return -1;
  const miniblockSize = blockSize / miniblocks;
  if (count > 0) storeInteger(out, 0, bytes, value);
  for (let done: u64 = 1; done < count; ) {
    const least = readZigzag();
    const widths = next;
    if (u64(next) + miniblocks > u64(end)) return -1;
    next += usize(miniblocks);
    for (let miniblock: u64 = 0; miniblock < miniblocks && done < count; miniblock++) {
      const width = u64(load<u8>(widths + usize(miniblock)));
      const taken = min(miniblockSize, count - done);
      if (width > 64 || taken * width > u64(end - next) << 3) return -1;
      for (let i: u64 = 0; i < taken; i++) {
        value += least + bitsAt(next, i * width, width);
        storeInteger(out, done++, bytes, value);
      }
      next += usize(min((miniblockSize * width) >> 3, u64(end - next)));
    }
  }
  return next <= end ? i32(next - source) : -1;
}

/** Writes `count` + 1 offsets of values that lie end to end. Gives whether they end by `limit`. */
export function offsetsOfLengths(lengths: usize, count: i32, limit: u32, offsets: usize): bool {
  let total: u64 = 0;
  setInt(offsets, 0, 0);
  for (let i = 0; i < count; i++) {
    total += u32(intAt(lengths, i));
    setInt(offsets, i + 1, i32(total));
  }
  return total <= u64(limit);
}

/**
 * In DELTA_BYTE_ARRAY a value is a prefix of the one before, and a suffix of its own. Writes `count` + 1 offsets of the
 * whole values and, if there is an `out`, their bytes. Gives their total length.
 */
export function joinPrefixes(
  prefixes: usize,
  suffixes: usize,
  starts: usize,
  ends: usize,
  count: i32,
  offsets: usize,
  out: usize,
): i32 {
  let total: u32 = 0;
  let length: u32 = 0;
  setInt(offsets, 0, 0);
  for (let i = 0; i < count; i++) {
    const prefix = u32(intAt(prefixes, i));
    const suffix = u32(intAt(ends, i) - intAt(starts, i));
    if (prefix > length || u64(total) + prefix + suffix > u64(i32.MAX_VALUE)) return -1;
    if (out) {
      memory.copy(out + total, out + total - length, prefix);
      memory.copy(out + total + prefix, suffixes + intAt(starts, i), suffix);
    }
    length = prefix + suffix;
    total += length;
    setInt(offsets, i + 1, total);
  }
  return total;
}
