// Encoders of ORC's run-length encodings. Each writes all of its values as whole runs, and gives the bytes written.
import { longAt, setLong } from '../arrays';
import {
  bitsOf,
  codeOfWidth,
  cursor,
  moveCursor,
  pack,
  widthOfCode,
  writeBigEndian,
  writeByte,
  writeVarint,
  zigzag,
} from './bits';
import { DELTA, DIRECT, PATCHED_BASE } from './decode-runs';

const MAX_RUN = 512;
const MIN_REPEAT = 3;
const MAX_SHORT_REPEAT = 10;
/** A repeat inside other values is worth a run of its own once it saves more than the headers that it costs. */
const REPEAT_COST_BITS = 40;
/** A list holds 31 patches, of which two may be needed to bridge long gaps. */
const MAX_OUTLIERS = 29;
const MAX_GAP = 255;

/** `out` needs room for two bytes a value. */
export function orcEncodeBytes(values: usize, count: i32, out: usize): i32 {
  moveCursor(out);
  for (let start = 0, end = 0; start < count; start = end) {
    if (startsRepeat(values, start, count)) {
      const value = load<u8>(values + start);
      while (end < min(count, start + 127 + MIN_REPEAT) && load<u8>(values + end) === value) end++;
      writeByte(end - start - MIN_REPEAT);
      writeByte(value);
    } else {
      while (end < min(count, start + 128) && !startsRepeat(values, end, count)) end++;
      writeByte(start - end);
      for (let i = start; i < end; i++) writeByte(load<u8>(values + i));
    }
  }
  return i32(cursor - out);
}

function startsRepeat(bytes: usize, index: i32, count: i32): bool {
  return index + MIN_REPEAT <= count && load<u16>(bytes + index) === load<u16>(bytes + index, 1);
}

/** Version 2. It overwrites `values`. `out` needs room for twelve bytes a value, and 32 more. */
export function orcEncodeIntegers(values: usize, count: i32, signed: bool, out: usize): i32 {
  moveCursor(out);
  while (count > 0) {
    const available = min(count, MAX_RUN);
    let length = 1;
    while (length < available && longAt(values, length) === longAt(values, 0)) length++;
    if (length >= MIN_REPEAT) encodeRepeat(stored(longAt(values, 0), signed), length);
    else {
      length = lengthBeforeRepeat(values, available);
      if (!encodeDelta(values, length, signed) && !encodePatchedBase(values, length, signed)) {
        encodeDirect(values, length, signed);
      }
    }
    values += length << 3;
    count -= length;
  }
  return i32(cursor - out);
}

function stored(value: i64, signed: bool): u64 {
  return signed ? zigzag(value) : u64(value);
}

function lengthBeforeRepeat(values: usize, count: i32): i32 {
  let seen: u64 = zigzag(longAt(values, 0));
  for (let i = 1, repeats = 1; i < count; i++) {
    const value = longAt(values, i);
    seen |= zigzag(value);
    repeats = value === longAt(values, i - 1) ? repeats + 1 : 1;
    if (repeats >= MIN_REPEAT && repeats * bitsOf(seen) >= REPEAT_COST_BITS) return i + 1 - repeats;
  }
  return count;
}

function writeHeader(kind: i32, widthCode: i32, length: i32): void {
  writeByte((kind << 6) | (widthCode << 1) | ((length - 1) >> 8));
  writeByte(length - 1);
}

/** Whole bytes, or even parts of one, are quicker to unpack, and a codec finds more patterns in them. */
function alignedWidth(bits: i32): i32 {
  return bits <= 2 ? max(bits, 1) : bits <= 4 ? 4 : (bits + 7) & ~7;
}

function encodeRepeat(value: u64, length: i32): void {
  if (length <= MAX_SHORT_REPEAT) {
    const bytes = max(1, (bitsOf(value) + 7) >> 3);
    writeByte(((bytes - 1) << 3) | (length - MIN_REPEAT));
    writeBigEndian(value, bytes);
  } else {
    writeHeader(DELTA, 0, length);
    writeVarint(value);
    writeVarint(0);
  }
}

function encodeDirect(values: usize, length: i32, signed: bool): void {
  let seen: u64 = 0;
  for (let i = 0; i < length; i++) {
    const value = stored(longAt(values, i), signed);
    setLong(values, i, value);
    seen |= value;
  }
  const width = alignedWidth(bitsOf(seen));
  writeHeader(DIRECT, codeOfWidth(width), length);
  pack(values, length, width);
}

/** Gives false, having written nothing, unless the values only rise or only fall. */
function encodeDelta(values: usize, length: i32, signed: bool): bool {
  if (length <= MIN_REPEAT) return false;
  const firstStep = longAt(values, 1) - longAt(values, 0);
  if (firstStep === 0) return false;
  const falls = firstStep < 0;
  let seen: i64 = 0;
  let isEven = true;
  for (let i = 1; i < length; i++) {
    const lower = longAt(values, falls ? i : i - 1);
    const higher = longAt(values, falls ? i - 1 : i);
    if (higher < lower || higher - lower < 0) return false;
    seen |= higher - lower;
    isEven = isEven && higher - lower === abs(firstStep);
  }
  // The code of one bit stands for even steps here.
  const width = max(2, alignedWidth(bitsOf(seen)));
  writeHeader(DELTA, isEven ? 0 : codeOfWidth(width), length);
  writeVarint(stored(longAt(values, 0), signed));
  writeVarint(zigzag(firstStep));
  if (isEven) return true;
  for (let i = length - 1; i >= 2; i--) setLong(values, i, abs(longAt(values, i) - longAt(values, i - 1)));
  pack(values + 16, length - 2, width);
  return true;
}

/** Gives false, having written nothing, unless a few outliers would make all the values much wider. */
function encodePatchedBase(values: usize, length: i32, signed: bool): bool {
  let base = longAt(values, 0);
  let highest = base;
  for (let i = 1; i < length; i++) {
    base = min(base, longAt(values, i));
    highest = max(highest, longAt(values, i));
  }
  // Readers differ on bases and patches that come near 64 bits.
  if (bitsOf(zigzag(base) | zigzag(highest)) > 55) return false;
  const fullWidth = bitsOf(highest - base);
  const directWidth = alignedWidth(bitsOf(stored(base, signed) | stored(highest, signed)));
  const allowed = min(MAX_OUTLIERS, length / 16);
  let code = codeOfWidth(min(fullWidth - 2, directWidth - 4));
  if (fullWidth < 3 || countWider(values, length, base, widthOfCode(code)) > allowed) return false;
  while (code > 0 && countWider(values, length, base, widthOfCode(code - 1)) <= allowed) code--;
  if (widthOfCode(code) >= fullWidth) return false;
  writePatchedBase(values, length, base, code, codeOfWidth(fullWidth - widthOfCode(code)));
  return true;
}

function countWider(values: usize, length: i32, base: i64, width: i32): i32 {
  let count = 0;
  for (let i = 0; i < length; i++) count += i32((longAt(values, i) - base) >> width !== 0);
  return count;
}

function writePatchedBase(values: usize, length: i32, base: i64, widthCode: i32, patchCode: i32): void {
  const width = widthOfCode(widthCode);
  const patchWidth = widthOfCode(patchCode);
  // The patches wait in the output, past where the run can reach. There is at most one for each sixteen values.
  const patches = cursor + 32 + 8 * length;
  let patchCount = 0;
  for (let i = 0, previous = 0; i < length; i++) {
    const offset = longAt(values, i) - base;
    setLong(values, i, offset & ((i64(1) << width) - 1));
    if (offset >> width === 0) continue;
    for (; i - previous > MAX_GAP; previous += MAX_GAP) setLong(patches, patchCount++, i64(MAX_GAP) << patchWidth);
    setLong(patches, patchCount++, (i64(i - previous) << patchWidth) | (offset >> width));
    previous = i;
  }
  const baseBytes = (bitsOf(abs(base)) + 8) >> 3;
  const gapWidth = bitsOf(MAX_GAP);
  writeHeader(PATCHED_BASE, widthCode, length);
  writeByte(((baseBytes - 1) << 5) | patchCode);
  writeByte(((gapWidth - 1) << 5) | patchCount);
  writeBigEndian(base < 0 ? -base | (i64(1) << (8 * baseBytes - 1)) : base, baseBytes);
  pack(values, length, width);
  pack(patches, patchCount, widthOfCode(codeOfWidth(gapWidth + patchWidth)));
}

/** The digits of decimals, which are `width` bytes each: 8 or 16. `out` needs room for 19 bytes a value. */
export function orcEncodeWideVarints(values: usize, width: i32, count: i32, out: usize): i32 {
  moveCursor(out);
  for (let i = 0; i < count; i++, values += width) {
    const lowWord = load<i64>(values);
    const highWord = width === 16 ? load<i64>(values, 8) : lowWord >> 63;
    let low = u64((lowWord << 1) ^ (highWord >> 63));
    let high = u64(((highWord << 1) | (lowWord >>> 63)) ^ (highWord >> 63));
    for (; high !== 0; high >>>= 7) {
      writeByte(i32(low) | 0x80);
      low = (low >>> 7) | (high << 57);
    }
    writeVarint(low);
  }
  return i32(cursor - out);
}
