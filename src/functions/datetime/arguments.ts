import { daysOf, timestampOfDays } from '../../time';
import { parseLeadingDate, parseTimestamp } from '../../time/text';
import { type DataType, isText, STRING, TIMESTAMP } from '../../types';
import { isDateOrTimestamp } from '../../types/coercion';
import type { Nanos } from '../../types/values';
import type { CallSite } from '../signature';

/** An argument that may be a DATE, a TIMESTAMP or text: the type to take it in, and how to read it then. */
export interface Reading<T> {
  readonly parameter: DataType;
  readonly read: (value: never) => T | null;
}

function temporalType(site: CallSite, index: number): DataType {
  return site.expect(index, (type) => isDateOrTimestamp(type) || isText(type), 'a date, timestamp or string');
}

export function dayArgument(site: CallSite, index: number): Reading<number> {
  const parameter = temporalType(site, index);
  if (parameter.kind === 'date') return { parameter, read: (days: number) => days };
  return parameter.kind === 'timestamp' ? { parameter, read: daysOf } : { parameter: STRING, read: parseLeadingDate };
}

/** Text that is not a whole timestamp counts as the midnight of the date that it starts with. */
export function timeArgument(site: CallSite, index: number): Reading<Nanos> {
  if (isDateOrTimestamp(temporalType(site, index))) return { parameter: TIMESTAMP, read: (time: Nanos) => time };
  return { parameter: STRING, read: (text: string) => parseTimestamp(text) ?? midnightOf(parseLeadingDate(text)) };
}

function midnightOf(days: number | null): Nanos | null {
  return days === null ? null : timestampOfDays(days);
}
