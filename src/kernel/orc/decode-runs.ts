// Decoders of ORC's run-length encodings. All have one contract: they decode whole runs from `source` until they have
// `wanted` values or the next run would start at or past `limit`, and give how many values they wrote, or -1 for a run
// that cannot be. A run holds 512 values at most, and is written in whole vectors, so
// whatever the bytes are, `out` needs room for `wanted + 512` values and 64 bytes.
// The last run may read past the input. The caller finds that out from `orcBytesConsumed`.
import { copyText, longAt, setLong } from '../arrays';
import {
  bitsAt,
  codeOfWidth,
  cursor,
  moveCursor,
  readBigEndian,
  readByte,
  readVarint,
  unpack,
  unzigzag,
  widthOfCode,
} from './bits';

/** How many bytes the last decoder read from `source`. */
export function orcBytesConsumed(source: usize): i32 {
  return i32(cursor - source);
}

export function orcDecodeBytes(source: usize, limit: i32, wanted: i32, out: usize): i32 {
  let count = 0;
  for (moveCursor(source); count < wanted && cursor < source + limit; ) {
    const header = readByte();
    if (header < 0x80) {
      const repeated = i8x16.splat(i8(readByte()));
      for (let at = 0; at < header + 3; at += 16) v128.store(out + count + at, repeated);
      count += header + 3;
    } else {
      inline.always(copyText(out + count, cursor, 256 - header));
      moveCursor(cursor + 256 - header);
      count += 256 - header;
    }
  }
  return count;
}

export function orcDecodeIntegersV1(source: usize, limit: i32, wanted: i32, out: usize, signed: bool): i32 {
  let count = 0;
  for (moveCursor(source); count < wanted && cursor < source + limit; ) {
    const header = readByte();
    if (header < 0x80) {
      const step = i8(readByte());
      fillSequence(readInteger(signed), step, header + 3, out + (usize(count) << 3));
      count += header + 3;
    } else {
      for (let left = 256 - header; left > 0; left--) setLong(out, count++, readInteger(signed));
    }
  }
  return count;
}

export const SHORT_REPEAT = 0;
export const DIRECT = 1;
export const PATCHED_BASE = 2;
export const DELTA = 3;

export function orcDecodeIntegersV2(source: usize, limit: i32, wanted: i32, out: usize, signed: bool): i32 {
  let count = 0;
  for (moveCursor(source); count < wanted && cursor < source + limit; ) {
    const header = readByte();
    const kind = header >> 6;
    const run = out + (usize(count) << 3);
    if (kind === SHORT_REPEAT) {
      const value = inline.always(readBigEndian((header >> 3) + 1));
      inline.always(fillTen(i64x2.splat(signed ? unzigzag(value) : i64(value)), run));
      count += (header & 7) + 3;
      continue;
    }
    const widthCode = (header >> 1) & 31;
    const length = (((header & 1) << 8) | readByte()) + 1;
    if (kind === DIRECT) decodeDirect(widthOfCode(widthCode), length, signed, run);
    else if (kind === DELTA) decodeDelta(widthCode, length, signed, run);
    else if (!decodePatchedBase(widthOfCode(widthCode), length, run)) return -1;
    count += length;
  }
  return count;
}

function readInteger(signed: bool): i64 {
  const value = inline.always(readVarint());
  return signed ? unzigzag(value) : i64(value);
}

/** A short repeat has ten values at most. Writing them all costs less than a loop whose end cannot be predicted. */
function fillTen(pair: v128, out: usize): void {
  v128.store(out, pair);
  v128.store(out, pair, 16);
  v128.store(out, pair, 32);
  v128.store(out, pair, 48);
  v128.store(out, pair, 64);
}

function fillSequence(first: i64, step: i64, length: i32, out: usize): void {
  const twoSteps = i64x2.splat(2 * step);
  let pair = i64x2(first, first + step);
  for (const end = out + (length << 3); out < end; out += 16, pair = i64x2.add(pair, twoSteps)) v128.store(out, pair);
}

function decodeDirect(width: i32, length: i32, signed: bool, out: usize): void {
  unpack(width, length, out);
  if (!signed) return;
  for (const end = out + (length << 3); out < end; out += 16) {
    const pair = v128.load(out);
    v128.store(out, v128.xor(i64x2.shr_u(pair, 1), i64x2.neg(v128.and(pair, i64x2.splat(1)))));
  }
}

/** The first step has a sign, which the later ones share. A width code of 0 says that all steps are equal. */
function decodeDelta(widthCode: i32, length: i32, signed: bool, out: usize): void {
  const first = readInteger(signed);
  const step = readInteger(true);
  fillSequence(first, step, widthCode === 0 ? length : min(length, 2), out);
  if (widthCode === 0 || length <= 2) return;
  unpack(widthOfCode(widthCode), length - 2, out + 16);
  let value = first + step;
  for (let i = 2; i < length; i++) {
    value += step < 0 ? -longAt(out, i) : longAt(out, i);
    setLong(out, i, value);
  }
}

/** Narrow offsets from a base, and then a list of patches with the high bits of the few offsets that are wider. */
function decodePatchedBase(width: i32, length: i32, out: usize): bool {
  const sizes = readByte();
  const baseBytes = (sizes >> 5) + 1;
  const patchWidth = widthOfCode(sizes & 31);
  const list = readByte();
  const entryBits = (list >> 5) + 1 + patchWidth;
  if (entryBits > 64) return false;
  const entryWidth = widthOfCode(codeOfWidth(entryBits));
  const signBit = u64(1) << u64(8 * baseBytes - 1);
  const stored = readBigEndian(baseBytes);
  const base = stored & signBit ? -i64(stored ^ signBit) : i64(stored);
  unpack(width, length, out);

  const listBits = (list & 31) * entryWidth;
  for (let bit = 0, index = 0; bit < listBits; bit += entryWidth) {
    const entry = bitsAt(cursor, bit, entryWidth);
    index += i32(entry >>> u64(patchWidth));
    if (index >= length) return false;
    const patch = entry & ((u64(1) << u64(patchWidth)) - 1);
    setLong(out, index, longAt(out, index) | (patch << u64(width)));
  }
  moveCursor(cursor + ((listBits + 7) >> 3));
  for (let i = 0; i < length; i++) setLong(out, i, longAt(out, i) + base);
  return true;
}
