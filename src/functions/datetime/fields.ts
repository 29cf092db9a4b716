import {
  civilFromDays,
  daysFromCivil,
  daysOf,
  SECONDS_PER_DAY,
  secondOfDay,
  secondsOf,
  weekdayOf,
  yearOfEra,
} from '../../time';
import { parseLeadingDate } from '../../time/text';
import { DATE, type DataType, INT, INTERVAL_DAY_TIME, INTERVAL_YEAR_MONTH, STRING, TIMESTAMP } from '../../types';
import { absExact } from '../../types/exact';
import type { Nanos } from '../../types/values';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { type Signature, scalar, sig } from '../signature';
import { type KernelPattern, LEADING_DATE, LEADING_TIMESTAMP, TimePart } from './kernel-patterns';
import { inTimeSteps, oncePerDay } from './time-steps';

type Field = (value: number) => number;

/** Hive finds a time of day at the start of the text, or after a date there. */
const CLOCK_TEXT = /^(?:[ \t]*\d+-\d+-\d+ )?[ \t]*(\d{1,9}):(\d{1,9}):(\d{1,9})/;

/** The kernel knows the field as `part`, and reads text by the pattern. Any other field depends only on the day. */
function ofType(type: DataType, call: ScalarBinding['call'], part?: TimePart, pattern?: KernelPattern): Signature {
  if (part === undefined) return sig([type], INT, call, { vectorized: oncePerDay(INT, call) });
  return sig([type], INT, call, {
    vectorized: inTimeSteps(call, (steps, times) => steps.part(steps.read(times, pattern), part)),
  });
}

function ofDay(field: Field, part?: TimePart): Signature[] {
  const ofText = (text: string): number | null => {
    const days = parseLeadingDate(text);
    return days === null ? null : field(days);
  };
  return [
    ofType(DATE, field, part),
    ofType(TIMESTAMP, (time: Nanos) => field(daysOf(time)), part),
    ofType(STRING, ofText, part, LEADING_DATE),
  ];
}

/** Every field of a negative interval is negative. */
function ofLength(field: Field): Signature {
  return sig(
    [INTERVAL_DAY_TIME],
    INT,
    (length: Nanos) => (field(secondsOf(absExact(length))) * (length < 0 ? -1 : 1)) | 0,
  );
}

function ofClock(field: Field, part: TimePart): Signature[] {
  const ofText = (text: string): number | null => {
    const match = CLOCK_TEXT.exec(text);
    return match && field(Number(match[1]) * 3600 + Number(match[2]) * 60 + Number(match[3]));
  };
  return [
    ofType(TIMESTAMP, (time: Nanos) => field(secondOfDay(time)), part),
    ofType(STRING, ofText, part, LEADING_TIMESTAMP),
    ofLength(field),
  ];
}

/** An ISO week starts on Monday, and belongs to the year of its Thursday. */
function isoWeek(days: number): number {
  const thursday = days + 3 - weekdayOf(days - 1);
  return Math.ceil((thursday - daysFromCivil(civilFromDays(thursday).year, 1, 0)) / 7);
}

export const fieldFunctions: readonly ScalarFunction[] = [
  scalar('year', {
    usage: 'year(date)',
    doc: 'The year of a date, or the whole years of an interval.',
    examples: [["year('2020-03-05')", '2020']],
    signatures: [
      ...ofDay((days) => yearOfEra(civilFromDays(days).year), TimePart.Year),
      sig([INTERVAL_YEAR_MONTH], INT, (months: number) => (months / 12) | 0),
    ],
  }),
  scalar('quarter', {
    usage: 'quarter(date)',
    doc: 'The quarter of the year, from 1 to 4.',
    examples: [["quarter('2020-05-01')", '2']],
    signatures: ofDay((days) => Math.ceil(civilFromDays(days).month / 3), TimePart.Quarter),
  }),
  scalar('month', {
    usage: 'month(date)',
    doc: 'The month of a date, from 1 to 12, or the months of an interval beyond its whole years.',
    examples: [["month('2020-03-05')", '3']],
    signatures: [
      ...ofDay((days) => civilFromDays(days).month, TimePart.Month),
      sig([INTERVAL_YEAR_MONTH], INT, (months: number) => (months % 12) | 0),
    ],
  }),
  scalar('day', {
    aliases: ['dayofmonth'],
    usage: 'day(date)',
    doc: 'The day of the month, or the whole days of an interval.',
    examples: [["day('2020-03-05')", '5']],
    signatures: [
      ...ofDay((days) => civilFromDays(days).day, TimePart.Day),
      ofLength((seconds) => Math.floor(seconds / SECONDS_PER_DAY)),
    ],
  }),
  scalar('dayofweek', {
    usage: 'dayofweek(date)',
    doc: 'The day of the week, from 1 for Sunday to 7 for Saturday.',
    examples: [["dayofweek('2021-01-03')", '1']],
    signatures: ofDay((days) => weekdayOf(days) + 1, TimePart.Weekday),
  }),
  scalar('weekofyear', {
    usage: 'weekofyear(date)',
    doc: "The ISO week, from 1 to 53. Weeks start on Monday, and the first holds the year's first Thursday.",
    examples: [["weekofyear('2021-01-03')", '53']],
    signatures: ofDay(isoWeek),
  }),
  scalar('hour', {
    usage: 'hour(time)',
    doc: 'The hour of a timestamp, an interval, or text such as 14:07:09, from 0 to 23.',
    examples: [["hour('2020-03-05 14:07:09')", '14']],
    signatures: ofClock((seconds) => Math.floor(seconds / 3600) % 24, TimePart.Hour),
  }),
  scalar('minute', {
    usage: 'minute(time)',
    doc: 'The minute of a timestamp, an interval, or text such as 14:07:09.',
    examples: [["minute('14:07:09')", '7']],
    signatures: ofClock((seconds) => Math.floor(seconds / 60) % 60, TimePart.Minute),
  }),
  scalar('second', {
    usage: 'second(time)',
    doc: 'The whole second of a timestamp, an interval, or text such as 14:07:09.',
    examples: [["second('14:07:09.9')", '9']],
    signatures: ofClock((seconds) => seconds % 60, TimePart.Second),
  }),
];
