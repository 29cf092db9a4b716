import { negateExact } from '../types/exact';
import type { Nanos } from '../types/values';
import {
  civilFromDays,
  daysFromCivil,
  daysOf,
  nanosOf,
  SECONDS_PER_DAY,
  secondOfDay,
  secondsOf,
  timestampOf,
  yearOfEra,
} from '.';

const TIMESTAMP_TEXT = /^(\d{4})-(\d\d?)-(\d\d?)(?: (\d{1,9}):(\d{1,9}):(\d{1,9})(?:\.(\d+))?)?$/;
const LEADING_DATE_TEXT = /^[ \t]*(\d{1,5})-[ \t]*(\d{1,4})-[ \t]*(\d{1,6})/;
const YEAR_MONTH_TEXT = /^([+-]?)(\d{1,9})-(\d+)$/;
const DAY_TIME_TEXT = /^([+-]?)(\d{1,10}) (\d+):(\d+):(\d+)(?:\.(\d+))?$/;

export const padded = (value: number, width: number): string => String(value).padStart(width, '0');

const nanosOfFraction = (digits = ''): number => Number(digits.slice(0, 9).padEnd(9, '0'));

/** A date with or without a time of day. As in Hive, 30 February rolls over into March, but no month has a day 32. */
export function parseTimestamp(text: string): Nanos | null {
  const match = TIMESTAMP_TEXT.exec(text.trim());
  if (!match) return null;
  const month = Number(match[2]);
  const day = Number(match[3]);
  if (month < 1 || month > 12 || day < 1 || day > 31) return null;
  const midnight = daysFromCivil(Number(match[1]), month, day) * SECONDS_PER_DAY;
  if (match[4] === undefined) return timestampOf(midnight);
  const seconds = Number(match[4]) * 3600 + Number(match[5]) * 60 + Number(match[6]);
  return timestampOf(midnight + seconds, nanosOfFraction(match[7]));
}

/** The number that a run of digits spells, or NaN. */
function digitsAt(text: string, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (!(digit >= 0 && digit <= 9)) return Number.NaN;
    value = value * 10 + digit;
  }
  return value;
}

/** The usual form, `yyyy-MM-dd` alone or before a space, read without a regular expression. */
function plainDate(text: string): number | undefined {
  if (text[4] !== '-' || text[7] !== '-' || (text.length > 10 && text[10] !== ' ')) return undefined;
  const year = digitsAt(text, 0, 4);
  const month = digitsAt(text, 5, 7);
  const day = digitsAt(text, 8, 10);
  return year >= 0 && month >= 1 && month <= 12 && day >= 1 && day <= 31 ? daysFromCivil(year, month, day) : undefined;
}

/** How Hive's date functions read text: any month or day rolls over, and whatever follows the date is ignored. */
export function parseLeadingDate(text: string): number | null {
  const plain = plainDate(text);
  if (plain !== undefined) return plain;
  const match = LEADING_DATE_TEXT.exec(text);
  return match && daysFromCivil(Number(match[1]), Number(match[2]), Number(match[3]));
}

export function parseDate(text: string): number | null {
  const plain = text.length === 10 ? plainDate(text) : undefined;
  if (plain !== undefined) return plain;
  const time = parseTimestamp(text);
  return time === null ? null : daysOf(time);
}

/** `[-]years-months` */
export function parseYearMonth(text: string): number | null {
  const match = YEAR_MONTH_TEXT.exec(text.trim());
  if (!match || Number(match[3]) > 11) return null;
  const months = Number(match[2]) * 12 + Number(match[3]);
  return (match[1] === '-' ? -months : months) | 0;
}

/** `[-]days hours:minutes:seconds[.fraction]` */
export function parseDayTime(text: string): Nanos | null {
  const match = DAY_TIME_TEXT.exec(text.trim());
  if (!match) return null;
  const [days, hours, minutes, seconds] = match.slice(2, 6).map(Number);
  if (hours > 23 || minutes > 59 || seconds > 59) return null;
  const length = timestampOf(days * SECONDS_PER_DAY + hours * 3600 + minutes * 60 + seconds, nanosOfFraction(match[6]));
  return match[1] === '-' ? negateExact(length) : length;
}

export function formatDate(days: number): string {
  const { year, month, day } = civilFromDays(days);
  return `${padded(yearOfEra(year), 4)}-${padded(month, 2)}-${padded(day, 2)}`;
}

export function formatTimestamp(time: Nanos): string {
  const nanos = nanosOf(time);
  const fraction = nanos === 0 ? '' : `.${padded(nanos, 9).replace(/0+$/, '')}`;
  return `${formatDate(daysOf(time))} ${formatClock(secondOfDay(time))}${fraction}`;
}

export function formatYearMonth(months: number): string {
  const size = Math.abs(months);
  return `${months < 0 ? '-' : ''}${Math.floor(size / 12)}-${size % 12}`;
}

export function formatDayTime(length: Nanos): string {
  if (length < 0) return `-${formatDayTime(-length)}`;
  return `${daysOf(length)} ${formatClock(secondsOf(length) % SECONDS_PER_DAY)}.${padded(nanosOf(length), 9)}`;
}

function formatClock(seconds: number): string {
  return `${padded(Math.floor(seconds / 3600), 2)}:${padded(Math.floor(seconds / 60) % 60, 2)}:${padded(seconds % 60, 2)}`;
}
