// The two ways in which ORC spells an integer: as a varint, or as a fixed number of bits with the highest first.
import { longAt, setLong } from '../arrays';

/** Where the next byte is read or written. Each thread has its own copy of a global. */
export let cursor: usize = 0;

export function moveCursor(address: usize): void {
  cursor = address;
}

export function readByte(): i32 {
  return load<u8>(cursor++);
}

export function writeByte(byte: i32): void {
  store<u8>(cursor++, byte);
}

/** Zigzag order, 0, -1, 1, -2 and so on, keeps small negative numbers short. */
export function zigzag(value: i64): u64 {
  return (value << 1) ^ (value >> 63);
}

export function unzigzag(value: u64): i64 {
  return i64(value >>> 1) ^ -i64(value & 1);
}

/** Reads ten bytes at most, whatever they hold. */
export function readVarint(): u64 {
  let value: u64 = 0;
  for (let shift: u64 = 0; shift < 70; shift += 7) {
    const byte = readByte();
    value |= u64(byte & 0x7f) << shift;
    if (byte < 0x80) break;
  }
  return value;
}

export function writeVarint(value: u64): void {
  for (; value >= 0x80; value >>>= 7) writeByte(i32(value) | 0x80);
  writeByte(i32(value));
}

export function readBigEndian(bytes: i32): u64 {
  const value = bswap<u64>(load<u64>(cursor)) >>> u64(64 - 8 * bytes);
  cursor += bytes;
  return value;
}

/** It writes up to seven bytes past the number. */
export function writeBigEndian(value: u64, bytes: i32): void {
  store<u64>(cursor, bswap<u64>(value << u64(64 - 8 * bytes)));
  cursor += bytes;
}

export function bitsOf(value: u64): i32 {
  return 64 - i32(clz(value));
}

/** The width in bits that a run's header gives as a code of five bits. */
export function widthOfCode(code: i32): i32 {
  if (code < 24) return code + 1;
  return code < 28 ? 26 + 2 * (code - 24) : 40 + 8 * (code - 28);
}

/** The code of the least width that holds this many bits. */
export function codeOfWidth(bits: i32): i32 {
  if (bits <= 24) return max(bits, 1) - 1;
  return bits <= 32 ? 24 + ((bits - 25) >> 1) : 28 + ((bits - 33) >> 3);
}

/** Reads `count` numbers of a width that has a code. It may write one number more. */
export function unpack(width: i32, count: i32, out: usize): void {
  if ((width & 7) === 0) unpackBytes(cursor, width >> 3, count, out);
  else unpackBits(cursor, width, count, out);
  cursor += (width * count + 7) >> 3;
}

/** One shuffle reverses and widens two numbers. A shuffle's index past 15 gives a zero byte. */
function unpackBytes(source: usize, bytes: i32, count: i32, out: usize): void {
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7);
  const lastBytes = i64x2((bytes - 1) * i64(0x0101010101010101), (2 * bytes - 1) * i64(0x0101010101010101));
  const shuffle = v128.or(i8x16.sub(lastBytes, places), i8x16.ge_u(places, i8x16.splat(i8(bytes))));
  for (const end = out + (count << 3); out < end; out += 16, source += 2 * bytes) {
    v128.store(out, i8x16.swizzle(v128.load(source), shuffle));
  }
}

function unpackBits(source: usize, width: i32, count: i32, out: usize): void {
  const perWord = 56 / width;
  for (let i = 0; i < count; ) {
    const bit = i * width;
    let word = bswap<u64>(load<u64>(source + (bit >> 3))) << u64(bit & 7);
    for (const end = min(count, i + perWord); i < end; i++) {
      setLong(out, i, word >>> u64(64 - width));
      word <<= u64(width);
    }
  }
}

/** Writes `count` numbers, each of which fits a width that has a code. */
export function pack(values: usize, count: i32, width: i32): void {
  if ((width & 7) === 0) {
    for (let i = 0; i < count; i++) inline.always(writeBigEndian(longAt(values, i), width >> 3));
    return;
  }
  let word: u64 = 0;
  let held = 0;
  for (let i = 0; i < count; i++) {
    word = (word << u64(width)) | u64(longAt(values, i));
    for (held += width; held >= 8; held -= 8) writeByte(i32(word >>> u64(held - 8)));
  }
  if (held > 0) writeByte(i32(word << u64(8 - held)));
}
