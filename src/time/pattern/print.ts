import type { Nanos } from '../../types/values';
import {
  type CivilDate,
  civilFromDays,
  daysFromCivil,
  daysOf,
  nanosOf,
  secondOfDay,
  secondsOf,
  weekdayOf,
  yearOfEra,
} from '..';
import { padded } from '../text';
import { localZone, toInstant } from '../zone';
import { DAY_NAMES, type Letter, MONTH_NAMES, tokenizePattern } from './tokens';
import { localZoneNamer } from './zone-names';

interface Moment {
  readonly wallClock: Nanos;
  readonly instant: Nanos | undefined;
  readonly days: number;
  readonly date: CivilDate;
  readonly second: number;
}

type Printer = (moment: Moment) => string;
/** Makes the printer for a letter that is repeated `count` times. */
type Style = (count: number) => Printer;

const numeric =
  (read: (moment: Moment) => number): Style =>
  (count) =>
  (moment) =>
    padded(read(moment), count);

const named =
  (names: readonly string[], read: (moment: Moment) => number): Style =>
  (count) =>
  (moment) =>
    names[read(moment)].slice(0, count < 4 ? 3 : undefined);

function year(read: (moment: Moment) => number): Style {
  return (count) => (moment) => {
    const value = yearOfEra(read(moment));
    return padded(count === 2 ? value % 100 : value, count);
  };
}

const month: Style = (count) =>
  count < 3 ? numeric(({ date }) => date.month)(count) : named(MONTH_NAMES, ({ date }) => date.month - 1)(count);

const hourOf = ({ second }: Moment): number => Math.floor(second / 3600);
const dayOfYear = (days: number): number => days - daysFromCivil(civilFromDays(days).year, 1, 0);
/** A US week ends on Saturday, and belongs to the year of that day. */
const saturdayOf = ({ days }: Moment): number => days + 6 - weekdayOf(days);
const instantOf = ({ instant, wallClock }: Moment): number => secondsOf(instant ?? toInstant(wallClock));

function formatOffset(seconds: number, separator: string): string {
  const minutes = Math.floor(Math.abs(seconds) / 60);
  return `${seconds < 0 ? '-' : '+'}${padded(Math.floor(minutes / 60), 2)}${separator}${padded(minutes % 60, 2)}`;
}

const STYLES: Record<Letter, Style> = {
  G: named(['BC', 'AD'], ({ date }) => Number(date.year > 0)),
  y: year(({ date }) => date.year),
  Y: year((moment) => civilFromDays(saturdayOf(moment)).year),
  M: month,
  L: month,
  w: numeric((moment) => Math.ceil(dayOfYear(saturdayOf(moment)) / 7)),
  W: numeric((moment) => Math.ceil((saturdayOf(moment) - moment.days + moment.date.day) / 7)),
  D: numeric(({ days }) => dayOfYear(days)),
  d: numeric(({ date }) => date.day),
  F: numeric(({ date }) => Math.ceil(date.day / 7)),
  E: named(DAY_NAMES, ({ days }) => weekdayOf(days)),
  u: numeric(({ days }) => weekdayOf(days) || 7),
  a: named(['AM', 'PM'], (moment) => Number(hourOf(moment) >= 12)),
  H: numeric(hourOf),
  k: numeric((moment) => hourOf(moment) || 24),
  K: numeric((moment) => hourOf(moment) % 12),
  h: numeric((moment) => hourOf(moment) % 12 || 12),
  m: numeric(({ second }) => Math.floor(second / 60) % 60),
  s: numeric(({ second }) => second % 60),
  S: numeric(({ wallClock }) => Math.floor(nanosOf(wallClock) / 1e6)),
  z: (count) => {
    const nameAt =
      localZoneNamer(count < 4 ? 'short' : 'long') ?? ((instant) => `GMT${formatOffset(localZone(instant), ':')}`);
    return (moment) => nameAt(instantOf(moment));
  },
  Z: () => (moment) => formatOffset(localZone(instantOf(moment)), ''),
  X: (count) => (moment) => {
    const offset = localZone(instantOf(moment));
    return offset === 0 ? 'Z' : formatOffset(offset, count > 2 ? ':' : '').slice(0, count === 1 ? 3 : undefined);
  },
};

/** Prints a local time. The `instant`, if it is known, tells which of two equal times is meant when the clocks go back. */
export function datePrinter(pattern: string): (wallClock: Nanos, instant?: Nanos) => string {
  const printers = tokenizePattern(pattern).map(
    (token): Printer => (typeof token === 'string' ? () => token : STYLES[token.letter](token.count)),
  );
  return (wallClock, instant) => {
    const days = daysOf(wallClock);
    const moment = { wallClock, instant, days, date: civilFromDays(days), second: secondOfDay(wallClock) };
    let text = '';
    for (const print of printers) text += print(moment);
    return text;
  };
}
