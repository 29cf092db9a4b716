// Compresses to Deflate for speed, not size: it takes the first match that it finds, as Snappy does. Each block is read
// twice, first to list its matches and count its symbols, and then to spell them in the codes that those counts call for.
import { intAt, setInt } from '../../arrays';
import {
  clearMatchTable,
  findMatch,
  matchDistance,
  matchLength,
  matchTableBytes,
  recordPlace,
  startOfMatch,
} from '../lz77';
import {
  DISTANCE_SYMBOLS,
  DYNAMIC_BLOCK,
  END_OF_BLOCK,
  extraBitsOfDistance,
  extraBitsOfLength,
  FEW_ZEROS,
  FIRST_LENGTH,
  HEADER_SYMBOLS,
  headerSymbolAt,
  indexOfLength,
  LITERAL_SYMBOLS,
  MANY_ZEROS,
  MAX_CODE_BITS,
  MAX_DISTANCE,
  MAX_MATCH,
  STORED_BLOCK,
  symbolOfDistance,
} from './alphabets';
import { chooseCodes, HUFFMAN_SCRATCH_BYTES } from './huffman';

/** The most that a stored block holds. */
const BLOCK_BYTES: usize = 65535;
const MAX_HEADER_CODE_BITS = 7;

// The three alphabets are numbered as one, in the order that a header lists the first two.
const FIRST_DISTANCE = LITERAL_SYMBOLS;
const FIRST_HEADER = FIRST_DISTANCE + DISTANCE_SYMBOLS;
const SYMBOLS = FIRST_HEADER + HEADER_SYMBOLS;

// The scratch space starts with the count of each symbol.
const CODES: usize = 4 * SYMBOLS;
const HUFFMAN_SCRATCH: usize = 2 * CODES;
/** A sequence is some literals and then a match, as four 16-bit numbers: their two lengths, the distance, and its symbol. */
const SEQUENCES: usize = HUFFMAN_SCRATCH + HUFFMAN_SCRATCH_BYTES;
const MATCH_TABLE: usize = SEQUENCES + 8 * (BLOCK_BYTES / 4 + 1);

export function deflateScratchBytes(): i32 {
  return i32(MATCH_TABLE) + matchTableBytes();
}

// The byte being written, and the `held` bits that belong there and after it. Every thread has its own globals.
let output: usize = 0;
let pending: u64 = 0;
let held: u32 = 0;

/** Takes up to 56 bits, and may write eight bytes past them. */
function putBits(value: u64, count: u32): void {
  const bits = pending | (value << held);
  const total = held + count;
  store<u64>(output, bits);
  output += total >> 3;
  pending = bits >> (total & 56);
  held = total & 7;
}

function countSymbol(scratch: usize, symbol: i32): void {
  setInt(scratch, symbol, intAt(scratch, symbol) + 1);
}

function codeOf(scratch: usize, symbol: i32): u64 {
  return load<u16>(scratch + (symbol << 2), CODES);
}

function bitsOf(scratch: usize, symbol: i32): u32 {
  return load<u16>(scratch + (symbol << 2), CODES + 2);
}

/** Lists a block's sequences, and counts their symbols. The last sequence has a match of no length. */
function findSequences(source: usize, from: usize, end: usize, scratch: usize): void {
  const table = scratch + MATCH_TABLE;
  for (let sequence = scratch + SEQUENCES, limit = end - 8; ; sequence += 8) {
    const found = inline.always(findMatch(table, source, from, limit, MAX_DISTANCE));
    const distance = matchDistance;
    const start = found < limit ? inline.always(startOfMatch(found, distance, source, from)) : end;
    store<u32>(sequence, start - from);
    for (; from < start; from++) inline.always(countSymbol(scratch, load<u8>(from)));
    if (start === end) return;
    const length = inline.always(matchLength(start, distance, min(end, start + MAX_MATCH)));
    const distanceSymbol = inline.always(symbolOfDistance(i32(distance)));
    store<u16>(sequence, length, 2);
    store<u16>(sequence, distance, 4);
    store<u16>(sequence, distanceSymbol, 6);
    inline.always(countSymbol(scratch, FIRST_LENGTH + inline.always(indexOfLength(i32(length)))));
    inline.always(countSymbol(scratch, FIRST_DISTANCE + distanceSymbol));
    from += length;
    if (from < limit) inline.always(recordPlace(table, source, from - 2));
  }
}

/** Puts a symbol's code, and then the low bits of `offset`, which choose from its range. */
function putRange(scratch: usize, symbol: i32, offset: i32, extraBits: i32): void {
  const bits = bitsOf(scratch, symbol);
  inline.always(putBits(codeOf(scratch, symbol) | (u64(offset & ((1 << extraBits) - 1)) << bits), bits + extraBits));
}

function putLiterals(from: usize, end: usize, scratch: usize): void {
  for (; from + 3 <= end; from += 3) {
    let codes: u64 = codeOf(scratch, load<u8>(from));
    let bits = bitsOf(scratch, load<u8>(from));
    codes |= codeOf(scratch, load<u8>(from, 1)) << bits;
    bits += bitsOf(scratch, load<u8>(from, 1));
    codes |= codeOf(scratch, load<u8>(from, 2)) << bits;
    inline.always(putBits(codes, bits + bitsOf(scratch, load<u8>(from, 2))));
  }
  for (; from < end; from++) inline.always(putBits(codeOf(scratch, load<u8>(from)), bitsOf(scratch, load<u8>(from))));
}

function putSequences(from: usize, scratch: usize): void {
  for (let sequence = scratch + SEQUENCES; ; sequence += 8) {
    const start = from + load<u16>(sequence);
    const length = i32(load<u16>(sequence, 2));
    inline.always(putLiterals(from, start, scratch));
    if (length === 0) break;
    const index = inline.always(indexOfLength(length));
    const symbol = i32(load<u16>(sequence, 6));
    inline.always(putRange(scratch, FIRST_LENGTH + index, length - 3, extraBitsOfLength(index)));
    inline.always(putRange(scratch, FIRST_DISTANCE + symbol, load<u16>(sequence, 4) - 1, extraBitsOfDistance(symbol)));
    from = start + length;
  }
  putRange(scratch, END_OF_BLOCK, 0, 0);
}

/** Spells the lengths of the codes in the header's alphabet, and either counts those symbols or puts them. */
function spellLengths(scratch: usize, isCounting: bool): void {
  for (let symbol = 0; symbol < FIRST_HEADER; ) {
    let zeros = 0;
    while (zeros < 138 && symbol + zeros < FIRST_HEADER && bitsOf(scratch, symbol + zeros) === 0) zeros++;
    const spelt = FIRST_HEADER + (zeros >= 11 ? MANY_ZEROS : zeros >= 3 ? FEW_ZEROS : i32(bitsOf(scratch, symbol)));
    if (isCounting) countSymbol(scratch, spelt);
    else if (zeros >= 11) putRange(scratch, spelt, zeros - 11, 7);
    else putRange(scratch, spelt, zeros - 3, zeros >= 3 ? 3 : 0);
    symbol += zeros >= 3 ? zeros : 1;
  }
}

function chooseAlphabet(scratch: usize, first: i32, symbols: i32, maxBits: i32): void {
  chooseCodes(scratch + 4 * first, symbols, maxBits, scratch + CODES + 4 * first, scratch + HUFFMAN_SCRATCH);
}

/** Gives how many bits the block will take. */
function chooseAllCodes(scratch: usize): u32 {
  chooseAlphabet(scratch, 0, LITERAL_SYMBOLS, MAX_CODE_BITS);
  chooseAlphabet(scratch, FIRST_DISTANCE, DISTANCE_SYMBOLS, MAX_CODE_BITS);
  spellLengths(scratch, true);
  chooseAlphabet(scratch, FIRST_HEADER, HEADER_SYMBOLS, MAX_HEADER_CODE_BITS);
  let bits: u32 = 17 + 3 * HEADER_SYMBOLS;
  bits += 3 * intAt(scratch, FIRST_HEADER + FEW_ZEROS) + 7 * intAt(scratch, FIRST_HEADER + MANY_ZEROS);
  for (let symbol = 0; symbol < SYMBOLS; symbol++) bits += intAt(scratch, symbol) * bitsOf(scratch, symbol);
  for (let i = 0; i < LITERAL_SYMBOLS - FIRST_LENGTH; i++)
    bits += intAt(scratch, FIRST_LENGTH + i) * extraBitsOfLength(i);
  for (let i = 0; i < DISTANCE_SYMBOLS; i++) bits += intAt(scratch, FIRST_DISTANCE + i) * extraBitsOfDistance(i);
  return bits;
}

function putCodedBlock(from: usize, scratch: usize): void {
  putBits(DYNAMIC_BLOCK, 2);
  putBits(LITERAL_SYMBOLS - 257, 5);
  putBits(DISTANCE_SYMBOLS - 1, 5);
  putBits(HEADER_SYMBOLS - 4, 4);
  for (let i = 0; i < HEADER_SYMBOLS; i++) putBits(bitsOf(scratch, FIRST_HEADER + headerSymbolAt(i)), 3);
  spellLengths(scratch, false);
  putSequences(from, scratch);
}

function putStoredBlock(from: usize, length: usize): void {
  putBits(STORED_BLOCK, 2);
  putBits(0, -held & 7);
  putBits(u32(length | (~length << 16)), 32);
  memory.copy(output, from, length);
  output += length;
}

/** `target` must hold a sixth more than the input, and 64 bytes. Gives the length of the output. */
export function deflate(source: usize, length: i32, target: usize, scratch: usize): i32 {
  const end = source + length;
  output = target;
  pending = held = 0;
  clearMatchTable(scratch + MATCH_TABLE);
  let from = source;
  do {
    const size = min(BLOCK_BYTES, end - from);
    for (let symbol = 0; symbol < SYMBOLS; symbol++) setInt(scratch, symbol, i32(symbol === END_OF_BLOCK));
    findSequences(source, from, from + size, scratch);
    putBits(u64(from + size === end), 1);
    // A block that would shrink by less than a sixteenth is stored, since that is many times quicker to write and to read.
    if (usize(chooseAllCodes(scratch) >> 3) < size - (size >> 4)) putCodedBlock(from, scratch);
    else putStoredBlock(from, size);
    from += size;
  } while (from < end);
  return i32(output - target) + i32(held > 0);
}
