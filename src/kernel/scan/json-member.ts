// Finds the member at a path, such as `$.user.tags[0]`, in each of a column of JSON texts. One pass checks the text and
// follows the path. A path is a series of steps that ends with a zero byte: a key after its length, or an index.
// A text has no end mark, so a broken one may be followed into its neighbour. It then ends too late, and is left over.
import { intAt, mismatch, setInt } from '../arrays';
import { skipColon, skipPlainText, skipSpace, skipValue } from './json';

const QUOTE: u8 = 34;
const COMMA: u8 = 44;
const MINUS: u8 = 45;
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

/** Passes over an object, and gives the address after it, or 0 to give up. */
function searchObject(at: usize, path: usize): usize {
  const keyLength = i32(load<u8>(path));
  const rest = path + 1 + keyLength;
  do {
    const key = inline.always(skipSpace(at + 1)) + 1;
    if (load<u8>(key - 1) !== QUOTE) return 0;
    const keyEnd = inline.always(skipPlainText(key));
    at = load<u8>(keyEnd) === QUOTE ? inline.always(skipColon(keyEnd + 1)) : 0;
    if (!at) return 0;
    const isWanted = i32(keyEnd - key) === keyLength && mismatch(key, path + 1, keyLength) >= keyLength;
    at = isWanted ? searchValue(at, rest) : skipValue(at, 0);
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
    memberEnd = skipValue(at, 0);
    return memberEnd;
  }
  memberStart = 0;
  if (load<u8>(path) >= INDEX_STEP) {
    const hasElements = load<u8>(at) === OPEN_BRACKET && load<u8>(skipSpace(at + 1)) !== CLOSE_BRACKET;
    return hasElements ? searchArray(at, path) : skipValue(at, 0);
  }
  // A key of an array gathers from all its elements, which is left to the general code.
  if (load<u8>(at) === OPEN_BRACKET) return 0;
  const hasMembers = load<u8>(at) === OPEN_BRACE && load<u8>(skipSpace(at + 1)) !== CLOSE_BRACE;
  return hasMembers ? searchObject(at, path) : skipValue(at, 0);
}

/** Whether Hive prints the member as it is written: a string with no escapes, a truth value, or an integer but -0. */
function isVerbatim(start: usize, end: usize): bool {
  const first = load<u8>(start);
  if (first === QUOTE) return skipPlainText(start + 1) === end - 1;
  if (first === LETTER_T || first === LETTER_F) return true;
  if (first === MINUS && load<u8>(++start) === ZERO) return false;
  while (start < end && u32(load<u8>(start)) - ZERO <= 9) start++;
  return start === end;
}

/**
 * Writes each member's slice, or marks it NULL, and gives the count of the rows that it lists as left over. One that is
 * not marked NULL has the slice of its member's JSON, as every member has unless the caller `takesVerbatim` results.
 * On the others it has given up.
 */
export function findJsonMembers(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  path: usize,
  takesVerbatim: bool,
  memberStarts: usize,
  memberEnds: usize,
  nulls: usize,
  leftovers: usize,
): i32 {
  let leftoverCount = 0;
  for (let row = 0; row < count; row++) {
    const start = text + intAt(starts, row);
    const end = text + intAt(ends, row);
    memberStart = 0;
    const after = start < end && load<u8>(start) === OPEN_BRACE ? searchValue(start, path) : 0;
    const isValid = after !== 0 && after <= end;
    const isAbsent = start === end || (isValid && (!memberStart || load<u8>(memberStart) === LETTER_N));
    const isFound = isValid && !isAbsent;
    const isSlice = isFound && takesVerbatim && isVerbatim(memberStart, memberEnd);
    const quote = isSlice ? i32(load<u8>(memberStart) === QUOTE) : 0;
    setInt(memberStarts, row, isFound ? i32(memberStart - text) + quote : 0);
    setInt(memberEnds, row, isFound ? i32(memberEnd - text) - quote : 0);
    store<u8>(nulls + row, u8(!isFound));
    if (!isSlice && !isAbsent) setInt(leftovers, leftoverCount++, row);
  }
  return leftoverCount;
}
