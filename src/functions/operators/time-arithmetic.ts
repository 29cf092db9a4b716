import { HiveletError } from '../../errors';
import { addMonths, addNanos, daysOf, isCalendarDay, timestampOfDays } from '../../time';
import { firstInstant } from '../../time/instants';
import { toInstant, toWallClock } from '../../time/zone';
import {
  DATE,
  type DataType,
  INSTANT,
  INTERVAL_DAY_TIME,
  INTERVAL_YEAR_MONTH,
  isNumeric,
  TIMESTAMP,
} from '../../types';
import { isDateOrTimestamp, isInstant } from '../../types/coercion';
import { negateExact } from '../../types/exact';
import type { Nanos } from '../../types/values';
import type { ScalarBinding } from '../definition';
import { accepting, bindSignatures, type CallSite, type Signature, sig } from '../signature';

export const isInterval = ({ kind }: DataType): boolean =>
  kind === 'interval_year_month' || kind === 'interval_day_time';

export const isTemporal = (type: DataType): boolean => isDateOrTimestamp(type) || isInstant(type) || isInterval(type);

const MONTHS = INTERVAL_YEAR_MONTH;
const LENGTH = INTERVAL_DAY_TIME;
const TIME = accepting(isDateOrTimestamp, TIMESTAMP);
const ANY_TIME = accepting((type) => isDateOrTimestamp(type) || isInstant(type), INSTANT);

function addMonthsToDate(days: number, months: number): number | null {
  const moved = addMonths(days, months);
  return isCalendarDay(moved) ? moved : null;
}

// Hive moves a timestamp in UTC, so across a change of the clocks a day or a month later is another time of day.

function addMonthsToTime(time: Nanos, months: number): Nanos | null {
  const days = daysOf(toInstant(time));
  const moved = addMonthsToDate(days, months);
  return moved === null ? null : addLength(time, timestampOfDays(moved - days));
}

function addLength(time: Nanos, length: Nanos): Nanos | null {
  const moved = addNanos(toInstant(time), length);
  return isCalendarDay(daysOf(moved)) ? toWallClock(moved) : null;
}

const subtractNanos = (a: Nanos, b: Nanos): Nanos => addNanos(a, negateExact(b));

function moveInstant(instant: Nanos, length: Nanos): Nanos | null {
  const moved = addNanos(instant, length);
  return isCalendarDay(daysOf(moved)) ? moved : null;
}

function addMonthsToInstant(instant: Nanos, months: number): Nanos | null {
  const days = daysOf(toWallClock(instant));
  const moved = addMonthsToDate(days, months);
  return moved === null ? null : firstInstant(addNanos(toWallClock(instant), timestampOfDays(moved - days)));
}

export const timeSums: readonly Signature[] = [
  sig([DATE, MONTHS], DATE, addMonthsToDate),
  sig([MONTHS, DATE], DATE, (months: number, days: number) => addMonthsToDate(days, months)),
  sig([TIMESTAMP, MONTHS], TIMESTAMP, addMonthsToTime),
  sig([MONTHS, TIMESTAMP], TIMESTAMP, (months: number, time: Nanos) => addMonthsToTime(time, months)),
  sig([TIME, LENGTH], TIMESTAMP, addLength),
  sig([LENGTH, TIME], TIMESTAMP, (length: Nanos, time: Nanos) => addLength(time, length)),
  sig([INSTANT, MONTHS], INSTANT, addMonthsToInstant),
  sig([MONTHS, INSTANT], INSTANT, (months: number, instant: Nanos) => addMonthsToInstant(instant, months)),
  sig([INSTANT, LENGTH], INSTANT, moveInstant),
  sig([LENGTH, INSTANT], INSTANT, moveInstant),
  sig([MONTHS, MONTHS], MONTHS, (a: number, b: number) => (a + b) | 0),
  sig([LENGTH, LENGTH], LENGTH, addNanos),
];

export const timeDifferences: readonly Signature[] = [
  sig([DATE, MONTHS], DATE, (days: number, months: number) => addMonthsToDate(days, -months)),
  sig([TIMESTAMP, MONTHS], TIMESTAMP, (time: Nanos, months: number) => addMonthsToTime(time, -months)),
  sig([TIME, LENGTH], TIMESTAMP, (time: Nanos, length: Nanos) => addLength(time, negateExact(length))),
  sig([TIME, TIME], LENGTH, (a: Nanos, b: Nanos) => addNanos(toInstant(a), negateExact(toInstant(b)))),
  sig([INSTANT, MONTHS], INSTANT, (instant: Nanos, months: number) => addMonthsToInstant(instant, -months)),
  sig([INSTANT, LENGTH], INSTANT, (instant: Nanos, length: Nanos) => moveInstant(instant, negateExact(length))),
  sig([ANY_TIME, ANY_TIME], LENGTH, subtractNanos),
  sig([MONTHS, MONTHS], MONTHS, (a: number, b: number) => (a - b) | 0),
  sig([LENGTH, LENGTH], LENGTH, subtractNanos),
];

export function bindTimes(site: CallSite, signatures: readonly Signature[]): ScalarBinding {
  if (site.types.some(isNumeric)) {
    const hint = 'give the number a unit, as in INTERVAL 1 DAY, or use date_add';
    throw new HiveletError('semantic', `${site.name} cannot mix a number with a date, timestamp or interval`, { hint });
  }
  return bindSignatures(site, signatures);
}
