// Finds the member at a path, such as `$.user.tags[0]`, in each of a column of JSON texts. One pass checks the text and
// follows the path. A path is a series of steps that ends with a zero byte: a key after its length, or an index.
// A text has no end mark, so a broken one may be followed into its neighbour. It then ends too late, and is left over.
//
// A query often takes several members from one column. So the pass also makes an **outline** of each sound text, which
// lists its top-level members, and the next path goes straight to its own.
import { intAt, mismatch, setInt } from '../arrays';
import { skipColon, skipPlainText, skipSpace, skipValue } from './json';

const QUOTE: u8 = 34;
const COMMA: u8 = 44;
const MINUS: u8 = 45;
const POINT: u8 = 46;
const ZERO: u8 = 48;
const OPEN_BRACKET: u8 = 91;
const LETTER_F: u8 = 102;
const LETTER_N: u8 = 110;
const LETTER_T: u8 = 116;
const OPEN_BRACE: u8 = 123;
const CLOSE_BRACE: u8 = 125;
const CLOSE_BRACKET: u8 = 93;

/** A step of this much or more is an index, which has been added to it. */
const INDEX_STEP: u8 = 128;

// Where the member lies in the current text. The start is 0 if there is none.
let memberStart: usize = 0;
let memberEnd: usize = 0;

// An entry of an outline is three numbers: the address and the length of a key, and the address of its value.
const ENTRY_BYTES = 12;
const NOT_OUTLINED = -1;

// The memory that `selectOutlines` was last given, and how much of it is in use.
let outlineStarts: usize = 0;
let outlineEnds: usize = 0;
let entries: usize = 0;
let entryRoom = 0;
let entryCount = 0;

/** Each row's outline is a span of the entries. A row for which there is no room has none. */
export function selectOutlines(starts: usize, ends: usize, entryArray: usize, room: i32): void {
  outlineStarts = starts;
  outlineEnds = ends;
  entries = entryArray;
  entryRoom = room;
  entryCount = 0;
}

function noteMember(key: usize, keyLength: i32, value: usize): void {
  const entry = entries + ENTRY_BYTES * entryCount;
  if (++entryCount > entryRoom) return;
  setInt(entry, 0, i32(key));
  setInt(entry, 1, keyLength);
  setInt(entry, 2, i32(value));
}

function isFirstStep(key: usize, keyLength: i32, path: usize): bool {
  return keyLength === i32(load<u8>(path)) && inline.always(mismatch(key, path + 1, keyLength)) >= keyLength;
}

/** As `skipValue`, but the commonest values take no call. */
function skipMember(at: usize): usize {
  if (load<u8>(at) === QUOTE) {
    const end = inline.always(skipPlainText(at + 1));
    if (load<u8>(end) === QUOTE) return end + 1;
  } else if (load<u8>(at) !== ZERO) {
    const digits = i8x16.lt_u(i8x16.sub(v128.load(at), i8x16.splat(ZERO)), i8x16.splat(10));
    const end = at + ctz(~i8x16.bitmask(digits));
    if (end > at && (load<u8>(end) === COMMA || load<u8>(end) === CLOSE_BRACE)) return end;
  }
  return skipValue(at, 0);
}

/** Passes over an object, and gives the address after it, or 0 to give up. */
function searchObject(at: usize, path: usize, isTop: bool): usize {
  const rest = path + 1 + usize(load<u8>(path));
  do {
    const key = inline.always(skipSpace(at + 1)) + 1;
    if (load<u8>(key - 1) !== QUOTE) return 0;
    const keyEnd = inline.always(skipPlainText(key));
    at = load<u8>(keyEnd) === QUOTE ? inline.always(skipColon(keyEnd + 1)) : 0;
    if (!at) return 0;
    if (isTop) inline.always(noteMember(key, i32(keyEnd - key), at));
    at = inline.always(isFirstStep(key, i32(keyEnd - key), path))
      ? searchValue(at, rest)
      : inline.always(skipMember(at));
    if (!at) return 0;
    at = inline.always(skipSpace(at));
  } while (load<u8>(at) === COMMA);
  return load<u8>(at) === CLOSE_BRACE ? at + 1 : 0;
}

function searchArray(at: usize, path: usize): usize {
  let before = i32(load<u8>(path) - INDEX_STEP);
  do {
    at = skipSpace(at + 1);
    at = before-- === 0 ? searchValue(at, path + 1) : skipValue(at, 0);
    if (!at) return 0;
    at = skipSpace(at);
  } while (load<u8>(at) === COMMA);
  return load<u8>(at) === CLOSE_BRACKET ? at + 1 : 0;
}

/** Passes over a value on the path. It replaces whatever an earlier key of the same name led to. */
function searchValue(at: usize, path: usize): usize {
  if (load<u8>(path) === 0) {
    memberStart = at;
    memberEnd = inline.always(skipMember(at));
    return memberEnd;
  }
  memberStart = 0;
  if (load<u8>(path) >= INDEX_STEP) {
    const hasElements = load<u8>(at) === OPEN_BRACKET && load<u8>(skipSpace(at + 1)) !== CLOSE_BRACKET;
    return hasElements ? searchArray(at, path) : skipValue(at, 0);
  }
  // A key of an array gathers from all its elements, which is left to the general code.
  if (load<u8>(at) === OPEN_BRACKET) return 0;
  return inline.always(hasMembers(at)) ? searchObject(at, path, false) : skipValue(at, 0);
}

function hasMembers(at: usize): bool {
  return load<u8>(at) === OPEN_BRACE && load<u8>(inline.always(skipSpace(at + 1))) !== CLOSE_BRACE;
}

/** Searches a whole text, and outlines it. Gives false to give up. */
function searchText(start: usize, end: usize, path: usize, row: i32): bool {
  const first = entryCount;
  let after: usize = 0;
  if (start < end && load<u8>(start) === OPEN_BRACE) {
    after = inline.always(hasMembers(start)) ? searchObject(start, path, true) : skipValue(start, 0);
  }
  const isSound = after !== 0 && after <= end;
  const isOutlined = isSound && entryCount <= entryRoom;
  if (!isOutlined) entryCount = first;
  setInt(outlineStarts, row, first);
  setInt(outlineEnds, row, isOutlined ? entryCount : NOT_OUTLINED);
  return isSound;
}

/** Of keys with the same name, the last counts. Gives false to give up. */
function searchOutline(path: usize, row: i32): bool {
  for (let index = intAt(outlineEnds, row) - 1; index >= intAt(outlineStarts, row); index--) {
    const entry = entries + ENTRY_BYTES * index;
    if (inline.always(isFirstStep(intAt(entry, 0), intAt(entry, 1), path))) {
      return searchValue(intAt(entry, 2), path + 1 + intAt(entry, 1)) !== 0;
    }
  }
  return true;
}

function skipDigits(at: usize): usize {
  while (u32(load<u8>(at)) - ZERO <= 9) at++;
  return at;
}

/** A double prints as its shortest digits, which any 15 or fewer are, and with no exponent from 0.001 up to 10^7. */
function isPlainDouble(start: usize, point: usize, end: usize): bool {
  if (load<u8>(point) !== POINT || skipDigits(point + 1) !== end || end - start > 16 || point - start > 7) return false;
  const isTiny =
    load<u8>(start) === ZERO &&
    load<u8>(point, 1) === ZERO &&
    load<u8>(point, 2) === ZERO &&
    load<u8>(point, 3) === ZERO;
  return !isTiny && (load<u8>(end - 1) !== ZERO || end === point + 2);
}

/** Whether Hive prints the member as it is written: a string with no escapes, a truth value, or a plain number but -0. */
function isVerbatim(start: usize, end: usize): bool {
  const first = load<u8>(start);
  if (first === QUOTE) return inline.always(skipPlainText(start + 1)) === end - 1;
  if (first === LETTER_T || first === LETTER_F) return true;
  if (first === MINUS && load<u8>(++start) === ZERO) return false;
  const whole = inline.always(skipDigits(start));
  return whole === end || isPlainDouble(start, whole, end);
}

/**
 * Writes each member's slice, or marks it NULL, and flags the rows that it leaves over. One of those that is not marked
 * NULL has the slice of its member's JSON, as every member has unless the caller `takesVerbatim` results. On the others
 * it has given up. The outlines are made on the way, unless an earlier call on the same texts has made them.
 */
export function findJsonMembers(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  path: usize,
  takesVerbatim: bool,
  hasOutlines: bool,
  memberStarts: usize,
  memberEnds: usize,
  nulls: usize,
  leftovers: usize,
): void {
  // With no room left, the entries that are there stay as they are.
  if (hasOutlines) entryCount = entryRoom;
  for (let row = 0; row < count; row++) {
    const start = text + intAt(starts, row);
    const end = text + intAt(ends, row);
    memberStart = 0;
    const isValid =
      hasOutlines && intAt(outlineEnds, row) !== NOT_OUTLINED
        ? inline.always(searchOutline(path, row))
        : inline.always(searchText(start, end, path, row));
    const isAbsent = start === end || (isValid && (!memberStart || load<u8>(memberStart) === LETTER_N));
    const isFound = isValid && !isAbsent;
    const isSlice = isFound && takesVerbatim && inline.always(isVerbatim(memberStart, memberEnd));
    const quote = isSlice ? i32(load<u8>(memberStart) === QUOTE) : 0;
    setInt(memberStarts, row, isFound ? i32(memberStart - text) + quote : 0);
    setInt(memberEnds, row, isFound ? i32(memberEnd - text) - quote : 0);
    store<u8>(nulls + row, u8(!isFound));
    store<u8>(leftovers + row, u8(!isSlice && !isAbsent));
  }
}
