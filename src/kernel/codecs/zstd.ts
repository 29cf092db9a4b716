// The loops of `formats/compression/zstd`, which builds their tables. A stream of bits is read from its end to its start,
// so a position is the count of bits that are left. Every buffer has spare bytes around it, which may be touched.

const HUFFMAN_BITS = 11;

/** The last byte of a stream has a 1 above its bits. Without that, the position is negative. */
function endOfStream(stream: usize, length: i32): i32 {
  const last = i32(load<u8>(stream + length - 1));
  return length > 0 && last !== 0 ? 8 * (length - 1) + 31 - clz(last) : -1;
}

function bitsAt(stream: usize, position: i32, count: i32): u32 {
  return u32((load<u64>(stream + (position >> 3)) >> u64(position & 7)) & ((u64(1) << u64(count)) - 1));
}

/** Decodes `count` literals, and gives whether they were exactly the stream. */
export function zstdLiterals(stream: usize, length: i32, table: usize, out: usize, count: i32): bool {
  let position = endOfStream(stream, length);
  for (let i = 0; i < count; i++) {
    if (position <= 0) return false;
    const entry = load<i32>(table + (inline.always(bitsAt(stream, position - HUFFMAN_BITS, HUFFMAN_BITS)) << 2));
    store<u8>(out + i, entry);
    position -= entry >> 8;
  }
  return position === 0;
}

// A state is the address of two words: a count of extra bits, a count of bits for the next state, and that state's
// base; and then the base of the value.
function stateAt(table: usize, index: u32): usize {
  return table + 4 + (index << 3);
}

/** Copies forwards, so that a source just behind the target repeats itself. */
function copyForwards(to: usize, from: usize, length: u32): void {
  if (to - from >= 16) for (let at: u32 = 0; at < length; at += 16) v128.store(to + at, v128.load(from + at));
  else for (let at: u32 = 0; at < length; at++) store<u8>(to + at, load<u8>(from + at));
}

/** The codes 1 to 3 choose among the three latest offsets, which are kept with the latest first. */
function resolveOffset(recent: usize, code: u32, hasLiterals: bool): u32 {
  const choice = code > 3 ? 4 : code - u32(hasLiterals);
  const latest = load<u32>(recent);
  if (choice === 0) return latest;
  const offset = choice === 4 ? code - 3 : choice === 3 ? latest - 1 : load<u32>(recent + (choice << 2));
  if (choice > 1) store<u32>(recent, load<u32>(recent, 4), 8);
  store<u32>(recent, latest, 4);
  store<u32>(recent, offset);
  return offset;
}

/** Runs a block's sequences, and appends the literals that are left. Gives the bytes written at `start`, or -1. */
export function zstdSequences(
  stream: usize,
  length: i32,
  count: i32,
  literalLengths: usize,
  offsets: usize,
  matchLengths: usize,
  recentOffsets: usize,
  literals: usize,
  literalCount: u32,
  output: usize,
  start: u32,
  capacity: u32,
): i32 {
  let position = count > 0 ? endOfStream(stream, length) : length;
  let written: u32 = 0;
  let literalsUsed: u32 = 0;
  let literalState: usize = 0;
  let offsetState: usize = 0;
  let matchState: usize = 0;
  if (count > 0) {
    position -= load<i32>(literalLengths);
    literalState = stateAt(literalLengths, bitsAt(stream, position, load<i32>(literalLengths)));
    position -= load<i32>(offsets);
    offsetState = stateAt(offsets, bitsAt(stream, position, load<i32>(offsets)));
    position -= load<i32>(matchLengths);
    matchState = stateAt(matchLengths, bitsAt(stream, position, load<i32>(matchLengths)));
  }
  for (let left = count; left > 0; left--) {
    if (position < 0) return -1;
    position -= load<u8>(offsetState);
    const code = inline.always(valueAt(offsetState, stream, position));
    position -= load<u8>(matchState);
    const matchLength = inline.always(valueAt(matchState, stream, position));
    position -= load<u8>(literalState);
    const literalLength = inline.always(valueAt(literalState, stream, position));
    if (left > 1) {
      position -= load<u8>(literalState, 1);
      literalState = inline.always(nextState(literalLengths, literalState, stream, position));
      position -= load<u8>(matchState, 1);
      matchState = inline.always(nextState(matchLengths, matchState, stream, position));
      position -= load<u8>(offsetState, 1);
      offsetState = inline.always(nextState(offsets, offsetState, stream, position));
    }

    if (literalsUsed + literalLength > literalCount || written + literalLength + matchLength > capacity) return -1;
    inline.always(copyForwards(output + start + written, literals + literalsUsed, literalLength));
    literalsUsed += literalLength;
    written += literalLength;
    const offset = inline.always(resolveOffset(recentOffsets, code, literalLength > 0));
    if (offset === 0 || offset > start + written) return -1;
    inline.always(copyForwards(output + start + written, output + start + written - offset, matchLength));
    written += matchLength;
  }
  const rest = literalCount - literalsUsed;
  if (position !== 0 || written + rest > capacity) return -1;
  memory.copy(output + start + written, literals + literalsUsed, rest);
  return written + rest;
}

function valueAt(state: usize, stream: usize, position: i32): u32 {
  return load<u32>(state, 4) + inline.always(bitsAt(stream, position, load<u8>(state)));
}

function nextState(table: usize, state: usize, stream: usize, position: i32): usize {
  return stateAt(table, u32(load<u16>(state, 2)) + inline.always(bitsAt(stream, position, load<u8>(state, 1))));
}
