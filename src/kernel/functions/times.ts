// Dates and times, as whole seconds since 1970 in doubles, with their nanoseconds in a second array. Only years of up to
// four digits are served, less one at each end, so that no shift between zones leaves that range.
import { floatAt, intAt, isNull, longAt, setFloat, setInt, setLong } from '../arrays';
import { INT32, INT64 } from '../layouts';

// The parts of a time, numbered as in `../../functions/datetime/kernel-patterns.ts`.
export const EPOCH_DAY = 0;
export const YEAR = 1;
export const YEAR_OF_CENTURY = 2;
export const QUARTER = 3;
export const MONTH = 4;
export const DAY = 5;
export const WEEKDAY = 6;
export const HOUR = 7;
export const MINUTE = 8;
export const SECOND = 9;

export const FIRST_YEAR = 2;
export const LAST_YEAR = 9998;
const FIRST_SECOND: i64 = -62104060800;
const LAST_SECOND: i64 = 253370764799;
const SECONDS_PER_DAY = 86400;
/** Years are counted from March, as in `../../time`, and days from the March of year 0. */
const DAYS_BEFORE_1970 = 719468;

// The time that `selectTime` was last given. They start as those of second 0.
let epochDay = 0;
let year = 1970;
let month = 1;
let day = 1;
let secondOfDay: u32 = 0;

function selectDay(days: i32): void {
  const quarters = u32(4 * (days + DAYS_BEFORE_1970) + 3);
  const inCentury = (quarters % 146097) | 3;
  const fifths = 5 * ((inCentury % 1461) >> 2) + 2;
  const isNextYear = i32(fifths >= 1530);
  epochDay = days;
  year = (quarters / 146097) * 100 + inCentury / 1461 + isNextYear;
  month = fifths / 153 + 3 - 12 * isNextYear;
  day = (fifths % 153) / 5 + 1;
}

/** Chooses the time whose parts `partOfTime` gives. */
export function selectTime(seconds: f64): void {
  const days = inline.always(periodOf(seconds, 1 / f64(SECONDS_PER_DAY)));
  secondOfDay = i32(seconds - f64(days) * SECONDS_PER_DAY);
  if (days !== epochDay) selectDay(days);
}

export function partOfTime(part: i32): i32 {
  switch (part) {
    case EPOCH_DAY:
      return epochDay;
    case YEAR:
      return year;
    case YEAR_OF_CENTURY:
      return year % 100;
    case QUARTER:
      return (month + 2) / 3;
    case MONTH:
      return month;
    case DAY:
      return day;
    case WEEKDAY:
      return ((epochDay + DAYS_BEFORE_1970 + 3) % 7) + 1;
    case HOUR:
      return secondOfDay / 3600;
    case MINUTE:
      return (secondOfDay / 60) % 60;
    default:
      return secondOfDay % 60;
  }
}

/** The second at which a day starts. A day beyond its month's last rolls over. */
export function midnightOf(civilYear: i32, civilMonth: i32, civilDay: i32): f64 {
  const years = u32(civilYear - i32(civilMonth < 3));
  const months = u32(civilMonth + (civilMonth < 3 ? 9 : -3));
  const days = i32(years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5) + civilDay - 1;
  return f64(days - DAYS_BEFORE_1970) * SECONDS_PER_DAY;
}

/** Reads DATEs, BIGINTs that count seconds, or TIMESTAMPs, which their layouts tell apart. */
export function splitTimes(layout: i32, values: usize, count: i32, seconds: usize, nanos: usize, unsure: usize): void {
  for (let row = 0; row < count; row++) {
    let whole: i64;
    let fraction = 0;
    if (layout === INT32) whole = i64(intAt(values, row)) * SECONDS_PER_DAY;
    else if (layout === INT64) whole = longAt(values, row);
    else {
      const micros = longAt(values, 2 * row + 1);
      whole = (micros < 0 ? micros - 999999 : micros) / 1000000;
      fraction = i32(micros - whole * 1000000) * 1000 + intAt(values, 4 * row);
    }
    const isServed = whole >= FIRST_SECOND && whole <= LAST_SECOND;
    if (!isServed) store<u8>(unsure + row, 1);
    setFloat(seconds, row, isServed ? f64(whole) : 0);
    setInt(nanos, row, fraction);
  }
}

/** Writes BIGINTs that count seconds, or TIMESTAMPs. */
export function joinTimes(layout: i32, seconds: usize, nanos: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    const whole = i64(floatAt(seconds, row));
    if (layout === INT64) setLong(out, row, whole);
    else {
      setLong(out, 2 * row, intAt(nanos, row) % 1000);
      setLong(out, 2 * row + 1, whole * 1000000 + intAt(nanos, row) / 1000);
    }
  }
}

export function partsOfTimes(part: i32, seconds: usize, count: i32, out: usize): void {
  for (let row = 0; row < count; row++) {
    inline.always(selectTime(floatAt(seconds, row)));
    setInt(out, row, inline.always(partOfTime(part)));
  }
}

/** The number of the period, such as the day, that a whole second is in. `perSecond` is 1 over the period's length. */
export function periodOf(second: f64, perSecond: f64): i32 {
  // The half keeps the product clear of a period's edge. Adding 1.5 * 2^52 leaves a whole number in the low bits.
  return i32(reinterpret<i64>(floor((second + 0.5) * perSecond) + 6755399441055744));
}

export function periodsOfTimes(seconds: usize, count: i32, length: f64, out: usize): void {
  const perSecond = 1 / length;
  for (let row = 0; row < count; row++) setInt(out, row, inline.always(periodOf(floatAt(seconds, row), perSecond)));
}

/**
 * Gives rows of one period one number, and likewise the NULLs, but a row that is unsure a number of its own. Lists the first
 * row of each number, and gives their count. `latest` starts as zeros, and holds one more than a period's number.
 */
export function numberPeriods(
  periods: usize,
  nulls: usize,
  unsure: usize,
  count: i32,
  latest: usize,
  mask: i32,
  firstRows: usize,
  numbers: usize,
): i32 {
  let found = 0;
  let numberOfNull = -1;
  for (let row = 0; row < count; row++) {
    const slot = intAt(periods, row) & mask;
    let number = intAt(latest, slot) - 1;
    if (isNull(nulls, row)) number = numberOfNull = numberOfNull < 0 ? found : numberOfNull;
    else if (load<u8>(unsure + row)) number = found;
    else if (number < 0 || intAt(periods, intAt(firstRows, number)) !== intAt(periods, row)) {
      number = found;
      setInt(latest, slot, found + 1);
    }
    if (number === found) setInt(firstRows, found++, row);
    setInt(numbers, row, number);
  }
  return found;
}
