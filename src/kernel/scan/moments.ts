// Dates and times. Each converter lists the cells that it cannot read at `leftovers`, and gives their count.
import { intAt, setInt, setLong } from '../arrays';
import { dayOf, NOT_A_DATE } from './tables';

const ZERO: u8 = 48;
const SPACE: u8 = 32;
const COLON: u8 = 58;
const POINT: u8 = 46;
const HYPHEN: u8 = 45;
const PLUS: u8 = 43;
const CAPITAL_T: u8 = 84;
const CAPITAL_Z: u8 = 90;
const HIGH_BITS: u64 = 0x8080808080808080;
const MICROS_PER_DAY: i64 = 86400000000;

// Which spellings count, beside Hive's own. The others also take `/` and `.`, single digits, a `T`, and no seconds.
const HIVE_ONLY = 0;
const DAY_FIRST = 2;
const MONTH_FIRST = 3;

/**
 * Compares eight bytes with a pattern that has `0` for each digit. `slack` has 0x76 for a digit and 0x7f otherwise.
 * Gives, at each digit's byte, the two-digit number that starts there; or -1 if the bytes do not fit.
 */
function digitPairs(at: usize, pattern: u64, slack: u64): i64 {
  const digits = load<u64>(at) ^ pattern;
  return ((digits + slack) | digits) & HIGH_BITS ? -1 : digits * 10 + (digits >> 8);
}

function byteOf(word: i64, index: i32): i32 {
  return i32(word >> (index << 3)) & 0xff;
}

/** Reads `yyyy-MM-dd`. */
function isoDayAt(at: usize): i32 {
  const head = inline.always(digitPairs(at, 0x2d30302d30303030, 0x7f76767f76767676));
  const tens = u32(load<u8>(at, 8)) - ZERO;
  const units = u32(load<u8>(at, 9)) - ZERO;
  if (units > 9) return NOT_A_DATE;
  return inline.always(dayOf(byteOf(head, 0) * 100 + byteOf(head, 2), byteOf(head, 5), tens * 10 + units));
}

// The other spellings are read a field at a time, from `cursor` up to `cellEnd`.
let cursor: usize = 0;
let cellEnd: usize = 0;

/** The number that comes next, if it has that many digits; or else -1. */
function field(fewest: i32, most: i32): i32 {
  const start = cursor;
  let value = 0;
  for (; cursor < cellEnd && u32(load<u8>(cursor)) - ZERO <= 9; cursor++)
    value = value * 10 + (load<u8>(cursor) - ZERO);
  return i32(cursor - start) >= fewest && i32(cursor - start) <= most ? value : -1;
}

function accept(byte: u8): bool {
  if (cursor >= cellEnd || load<u8>(cursor) !== byte) return false;
  cursor++;
  return true;
}

function spokenDay(spelling: i32): i32 {
  const start = cursor;
  const first = field(1, 4);
  const width = cursor - start;
  const separator = load<u8>(cursor);
  if (u32(separator) - HYPHEN > 2 || !accept(separator)) return NOT_A_DATE;
  const second = field(1, 2);
  if (!accept(separator)) return NOT_A_DATE;
  if (width === 4) return dayOf(first, second, field(1, 2));
  if (width > 2 || (spelling !== DAY_FIRST && spelling !== MONTH_FIRST)) return NOT_A_DATE;
  return spelling === DAY_FIRST ? dayOf(field(4, 4), second, first) : dayOf(field(4, 4), first, second);
}

/** The microseconds in `[.ffffff]`, which must end the cell; or -1. */
function lastMicros(): i32 {
  if (!accept(POINT)) return cursor === cellEnd ? 0 : -1;
  const start = cursor;
  let micros = field(1, 6);
  if (micros < 0 || cursor !== cellEnd) return -1;
  for (let digits = cursor - start; digits < 6; digits++) micros *= 10;
  return micros;
}

function timeOf(hours: i32, minutes: i32, seconds: i32, micros: i32): i64 {
  if (u32(hours) > 23 || u32(minutes) > 59 || u32(seconds) > 59 || micros < 0) return -1;
  return i64(hours * 3600 + minutes * 60 + seconds) * 1000000 + micros;
}

/** Reads ` HH:mm:ss[.ffffff]`, or gives -1. */
function isoTime(): i64 {
  if (cursor + 9 > cellEnd || load<u8>(cursor) !== SPACE) return -1;
  const time = inline.always(digitPairs(cursor + 1, 0x30303a30303a3030, 0x76767f76767f7676));
  cursor += 9;
  return timeOf(byteOf(time, 0), byteOf(time, 3), byteOf(time, 6), cursor === cellEnd ? 0 : lastMicros());
}

function spokenTime(): i64 {
  if (!accept(SPACE) && !accept(CAPITAL_T)) return cursor === cellEnd ? 0 : -1;
  const hours = field(1, 2);
  const minutes = accept(COLON) ? field(2, 2) : -1;
  if (cursor === cellEnd) return timeOf(hours, minutes, 0, 0);
  const seconds = accept(COLON) ? field(2, 2) : -1;
  return timeOf(hours, minutes, seconds, lastMicros());
}

export function convertDates(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  spelling: i32,
  ints: usize,
  leftovers: usize,
): i32 {
  let leftoverCount = 0;
  for (let i = 0; i < count; i++) {
    const start = intAt(starts, i);
    const day = inline.always(isoDayAt(text + start));
    setInt(ints, i, day);
    if (day === NOT_A_DATE || intAt(ends, i) - start !== 10) setInt(leftovers, leftoverCount++, i);
  }
  return spelling === HIVE_ONLY
    ? leftoverCount
    : convertSpokenDates(text, starts, ends, leftoverCount, spelling, ints, leftovers);
}

function convertSpokenDates(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  spelling: i32,
  ints: usize,
  leftovers: usize,
): i32 {
  let leftoverCount = 0;
  for (let listed = 0; listed < count; listed++) {
    const i = intAt(leftovers, listed);
    cursor = text + intAt(starts, i);
    cellEnd = text + intAt(ends, i);
    const day = spokenDay(spelling);
    setInt(ints, i, day);
    if (day === NOT_A_DATE || cursor !== cellEnd) setInt(leftovers, leftoverCount++, i);
  }
  return leftoverCount;
}

export function convertTimestamps(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  spelling: i32,
  out: usize,
  leftovers: usize,
): i32 {
  let leftoverCount = 0;
  for (let i = 0; i < count; i++) {
    const start = text + intAt(starts, i);
    cellEnd = text + intAt(ends, i);
    cursor = start + 10;
    let day = inline.always(isoDayAt(start));
    let time = isoTime();
    if ((day === NOT_A_DATE || time < 0) && spelling !== HIVE_ONLY) {
      cursor = start;
      day = spokenDay(spelling);
      time = spokenTime();
    }
    setLong(out, 2 * i, 0);
    setLong(out, 2 * i + 1, i64(day) * MICROS_PER_DAY + time);
    if (day === NOT_A_DATE || time < 0) setInt(leftovers, leftoverCount++, i);
  }
  return leftoverCount;
}

const NO_OFFSET = i32.MIN_VALUE;

/** Takes `Z`, `+02`, `+0200` or `-03:30` off the end of a cell that starts with a whole date, and gives it in minutes. */
function takeUtcOffset(start: usize): i32 {
  if (cellEnd < start + 16) return NO_OFFSET;
  if (load<u8>(cellEnd - 1) === CAPITAL_Z) {
    cellEnd--;
    return 0;
  }
  let sign = cellEnd - 3;
  while (sign > cellEnd - 6 && load<u8>(sign) !== PLUS && load<u8>(sign) !== HYPHEN) sign--;
  cursor = sign;
  const direction = accept(PLUS) ? 1 : accept(HYPHEN) ? -1 : 0;
  let digits = field(2, 4);
  if (cursor === sign + 3) {
    const minutes = accept(COLON) ? field(2, 2) : 0;
    digits = minutes < 0 ? -1 : 100 * digits + minutes;
  }
  const isWhole = cursor === cellEnd && cursor !== sign + 4;
  if (direction === 0 || !isWhole || u32(digits) >= 2000 || digits % 100 > 59) return NO_OFFSET;
  cellEnd = sign;
  return direction * ((digits / 100) * 60 + (digits % 100));
}

/**
 * Reads the listed leftovers that are `yyyy-MM-dd` and a time with an offset, as times in UTC. They are moved to the end
 * of the list, for the caller to bring into its own zone. Gives the count of those that are still left over.
 */
export function convertZonedTimestamps(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  out: usize,
  leftovers: usize,
): i32 {
  let leftoverCount = 0;
  for (let listed = 0; listed < count; listed++) {
    const i = intAt(leftovers, listed);
    const start = text + intAt(starts, i);
    cellEnd = text + intAt(ends, i);
    const offset = takeUtcOffset(start);
    const day = inline.always(isoDayAt(start));
    cursor = start + 10;
    const time = offset === NO_OFFSET || cursor >= cellEnd ? -1 : spokenTime();
    if (day === NOT_A_DATE || time < 0) {
      setInt(leftovers, listed, intAt(leftovers, leftoverCount));
      setInt(leftovers, leftoverCount++, i);
    } else setLong(out, 2 * i + 1, i64(day) * MICROS_PER_DAY + time - i64(offset) * 60000000);
  }
  return leftoverCount;
}
