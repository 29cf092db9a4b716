// Prints and reads times by a pattern such as `yyyy-MM-dd`. A pattern is a series of steps of two bytes: a part of a time
// (`./times`) and its width, or one of the kinds below. The months' names follow the last step, four bytes for each.
import { floatAt, intAt, mismatch, setFloat, setInt } from '../arrays';
import { digitCount, writeDigits } from './digits';
import {
  DAY,
  FIRST_YEAR,
  HOUR,
  LAST_YEAR,
  MINUTE,
  MONTH,
  midnightOf,
  partOfTime,
  SECOND,
  selectTime,
  YEAR,
} from './times';

const MILLISECOND = 10;
const MONTH_NAME = 11;
/** A point and the nanoseconds, less the zeros that end them, or nothing for a whole second. */
const FRACTION = 12;
/** The step's second byte stands for itself. */
const LITERAL = 13;

const ZERO: u8 = 48;
const POINT: u8 = 46;
const MAX_DIGITS: usize = 4;

function writeFraction(at: usize, nanos: u32): usize {
  if (nanos === 0) return at;
  store<u8>(at, POINT);
  let end = writeDigits(at + 1, nanos, 9);
  while (load<u8>(end - 1) === ZERO) end--;
  return end;
}

export function printTimes(
  seconds: usize,
  nanos: usize,
  count: i32,
  pattern: usize,
  stepCount: i32,
  text: usize,
  starts: usize,
  ends: usize,
): void {
  const names = pattern + 2 * stepCount;
  let at = text;
  for (let row = 0; row < count; row++) {
    // Logs are in order of time, so a row often repeats the one before.
    if (row > 0 && floatAt(seconds, row) === floatAt(seconds, row - 1) && intAt(nanos, row) === intAt(nanos, row - 1)) {
      setInt(starts, row, intAt(starts, row - 1));
      setInt(ends, row, intAt(ends, row - 1));
      continue;
    }
    inline.always(selectTime(floatAt(seconds, row)));
    setInt(starts, row, i32(at - text));
    for (let step = pattern; step < names; step += 2) {
      const kind = i32(load<u8>(step));
      if (kind === LITERAL) store<u8>(at++, load<u8>(step, 1));
      else if (kind === FRACTION) at = writeFraction(at, intAt(nanos, row));
      else if (kind === MONTH_NAME) {
        store<i32>(at, intAt(names, partOfTime(MONTH) - 1));
        at += 3;
      } else {
        const value = kind === MILLISECOND ? intAt(nanos, row) / 1000000 : inline.always(partOfTime(kind));
        const width = i32(load<u8>(step, 1));
        const digits = width >= 2 && value < 100 ? width : max(width, digitCount(value));
        at = inline.always(writeDigits(at, value, digits));
      }
    }
    setInt(ends, row, i32(at - text));
  }
}

/** The month whose short name is here, and is not the start of a longer word; or else 0. */
function monthNamedAt(at: usize, end: usize, names: usize): i32 {
  if (at + 3 > end || (at + 3 < end && u32(load<u8>(at, 3) | 32) - 97 < 26)) return 0;
  let month = 12;
  while (month > 0 && intAt(names, month - 1) !== (load<i32>(at) & 0xffffff)) month--;
  return month;
}

/** The whole seconds of a text, or NaN to give up. A part whose width is 0 takes all the digits that come next. */
function readTime(at: usize, end: usize, pattern: usize, names: usize): f64 {
  let year = 1970;
  let month = 1;
  let day = 1;
  let secondOfDay = 0;
  let millis = 0;
  for (let step = pattern; step < names; step += 2) {
    const kind = i32(load<u8>(step));
    if (kind === LITERAL) {
      if (at >= end || load<u8>(at++) !== load<u8>(step, 1)) return f64.NaN;
    } else if (kind === MONTH_NAME) {
      month = monthNamedAt(at, end, names);
      at += 3;
    } else {
      const start = at;
      const width = usize(load<u8>(step, 1));
      const limit = width ? min(end, at + width) : end;
      let value = 0;
      for (; at < limit && u32(load<u8>(at)) - ZERO <= 9; at++) value = 10 * value + i32(load<u8>(at)) - ZERO;
      if (at === start || at - start < width || at - start > MAX_DIGITS) return f64.NaN;
      if (kind === YEAR) year = value;
      else if (kind === MONTH) month = value;
      else if (kind === DAY) day = value;
      else if (kind === MILLISECOND) millis = value;
      else secondOfDay += value * (kind === HOUR ? 3600 : kind === MINUTE ? 60 : i32(kind === SECOND));
    }
  }
  const isDay = year >= FIRST_YEAR && year <= LAST_YEAR && u32(month - 1) < 12 && u32(day - 1) < 31;
  // Hive rounds a fraction up before 1970 in UTC, and the zone is not known here.
  const dropsMillis = millis === 0 || (millis < 1000 && year > 1970);
  return isDay && secondOfDay < 86400 && dropsMillis ? midnightOf(year, month, day) + secondOfDay : f64.NaN;
}

/** Whatever follows the pattern in a text is ignored, as Hive ignores it. No part may be in the pattern twice. */
export function readTimes(
  text: usize,
  starts: usize,
  ends: usize,
  count: i32,
  pattern: usize,
  stepCount: i32,
  seconds: usize,
  unsure: usize,
): void {
  let time: f64 = 0;
  let previous = text;
  let previousLength = -1;
  for (let row = 0; row < count; row++) {
    const start = text + intAt(starts, row);
    const length = intAt(ends, row) - intAt(starts, row);
    const isRepeat = length === previousLength && inline.always(mismatch(start, previous, length)) >= length;
    if (!isRepeat) time = readTime(start, start + length, pattern, pattern + 2 * stepCount);
    previous = start;
    previousLength = length;
    if (Number.isNaN(time)) store<u8>(unsure + row, 1);
    setFloat(seconds, row, Number.isNaN(time) ? 0 : time);
  }
}
