// Dates and times as people write them. Nothing rolls over: 30 February is text.

import { daysFromCivil, daysInMonth, SECONDS_PER_DAY, timestampOf } from '../../time';
import { parseIsoTimestamp, parseUtcOffset } from '../../time/iso';
import { hasTimeOfDay, strictDateParser } from '../../time/pattern';
import { toWallClock } from '../../time/zone';
import type { Nanos } from '../../types/values';
import type { CsvColumn } from '../spec';

export interface Moment {
  readonly time: Nanos;
  readonly hasClock: boolean;
}

const CLOCK =
  /(?:,? |T)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?:[ \u202f]?([ap])m)? ?(Z|UTC|GMT|(?:UTC|GMT)?[-+][\d:]+)?$/i;
const YEAR_FIRST = /^(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)$/;
const NAMED = [
  /^(?<day>\d\d?)\.?[ -](?<month>[a-z]{3,9})\.?[ -](?<year>\d{4})$/i,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})$/i,
];
const YEAR_LAST = {
  day: /^(?<day>\d\d?)([-/.])(?<month>\d\d?)\2(?<year>\d{4})$/,
  month: /^(?<month>\d\d?)([-/.])(?<day>\d\d?)\2(?<year>\d{4})$/,
};
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

/** A date whose order or century only `--date-format` can settle. */
export function looksLikeDate(text: string): boolean {
  return /^\d\d?([-/.])(\d\d?|[a-z]{3})\1(\d\d|\d{4})$/i.test(text.replace(CLOCK, ''));
}

/** A time with an offset from UTC becomes the local time of that instant. */
export function readMoment(text: string, order: CsvColumn['dateOrder']): Moment | undefined {
  const iso = parseIsoTimestamp(text);
  if (iso !== null) return { time: iso, hasClock: true };
  const clock = CLOCK.exec(text);
  const days = readDays(clock ? text.slice(0, clock.index) : text, order);
  const seconds = clock ? readSeconds(clock) : 0;
  const zone = clock?.[6];
  const offset = zone ? parseUtcOffset(zone) : 0;
  if (days === undefined || seconds === undefined || offset === undefined) return undefined;
  const nanos = Number((clock?.[4] ?? '').padEnd(9, '0'));
  const time = timestampOf(days * SECONDS_PER_DAY + seconds - offset, nanos);
  return { time: zone ? toWallClock(time) : time, hasClock: clock !== null };
}

/** Reads the cells that are spelt as `--date-format` says. */
export function formattedMomentReader(pattern: string): (text: string) => Moment | undefined {
  const parse = strictDateParser(pattern);
  const hasClock = hasTimeOfDay(pattern);
  return (text) => {
    const time = parse(text);
    return time === null ? undefined : { time, hasClock };
  };
}

function readDays(text: string, order: CsvColumn['dateOrder']): number | undefined {
  const match =
    (order && YEAR_LAST[order].exec(text)) ?? YEAR_FIRST.exec(text) ?? NAMED[0].exec(text) ?? NAMED[1].exec(text);
  if (!match?.groups) return undefined;
  const [year, day] = [Number(match.groups.year), Number(match.groups.day)];
  const monthText = match.groups.month.toLowerCase();
  const month = Number(monthText) || MONTHS.findIndex((name) => name.startsWith(monthText)) + 1;
  const valid = year >= 1 && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
  return valid ? daysFromCivil(year, month, day) : undefined;
}

function readSeconds([, hourText, minutes, seconds = '0', , half]: RegExpExecArray): number | undefined {
  const spelt = Number(hourText);
  if ((half ? spelt < 1 || spelt > 12 : spelt > 23) || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const hours = half ? (spelt % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : spelt;
  return hours * 3600 + Number(minutes) * 60 + Number(seconds);
}
