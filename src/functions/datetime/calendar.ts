import {
  addMonths,
  civilFromDays,
  daysFromCivil,
  daysOf,
  isCalendarDay,
  SECONDS_PER_DAY,
  secondOfDay,
  weekdayOf,
} from '../../time';
import { DAY_NAMES } from '../../time/pattern';
import { formatDate } from '../../time/text';
import { DATE, type DataType, DOUBLE, INT, isText, STRING } from '../../types';
import type { Nanos, Value } from '../../types/values';
import { ArithmeticOperator } from '../../vectors/decimal-steps';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { accepting, type CallSite, matchParameters, type Parameter, scalar } from '../signature';
import { dayArgument, type Reading, timeArgument } from './arguments';
import { daysBetween, movingBy, oncePerDay, withTimeSteps } from './time-steps';

const SECONDS_PER_LONG_MONTH = 31 * SECONDS_PER_DAY;

/**
 * Binds a function that turns a day, and perhaps one more argument, into another day.
 * Hive 2.3 gives some of these results as a DATE and the others as text.
 */
export function bindDayToDay(
  site: CallSite,
  others: readonly (DataType | Parameter)[],
  result: DataType,
  move: (days: number, other: never) => number | null,
): ScalarBinding {
  site.arity(1 + others.length);
  const { parameter, read } = dayArgument(site, 0);
  const asText = result.kind === 'string';
  const call = (date: never, other: never): Value => {
    const days = read(date);
    const moved = days === null ? null : move(days, other);
    if (moved === null || !isCalendarDay(moved)) return null;
    return asText ? formatDate(moved) : moved;
  };
  const variesByDay = site.args.slice(1).every(({ constant }) => constant !== undefined);
  const vectorized = variesByDay ? oncePerDay(result, call) : undefined;
  return { parameters: matchParameters(site, [parameter, ...others]), result, call, vectorized };
}

function lastDayOfMonth(days: number): number {
  const { year, month } = civilFromDays(days);
  return daysFromCivil(year, month + 1, 0);
}

const endsMonth = (days: number): boolean => days === lastDayOfMonth(days);

function addMonthsKeepingEnd(days: number, months: number): number | null {
  const moved = addMonths(days, months);
  return endsMonth(days) && isCalendarDay(moved) ? lastDayOfMonth(moved) : moved;
}

function nextWeekday(days: number, name: string): number | null {
  const wanted = name.toLowerCase();
  const weekday = DAY_NAMES.findIndex((day) =>
    [2, 3, day.length].some((end) => day.slice(0, end).toLowerCase() === wanted),
  );
  return weekday < 0 ? null : days + 7 - ((weekdayOf(days) - weekday + 7) % 7);
}

function monthsBetween(end: Nanos, start: Nanos): number {
  const [last, first] = [daysOf(end), daysOf(start)];
  const [a, b] = [civilFromDays(last), civilFromDays(first)];
  const months = (a.year - b.year) * 12 + a.month - b.month;
  if (a.day === b.day || (endsMonth(last) && endsMonth(first))) return months;
  const seconds = (a.day - b.day) * SECONDS_PER_DAY + secondOfDay(end) - secondOfDay(start);
  return Number((months + seconds / SECONDS_PER_LONG_MONTH).toFixed(8));
}

function bindDistance<T>(
  site: CallSite,
  argument: (site: CallSite, index: number) => Reading<T>,
  result: DataType,
  distance: (end: T, start: T) => number,
): ScalarBinding {
  site.arity(2);
  const [end, start] = [argument(site, 0), argument(site, 1)];
  const call = (a: never, b: never): number | null => {
    const last = end.read(a);
    const first = start.read(b);
    return last === null || first === null ? null : distance(last, first);
  };
  return { parameters: [end.parameter, start.parameter], result, call };
}

export const calendarFunctions: readonly ScalarFunction[] = [
  scalar('to_date', {
    usage: 'to_date(time)',
    doc: 'The date of a timestamp, or the date that some text starts with.',
    examples: [["to_date('2020-01-02T03:04:05')", '2020-01-02']],
    bind: (site) =>
      withTimeSteps(
        bindDayToDay(site, [], DATE, (days) => days),
        (steps, times) => steps.dates(times),
      ),
  }),
  scalar('date_add', {
    usage: 'date_add(date, days)',
    doc: 'The date that many days later.',
    examples: [["date_add('2020-02-28', 2)", '2020-03-01']],
    bind: (site) =>
      withTimeSteps(
        bindDayToDay(site, [INT], DATE, (days, count: number) => days + count),
        movingBy(ArithmeticOperator.Add),
      ),
  }),
  scalar('date_sub', {
    usage: 'date_sub(date, days)',
    doc: 'The date that many days earlier.',
    examples: [["date_sub('2020-01-02', 2)", '2019-12-31']],
    bind: (site) =>
      withTimeSteps(
        bindDayToDay(site, [INT], DATE, (days, count: number) => days - count),
        movingBy(ArithmeticOperator.Subtract),
      ),
  }),
  scalar('add_months', {
    usage: 'add_months(date, months)',
    doc: "The date that many months later, as text. A month's last day stays a last day.",
    examples: [["add_months('2020-02-29', 1)", '2020-03-31']],
    bind: (site) => bindDayToDay(site, [INT], STRING, addMonthsKeepingEnd),
  }),
  scalar('last_day', {
    usage: 'last_day(date)',
    doc: "The last day of the date's month, as text.",
    examples: [["last_day('2020-02-10')", '2020-02-29']],
    bind: (site) => bindDayToDay(site, [], STRING, lastDayOfMonth),
  }),
  scalar('next_day', {
    usage: 'next_day(date, weekday)',
    doc: 'The first later date that falls on the weekday, as text. Give its English name, or the first two or three letters.',
    examples: [["next_day('2020-01-01', 'we')", '2020-01-08']],
    bind: (site) => bindDayToDay(site, [accepting(isText, STRING)], STRING, nextWeekday),
  }),
  scalar('datediff', {
    usage: 'datediff(end, start)',
    doc: 'The number of days from start to end. Times of day do not count.',
    examples: [["datediff('2020-03-01', '2020-02-01')", '29']],
    bind: (site) =>
      withTimeSteps(
        bindDistance(site, dayArgument, INT, (end, start) => end - start),
        daysBetween,
      ),
  }),
  scalar('months_between', {
    usage: 'months_between(end, start)',
    doc: 'The months from start to end: whole if both are the same day of a month or both its last, and otherwise with the rest in months of 31 days, to 8 decimals.',
    examples: [
      ["months_between('2020-03-31', '2020-02-29')", '1.0'],
      ["months_between('2020-03-15 12:00:00', '2020-01-01')", '2.46774194'],
    ],
    bind: (site) => bindDistance(site, timeArgument, DOUBLE, monthsBetween),
  }),
];
