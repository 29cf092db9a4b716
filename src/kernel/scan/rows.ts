// Finds the rows and cells of a stretch of text.
//
// `cuts` lists the offset in `text` of every delimiter and line end, after that of the byte before the first row.
// Row r is bounded by the cuts numbered `rowCuts[r]` and `rowCuts[r + 1]`. CR and LF each end a row, so CRLF leaves a
// phantom row between its two bytes, which `selectRows` drops.

import { intAt, setInt } from '../arrays';

export const QUOTE: u8 = 34;
const LF: u8 = 10;
const CR: u8 = 13;

function bitsOf(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = u32(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16));
  const high = u32(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16));
  return u64(low) | (u64(high) << 32);
}

function matches(a: v128, b: v128, c: v128, d: v128, byte: v128): u64 {
  return inline.always(bitsOf(i8x16.eq(a, byte), i8x16.eq(b, byte), i8x16.eq(c, byte), i8x16.eq(d, byte)));
}

function lineEnds(bytes: v128, lf: v128, cr: v128): v128 {
  return v128.or(i8x16.eq(bytes, lf), i8x16.eq(bytes, cr));
}

/** Each bit becomes the parity of the bits up to it: from quotes, this gives the bytes that lie between them. */
function prefixXor(bits: u64): u64 {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32);
}

/** Stores the offsets of the four lowest bits, and gives the bits that are left. Missing bits store rubbish. */
function storeFour(to: usize, block: u32, bits: u64): u64 {
  store<u32>(to, block + u32(ctz(bits)), 0);
  bits &= bits - 1;
  store<u32>(to, block + u32(ctz(bits)), 4);
  bits &= bits - 1;
  store<u32>(to, block + u32(ctz(bits)), 8);
  bits &= bits - 1;
  store<u32>(to, block + u32(ctz(bits)), 12);
  return bits & (bits - 1);
}

/**
 * Indexes 64 bytes at a time, and gives the count of complete rows.
 * `quote` is -1 if there is none. Gives -1 on meeting a quote that neither opens nor closes a cell, since parity then
 * says nothing, and if `isWary`, on meeting a delimiter or a line end between quotes.
 */
export function indexBlocks(
  text: usize,
  start: u32,
  end: u32,
  delimiter: u8,
  quote: i32,
  isWary: bool,
  cuts: usize,
  rowCuts: usize,
): i32 {
  // Each copy of the loop is left with only the variables that it needs.
  if (quote >= 0) {
    const neverQuoted: u64 = isWary ? -1 : 0;
    return inline.always(indexBlocksOf(text, start, end, delimiter, true, u8(quote), neverQuoted, true, cuts, rowCuts));
  }
  if (delimiter === LF) return inline.always(indexBlocksOf(text, start, end, LF, false, 0, 0, false, cuts, rowCuts));
  return inline.always(indexBlocksOf(text, start, end, delimiter, false, 0, 0, true, cuts, rowCuts));
}

function indexBlocksOf(
  text: usize,
  start: u32,
  end: u32,
  delimiter: u8,
  quoted: bool,
  quoteByte: u8,
  neverQuoted: u64,
  hasCells: bool,
  cuts: usize,
  rowCuts: usize,
): i32 {
  const delimiters = i8x16.splat(delimiter);
  const quote = i8x16.splat(quoteByte);
  const lf = i8x16.splat(LF);
  const cr = i8x16.splat(CR);
  let nextRow = rowCuts + 4;
  let cutCount: u32 = 1;
  let insideBefore: u64 = 0;
  let mayOpenFirst: u64 = 1;
  let closedLast: u64 = 0;
  store<u32>(cuts, start - 1);
  store<u32>(rowCuts, 0);

  if (start >= end) return 0;
  let block = start;
  do {
    const a = v128.load(text + block, 0);
    const b = v128.load(text + block, 16);
    const c = v128.load(text + block, 32);
    const d = v128.load(text + block, 48);
    let valid: u64 = -1;
    if (end - block < 64) valid = (u64(1) << u64(end - block)) - 1;
    let ends = inline.always(
      bitsOf(lineEnds(a, lf, cr), lineEnds(b, lf, cr), lineEnds(c, lf, cr), lineEnds(d, lf, cr)),
    );
    let separators = (ends | inline.always(matches(a, b, c, d, delimiters))) & valid;

    if (quoted) {
      const quotes = inline.always(matches(a, b, c, d, quote)) & valid;
      const inside = inline.always(prefixXor(quotes)) ^ insideBefore;
      const closing = quotes & ~inside;
      const suspects = separators & inside & neverQuoted;
      separators &= ~inside;
      const mayOpen = ((separators | closing) << 1) | mayOpenFirst;
      const afterClosing = ((closing << 1) | closedLast) & valid;
      if ((quotes & inside & ~mayOpen) | (afterClosing & ~(separators | quotes)) | suspects) return -1;
      insideBefore = u64(i64(inside) >> 63);
      mayOpenFirst = (separators | closing) >> 63;
      closedLast = closing >> 63;
    }

    // A fixed amount of work, right for most blocks, is cheaper than branches that cannot be predicted.
    ends &= separators;
    store<u32>(nextRow, cutCount + u32(popcnt(separators & (ends - 1) & ~ends)));
    nextRow += usize(ends !== 0) << 2;
    for (ends &= ends - 1; ends; ends &= ends - 1, nextRow += 4) {
      store<u32>(nextRow, cutCount + u32(popcnt(separators & (ends - 1) & ~ends)));
    }

    let to = cuts + (cutCount << 2);
    cutCount += u32(popcnt(separators));
    if (hasCells) {
      separators = inline.always(storeFour(to, block, separators));
      separators = inline.always(storeFour(to + 16, block, separators));
      to += 32;
    }
    separators = inline.always(storeFour(to, block, separators));
    for (to += 16; separators; to += 16) separators = inline.always(storeFour(to, block, separators));
    block += 64;
  } while (block < end);
  return i32((nextRow - rowCuts) >> 2) - 1;
}

/** The same index a byte at a time, for Hive's text with escapes. An escape cannot hide a line end. */
export function indexEscapedRows(
  text: usize,
  start: u32,
  end: u32,
  delimiter: u8,
  escapeByte: i32,
  cuts: usize,
  rowCuts: usize,
): i32 {
  let cutCount = 1;
  let rowCount = 0;
  setInt(cuts, 0, start - 1);
  setInt(rowCuts, 0, 0);
  for (let at = start; at < end; at++) {
    const byte = load<u8>(text + at);
    const next = load<u8>(text + at, 1);
    if (byte === delimiter || byte === LF || byte === CR) {
      if (byte === LF || byte === CR) setInt(rowCuts, ++rowCount, cutCount);
      setInt(cuts, cutCount++, at);
    } else if (i32(byte) === escapeByte && next !== LF && next !== CR) at++;
  }
  return rowCount;
}

/**
 * Lists the real rows among the first `rowCount`, and gives how many there are. `shape` gets three numbers about them:
 * the fewest cells in one, the most, and the fewest bytes that one has besides its delimiters.
 */
export function selectRows(text: usize, cuts: usize, rowCuts: usize, rowCount: i32, out: usize, shape: usize): i32 {
  let count = 0;
  let fewestCells = i32.MAX_VALUE;
  let mostCells = 0;
  let fewestBytes = i32.MAX_VALUE;
  for (let row = 0, firstCut = 0, before = intAt(cuts, 0); row < rowCount; row++) {
    const lastCut = intAt(rowCuts, row + 1);
    const end = intAt(cuts, lastCut);
    if (end - before !== 1 || load<u8>(text + before) !== CR || load<u8>(text + end) !== LF) {
      const cells = lastCut - firstCut;
      setInt(out, count++, row);
      if (cells < fewestCells) fewestCells = cells;
      if (cells > mostCells) mostCells = cells;
      if (end - before - cells < fewestBytes) fewestBytes = end - before - cells;
    }
    firstCut = lastCut;
    before = end;
  }
  setInt(shape, 0, fewestCells);
  setInt(shape, 1, mostCells);
  setInt(shape, 2, fewestBytes);
  return count;
}
