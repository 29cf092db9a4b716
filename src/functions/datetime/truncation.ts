import { civilFromDays, daysFromCivil, daysOf, secondsOf, timestampOf, timestampOfDays, weekdayOf } from '../../time';
import { isNumeric, isText, STRING, TIMESTAMP } from '../../types';
import { isDateOrTimestamp } from '../../types/coercion';
import type { Nanos } from '../../types/values';
import type { ScalarFunction } from '../definition';
import { bindNumberTrunc } from '../math/rounding';
import { accepting, scalar, sig } from '../signature';
import { bindDayToDay } from './calendar';

/** The units of `trunc`, in months. */
const PERIODS = new Map(Object.entries({ MM: 1, MON: 1, MONTH: 1, Q: 3, QUARTER: 3, YY: 12, YYYY: 12, YEAR: 12 }));

function startOfPeriod(days: number, months: number): number {
  const { year, month } = civilFromDays(days);
  return daysFromCivil(year, month - ((month - 1) % months), 1);
}

function truncateDate(days: number, unit: string): number | null {
  const months = PERIODS.get(unit);
  return months === undefined ? null : startOfPeriod(days, months);
}

function floorTo(unit: string, printed: string, floor: (time: Nanos) => Nanos): ScalarFunction {
  return scalar(`floor_${unit}`, {
    usage: `floor_${unit}(time)`,
    doc: `The start of the timestamp's ${unit === 'week' ? 'week, a Monday' : unit}: FLOOR(time TO ${unit.toUpperCase()}).`,
    examples: [[`floor_${unit}(timestamp '2020-05-17 01:02:03.4')`, printed]],
    signatures: [sig([accepting((type) => isDateOrTimestamp(type) || isText(type), TIMESTAMP)], TIMESTAMP, floor)],
  });
}

const bySeconds =
  (step: number) =>
  (time: Nanos): Nanos =>
    timestampOf(Math.floor(secondsOf(time) / step) * step);
const byDays =
  (start: (days: number) => number) =>
  (time: Nanos): Nanos =>
    timestampOfDays(start(daysOf(time)));
const byMonths = (months: number): ((time: Nanos) => Nanos) => byDays((days) => startOfPeriod(days, months));

export const truncationFunctions: readonly ScalarFunction[] = [
  scalar('trunc', {
    usage: 'trunc(date, unit) or trunc(x[, places])',
    doc: "The first day of a date's month ('MM', 'MON', 'MONTH'), quarter ('Q', 'QUARTER') or year ('YY', 'YYYY', 'YEAR'), as text; any other unit gives NULL. Or a number without its digits beyond that many decimals.",
    examples: [
      ["trunc('2020-05-17', 'Q')", '2020-04-01'],
      ['trunc(1234.567D, 2)', '1234.56'],
    ],
    bind: (site) =>
      site.types.length < 2 || isNumeric(site.types[0])
        ? bindNumberTrunc(site)
        : bindDayToDay(site, [accepting(isText, STRING)], STRING, truncateDate),
  }),
  floorTo('year', '2020-01-01 00:00:00', byMonths(12)),
  floorTo('quarter', '2020-04-01 00:00:00', byMonths(3)),
  floorTo('month', '2020-05-01 00:00:00', byMonths(1)),
  floorTo(
    'week',
    '2020-05-11 00:00:00',
    byDays((days) => days - weekdayOf(days - 1)),
  ),
  floorTo(
    'day',
    '2020-05-17 00:00:00',
    byDays((days) => days),
  ),
  floorTo('hour', '2020-05-17 01:00:00', bySeconds(3600)),
  floorTo('minute', '2020-05-17 01:02:00', bySeconds(60)),
  floorTo('second', '2020-05-17 01:02:03', bySeconds(1)),
];
