// Hive 2, and Java's ORC writer by default, count days in the hybrid calendar, which is Julian before 15 October 1582.
// hivelet's calendar is Gregorian throughout. A date keeps its year, month and day in passing from one to the other.
import { civilFromDays, daysFromCivil, SECONDS_PER_DAY } from '../../time';

export const FIRST_GREGORIAN_DAY = -141_427;

/** The first of March of the year 0 in the Julian calendar. Counting years from March puts the leap day last. */
const JULIAN_ORIGIN = -719_470;

export function daysFromHybrid(days: number): number {
  if (days >= FIRST_GREGORIAN_DAY) return days;
  const years = Math.floor((4 * (days - JULIAN_ORIGIN) + 3) / 1461);
  const dayOfYear = days - JULIAN_ORIGIN - Math.floor((1461 * years) / 4);
  return daysFromCivil(years, 3, 1) + dayOfYear;
}

/** As in Java, the ten days that the reform left out are taken as Julian, which moves them ten days on. */
export function daysToHybrid(days: number): number {
  if (days >= FIRST_GREGORIAN_DAY) return days;
  const { year, month } = civilFromDays(days);
  const years = month < 3 ? year - 1 : year;
  return JULIAN_ORIGIN + Math.floor((1461 * years) / 4) + days - daysFromCivil(years, 3, 1);
}

/** Applies a change of calendar to a time in seconds. */
export function changeCalendar(seconds: number, change: (days: number) => number): number {
  const days = Math.floor(seconds / SECONDS_PER_DAY);
  return seconds + (change(days) - days) * SECONDS_PER_DAY;
}
