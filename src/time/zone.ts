import type { Nanos } from '../types/values';
import { addNanos, SECONDS_PER_DAY, secondsOf, timestampOf } from '.';

/** How many seconds a zone's clocks are ahead of UTC, at an instant given in seconds since the epoch. */
export type TimeZone = (instant: number) => number;

const YEAR_1900 = -2_208_988_800;
/** A winter and a summer day. The smaller of their offsets is a zone's standard time. */
const RECENT_SEASONS = [1_704_067_200, 1_719_792_000];
const CACHED_DAYS = 1 << 16;
const CACHED_ZONES = 1024;

/** Adds to the rules Java's view of the distant past, and a cache: nearly every day has one offset throughout. */
function zoneOf(rules: TimeZone): TimeZone {
  const offsetByDay = new Map<number, number | null>();
  // Before 1900 the rules give local mean time, where Java has today's standard time.
  const offsetAt: TimeZone = (instant) =>
    instant < YEAR_1900 ? Math.min(...RECENT_SEASONS.map(rules)) : rules(instant);
  return (instant) => {
    const day = Math.floor(instant / SECONDS_PER_DAY);
    let offset = offsetByDay.get(day);
    if (offset === undefined) {
      const first = offsetAt(day * SECONDS_PER_DAY);
      offset = first === offsetAt((day + 1) * SECONDS_PER_DAY - 1) ? first : null;
      if (offsetByDay.size === CACHED_DAYS) offsetByDay.clear();
      offsetByDay.set(day, offset);
    }
    return offset ?? offsetAt(instant);
  };
}

/** The zone of the process, which the TZ variable sets. */
export const localZone: TimeZone = zoneOf((instant) => (new Date(instant * 1000).getTimezoneOffset() * -60) | 0);

const GMT_OFFSET = /^GMT(?:([+-])([01]?\d|2[0-3])(?::?([0-5]\d)(?::(\d\d))?)?)?$/;

/** Reads `GMT`, `GMT+8` or `GMT-03:30`, as seconds. */
export function parseGmtOffset(text: string): number | undefined {
  const match = GMT_OFFSET.exec(text);
  if (!match) return undefined;
  const [, sign, hours = 0, minutes = 0, seconds = 0] = match;
  return ((sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))) | 0;
}

const zonesById = new Map<string, TimeZone | undefined>();

/** The zone that Java knows by this id, such as `Europe/Paris`, `PST` or `GMT+8`. Letter case counts. */
export function namedZone(id: string): TimeZone | undefined {
  if (!zonesById.has(id)) {
    if (zonesById.size === CACHED_ZONES) zonesById.clear();
    zonesById.set(id, loadZone(id));
  }
  return zonesById.get(id);
}

function loadZone(id: string): TimeZone | undefined {
  const fixed = parseGmtOffset(id);
  if (fixed !== undefined) return () => fixed;
  if (!/^[A-Z]/.test(id)) return undefined;
  let format: Intl.DateTimeFormat;
  try {
    format = new Intl.DateTimeFormat('en-US', { timeZone: id, timeZoneName: 'longOffset' });
  } catch {
    return undefined;
  }
  const known = format.resolvedOptions().timeZone;
  if (known !== id && known.toLowerCase() === id.toLowerCase()) return undefined;
  return zoneOf((instant) => parseGmtOffset(zoneLabel(format, instant)) ?? 0);
}

/** What a format calls its zone at an instant. */
function zoneLabel(format: Intl.DateTimeFormat, instant: number): string {
  return format.formatToParts(instant * 1000).find((part) => part.type === 'timeZoneName')?.value ?? 'GMT';
}

/** What the zone's clocks show at an instant. */
export function toWallClock(instant: Nanos, zone: TimeZone = localZone): Nanos {
  return addNanos(instant, timestampOf(zone(secondsOf(instant))));
}

/** When the zone's clocks show a time. As in Java, a repeated time is the later one, and a skipped one moves forward. */
export function toInstant(wallClock: Nanos, zone: TimeZone = localZone): Nanos {
  const seconds = secondsOf(wallClock);
  const later = zone(seconds + SECONDS_PER_DAY);
  const offset = zone(seconds - later) === later ? later : zone(seconds - SECONDS_PER_DAY);
  return addNanos(wallClock, timestampOf(-offset));
}

let localOptions: Intl.ResolvedDateTimeFormatOptions | undefined;

/** The id of the process's zone, such as `Europe/Paris`, if it has one. Asking loads the system's names, which is slow. */
export function localZoneId(): string | undefined {
  localOptions ??= new Intl.DateTimeFormat().resolvedOptions();
  return localOptions.timeZone;
}
