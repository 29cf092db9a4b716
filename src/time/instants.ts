// The text of a TIMESTAMP WITH LOCAL TIME ZONE. The value is an instant: it is read in any zone, and shown in the local one.
import type { Nanos } from '../types/values';
import { addNanos, SECONDS_PER_DAY, secondsOf, timestampOf } from '.';
import { parseIsoTimestamp, parseUtcOffset } from './iso';
import { formatTimestamp, padded } from './text';
import { localZone, localZoneId, namedZone, type TimeZone, toInstant, toWallClock } from './zone';

const INSTANT_TEXT = /^(\d{4})-(\d\d?)-(\d\d?)(?:[T ](\d\d?):(\d\d?)(?::(\d\d?)(\.\d{1,9})?)?)? *(\S*)$/;

/** When the zone's clocks first show a time. Of a repeated hour `toInstant` takes the second, as Java's older classes do. */
export function firstInstant(wallClock: Nanos, zone: TimeZone = localZone): Nanos {
  const seconds = secondsOf(wallClock);
  const earlier = zone(seconds - SECONDS_PER_DAY);
  return zone(seconds - earlier) === earlier ? addNanos(wallClock, timestampOf(-earlier)) : toInstant(wallClock, zone);
}

function zoneNamed(name: string): TimeZone | undefined {
  if (name === '') return localZone;
  const offset = parseUtcOffset(name);
  return offset === undefined ? namedZone(/^[+-]/.test(name) ? `GMT${name}` : name) : () => offset;
}

/** A date, perhaps a time, and perhaps a zone: an id such as `Europe/Paris`, an offset, or `Z`. */
export function parseInstant(text: string): Nanos | null {
  const match = INSTANT_TEXT.exec(text.trim());
  if (!match) return null;
  const [year, month, day, hours, minutes, seconds] = match.slice(1, 7).map((digits = '0') => digits.padStart(2, '0'));
  const [fraction = '', name] = match.slice(7);
  const wallClock = parseIsoTimestamp(`${year}-${month}-${day}T${hours}:${minutes}:${seconds}${fraction}`);
  const zone = zoneNamed(name);
  return wallClock === null || !zone ? null : firstInstant(wallClock, zone);
}

function offsetText(offset: number): string {
  const size = Math.abs(offset);
  const fields = [Math.floor(size / 3600), Math.floor(size / 60) % 60, ...(size % 60 ? [size % 60] : [])];
  return (offset < 0 ? '-' : '+') + fields.map((field) => padded(field, 2)).join(':');
}

/** As in `2024-03-01 09:30:00.0 Europe/Paris`. Where the zone's id would not read back as this instant, its offset stands in. */
export function formatInstant(instant: Nanos): string {
  const wallClock = toWallClock(instant);
  const clock = formatTimestamp(wallClock);
  const id = localZoneId();
  const zone = id ? zoneNamed(id) : undefined;
  const name = zone && firstInstant(wallClock, zone) === instant ? id : offsetText(localZone(secondsOf(instant)));
  return `${clock}${clock.includes('.') ? '' : '.0'} ${name}`;
}
