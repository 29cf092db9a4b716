import { addNanos, SECONDS_PER_DAY, secondsOf, timestampOf } from './datetime';
import type { Nanos } from './values';

/** How many seconds a zone's clocks are ahead of UTC, at an instant given in seconds since the epoch. */
export type TimeZone = (instant: number) => number;

/** The zone of the process, which the TZ variable sets. */
export const localZone: TimeZone = (instant) => Math.round(0 - new Date(instant * 1000).getTimezoneOffset() * 60) || 0;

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
