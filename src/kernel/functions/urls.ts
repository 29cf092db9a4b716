// Finds a part of each URL. It serves `http://` and `https://` with a plain host, and flags all else in `unsure`.
import { intAt, mismatch, setInt } from '../arrays';

// The parts, numbered as in `../../functions/documents/url-kernel.ts`.
const PROTOCOL = 0;
const AUTHORITY = 1;
const HOST = 2;
const PATH = 3;
const FILE = 4;
const QUERY = 5;
const PARAMETER = 6;

const HASH: u8 = 35;
const AMPERSAND: u8 = 38;
const SLASH: u8 = 47;
const ZERO: u8 = 48;
const COLON: u8 = 58;
const QUESTION_MARK: u8 = 63;
const AT_SIGN: u8 = 64;
const OPEN_BRACKET: u8 = 91;

// The two beginnings, as they load.
const HTTP: u64 = 0x2f2f3a70747468;
const HTTPS: u64 = 0x2f2f3a7370747468;

// Where the part lies in the current URL. The start is 0 if it has none.
let partStart: usize = 0;
let partEnd: usize = 0;

/** The address of the first of any of three bytes, or `end`. */
function findAny(at: usize, end: usize, a: u8, b: u8, c: u8): usize {
  for (; at < end; at += 16) {
    const bytes = v128.load(at);
    const either = v128.or(i8x16.eq(bytes, i8x16.splat(a)), i8x16.eq(bytes, i8x16.splat(b)));
    const places = i8x16.bitmask(v128.or(either, i8x16.eq(bytes, i8x16.splat(c))));
    if (places) return min(end, at + ctz(places));
  }
  return end;
}

/** The plain definition trims Unicode's spaces too, which start with one of a few bytes. */
function mayEndInSpace(end: usize): bool {
  if (load<u8>(end - 1) < 128) return load<u8>(end - 1) <= 32;
  const lead = load<u8>(end - 3);
  return load<u8>(end - 2) === 0xc2 || (lead >= 0xe1 && lead <= 0xe3) || lead === 0xef;
}

function isPort(at: usize, end: usize): bool {
  if (load<u8>(at++) !== COLON) return false;
  while (at < end && u32(load<u8>(at)) - ZERO <= 9) at++;
  return at === end;
}

function choose(start: usize, end: usize): bool {
  partStart = start;
  partEnd = end;
  return true;
}

/** The key ends in its equals sign. */
function chooseParameter(at: usize, end: usize, key: usize, keyLength: i32): bool {
  while (at + keyLength <= end) {
    const next = inline.always(findAny(at, end, AMPERSAND, AMPERSAND, AMPERSAND));
    if (inline.always(mismatch(at, key, keyLength)) >= keyLength) return choose(at + keyLength, next);
    at = next + 1;
  }
  return true;
}

/** Tells whether it is sure of the URL. */
function choosePart(part: i32, start: usize, end: usize, key: usize, keyLength: i32): bool {
  const schemeLength = load<u64>(start) === HTTPS ? 8 : load<u64>(start) << 8 === HTTP << 8 ? 7 : 0;
  const host = start + schemeLength;
  if (schemeLength === 0 || host > end || mayEndInSpace(end)) return start === end;
  const path = inline.always(findAny(host, end, SLASH, QUESTION_MARK, HASH));
  const port = inline.always(findAny(host, path, COLON, AT_SIGN, OPEN_BRACKET));
  if (port < path && !isPort(port, path)) return false;
  if (part === PROTOCOL) return choose(start, host - 3);
  if (part === AUTHORITY || part === HOST) return choose(host, part === HOST ? port : path);
  const query = inline.always(findAny(path, end, QUESTION_MARK, HASH, HASH));
  if (part === PATH) return choose(path, query);
  const reference = inline.always(findAny(query, end, HASH, HASH, HASH));
  if (part === FILE) return choose(path, reference);
  if (part === QUERY) return query === reference || choose(query + 1, reference);
  if (part === PARAMETER) return chooseParameter(query + 1, reference, key, keyLength);
  return reference === end || choose(reference + 1, end);
}

export function findUrlParts(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  part: i32,
  key: usize,
  keyLength: i32,
  partStarts: usize,
  partEnds: usize,
  nulls: usize,
  unsure: usize,
): void {
  for (let row = 0; row < count; row++) {
    choose(0, 0);
    const isSure = choosePart(part, text + intAt(starts, row), text + intAt(ends, row), key, keyLength);
    store<u8>(unsure + row, u8(!isSure));
    store<u8>(nulls + row, u8(!partStart));
    setInt(partStarts, row, partStart ? i32(partStart - text) : 0);
    setInt(partEnds, row, partStart ? i32(partEnd - text) : 0);
  }
}
