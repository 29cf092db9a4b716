// Deflate (RFC 1951) is literals and matches too, but spelt in Huffman codes. One alphabet holds the literals, the end of
// a block and the lengths of matches, and another the distances. The symbol of a length or a distance stands for a range,
// and extra bits after its code choose from that. A block's header gives the length of each symbol's code, in a third code.

export const STORED_BLOCK = 0;
export const FIXED_BLOCK = 1;
export const DYNAMIC_BLOCK = 2;

export const END_OF_BLOCK = 256;
export const FIRST_LENGTH = 257;
export const LITERAL_SYMBOLS = 286;
export const DISTANCE_SYMBOLS = 30;
export const MAX_CODE_BITS = 15;
export const MAX_MATCH = 258;
export const MAX_DISTANCE = 32768;

/** In a header, a symbol below 16 is the length of a code, and these three stand for runs of lengths. */
export const REPEAT_PREVIOUS = 16;
export const FEW_ZEROS = 17;
export const MANY_ZEROS = 18;
export const HEADER_SYMBOLS = 19;

/** The lengths of the header's own code come in the order 16, 17, 18, 0, 8, 7, 9, 6 … 1, 15. */
export function headerSymbolAt(place: i32): i32 {
  if (place < 4) return (16 + place) % HEADER_SYMBOLS;
  return place & 1 ? 9 - (place >> 1) : 6 + (place >> 1);
}

/** `index` counts from `FIRST_LENGTH`. */
export function extraBitsOfLength(index: i32): i32 {
  return index < 8 || index === 28 ? 0 : (index >> 2) - 1;
}

export function leastLength(index: i32): i32 {
  if (index === 28) return MAX_MATCH;
  return 3 + (index < 8 ? index : (4 + (index & 3)) << extraBitsOfLength(index));
}

export function extraBitsOfDistance(symbol: i32): i32 {
  return max(0, (symbol >> 1) - 1);
}

export function leastDistance(symbol: i32): i32 {
  return 1 + (symbol < 4 ? symbol : (2 + (symbol & 1)) << extraBitsOfDistance(symbol));
}

/** The index of the range that holds a length. */
export function indexOfLength(length: i32): i32 {
  const extraBits = 29 - clz((length - 3) | 4);
  return select<i32>(28, 4 * extraBits + ((length - 3) >> extraBits), length === MAX_MATCH);
}

export function symbolOfDistance(distance: i32): i32 {
  const extraBits = 30 - clz((distance - 1) | 2);
  return 2 * extraBits + ((distance - 1) >> extraBits);
}

/** Codes count upwards, but are stored with their highest bit first. So this adds one to a code whose bits are reversed. */
export function nextReversedCode(code: u32, bits: i32): u32 {
  const highestZero = u32(0x80000000) >>> clz(code ^ ((1 << bits) - 1));
  return (code & (highestZero - 1)) | highestZero;
}
