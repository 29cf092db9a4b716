// A Huffman code is decoded by looking the next bits of the input up in a table. An entry says all about its symbol:
//
//   bits 0-7    how many bits the symbol takes, with its extra bits
//   bits 8-11   how many its code alone takes
//   bits 12-14  its kind
//   bits 16-31  the literal, or the least length or distance of its range
//
// The rare codes that are longer than the table's index have the entry 0, and are found by a search.
import { intAt, setInt } from '../../arrays';
import {
  DISTANCE_SYMBOLS,
  END_OF_BLOCK,
  extraBitsOfDistance,
  extraBitsOfLength,
  FIRST_LENGTH,
  LITERAL_SYMBOLS,
  leastDistance,
  leastLength,
  MAX_CODE_BITS,
  nextReversedCode,
} from './alphabets';

export const IS_LITERAL: u32 = 1 << 12;
export const IS_RANGE: u32 = 1 << 13;
export const IS_END: u32 = 1 << 14;

export const LITERAL_INDEX_BITS = 11;
export const DISTANCE_INDEX_BITS = 9;
export const HEADER_INDEX_BITS = 7;

// After a table's entries come the number of codes of each length, and then every symbol's entry in the order of the codes.
const COUNTS: usize = 4 << LITERAL_INDEX_BITS;
const NEXT_PLACES: usize = COUNTS + 64;
const SORTED: usize = NEXT_PLACES + 64;
export const TABLE_BYTES: usize = SORTED + 4 * 288;

/** The fixed code has symbols that mean nothing, and those are of no kind. */
function meaningOf(symbol: i32, isDistance: bool): u32 {
  if (isDistance) {
    return symbol < DISTANCE_SYMBOLS ? (leastDistance(symbol) << 16) | IS_RANGE | extraBitsOfDistance(symbol) : 0;
  }
  if (symbol <= END_OF_BLOCK) return symbol < END_OF_BLOCK ? (symbol << 16) | IS_LITERAL : IS_END;
  const index = symbol - FIRST_LENGTH;
  return symbol < LITERAL_SYMBOLS ? (leastLength(index) << 16) | IS_RANGE | extraBitsOfLength(index) : 0;
}

/** Gives false unless the codes leave no string of bits ambiguous or unused. A lone code of one bit is allowed, as is none. */
function sortSymbols(table: usize, lengths: usize, symbols: i32, isDistance: bool): bool {
  const counts = table + COUNTS;
  const places = table + NEXT_PLACES;
  for (let bits = 0; bits <= MAX_CODE_BITS; bits++) setInt(counts, bits, 0);
  for (let symbol = 0; symbol < symbols; symbol++) {
    const bits = i32(load<u8>(lengths + symbol));
    setInt(counts, bits, intAt(counts, bits) + 1);
  }
  let unused = 1;
  let used = 0;
  for (let bits = 1; bits <= MAX_CODE_BITS; bits++) {
    setInt(places, bits, used);
    used += intAt(counts, bits);
    unused = 2 * unused - intAt(counts, bits);
  }
  for (let symbol = 0; symbol < symbols; symbol++) {
    const bits = i32(load<u8>(lengths + symbol));
    if (bits === 0) continue;
    setInt(table + SORTED, intAt(places, bits), inline.always(meaningOf(symbol, isDistance)) + (bits << 8) + bits);
    setInt(places, bits, intAt(places, bits) + 1);
  }
  return unused === 0 || (used <= 1 && used === intAt(counts, 1));
}

/** `lengths` has a byte for each symbol, the length of its code. Gives false if no Huffman code has those. */
export function buildTable(table: usize, indexBits: i32, lengths: usize, symbols: i32, isDistance: bool): bool {
  if (!sortSymbols(table, lengths, symbols, isDistance)) return false;
  store<u64>(table, 0);
  let place = 0;
  let code: u32 = 0;
  for (let bits = 1; bits <= indexBits; bits++) {
    for (let left = intAt(table + COUNTS, bits); left > 0; left--) {
      setInt(table, code, intAt(table + SORTED, place++));
      code = nextReversedCode(code, bits);
    }
    // The codes so far mean the same whatever bit follows them, so the table doubles by a copy.
    const size = bits < indexBits ? 4 << bits : 0;
    for (let at = 0; at < size; at += 8) store<u64>(table + size + at, load<u64>(table + at));
  }
  return true;
}

/** The entry of the code that `input` starts with, found a bit at a time, or 0 if there is none. */
export function searchTable(table: usize, input: u64): u32 {
  let place = 0;
  let rank = 0;
  for (let bits = 1; bits <= MAX_CODE_BITS; bits++, input >>= 1) {
    const count = intAt(table + COUNTS, bits);
    rank = 2 * rank + i32(input & 1);
    if (rank < count) return intAt(table + SORTED, place + rank);
    place += count;
    rank -= count;
  }
  return 0;
}

export function lookUp(table: usize, indexBits: i32, input: u64): u32 {
  return load<u32>(table + ((u32(input) & ((1 << indexBits) - 1)) << 2));
}

/** The length or the distance of a range's entry, where `input` starts with its code. */
export function valueInRange(entry: u32, input: u64): usize {
  return (entry >> 16) + ((u32(input) & ~(u32(-1) << entry)) >> ((entry >> 8) & 15));
}
