// LZO1X. Each match carries up to three literals after it, and an opcode below 16 means different things according to
// how many literals came just before it.
import { CORRUPT, copyLiteral, copyMatch } from './lz77';

/** The distance that marks the end of the stream. */
const END_MARK: usize = 16384;

/** Where the decoder is in its input. Every thread has its own globals. */
let next: usize = 0;

/** The opcode's bits under `mask` are a length. If they are zero it follows: 255 for each zero byte, and a last byte. */
function readLength(opcode: usize, mask: usize, end: usize): usize {
  if (opcode & mask) return opcode & mask;
  let length = mask;
  for (; next < end && load<u8>(next) === 0 && length < 1 << 30; next++) length += 255;
  return length + load<u8>(next++);
}

/** Gives the length of the output, or `CORRUPT`. */
export function lzoDecompress(source: usize, sourceLength: i32, target: usize, capacity: i32): i32 {
  const sourceEnd = source + sourceLength;
  const end = target + capacity;
  let to = target;
  let literals: usize = 0;
  next = source;
  while (next < sourceEnd) {
    const isFirst = next === source;
    const opcode = usize(load<u8>(next++));
    if (isFirst && opcode > 17) literals = opcode - 17;
    else if (opcode < 16 && literals === 0) literals = 3 + readLength(opcode, 15, sourceEnd);
    else {
      let length: usize;
      let distance: usize;
      let trailing = opcode;
      if (opcode >= 64) {
        length = 1 + (opcode >> 5);
        distance = (usize(load<u8>(next++)) << 3) + ((opcode >> 2) & 7) + 1;
      } else if (opcode >= 16) {
        length = 2 + readLength(opcode, opcode >= 32 ? 31 : 7, sourceEnd);
        trailing = load<u16>(next);
        next += 2;
        distance = (trailing >> 2) + (opcode >= 32 ? 1 : END_MARK + ((opcode & 8) << 11));
        if (opcode < 32 && distance === END_MARK) return next === sourceEnd ? i32(to - target) : CORRUPT;
      } else {
        length = literals < 4 ? 2 : 3;
        distance = (usize(load<u8>(next++)) << 2) + (opcode >> 2) + (literals < 4 ? 1 : 2049);
      }
      if (length > end - to || distance > to - target) return CORRUPT;
      copyMatch(to, distance, length, end - to);
      to += length;
      literals = trailing & 3;
    }
    if (next > sourceEnd || literals > sourceEnd - next || literals > end - to) return CORRUPT;
    copyLiteral(to, next, literals, end - to);
    next += literals;
    to += literals;
  }
  return CORRUPT;
}
