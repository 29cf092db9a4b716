// Parquet's hybrid of run lengths and bit packing, in which it keeps levels, dictionary codes and booleans.
// A run starts with a varint: an even one counts repeats of one value, and an odd one counts groups of eight packed values.

/** Where a decoder is. `formats/parquet/read/runs.ts` makes it, as eight 32-bit words. */
@unmanaged
class Cursor {
  next: usize;
  end: usize;
  width: u32;
  /** How many values the current run has left. */
  left: u32;
  /** The address of the current run's packed values, or 0 if it repeats `value`. */
  packed: usize;
  /** How many of the packed values have been read. */
  index: u32;
  value: u32;
}

function startRun(cursor: Cursor): bool {
  const end = cursor.end;
  const width = cursor.width;
  let next = cursor.next;
  let header: u32 = 0;
  for (let shift: u32 = 0, byte: u32 = 128; byte >= 128; shift += 7) {
    if (next >= end || shift > 28) return false;
    byte = load<u8>(next++);
    header |= (byte & 127) << shift;
  }
  const count = u64(header >> 1);
  if (header & 1) {
    // Some writers leave off the padding of the last group.
    const bytes = min(count * width, u64(end - next));
    cursor.left = u32(min<u64>(bytes === count * width ? count * 8 : (bytes * 8) / width, u32.MAX_VALUE));
    cursor.packed = next;
    cursor.index = 0;
    cursor.next = next + usize(bytes);
  } else {
    cursor.left = u32(count);
    cursor.packed = 0;
    cursor.value = u32(load<u32>(next) & maskOf(width));
    cursor.next = next + ((width + 7) >> 3);
  }
  return cursor.next <= end;
}

function maskOf(width: u32): u32 {
  return u32((u64(1) << width) - 1);
}

function packedAt(packed: usize, index: u32, width: u32): u32 {
  const bit = u64(index) * width;
  return u32(load<u64>(packed + usize(bit >> 3)) >> (bit & 7)) & maskOf(width);
}

/** Up to this width a value lies within four bytes, wherever it starts. */
const MAX_VECTOR_WIDTH: u32 = 25;

/** For four values that start at these bits, the bytes that bring each into a lane of its own. */
function laneBytes(bits: v128): v128 {
  return i32x4.add(i32x4.mul(i32x4.shr_u(bits, 3), i32x4.splat(0x01010101)), i32x4.splat(0x03020100));
}

/** Lanes cannot be shifted by different amounts, so these factors move each value to the top of its lane. */
function laneFactors(bit: u32, width: u32): v128 {
  const top = u32(1) << (32 - width);
  return i32x4(
    top >> (bit & 7),
    top >> ((bit + width) & 7),
    top >> ((bit + 2 * width) & 7),
    top >> ((bit + 3 * width) & 7),
  );
}

function unpackIntGroups(from: usize, width: u32, groups: u32, out: usize): void {
  const halfBytes = width >> 1;
  const halfBit = (width & 1) << 2;
  const bits = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(width));
  const lowBytes = laneBytes(bits);
  const highBytes = laneBytes(i32x4.add(bits, i32x4.splat(halfBit)));
  const lowFactors = laneFactors(0, width);
  const highFactors = laneFactors(halfBit, width);
  for (const end = out + (groups << 5); out < end; out += 32, from += width) {
    const low = i32x4.mul(i8x16.swizzle(v128.load(from), lowBytes), lowFactors);
    const high = i32x4.mul(i8x16.swizzle(v128.load(from + halfBytes), highBytes), highFactors);
    v128.store(out, i32x4.shr_u(low, 32 - width));
    v128.store(out, i32x4.shr_u(high, 32 - width), 16);
  }
}

/** Spreads each bit over a byte. */
function unpackBitGroups(from: usize, groups: u32, out: usize): void {
  for (let group: u32 = 0; group < groups; group++) {
    const bits = (u64(load<u8>(from + group)) * 0x0101010101010101) & 0x8040201008040201;
    store<u64>(out + (group << 3), ((bits + 0x7f7f7f7f7f7f7f7f) >> 7) & 0x0101010101010101);
  }
}

/** Spreads groups of eight two-bit values, as a list's levels are, to a byte each. Each step halves all the parts at once. */
function unpackPairGroups(from: usize, groups: u32, out: usize): void {
  for (let group: u32 = 0; group < groups; group++) {
    const packed = u64(load<u16>(from + (group << 1)));
    const fours = (packed | (packed << 24)) & 0x000000ff000000ff;
    const twos = (fours | (fours << 12)) & 0x000f000f000f000f;
    store<u64>(out + (group << 3), (twos | (twos << 6)) & 0x0303030303030303);
  }
}

function unpack<T>(packed: usize, index: u32, width: u32, count: u32, out: usize): void {
  const end = index + count;
  const hasFastPath = width - 1 < (sizeof<T>() === 1 ? 2 : MAX_VECTOR_WIDTH);
  while (index < end) {
    const groups = (end - index) >> 3;
    let done: u32 = 1;
    if (hasFastPath && groups > 0 && (index & 7) === 0) {
      const from = packed + (index >> 3) * width;
      if (sizeof<T>() > 1) unpackIntGroups(from, width, groups, out);
      else if (width === 1) unpackBitGroups(from, groups, out);
      else unpackPairGroups(from, groups, out);
      done = groups << 3;
    } else store<T>(out, packedAt(packed, index, width));
    index += done;
    out += done * sizeof<T>();
  }
}

/** It may write up to sixteen bytes past the end. */
function repeat<T>(value: u32, out: usize, end: usize): void {
  const repeated = v128.splat<T>(value as T);
  for (let to = out; to < end; to += 16) v128.store(to, repeated);
}

/** A run of up to this many bytes is written whole, with no loop whose end the processor would guess wrongly. */
const SHORT_RUN_BYTES: usize = 128;

/** Decodes whole runs for as long as they are short repeats and far from both ends, and gives where it stopped. */
function decodeShortRepeats<T>(cursor: Cursor, out: usize, end: usize): usize {
  const mask = maskOf(cursor.width);
  const step = 1 + ((cursor.width + 7) >> 3);
  const inputEnd = cursor.end;
  let next = cursor.next;
  for (; next + step <= inputEnd && out + SHORT_RUN_BYTES <= end; next += step) {
    const header = usize(load<u8>(next));
    const bytes = (header >> 1) * sizeof<T>();
    if (header & 0x81 || bytes > SHORT_RUN_BYTES) break;
    const repeated = v128.splat<T>((load<u32>(next, 1) & mask) as T);
    inline.always(fill64Bytes(out, repeated));
    if (sizeof<T>() > 1) inline.always(fill64Bytes(out + 64, repeated));
    out += bytes;
  }
  cursor.next = next;
  return out;
}

function fill64Bytes(out: usize, repeated: v128): void {
  v128.store(out, repeated);
  v128.store(out, repeated, 16);
  v128.store(out, repeated, 32);
  v128.store(out, repeated, 48);
}

function decodeRuns<T>(cursor: Cursor, count: u32, out: usize): bool {
  const end = out + count * sizeof<T>();
  while (out < end) {
    if (cursor.left === 0) {
      out = decodeShortRepeats<T>(cursor, out, end);
      if (out === end) break;
      if (!startRun(cursor)) return false;
    }
    const taken = min(u32((end - out) / sizeof<T>()), cursor.left);
    if (cursor.packed !== 0) unpack<T>(cursor.packed, cursor.index, cursor.width, taken, out);
    else repeat<T>(cursor.value, out, out + taken * sizeof<T>());
    cursor.index += taken;
    cursor.left -= taken;
    out += taken * sizeof<T>();
  }
  return true;
}

/** Gives false if the runs end too soon. It may write up to sixteen bytes past the end. */
export function decodeByteRuns(cursor: usize, count: i32, out: usize): bool {
  return decodeRuns<u8>(changetype<Cursor>(cursor), count, out);
}

/** Gives false if the runs end too soon. It may write up to sixteen bytes past the end. */
export function decodeIntRuns(cursor: usize, count: i32, out: usize): bool {
  return decodeRuns<u32>(changetype<Cursor>(cursor), count, out);
}

/** Whether every code is that of one of so many entries. */
export function areCodesBelow(codes: usize, count: i32, entries: u32): bool {
  const end = codes + (count << 2);
  const limit = i32x4.splat(entries);
  let beyond = i32x4.splat(0);
  for (; codes + 16 <= end; codes += 16) beyond = v128.or(beyond, i32x4.ge_u(v128.load(codes), limit));
  for (; codes < end; codes += 4) if (load<u32>(codes) >= entries) return false;
  return !v128.any_true(beyond);
}
