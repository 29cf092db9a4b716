// Snappy's raw format: the output's length as a varint, then elements whose tag byte ends in two bits for their kind.
import { CORRUPT, clearMatchTable, copyLiteral, copyMatch, findMatch, matchLength, stride } from './lz77';

const LITERAL: usize = 0;
const SHORT_MATCH: usize = 1;
const MATCH: usize = 2;

/** Gives the length of the output, or `CORRUPT`. */
export function snappyDecompress(source: usize, sourceLength: i32, target: usize, capacity: i32): i32 {
  const sourceEnd = source + sourceLength;
  let size: u64 = 0;
  for (let shift: u64 = 0, byte: u64 = 128; byte >= 128; shift += 7) {
    if (source === sourceEnd || shift > 28) return CORRUPT;
    byte = load<u8>(source++);
    size |= (byte & 127) << shift;
  }
  if (size > u64(capacity)) return CORRUPT;
  const end = target + usize(size);
  let to = target;
  while (source < sourceEnd) {
    const tag = usize(load<u8>(source));
    const operand = usize(load<u32>(source, 1));
    const kind = tag & 3;
    const room = end - to;
    let length = (tag >> 2) + 1;
    if (kind === LITERAL) {
      source++;
      if (length > 60) {
        source += length - 60;
        length = (operand & (usize(-1) >>> ((64 - length) << 3))) + 1;
        if (source > sourceEnd || length === 0) return CORRUPT;
      }
      if (length > room || length > sourceEnd - source) return CORRUPT;
      inline.always(copyLiteral(to, source, length, room));
      source += length;
    } else {
      // The two common kinds of match alternate unpredictably, so they are told apart without a branch.
      const isShort = kind === SHORT_MATCH;
      let distance = select<usize>(((tag >> 5) << 8) | (operand & 0xff), operand & 0xffff, isShort);
      length = select<usize>(((tag >> 2) & 7) + 4, length, isShort);
      source += kind + 1;
      if (kind > MATCH) {
        distance = operand;
        source++;
      }
      if (length > room || distance - 1 >= to - target) return CORRUPT;
      if (distance >= length && length <= 16 && room >= 16) v128.store(to, v128.load(to - distance));
      else inline.always(copyMatch(to, distance, length, room));
    }
    to += length;
  }
  return source === sourceEnd && to === end ? i32(size) : CORRUPT;
}

function putLiteral(to: usize, from: usize, length: usize): usize {
  if (length === 0) return to;
  const lengthBytes: usize = length <= 60 ? 0 : (39 - clz(length - 1)) >> 3;
  store<u8>(to, (lengthBytes === 0 ? length - 1 : 59 + lengthBytes) << 2);
  store<u32>(to, length - 1, 1);
  to += 1 + lengthBytes;
  inline.always(copyLiteral(to, from, length, length + 32));
  return to + length;
}

function putMatch(to: usize, distance: usize, length: usize): usize {
  while (length > 0) {
    const part = min<usize>(length, 64);
    const isShort = part >= 4 && part < 12 && distance < 2048;
    store<u8>(to, isShort ? ((distance >> 8) << 5) | ((part - 4) << 2) | SHORT_MATCH : ((part - 1) << 2) | MATCH);
    store<u16>(to, distance, 1);
    to += isShort ? 2 : 3;
    length -= part;
  }
  return to;
}

/** `target` must hold a sixth more than the input, and 64 bytes. Gives the length of the output. */
export function snappyCompress(source: usize, length: i32, target: usize, table: usize): i32 {
  const end = source + length;
  let to = target;
  for (; length >= 128; length >>= 7) store<u8>(to++, length | 128);
  store<u8>(to++, length);
  clearMatchTable(table);
  let literal = source;
  for (let at = source; at + 4 <= end; ) {
    const distance = inline.always(findMatch(table, at));
    if (distance === 0) {
      at += stride(at - literal);
      continue;
    }
    const matched = inline.always(matchLength(at, distance, end));
    to = putMatch(putLiteral(to, literal, at - literal), distance, matched);
    at += matched;
    literal = at;
    if (at + 3 <= end) findMatch(table, at - 1);
  }
  return i32(putLiteral(to, literal, end - literal) - target);
}
