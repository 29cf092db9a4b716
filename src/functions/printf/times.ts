import { civilFromDays, daysFromCivil, daysOf, nanosOf, secondOfDay, secondsOf } from '../../time';
import { padded } from '../../time/text';
import { toInstant } from '../../time/zone';
import type { Nanos } from '../../types/values';

const COMPOUNDS = new Map([
  ['R', 'H:M'],
  ['T', 'H:M:S'],
  ['D', 'm/d/y'],
  ['F', 'Y-m-d'],
  ['c', 'a b d T Z Y'],
]);

function named(time: Nanos, options: Intl.DateTimeFormatOptions): string {
  const parts = new Intl.DateTimeFormat('en-US', options).formatToParts(secondsOf(toInstant(time)) * 1000);
  return parts[parts.length - 1].value;
}

/** What `%t` followed by `letter` prints, or `undefined` if Java has no such conversion. */
export function timeField(time: Nanos, letter: string): string | undefined {
  const compound = COMPOUNDS.get(letter);
  if (compound) return compound.replace(/\w/g, (part) => timeField(time, part) ?? '');
  const { year, month, day } = civilFromDays(daysOf(time));
  const second = secondOfDay(time);
  const hour = Math.floor(second / 3600);
  const millis = Math.floor(nanosOf(time) / 1e6);
  const instant = secondsOf(toInstant(time));
  const offset = (secondsOf(time) - instant) / 60;
  const fields: Record<string, (() => string | number) | undefined> = {
    H: () => padded(hour, 2),
    I: () => padded(hour % 12 || 12, 2),
    k: () => hour,
    l: () => hour % 12 || 12,
    M: () => padded(Math.floor(second / 60) % 60, 2),
    S: () => padded(second % 60, 2),
    L: () => padded(millis, 3),
    N: () => padded(millis * 1e6, 9),
    p: () => (hour < 12 ? 'am' : 'pm'),
    r: () => `${timeField(time, 'I')}${timeField(time, 'T')?.slice(2)} ${hour < 12 ? 'AM' : 'PM'}`,
    z: () => (offset < 0 ? '-' : '+') + padded(Math.floor(Math.abs(offset) / 60) * 100 + (Math.abs(offset) % 60), 4),
    Z: () => named(time, { timeZoneName: 'short' }),
    s: () => instant,
    Q: () => instant * 1000 + millis,
    B: () => named(time, { month: 'long' }),
    b: () => named(time, { month: 'short' }),
    h: () => named(time, { month: 'short' }),
    A: () => named(time, { weekday: 'long' }),
    a: () => named(time, { weekday: 'short' }),
    C: () => padded(Math.floor(year / 100), 2),
    Y: () => padded(year, 4),
    y: () => padded(year % 100, 2),
    j: () => padded(daysOf(time) - daysFromCivil(year, 1, 0), 3),
    m: () => padded(month, 2),
    d: () => padded(day, 2),
    e: () => day,
  };
  return fields[letter]?.().toString();
}
