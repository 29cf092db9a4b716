// Checks lines of JSON, and finds the values of an object's members. It gives up on whatever is wrong or unusual,
// which `text/json` then judges. A line ends in a control character, which stops every loop here.
// A function that passes over something gives the address after it, or 0 to give up.
import { intAt, mismatch, setInt } from '../arrays';
import { lineStart, markAbsent, setSpan, spanStart } from './spans';

const QUOTE: u8 = 34;
const BACKSLASH: u8 = 92;
const COMMA: u8 = 44;
const COLON: u8 = 58;
const MINUS: u8 = 45;
const PLUS: u8 = 43;
const POINT: u8 = 46;
const ZERO: u8 = 48;
const OPEN_BRACKET: u8 = 91;
const OPEN_BRACE: u8 = 123;
/** From an opening bracket or brace to its partner. */
const TO_CLOSING: u8 = 2;

// Words, as they load.
const NULL: u32 = 0x6c6c756e;
const TRUE: u32 = 0x65757274;
const FALS: u32 = 0x736c6166;

const MAX_DEPTH = 64;

// A known key is five numbers. Its spelling has both its quotes.
const KEY_FIELDS = 5;
const SPELLING = 0;
const LENGTH = 1;
/** Its place among the columns that are read, or -1. */
const COLUMN = 2;
/** Whether its column wants a string's text, rather than JSON. */
const WANTS_TEXT = 3;
/** The key that followed it last. */
const NEXT = 4;

export function skipSpace(at: usize): usize {
  while (load<u8>(at) === 32 || load<u8>(at) === 9) at++;
  return at;
}

function skipDigits(start: usize): usize {
  let at = start;
  while (u32(load<u8>(at)) - ZERO <= 9) at++;
  return at > start ? at : 0;
}

function skipNumber(at: usize): usize {
  at += usize(load<u8>(at) === MINUS);
  at = load<u8>(at) === ZERO ? at + 1 : inline.always(skipDigits(at));
  if (at && load<u8>(at) === POINT) at = inline.always(skipDigits(at + 1));
  if (!at || (load<u8>(at) | 32) !== 101) return at;
  return skipDigits(at + 1 + usize(load<u8>(at, 1) === MINUS || load<u8>(at, 1) === PLUS));
}

/** Up to a quote, a backslash or a control character. */
export function skipPlainText(at: usize): usize {
  let stops = 0;
  for (at -= 16; !stops; ) {
    at += 16;
    const bytes = v128.load(at);
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(QUOTE)), i8x16.eq(bytes, i8x16.splat(BACKSLASH)));
    stops = i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(32))));
  }
  return at + ctz(stops);
}

/** The UTF-16 unit that the escape at this backslash stands for, or -1. */
function escapedUnit(at: usize): i32 {
  const letter = load<u8>(at, 1);
  if (letter === QUOTE || letter === BACKSLASH || letter === 47) return letter;
  // b, f, n, r and t
  if (letter !== 117)
    return letter === 98
      ? 8
      : letter === 102
        ? 12
        : letter === 110
          ? 10
          : letter === 114
            ? 13
            : letter === 116
              ? 9
              : -1;
  let unit = 0;
  for (let digit = at + 2; digit < at + 6; digit++) {
    const byte = u32(load<u8>(digit));
    if (byte - ZERO > 9 && (byte | 32) - 97 > 5) return -1;
    unit = (unit << 4) | ((byte & 15) + 9 * (byte >> 6));
  }
  return unit;
}

function skipEscape(at: usize): usize {
  return at + (load<u8>(at, 1) === 117 ? 6 : 2);
}

function skipString(at: usize): usize {
  for (at = inline.always(skipPlainText(at + 1)); load<u8>(at) === BACKSLASH; at = skipPlainText(skipEscape(at))) {
    if (escapedUnit(at) < 0) return 0;
  }
  return load<u8>(at) === QUOTE ? at + 1 : 0;
}

export function skipColon(at: usize): usize {
  at = inline.always(skipSpace(at));
  return load<u8>(at) === COLON ? inline.always(skipSpace(at + 1)) : 0;
}

export function skipValue(at: usize, depth: i32): usize {
  const first = load<u8>(at);
  if (first === QUOTE) return skipString(at);
  if (first < COLON) return skipNumber(at);
  if (load<u32>(at) === NULL || load<u32>(at) === TRUE) return at + 4;
  if (load<u32>(at) === FALS) return load<u8>(at, 4) === 101 ? at + 5 : 0;
  return (first === OPEN_BRACE || first === OPEN_BRACKET) && depth < MAX_DEPTH ? skipCollection(at, depth + 1) : 0;
}

function skipCollection(at: usize, depth: i32): usize {
  const opening = load<u8>(at);
  if (load<u8>(skipSpace(at + 1)) === opening + TO_CLOSING) return skipSpace(at + 1) + 1;
  do {
    at = skipSpace(at + 1);
    if (opening === OPEN_BRACE) {
      at = load<u8>(at) === QUOTE ? inline.always(skipString(at)) : 0;
      if (at) at = inline.always(skipColon(at));
    }
    if (at) at = load<u8>(at) === QUOTE ? inline.always(skipString(at)) : skipValue(at, depth);
    if (!at) return 0;
    at = skipSpace(at);
  } while (load<u8>(at) === COMMA);
  return load<u8>(at) === opening + TO_CLOSING ? at + 1 : 0;
}

function writeUtf8(to: usize, code: i32): usize {
  const tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  store<u8>(to, tail === 0 ? code : (0xff80 >> tail) | (code >> (6 * tail)));
  for (let i = 1; i <= tail; i++) store<u8>(to + i, 0x80 | ((code >> (6 * (tail - i))) & 0x3f));
  return to + tail + 1;
}

/** Copies a string's text, which has been checked, without its escapes. It gives up on half a surrogate pair. */
function unescapeText(at: usize, end: usize, to: usize): usize {
  while (at < end) {
    if (load<u8>(at) !== BACKSLASH) {
      store<u8>(to++, load<u8>(at++));
      continue;
    }
    let code = escapedUnit(at);
    at = skipEscape(at);
    if ((code & 0xf800) === 0xd800) {
      const low = load<u8>(at) === BACKSLASH ? escapedUnit(at) : 0;
      if (code >= 0xdc00 || (low & 0xfc00) !== 0xdc00) return 0;
      code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
      at = skipEscape(at);
    }
    to = writeUtf8(to, code);
  }
  return to;
}

function isSpelt(key: usize, at: usize): bool {
  return inline.always(mismatch(at, intAt(key, SPELLING), intAt(key, LENGTH))) >= intAt(key, LENGTH);
}

/** Members mostly come in the same order on every line, so the key that followed `previous` last is tried first. */
function findKey(at: usize, previous: usize, keys: usize, keyCount: i32): usize {
  const likely: usize = intAt(previous, NEXT);
  if (likely && inline.always(isSpelt(likely, at))) return likely;
  for (let index = 1; index <= keyCount; index++) {
    const key = keys + 4 * KEY_FIELDS * index;
    if (!isSpelt(key, at)) continue;
    setInt(previous, NEXT, i32(key));
    return key;
  }
  return 0;
}

/** Passes over a value, and notes its span. Text with escapes is copied `mirror` bytes up. */
function takeValue(text: usize, at: usize, wantsText: bool, mirror: i32, span: usize): usize {
  if (load<u32>(at) === NULL) {
    setSpan(span, text, at, at - 1);
    return at + 4;
  }
  if (!wantsText) {
    const end = skipValue(at, 0);
    setSpan(span, text, at, end);
    return end;
  }
  if (load<u8>(at) !== QUOTE) return 0;
  const plainEnd = inline.always(skipPlainText(at + 1));
  setSpan(span, text, at + 1, plainEnd);
  if (load<u8>(plainEnd) === QUOTE) return plainEnd + 1;
  const end = skipString(at);
  const copyEnd = end ? unescapeText(at + 1, end - 1, at + 1 + mirror) : 0;
  setSpan(span, text, at + 1 + mirror, copyEnd);
  return copyEnd ? end : 0;
}

/**
 * Fills in the spans of lines from `first` on, and gives the place of the first that it gave up on. If that was for a key
 * that is not among `keys`, the first entry there, which is no key, is left with its offset and length.
 */
export function splitJsonLines(
  text: usize,
  cuts: usize,
  rowCuts: usize,
  rows: usize,
  first: i32,
  count: i32,
  keys: usize,
  keyCount: i32,
  mirror: i32,
  columns: i32,
  spans: usize,
): i32 {
  setInt(keys, LENGTH, 0);
  for (let i = first; i < count; i++) {
    const row = intAt(rows, i);
    const own = markAbsent(spans, i, columns);
    let at = skipSpace(text + lineStart(cuts, rowCuts, row));
    if (load<u8>(at) !== OPEN_BRACE) return i;
    let key = keys;
    do {
      at = inline.always(skipSpace(at + 1));
      key = inline.always(findKey(at, key, keys, keyCount));
      if (!key) {
        const end = load<u8>(at) === QUOTE ? skipString(at) : 0;
        setInt(keys, SPELLING, i32(at - text));
        setInt(keys, LENGTH, end ? i32(end - at) : 0);
        return i;
      }
      at = inline.always(skipColon(at + intAt(key, LENGTH)));
      const column = intAt(key, COLUMN);
      if (!at || (column >= 0 && spanStart(own + (column << 3)))) return i;
      at =
        column < 0
          ? inline.always(skipValue(at, 0))
          : takeValue(text, at, intAt(key, WANTS_TEXT) !== 0, mirror, own + (column << 3));
      if (!at) return i;
      at = inline.always(skipSpace(at));
    } while (load<u8>(at) === COMMA);
    if (load<u8>(at) !== OPEN_BRACE + TO_CLOSING || skipSpace(at + 1) !== text + lineStart(cuts, rowCuts, row + 1) - 1)
      return i;
  }
  return count;
}
