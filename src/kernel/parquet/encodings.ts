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

/** Writes `count` + 1 offsets of values whose lengths are the sums of two, the first of which may be absent. */
export function offsetsOfLengths(prefixes: usize, suffixes: usize, count: i32, offsets: usize): i32 {
  let total: u64 = 0;
  let previous: u64 = 0;
  setInt(offsets, 0, 0);
  for (let i = 0; i < count; i++) {
    const prefix = prefixes ? u64(u32(intAt(prefixes, i))) : 0;
    if (prefix > previous) return -1;
    previous = prefix + u32(intAt(suffixes, i));
    total += previous;
    if (total > u64(i32.MAX_VALUE)) return -1;
    setInt(offsets, i + 1, i32(total));
  }
  return i32(total);
}

/** In DELTA_BYTE_ARRAY a value starts with a prefix of the one before. `offsets` are those of `offsetsOfLengths`. */
export function joinPrefixes(prefixes: usize, offsets: usize, count: i32, suffixes: usize, out: usize): void {
  let previous = out;
  for (let i = 0; i < count; i++) {
    const to = out + intAt(offsets, i);
    const prefix = intAt(prefixes, i);
    const suffix = intAt(offsets, i + 1) - intAt(offsets, i) - prefix;
    memory.copy(to, previous, prefix);
    memory.copy(to + prefix, suffixes, suffix);
    suffixes += suffix;
    previous = to;
  }
}
