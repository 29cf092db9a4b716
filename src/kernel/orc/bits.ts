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

/** Reads `count` numbers of a width that has a code. It may write more, up to a multiple of eight. */
export function unpack(width: i32, count: i32, out: usize): void {
  if ((width & 7) === 0) unpackBytes(cursor, width >> 3, count, out);
  else if (width <= 28) unpackNarrow(cursor, width, count, out);
  else for (let i = 0; i < count; i++) setLong(out, i, bitsAt(cursor, i * width, width));
  cursor += (width * count + 7) >> 3;
}

/** The number that starts at that bit, and ends within eight bytes. */
export function bitsAt(source: usize, bit: i32, width: i32): u64 {
  return (bswap<u64>(load<u64>(source + (bit >> 3))) << u64(bit & 7)) >>> u64(64 - width);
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

/** For four numbers that start at these bits, the shuffle that brings each one's four bytes to its lane, reversed. */
function shuffleFor(bits: v128): v128 {
  return i32x4.add(i32x4.mul(i32x4.shr_u(bits, 3), i32x4.splat(0x01010101)), i32x4.splat(0x00010203));
}

/** Lanes cannot be shifted by different amounts, so each is multiplied by the power of two that lifts its number to the top. */
function factorsFor(bits: v128): v128 {
  const powers = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  return i8x16.swizzle(powers, v128.or(v128.and(bits, i32x4.splat(7)), i32x4.splat(-256)));
}

function storeWidened(out: usize, four: v128): void {
  v128.store(out, i64x2.extend_low_i32x4_u(four));
  v128.store(out, i64x2.extend_high_i32x4_u(four), 16);
}

/** Eight numbers take `width` whole bytes, so every eight are taken apart by the same two shuffles. */
function unpackNarrow(source: usize, width: i32, count: i32, out: usize): void {
  const firstBits = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(width));
  const secondBits = i32x4.add(firstBits, i32x4.splat((4 * width) & 7));
  const firstShuffle = shuffleFor(firstBits);
  const secondShuffle = shuffleFor(secondBits);
  const firstFactors = factorsFor(firstBits);
  const secondFactors = factorsFor(secondBits);
  for (const end = out + (count << 3); out < end; out += 64, source += width) {
    const first = i32x4.mul(i8x16.swizzle(v128.load(source), firstShuffle), firstFactors);
    const second = i32x4.mul(i8x16.swizzle(v128.load(source + (width >> 1)), secondShuffle), secondFactors);
    storeWidened(out, i32x4.shr_u(first, 32 - width));
    storeWidened(out + 32, i32x4.shr_u(second, 32 - width));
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
