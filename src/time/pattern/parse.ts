import type { Nanos } from '../../types/values';
import { civilFromDays, daysFromCivil, isCalendarDay, SECONDS_PER_DAY, timestampOf, weekdayOf } from '..';
import { parseGmtOffset, type TimeZone, toInstant, toWallClock } from '../zone';
import { DAY_NAMES, type Letter, MONTH_NAMES, type PatternField, tokenizePattern } from './tokens';
import { zonesByName } from './zone-names';

/** What the text says. Nothing is in range yet. */
class Parts {
  beforeChrist = 0;
  year = 1970;
  weekYear: number | undefined = undefined;
  month = 1;
  day: number | undefined = undefined;
  dayOfYear: number | undefined = undefined;
  weekOfYear: number | undefined = undefined;
  weekOfMonth: number | undefined = undefined;
  weekdayInMonth: number | undefined = undefined;
  weekday: number | undefined = undefined;
  afternoon = 0;
  hour: number | undefined = undefined;
  hourOfHalf = 0;
  minute = 0;
  second = 0;
  nanos = 0;
  zone: TimeZone | undefined = undefined;
}

/** One field of a pattern: the text that it matches, as a regular expression, and where its value goes. */
interface Reader {
  readonly source: string;
  readonly part: keyof Parts;
  /** NaN if the text is not allowed after all. */
  readonly value: (text: string) => number | TimeZone;
}

/** For each numeric letter: its part, and the range that a strict parser allows. */
const NUMBERS: Partial<Record<Letter, readonly [part: keyof Parts, least: number, most: number]>> = {
  y: ['year', 0, 9999],
  Y: ['weekYear', 0, 9999],
  M: ['month', 1, 12],
  L: ['month', 1, 12],
  w: ['weekOfYear', 1, 53],
  W: ['weekOfMonth', 1, 6],
  D: ['dayOfYear', 1, 366],
  d: ['day', 1, 31],
  F: ['weekdayInMonth', 1, 5],
  u: ['weekday', 1, 7],
  H: ['hour', 0, 23],
  k: ['hour', 1, 24],
  K: ['hourOfHalf', 0, 11],
  h: ['hourOfHalf', 1, 12],
  m: ['minute', 0, 59],
  s: ['second', 0, 59],
  S: ['nanos', 0, Infinity],
};

const quoted = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

const anyCase = (word: string): string =>
  word.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);

/** A name in full, or its first three letters. */
function nameReader(part: keyof Parts, names: readonly string[], first = 0): Reader {
  const short = names.map((name) => name.slice(0, 3).toLowerCase());
  return {
    source: [...names, ...short].map(anyCase).join('|'),
    part,
    value: (text) => first + short.indexOf(text.slice(0, 3).toLowerCase()),
  };
}

function zoneReader(offsets: string, takesNames: boolean): Reader {
  const zones = takesNames ? zonesByName() : undefined;
  const names = [...(zones?.keys() ?? [])].map((name) => anyCase(quoted(name)));
  const value = (text: string): TimeZone | number => {
    const named = zones?.get(text.toUpperCase());
    if (named) return named();
    const offset = text === 'Z' ? 0 : parseGmtOffset(`GMT${text.replace(/^GMT/, '')}`);
    return offset === undefined ? Number.NaN : () => offset;
  };
  return { source: [offsets, ...names].join('|'), part: 'zone', value };
}

/** A year of two digits is within the 80 years before this one, or the 20 after it. */
function nearYear(twoDigits: number): number {
  const earliest = new Date().getFullYear() - 80;
  return earliest + ((twoDigits - (earliest % 100) + 100) % 100);
}

function numberValue({ letter, count }: PatternField, strict: boolean): (text: string) => number {
  switch (letter) {
    case 'y':
    case 'Y':
      return (text) => (count <= 2 && /^\d\d$/.test(text) ? nearYear(Number(text)) : Number(text));
    case 'k':
      return (text) => (Number(text) === 24 ? 0 : Number(text));
    case 'h':
      return (text) => (Number(text) === 12 ? 0 : Number(text));
    case 'S':
      // To SimpleDateFormat these digits count milliseconds, however many there are.
      return strict ? (text) => Number(text.slice(0, 9).padEnd(9, '0')) : (text) => Number(text) * 1e6;
    default:
      return Number;
  }
}

/** A number that another field follows directly, as in `yyyyMMdd`, is as wide as its letters. */
function numberSource({ count }: PatternField, abutted: boolean, strict: boolean): string {
  if (!abutted) return strict ? '\\d{1,9}' : '-?\\d{1,9}';
  if (strict) return `\\d{${count === 1 ? '1,2' : count}}`;
  return count === 1 ? '\\d' : `(?=.{${count}})(?:\\d{1,${count}}|-\\d{1,${count - 1}})`;
}

function readerFor(field: PatternField, abutted: boolean, strict: boolean): Reader {
  const { letter, count } = field;
  if ((letter === 'M' || letter === 'L') && count >= 3) return nameReader('month', MONTH_NAMES, 1);
  const number = NUMBERS[letter];
  if (number) {
    const [part, least, most] = number;
    const read = numberValue(field, strict);
    // A strict `yyyy` that took `20` would silently mean the first century.
    const digits = part === 'year' && count > 2 ? 4 : 1;
    const checked = (text: string): number =>
      text.length >= digits && Number(text) >= least && Number(text) <= most ? read(text) : Number.NaN;
    return { source: numberSource(field, abutted, strict), part, value: strict ? checked : read };
  }
  if (letter === 'G') return nameReader('beforeChrist', ['AD', 'BC']);
  if (letter === 'E') return nameReader('weekday', DAY_NAMES);
  if (letter === 'a') return nameReader('afternoon', ['AM', 'PM']);
  if (strict) return zoneReader('(?:GMT)?[+-]\\d\\d?(?::?\\d\\d)?|[A-Z]{1,5}\\b', true);
  if (letter === 'X') return zoneReader(`Z|[+-]\\d\\d${['', '\\d\\d', ':\\d\\d'][Math.min(count, 3) - 1]}`, false);
  return zoneReader('[+-]\\d{4}|GMT[+-]\\d\\d?:\\d\\d', true);
}

function partsParser(pattern: string, strict: boolean): (text: string) => Parts | undefined {
  const readers: Reader[] = [];
  const sources = tokenizePattern(pattern).map((token, index, tokens) => {
    if (typeof token === 'string') return quoted(token);
    const reader = readerFor(token, typeof tokens[index + 1] === 'object', strict);
    // Looking ahead and then matching what was seen keeps a field from giving back what it took.
    return `[ \\t]*(?=(${reader.source}))\\${readers.push(reader)}(?:)`;
  });
  const expression = new RegExp(`^${sources.join('')}${strict ? '$' : ''}`);
  return (text) => {
    const match = expression.exec(text);
    if (!match) return undefined;
    const parts = new Parts();
    for (let i = 0; i < readers.length; i++) {
      const value = readers[i].value(match[i + 1]);
      if (Number.isNaN(value)) return undefined;
      (parts as Record<keyof Parts, unknown>)[readers[i].part] = value;
    }
    return parts;
  };
}

/** Weeks start on Sunday, and the first is the one that holds `firstDay`. */
function dayInWeek(firstDay: number, week: number, weekday: number): number {
  return firstDay - weekdayOf(firstDay) + 7 * (week - 1) + weekday;
}

function daysOfParts(parts: Parts): number {
  const { month, day, dayOfYear, weekYear, weekOfYear, weekOfMonth, weekdayInMonth } = parts;
  const year = parts.beforeChrist ? 1 - parts.year : parts.year;
  const weekday = (parts.weekday ?? 0) % 7;
  if (weekYear !== undefined) return dayInWeek(daysFromCivil(weekYear, 1, 1), weekOfYear ?? 1, weekday);
  if (day !== undefined) return daysFromCivil(year, month, day);
  if (dayOfYear !== undefined) return daysFromCivil(year, 1, dayOfYear);
  if (weekOfYear !== undefined) return dayInWeek(daysFromCivil(year, 1, 1), weekOfYear, weekday);
  const first = daysFromCivil(year, month, 1);
  if (weekOfMonth !== undefined) return dayInWeek(first, weekOfMonth, weekday);
  if (weekdayInMonth === undefined && parts.weekday === undefined) return first;
  return first + ((weekday - weekdayOf(first) + 7) % 7) + 7 * ((weekdayInMonth ?? 1) - 1);
}

function timeOfParts(parts: Parts, days: number): Nanos {
  const hour = parts.hour ?? parts.hourOfHalf + 12 * parts.afternoon;
  return timestampOf(days * SECONDS_PER_DAY + hour * 3600 + parts.minute * 60 + parts.second, parts.nanos);
}

/**
 * Reads as Hive's functions do: a field beyond its range rolls over, and whatever follows the pattern is ignored.
 * It gives an instant, since the text may name a zone.
 */
export function lenientDateParser(pattern: string): (text: string) => Nanos | null {
  const parse = partsParser(pattern, false);
  return (text) => {
    const parts = parse(text);
    if (!parts) return null;
    const days = daysOfParts(parts);
    return isCalendarDay(days) ? toInstant(timeOfParts(parts, days), parts.zone) : null;
  };
}

/** Reads a file's cell as a local time. All of it must match, the date must exist, and `S` is a fraction of a second. */
export function strictDateParser(pattern: string): (text: string) => Nanos | null {
  const parse = partsParser(pattern, true);
  return (text) => {
    const parts = parse(text);
    if (!parts) return null;
    const days = daysOfParts(parts);
    const date = civilFromDays(days);
    if (parts.day !== undefined && (date.day !== parts.day || date.month !== parts.month)) return null;
    if (parts.dayOfYear !== undefined && date.year !== parts.year) return null;
    const time = timeOfParts(parts, days);
    return parts.zone === undefined ? time : toWallClock(toInstant(time, parts.zone));
  };
}
