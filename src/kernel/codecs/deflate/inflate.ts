// Decompresses Deflate. A quick loop takes the common symbols while both buffers have room to spare, and stops at
// anything else. A careful step, which checks everything, then takes one symbol.
import { CORRUPT, copyLiteral, copyMatch, copyMatchWithRoom } from '../lz77';
import {
  DISTANCE_SYMBOLS,
  DYNAMIC_BLOCK,
  FEW_ZEROS,
  FIXED_BLOCK,
  HEADER_SYMBOLS,
  headerSymbolAt,
  LITERAL_SYMBOLS,
  MAX_MATCH,
  REPEAT_PREVIOUS,
  STORED_BLOCK,
} from './alphabets';
import {
  buildTable,
  DISTANCE_INDEX_BITS,
  HEADER_INDEX_BITS,
  IS_END,
  IS_LITERAL,
  IS_RANGE,
  LITERAL_INDEX_BITS,
  lookUp,
  searchTable,
  TABLE_BYTES,
  valueInRange,
} from './decoding-tables';

// The scratch space starts with the table of literals and lengths.
const DISTANCES: usize = TABLE_BYTES;
const CODE_LENGTHS: usize = 2 * TABLE_BYTES;

export function inflateScratchBytes(): i32 {
  return i32(CODE_LENGTHS) + 512;
}

// The address of the next bit of input, counted in bits, and of the next byte of output. Every thread has its own globals.
let position: u64 = 0;
let output: usize = 0;

/** The next 57 bits, or more. */
function peek(): u64 {
  return load<u64>(usize(position >> 3)) >> (position & 7);
}

function readBits(count: i32): i32 {
  const value = i32(peek()) & ((1 << count) - 1);
  position += count;
  return value;
}

function isPast(sourceEnd: usize): bool {
  return position > u64(sourceEnd) << 3;
}

function readEntry(table: usize, indexBits: i32): u32 {
  const entry = lookUp(table, indexBits, peek()) || searchTable(table, peek());
  position += entry & 255;
  return entry;
}

/** The most that one turn of the quick loop writes: a match, rounded up to whole vectors. */
const OUTPUT_MARGIN: usize = MAX_MATCH + 32;

function inflateQuickly(tables: usize, sourceEnd: usize, target: usize, outputLimit: usize): void {
  let to = output;
  // `input` holds the `held` bits that come before the byte at `next`. Only the low six bits of `held` count, so a
  // whole entry can be subtracted from it.
  let next = usize(position >> 3) + 7;
  let held = 56 - u32(position & 7);
  let input = peek();
  let entry = lookUp(tables, LITERAL_INDEX_BITS, input);
  while (next < sourceEnd && to < outputLimit) {
    input |= load<u64>(next) << held;
    next += (~held >> 3) & 7;
    held |= 56;
    if (entry & IS_LITERAL) {
      // Four literals, and the index of the next entry, fit the 56 bits.
      let left = 4;
      do {
        store<u8>(to++, entry >> 16);
        input >>= entry;
        held -= entry;
        entry = lookUp(tables, LITERAL_INDEX_BITS, input);
      } while (entry & IS_LITERAL && --left);
      continue;
    }
    const afterLength = input >> entry;
    const distanceEntry = lookUp(tables + DISTANCES, DISTANCE_INDEX_BITS, afterLength);
    const distance = valueInRange(distanceEntry, afterLength);
    if (!(entry & distanceEntry & IS_RANGE) || distance > to - target) break;
    const length = valueInRange(entry, input);
    input = afterLength >> distanceEntry;
    held -= entry + distanceEntry;
    entry = lookUp(tables, LITERAL_INDEX_BITS, input);
    inline.always(copyMatchWithRoom(to, distance, length));
    to += length;
  }
  position = (u64(next) << 3) - (held & 63);
  output = to;
}

function inflateSymbols(tables: usize, sourceEnd: usize, target: usize, end: usize): bool {
  while (!isPast(sourceEnd)) {
    if (end - output > OUTPUT_MARGIN) inflateQuickly(tables, sourceEnd, target, end - OUTPUT_MARGIN);
    const lengthInput = peek();
    const entry = readEntry(tables, LITERAL_INDEX_BITS);
    if (entry & IS_END) return true;
    if (output === end) return false;
    if (entry & IS_LITERAL) {
      store<u8>(output++, entry >> 16);
      continue;
    }
    const distanceInput = peek();
    const distanceEntry = readEntry(tables + DISTANCES, DISTANCE_INDEX_BITS);
    const length = valueInRange(entry, lengthInput);
    const distance = valueInRange(distanceEntry, distanceInput);
    if (!(entry & distanceEntry & IS_RANGE) || length > end - output || distance > output - target) return false;
    copyMatch(output, distance, length, end - output);
    output += length;
  }
  return false;
}

function buildTables(tables: usize, literals: i32, distances: i32): bool {
  const lengths = tables + CODE_LENGTHS;
  return (
    buildTable(tables, LITERAL_INDEX_BITS, lengths, literals, false) &&
    buildTable(tables + DISTANCES, DISTANCE_INDEX_BITS, lengths + literals, distances, true)
  );
}

function useFixedCodes(tables: usize): bool {
  const lengths = tables + CODE_LENGTHS;
  memory.fill(lengths, 8, 288);
  memory.fill(lengths + 144, 9, 112);
  memory.fill(lengths + 256, 7, 24);
  memory.fill(lengths + 288, 5, 32);
  return buildTables(tables, 288, 32);
}

function readCodes(tables: usize): bool {
  const lengths = tables + CODE_LENGTHS;
  const literals = 257 + readBits(5);
  const distances = 1 + readBits(5);
  const listed = 4 + readBits(4);
  if (literals > LITERAL_SYMBOLS || distances > DISTANCE_SYMBOLS) return false;
  for (let i = 0; i < HEADER_SYMBOLS; i++) store<u8>(lengths + headerSymbolAt(i), i < listed ? readBits(3) : 0);
  if (!buildTable(tables, HEADER_INDEX_BITS, lengths, HEADER_SYMBOLS, false)) return false;
  for (let count = 0; count < literals + distances; ) {
    const entry = inline.always(readEntry(tables, HEADER_INDEX_BITS));
    const symbol = i32(entry >> 16);
    if (entry === 0 || (symbol === REPEAT_PREVIOUS && count === 0)) return false;
    if (symbol < REPEAT_PREVIOUS) {
      store<u8>(lengths + count++, symbol);
      continue;
    }
    const bits = symbol === REPEAT_PREVIOUS ? load<u8>(lengths + count - 1) : 0;
    let run = symbol === REPEAT_PREVIOUS ? 3 + readBits(2) : symbol === FEW_ZEROS ? 3 + readBits(3) : 11 + readBits(7);
    if (count + run > literals + distances) return false;
    for (; run > 0; run--) store<u8>(lengths + count++, bits);
  }
  return buildTables(tables, literals, distances);
}

function copyStoredBlock(sourceEnd: usize, end: usize): bool {
  const from = usize((position + 7) >> 3) + 4;
  const length = usize(load<u16>(from - 4));
  if ((length ^ load<u16>(from - 2)) !== 0xffff) return false;
  if (from > sourceEnd || length > sourceEnd - from || length > end - output) return false;
  copyLiteral(output, from, length, end - output);
  output += length;
  position = u64(from + length) << 3;
  return true;
}

/** Gives the length of the output, or `CORRUPT`. It ignores whatever follows the last block. */
export function inflate(source: usize, sourceLength: i32, target: usize, capacity: i32, scratch: usize): i32 {
  const sourceEnd = source + sourceLength;
  const end = target + capacity;
  position = u64(source) << 3;
  output = target;
  for (let isLast = false; !isLast; ) {
    isLast = readBits(1) === 1;
    const kind = readBits(2);
    const hasCodes = kind === FIXED_BLOCK ? useFixedCodes(scratch) : kind === DYNAMIC_BLOCK && readCodes(scratch);
    const isWhole =
      kind === STORED_BLOCK
        ? copyStoredBlock(sourceEnd, end)
        : hasCodes && inflateSymbols(scratch, sourceEnd, target, end);
    if (!isWhole || isPast(sourceEnd)) return CORRUPT;
  }
  return i32(output - target);
}
