// Runs a regular expression on UTF-8 by backtracking. `../../functions/text/regex-program.ts` writes the program and
// explains it. The matcher gives up on text with a character beyond U+FFFF or a byte that is not UTF-8, where Java's
// rules are peculiar, and on a search that needs too deep a stack.
import { copyText, findText, intAt, mismatch, setInt } from '../arrays';

// The words of a program's header, which a table of first bytes and then the instructions follow.
const GROUP_COUNT = 0;
const REQUIRED_TEXT = 1;
const REQUIRED_LENGTH = 2;
const STARTS_WITH_REQUIRED = 3;
const FIRST_BYTES: usize = 16;
const INSTRUCTIONS: usize = FIRST_BYTES + 256;
const INSTRUCTION_BYTES = 16;

const LITERAL = 0;
const RUN = 1;
const FORK = 2;
const JUMP = 3;
const SAVE = 4;
const TEXT_START = 5;
// 6 is the end of the text, and what comes after the anchors is the end of a match.
const LAST_LINE_END = 7;
const WORD_BOUNDARY = 8;

// The scratch memory has each group's start and end, or -1, and then the stack. A frame is three words: an instruction to
// resume at, and the last and first offsets to try it from; or else 0, a group's slot, and the value to put back there.
const STACK: usize = 256;
const SCRATCH_BYTES: usize = 32768;
const FRAME_BYTES = 12;

const NO_MATCH = -1;
const GAVE_UP = -2;

function continues(at: usize): bool {
  return (load<u8>(at) & 0xc0) === 0x80;
}

function isPlainUtf8(text: usize, at: i32, end: i32): bool {
  while (at < end) {
    const others = i8x16.bitmask(v128.load(text + at));
    at += others ? ctz(others) : 16;
    if (!others || at >= end) continue;
    const lead = load<u8>(text + at);
    const second = load<u8>(text + at, 1);
    at += lead < 0xe0 ? 2 : 3;
    if (lead < 0xc2 || lead > 0xef || at > end || (second & 0xc0) !== 0x80 || !continues(text + at - 1)) return false;
    // These would be a needlessly long spelling, and half of a surrogate pair.
    if ((lead === 0xe0 && second < 0xa0) || (lead === 0xed && second >= 0xa0)) return false;
  }
  return true;
}

/** The length of the character here if the set, a bit for each code, has it; or else 0. */
function memberLength(set: usize, at: usize): i32 {
  let code = i32(load<u8>(at));
  let length = 1;
  if (code >= 0x80) {
    length = code < 0xe0 ? 2 : 3;
    code = ((code & 0x1f) << 6) | (load<u8>(at, 1) & 0x3f);
    if (length === 3) code = (code << 6) | (load<u8>(at, 2) & 0x3f);
  }
  return (i32(load<u8>(set + (code >> 3))) >> (code & 7)) & 1 ? length : 0;
}

function previousCharacter(text: usize, at: i32): i32 {
  do at--;
  while (continues(text + at));
  return at;
}

function isWordByte(byte: u32): bool {
  return (byte | 32) - 97 < 26 || byte - 48 < 10 || byte === 95;
}

/** Gives `at` if the anchor holds there. What depends on Unicode's line breaks or letters is given up. */
function testAnchor(anchor: i32, text: usize, start: i32, at: i32, end: i32): i32 {
  if (anchor === TEXT_START) return at === start ? at : NO_MATCH;
  const next = at < end ? u32(load<u8>(text + at)) : 0;
  if (anchor === WORD_BOUNDARY) {
    const previous = at > start ? u32(load<u8>(text + at - 1)) : 0;
    return (previous | next) >= 0x80 ? GAVE_UP : isWordByte(previous) !== isWordByte(next) ? at : NO_MATCH;
  }
  if (at === end) return at;
  const mayBeBreak = next === 10 || next === 13 || next === 0xc2 || next === 0xe2;
  return anchor === LAST_LINE_END && end - at <= 3 && mayBeBreak ? GAVE_UP : NO_MATCH;
}

function push(frame: usize, instruction: usize, first: i32, second: i32): usize {
  store<usize>(frame, instruction);
  setInt(frame, 1, first);
  setInt(frame, 2, second);
  return frame + FRAME_BYTES;
}

/** Where a match that begins at `at` ends. */
function matchAt(program: usize, scratch: usize, text: usize, start: i32, at: i32, end: i32): i32 {
  let next = program + INSTRUCTIONS;
  let top = scratch + STACK;
  while (top + FRAME_BYTES <= scratch + SCRATCH_BYTES) {
    const instruction = next;
    const operation = intAt(instruction, 0);
    const operand = intAt(instruction, 1);
    next += INSTRUCTION_BYTES;
    if (operation === LITERAL) {
      const length = intAt(instruction, 2);
      const isThere = at + length <= end && inline.always(mismatch(text + at, program + operand, length)) >= length;
      at = isThere ? at + length : NO_MATCH;
    } else if (operation === RUN) {
      const least = intAt(instruction, 2);
      const most = intAt(instruction, 3);
      let shortest = at;
      let taken = 0;
      while (taken < most && at < end) {
        const length = inline.always(memberLength(program + operand, text + at));
        if (length === 0) break;
        at += length;
        if (++taken === least) shortest = at;
      }
      if (taken < least) at = NO_MATCH;
      else if (taken > least)
        top = inline.always(push(top, next, inline.always(previousCharacter(text, at)), shortest));
    } else if (operation === FORK) {
      top = inline.always(push(top, instruction + intAt(instruction, 2) * INSTRUCTION_BYTES, at, at));
      next = instruction + operand * INSTRUCTION_BYTES;
    } else if (operation === JUMP) next = instruction + operand * INSTRUCTION_BYTES;
    else if (operation === SAVE) {
      top = inline.always(push(top, 0, operand, intAt(scratch, operand)));
      setInt(scratch, operand, at);
    } else if (operation > WORD_BOUNDARY) return at;
    else at = testAnchor(operation, text, start, at, end);

    while (at < 0) {
      if (at === GAVE_UP || top === scratch + STACK) return at;
      const frame = top - FRAME_BYTES;
      next = load<usize>(frame);
      if (next) at = intAt(frame, 1);
      else setInt(scratch, intAt(frame, 1), intAt(frame, 2));
      if (next && at > intAt(frame, 2)) setInt(frame, 1, inline.always(previousCharacter(text, at)));
      else top = frame;
    }
  }
  return GAVE_UP;
}

/**
 * Where the first match from `at` on begins. Its groups are left in the scratch memory. Text that lacks the
 * program's required literal need not be checked for odd characters.
 */
function search(program: usize, scratch: usize, text: usize, start: i32, at: i32, end: i32, isChecked: bool): i32 {
  const requiredLength = intAt(program, REQUIRED_LENGTH);
  if (requiredLength > 0) {
    const found = inline.always(findText(text, at, end, program + intAt(program, REQUIRED_TEXT), requiredLength));
    if (found < 0) return NO_MATCH;
    if (intAt(program, STARTS_WITH_REQUIRED)) at = found;
  }
  if (!isChecked && !isPlainUtf8(text, start, end)) return GAVE_UP;
  for (let group = 1; group <= intAt(program, GROUP_COUNT); group++) store<i64>(scratch + (group << 3), -1);
  const last = intAt(program + INSTRUCTIONS, 0) === TEXT_START ? start : end;
  for (; at <= last; at++) {
    if (at < end && !load<u8>(program + FIRST_BYTES + load<u8>(text + at))) continue;
    const after = matchAt(program, scratch, text, start, at, end);
    if (after === NO_MATCH) continue;
    setInt(scratch, 0, at);
    setInt(scratch, 1, after);
    return after === GAVE_UP ? GAVE_UP : at;
  }
  return NO_MATCH;
}

/** Writes 1 for each value that has a match. */
export function testRegex(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  program: usize,
  scratch: usize,
  out: usize,
  unsure: usize,
): void {
  for (let row = 0; row < count; row++) {
    const found = search(program, scratch, text, intAt(starts, row), intAt(starts, row), intAt(ends, row), false);
    setInt(out, row, i32(found >= 0));
    store<u8>(unsure + row, u8(found === GAVE_UP));
  }
}

/** Writes the slice of a group of each first match. With no match it is empty, and if the group took no part, NULL. */
export function extractRegex(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  program: usize,
  scratch: usize,
  group: i32,
  groupStarts: usize,
  groupEnds: usize,
  nulls: usize,
  unsure: usize,
): void {
  for (let row = 0; row < count; row++) {
    const found = search(program, scratch, text, intAt(starts, row), intAt(starts, row), intAt(ends, row), false);
    const hasSlice = found >= 0 && intAt(scratch, 2 * group) >= 0;
    setInt(groupStarts, row, hasSlice ? intAt(scratch, 2 * group) : 0);
    setInt(groupEnds, row, hasSlice ? intAt(scratch, 2 * group + 1) : 0);
    store<u8>(nulls + row, u8(found >= 0 && !hasSlice));
    store<u8>(unsure + row, u8(found === GAVE_UP));
  }
}

// What `replaceRegex` is writing. Once the room has run out, the count of bytes written stays above it.
let output: usize = 0;
let written = 0;
let room = 0;

function write(from: usize, length: i32): void {
  if (length <= room - written) inline.always(copyText(output + written, from, length));
  written = min(written + length, room + 1);
}

/** A replacement is a count of parts, and two words for each: a group and -1, or the offset and length of some bytes. */
function writeReplacement(replacement: usize, scratch: usize, text: usize): void {
  for (let part = 0; part < intAt(replacement, 0); part++) {
    const source = intAt(replacement, 2 * part + 1);
    const length = intAt(replacement, 2 * part + 2);
    if (length >= 0) write(replacement + source, length);
    else if (intAt(scratch, 2 * source) >= 0)
      write(text + intAt(scratch, 2 * source), intAt(scratch, 2 * source + 1) - intAt(scratch, 2 * source));
  }
}

/** Writes each value with its matches replaced, and tells whether all fitted in `capacity` bytes. */
export function replaceRegex(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  program: usize,
  scratch: usize,
  replacement: usize,
  out: usize,
  capacity: i32,
  outStarts: usize,
  outEnds: usize,
  unsure: usize,
): bool {
  output = out;
  written = 0;
  room = capacity;
  for (let row = 0; row < count && written <= room; row++) {
    const start = intAt(starts, row);
    const end = intAt(ends, row);
    setInt(outStarts, row, written);
    let copied = start;
    let found = isPlainUtf8(text, start, end) ? search(program, scratch, text, start, start, end, true) : GAVE_UP;
    while (found >= 0) {
      write(text + copied, found - copied);
      writeReplacement(replacement, scratch, text);
      copied = intAt(scratch, 1);
      found = search(program, scratch, text, start, copied + i32(copied === found), end, true);
    }
    write(text + copied, end - copied);
    setInt(outEnds, row, written);
    store<u8>(unsure + row, u8(found === GAVE_UP));
  }
  return written <= room;
}
