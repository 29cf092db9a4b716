// Snappy's raw format: the output's length as a varint, then elements whose tag byte ends in two bits for their kind.
import { SNAPPY_TAGS } from '../scan/tables';
import {
  CORRUPT,
  clearMatchTable,
  copyLiteral,
  copyMatch,
  findMatch,
  matchDistance,
  matchLength,
  recordPlace,
  startOfMatch,
} from './lz77';

const LITERAL: usize = 0;
const SHORT_MATCH: usize = 1;
const MATCH: usize = 2;

/** A tag holds the length of a literal up to this. A longer one's follows the tag. */
const MAX_SHORT_LITERAL: usize = 60;
const MAX_MATCH: usize = 64;

/**
 * The kinds of match alternate unpredictably, so a table tells them apart in place of a branch. For each tag it has the
 * length, a mask for the bytes of the distance that follow the tag, and the bits of the distance that the tag holds.
 */
export function fillSnappyTags(): void {
  for (let tag: usize = 0; tag < 256; tag++) {
    const kind = tag & 3;
    store<u16>(tag << 3, kind === SHORT_MATCH ? ((tag >> 2) & 7) + 4 : (tag >> 2) + 1, SNAPPY_TAGS);
    store<u16>(tag << 3, kind === SHORT_MATCH ? 0xff : kind === MATCH ? 0xffff : 0, SNAPPY_TAGS + 2);
    store<u16>(tag << 3, kind === SHORT_MATCH ? (tag >> 5) << 8 : 0, SNAPPY_TAGS + 4);
  }
}

function lengthOf(tag: usize): usize {
  return load<u16>(tag << 3, SNAPPY_TAGS);
}

/** It is 0 for the rare match whose distance takes four bytes. */
function nearDistanceOf(tag: usize, element: usize): usize {
  return (usize(load<u16>(element, 1)) & load<u16>(tag << 3, SNAPPY_TAGS + 2)) + load<u16>(tag << 3, SNAPPY_TAGS + 4);
}

/** Copies 32 bytes or 64. Both loads come first, since a load of what has only just been stored stalls. */
function copyShort(to: usize, from: usize, length: usize): void {
  const first = v128.load(from);
  const second = v128.load(from, 16);
  v128.store(to, first);
  v128.store(to, second, 16);
  if (length <= 32) return;
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
}

/** Where `copyShortElements` stopped in the output. Every thread has its own globals. */
let output: usize = 0;

/** Copies elements until one is long, overlaps itself, is malformed or starts past a limit, and gives its address. */
function copyShortElements(source: usize, sourceLimit: usize, target: usize, to: usize, limit: usize): usize {
  while (source < sourceLimit) {
    if (to >= limit) break;
    const tag = usize(load<u8>(source));
    if ((tag & 3) === LITERAL) {
      const length = (tag >> 2) + 1;
      if (length > MAX_SHORT_LITERAL) break;
      inline.always(copyShort(to, source + 1, length));
      to += length;
      source += length + 1;
      continue;
    }
    const length = lengthOf(tag);
    const distance = inline.always(nearDistanceOf(tag, source));
    if (length > distance) break;
    if (distance > to - target) break;
    inline.always(copyShort(to, to - distance, length));
    to += length;
    source += (tag & 3) + 1;
  }
  output = to;
  return source;
}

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
    source = copyShortElements(source, sourceEnd - MAX_MATCH, target, to, end - MAX_MATCH);
    to = output;
    const tag = usize(load<u8>(source));
    const operand = usize(load<u32>(source, 1));
    const kind = tag & 3;
    const room = end - to;
    let length = lengthOf(tag);
    if (kind === LITERAL) {
      source++;
      if (length > MAX_SHORT_LITERAL) {
        source += length - MAX_SHORT_LITERAL;
        length = (operand & (usize(-1) >>> ((64 - length) << 3))) + 1;
        if (source > sourceEnd || length === 0) return CORRUPT;
      }
      if (length > room || length > sourceEnd - source) return CORRUPT;
      inline.always(copyLiteral(to, source, length, room));
      source += length;
    } else {
      const distance = kind > MATCH ? operand : nearDistanceOf(tag, source);
      source += kind > MATCH ? 5 : kind + 1;
      if (length > room || distance - 1 >= to - target) return CORRUPT;
      inline.always(copyMatch(to, distance, length, room));
    }
    to += length;
  }
  return source === sourceEnd && to === end ? i32(size) : CORRUPT;
}

function putLiteral(to: usize, from: usize, length: usize): usize {
  if (length === 0) return to;
  const lengthBytes: usize = length <= MAX_SHORT_LITERAL ? 0 : (39 - clz(length - 1)) >> 3;
  store<u8>(to, (lengthBytes === 0 ? length - 1 : 59 + lengthBytes) << 2);
  store<u32>(to, length - 1, 1);
  to += 1 + lengthBytes;
  inline.always(copyLiteral(to, from, length, length + 32));
  return to + length;
}

function putMatch(to: usize, distance: usize, length: usize): usize {
  while (length > 0) {
    const part = min(length, MAX_MATCH);
    const isShort = (((part - 4) >> 3) | (distance >> 11)) === 0;
    const shortTag = ((distance >> 8) << 5) | ((part - 4) << 2) | SHORT_MATCH;
    store<u8>(to, select<usize>(shortTag, ((part - 1) << 2) | MATCH, isShort));
    store<u16>(to, distance, 1);
    to += 3 - usize(isShort);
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
  for (const limit = end - 8; ; ) {
    const found = inline.always(findMatch(table, source, literal, limit, 0xffff));
    if (found >= limit) break;
    const distance = matchDistance;
    const start = inline.always(startOfMatch(found, distance, source, literal));
    to = inline.always(putLiteral(to, literal, start - literal));
    literal = found + inline.always(matchLength(found, distance, end));
    to = inline.always(putMatch(to, distance, literal - start));
    if (literal < limit) inline.always(recordPlace(table, source, literal - 2));
  }
  return i32(putLiteral(to, literal, end - literal) - target);
}
