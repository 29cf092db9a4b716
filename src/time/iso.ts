// Times as programs exchange them: ISO 8601 and RFC 3339. A TIMESTAMP has no zone, so a time that names its offset
// from UTC becomes what the local clocks showed at that instant.
import type { Nanos } from '../types/values';
import { daysFromCivil, daysInMonth, SECONDS_PER_DAY, timestampOf } from '.';
import { toWallClock } from './zone';

const ISO_TIME =
  /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9})\d*)?)? ?([^\s[]*)(?:(?<=Z|[+-][\d:]+)\[[\w/+-]+\])?$/i;
const COMPACT_TIME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(?:[.,](\d{1,9})\d*)?(\S*)$/;
const UTC_OFFSET = /^(?:Z|UTC|GMT|(?:UTC|GMT)?([+-])([01]\d)(?::?([0-5]\d))?)$/i;

/** How many seconds ahead of UTC `Z`, `UTC`, `+02`, `+0200` or `-03:30` is. */
export function parseUtcOffset(text: string): number | undefined {
  const match = UTC_OFFSET.exec(text);
  if (!match) return undefined;
  const [, sign, hours = 0, minutes = 0] = match;
  return ((sign === '-' ? -60 : 60) * (Number(hours) * 60 + Number(minutes))) | 0;
}

/**
 * Reads `2024-03-25T14:30:00Z`, also with a space for the `T`, a fraction, no seconds, another offset or none.
 * Also reads `20240325T143000Z`, and Java's `+01:00[Europe/Paris]`. Nothing rolls over: 30 February gives null.
 */
export function parseIsoTimestamp(text: string): Nanos | null {
  const parts = partsOf(text);
  if (!parts) return null;
  const time = timestampOf(parts.seconds, Number(parts.fraction.padEnd(9, '0')));
  return parts.hasZone ? toWallClock(time) : time;
}

/** Quicker than parsing, as it asks nothing of the local zone. */
export const isIsoTimestamp = (text: string): boolean => partsOf(text) !== undefined;

/** The seconds count from 1970, in UTC if the text names a zone. */
function partsOf(text: string): { seconds: number; fraction: string; hasZone: boolean } | undefined {
  const match = ISO_TIME.exec(text) ?? COMPACT_TIME.exec(text);
  if (!match) return undefined;
  const part = (group: number): number => Number(match[group] ?? 0);
  const [year, month, day] = [part(1), part(2), part(3)];
  const [hours, minutes, seconds] = [part(4), part(5), part(6)];
  const zone = match[8];
  const offset = zone ? parseUtcOffset(zone) : 0;
  const isDay = year >= 1 && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
  if (!isDay || hours > 23 || minutes > 59 || seconds > 59 || offset === undefined) return undefined;
  const onClock = daysFromCivil(year, month, day) * SECONDS_PER_DAY + hours * 3600 + minutes * 60 + seconds;
  return { seconds: onClock - offset, fraction: match[7] ?? '', hasZone: zone !== '' };
}
