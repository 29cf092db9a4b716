// A DATE is a count of days since 1970, and a TIMESTAMP is a reading of a wall clock, with no time zone. This module is
// the calendar that relates those counts to years, months and days. `./zone` relates wall clocks to instants.
import { divideExact } from '../types/exact';
import { fromNanoseconds, type Nanos, toNanoseconds } from '../types/values';

// The Gregorian calendar, extended backwards. Years are counted from March, which puts the leap day last,
// and from an era so long ago that every division is of positive 32-bit integers.

export const SECONDS_PER_DAY = 86_400;
const MICROS_PER_DAY = SECONDS_PER_DAY * 1e6;
const DAYS_PER_ERA = 146_097;
const ERAS_BEFORE_ZERO = 3000;
const EPOCH_DAY = 719_468 + ERAS_BEFORE_ZERO * DAYS_PER_ERA;

export interface CivilDate {
  readonly year: number;
  /** From 1 to 12. */
  readonly month: number;
  readonly day: number;
}

/** Days since 1970-01-01. A month or a day beyond its range rolls over, as in Java's lenient calendar. */
export function daysFromCivil(year: number, month: number, day: number): number {
  const months = (year + 400 * ERAS_BEFORE_ZERO) * 12 + month - 3;
  const years = Math.floor(months / 12);
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return years * 365 + leapDays + Math.floor((153 * (months - years * 12) + 2) / 5) + day - 1 - EPOCH_DAY;
}

/** Small enough to be inlined, so that a caller that reads one field allocates nothing. */
export function civilFromDays(days: number): CivilDate {
  const quarters = 4 * (days + EPOCH_DAY) + 3;
  const century = (quarters / DAYS_PER_ERA) | 0;
  const inCentury = (quarters - century * DAYS_PER_ERA) | 3;
  const years = (inCentury / 1461) | 0;
  const fifths = 5 * ((inCentury - years * 1461) >> 2) + 2;
  const months = (fifths / 153) | 0;
  const nextYear = months >= 10 ? 1 : 0;
  return {
    year: century * 100 + years + nextYear - 400 * ERAS_BEFORE_ZERO,
    month: months + 3 - 12 * nextYear,
    day: (((fifths - months * 153) / 5) | 0) + 1,
  };
}

/** Whether a day is within some 270,000 years of 1970, as far as JavaScript's time zones and this arithmetic reach. */
export function isCalendarDay(days: number): boolean {
  return Math.abs(days) < 99_000_000;
}

/** Java has no year 0: before year 1 it counts the years BC. */
export function yearOfEra(year: number): number {
  return year > 0 ? year : 1 - year;
}

export function daysInMonth(year: number, month: number): number {
  return daysFromCivil(year, month + 1, 1) - daysFromCivil(year, month, 1);
}

/** From 0 for Sunday to 6 for Saturday. */
export function weekdayOf(days: number): number {
  return (days + EPOCH_DAY + 3) % 7;
}

/** The same day of another month, or that month's last day if it is too short. */
export function addMonths(days: number, months: number): number {
  const { year, month, day } = civilFromDays(days);
  return daysFromCivil(year, month + months, Math.min(day, daysInMonth(year, month + months)));
}

export function timestampOf(seconds: number, nanos = 0): Nanos {
  const micros = seconds * 1e6 + nanos / 1000;
  if (nanos % 1000 === 0 && Math.abs(seconds) < 9e9 && Number.isSafeInteger(micros)) return micros + 0;
  return fromNanoseconds(BigInt(seconds) * 1_000_000_000n + BigInt(nanos));
}

export function timestampOfDays(days: number): Nanos {
  return timestampOf(days * SECONDS_PER_DAY);
}

export function timestampOfMillis(millis: number): Nanos {
  const seconds = Math.floor(millis / 1000);
  return timestampOf(seconds, (millis - seconds * 1000) * 1e6);
}

/** Whole seconds, rounded down. */
export function secondsOf(time: Nanos): number {
  return typeof time === 'number' ? Math.floor(time / 1e6) : Number(divideExact(time, 1e9, 'floor'));
}

/** What is left after `secondsOf`: never negative. */
export function nanosOf(time: Nanos): number {
  if (typeof time === 'number') return (((time % 1e6) + 1e6) % 1e6) * 1000;
  return (Number(time % 1_000_000_000n) + 1e9) % 1e9;
}

export function daysOf(time: Nanos): number {
  return Math.floor(typeof time === 'number' ? time / MICROS_PER_DAY : secondsOf(time) / SECONDS_PER_DAY);
}

export function secondOfDay(time: Nanos): number {
  return secondsOf(time) - daysOf(time) * SECONDS_PER_DAY;
}

export function addNanos(a: Nanos, b: Nanos): Nanos {
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a + b)) return a + b;
  return fromNanoseconds(toNanoseconds(a) + toNanoseconds(b));
}
