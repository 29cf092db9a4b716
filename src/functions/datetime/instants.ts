import { daysOf, isCalendarDay, nanosOf, SECONDS_PER_DAY, secondsOf, timestampOf, timestampOfMillis } from '../../time';
import { datePrinter, isDatePattern, lenientDateParser } from '../../time/pattern';
import { localZone, namedZone, type TimeZone, toInstant, toWallClock } from '../../time/zone';
import { BIGINT, DATE, isText, STRING, TIMESTAMP } from '../../types';
import { isDateOrTimestamp } from '../../types/coercion';
import type { Exact, Nanos, Value } from '../../types/values';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { rememberLast } from '../remember';
import {
  accepting,
  type CallSite,
  lenient,
  matchParameters,
  optional,
  type Signature,
  scalar,
  sig,
  sigWith,
} from '../signature';
import { timeArgument } from './arguments';
import { printingPattern, readingPattern } from './kernel-patterns';
import { inTimeSteps } from './time-steps';

const DEFAULT_PATTERN = 'yyyy-MM-dd HH:mm:ss';
const TIME = accepting(isDateOrTimestamp, TIMESTAMP);
const TEXT = accepting(isText, STRING);

function atStart(result: ScalarBinding['result'], derive: (now: Nanos) => Exact): Signature {
  return sigWith([], ({ context }) => {
    const value = derive(toWallClock(timestampOfMillis(context.now)));
    return { result, call: () => value };
  });
}

/** Compiles each pattern once, and a constant one at once, so that a fault in it is found before any row is read. */
function patternCompiler<T>({ args }: CallSite, compile: (pattern: string) => T): (pattern: string) => T {
  const compiled = rememberLast(compile);
  const constant = args[1]?.constant;
  if (typeof constant === 'string') compiled(constant);
  return compiled;
}

const constantPattern = ({ args }: CallSite): Value | undefined =>
  args.length > 1 ? args[1].constant : DEFAULT_PATTERN;

const epochSeconds = (time: Nanos): number => secondsOf(toInstant(time));

const toEpochSeconds: readonly Signature[] = [
  sigWith([TEXT, optional(TEXT)], (site) => {
    const parser = patternCompiler(site, lenientDateParser);
    const call = (text: string, pattern = DEFAULT_PATTERN): number | null => {
      const instant = parser(pattern)(text);
      // Java divides milliseconds, so a fraction before 1970 rounds up.
      return instant === null ? null : secondsOf(instant) + Number(instant < 0 && nanosOf(instant) > 0);
    };
    const pattern = readingPattern(constantPattern(site));
    const vectorized =
      pattern &&
      inTimeSteps(call, (steps, text) => steps.join(steps.toInstant(steps.read(text, pattern), localZone), BIGINT));
    return { result: BIGINT, call, vectorized };
  }),
  sig([TIME, optional(TEXT)], BIGINT, epochSeconds, {
    vectorized: inTimeSteps(epochSeconds, (steps, times) =>
      steps.join(steps.toInstant(steps.split(times), localZone), BIGINT),
    ),
  }),
];

const fromEpochSeconds = sigWith([BIGINT, optional(TEXT)], (site) => {
  const printer = patternCompiler(site, datePrinter);
  const call = (seconds: Exact, pattern = DEFAULT_PATTERN): string | null => {
    if (!isCalendarDay(Number(seconds) / SECONDS_PER_DAY)) return null;
    const instant = timestampOf(Number(seconds));
    return printer(pattern)(toWallClock(instant), instant);
  };
  const pattern = printingPattern(constantPattern(site));
  const vectorized =
    pattern &&
    inTimeSteps(call, (steps, seconds) => steps.print(steps.toWallClock(steps.split(seconds), localZone), pattern));
  return { result: STRING, call, vectorized };
});

function bindDateFormat(site: CallSite): ScalarBinding {
  site.arity(2);
  const { parameter, read } = timeArgument(site, 0);
  const printer = rememberLast((pattern: string) => (isDatePattern(pattern) ? datePrinter(pattern) : (): null => null));
  const call = (value: never, pattern: string): string | null => {
    const time = read(value);
    return time === null ? null : printer(pattern)(time);
  };
  const pattern = printingPattern(constantPattern(site));
  const vectorized = pattern && inTimeSteps(call, (steps, times) => steps.print(steps.split(times), pattern));
  return { parameters: matchParameters(site, [lenient(parameter), TEXT]), result: STRING, call, vectorized };
}

function zoneShift(direction: 'toWallClock' | 'toInstant'): Signature {
  const shift = { toWallClock, toInstant }[direction];
  return sigWith([lenient(TIMESTAMP), lenient(STRING)], ({ args: [, { constant }] }) => {
    const zone = rememberLast((id: string): TimeZone => namedZone(id) ?? (() => 0));
    const call = (time: Nanos, id: string): Nanos => shift(time, zone(id));
    if (typeof constant !== 'string') return { result: TIMESTAMP, call };
    const vectorized = inTimeSteps(call, (steps, times) =>
      steps.join(steps[direction](steps.split(times), zone(constant)), TIMESTAMP),
    );
    return { result: TIMESTAMP, call, vectorized };
  });
}

export const instantFunctions: readonly ScalarFunction[] = [
  scalar('current_timestamp', {
    usage: 'current_timestamp',
    doc: 'The local time at which the statement started.',
    examples: [["current_timestamp > timestamp '2020-01-01 00:00:00'", 'true']],
    signatures: [atStart(TIMESTAMP, (now) => now)],
  }),
  scalar('current_date', {
    usage: 'current_date',
    doc: 'The local date on which the statement started.',
    examples: [['current_date = to_date(current_timestamp)', 'true']],
    signatures: [atStart(DATE, daysOf)],
  }),
  scalar('unix_timestamp', {
    usage: 'unix_timestamp([time[, pattern]])',
    doc: "Seconds since 1970-01-01 UTC of a local time, or of the statement's start. Text is read by a pattern of Java's SimpleDateFormat, by default yyyy-MM-dd HH:mm:ss, and gives NULL if it does not match.",
    examples: [[`unix_timestamp('02/Jan/2020 03:04 +0100', 'dd/MMM/yyyy HH:mm Z')`, '1577930640']],
    signatures: [atStart(BIGINT, epochSeconds), ...toEpochSeconds],
  }),
  scalar('to_unix_timestamp', {
    usage: 'to_unix_timestamp(time[, pattern])',
    doc: 'The same as unix_timestamp with arguments.',
    examples: [["to_unix_timestamp('1970-01-02 UTC', 'yyyy-MM-dd z')", '86400']],
    signatures: toEpochSeconds,
  }),
  scalar('from_unixtime', {
    usage: 'from_unixtime(seconds[, pattern])',
    doc: "Prints the local time at that many seconds since 1970-01-01 UTC, by a pattern of Java's SimpleDateFormat, by default yyyy-MM-dd HH:mm:ss.",
    examples: [["from_unixtime(1600000000, 'MMMM yyyy')", 'September 2020']],
    signatures: [fromEpochSeconds],
  }),
  scalar('date_format', {
    usage: 'date_format(time, pattern)',
    doc: "Prints a date or timestamp by a pattern of Java's SimpleDateFormat. NULL if the pattern is not valid.",
    examples: [["date_format('2020-03-05 14:07:09', 'EEE d MMM, h:mm a')", 'Thu 5 Mar, 2:07 PM']],
    bind: bindDateFormat,
  }),
  scalar('from_utc_timestamp', {
    usage: 'from_utc_timestamp(time, zone)',
    doc: 'What the clocks of a zone, such as Europe/Paris, PST or GMT+8, show at a UTC time. As in Hive, an unknown zone counts as UTC.',
    examples: [["from_utc_timestamp('2020-07-01 00:00:00', 'Asia/Kolkata')", '2020-07-01 05:30:00']],
    signatures: [zoneShift('toWallClock')],
  }),
  scalar('to_utc_timestamp', {
    usage: 'to_utc_timestamp(time, zone)',
    doc: 'The UTC time at which the clocks of a zone show this time. As in Hive, an unknown zone counts as UTC.',
    examples: [["to_utc_timestamp('2020-07-01 12:00:00', 'America/New_York')", '2020-07-01 16:00:00']],
    signatures: [zoneShift('toInstant')],
  }),
];
