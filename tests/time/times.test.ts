import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { civilFromDays, daysFromCivil, nanosOf, secondsOf, timestampOf, weekdayOf } from '../../src/time';
import { datePrinter, hasTimeOfDay, lenientDateParser, strictDateParser } from '../../src/time/pattern';
import { formatDayTime, formatTimestamp, parseDayTime, parseTimestamp } from '../../src/time/text';
import { namedZone, type TimeZone, toInstant, toWallClock } from '../../src/time/zone';
import { fromNanoseconds, type Nanos } from '../../src/types/values';

const seeded = { seed: 11, numRuns: 1000 };
const at = (text: string) => parseTimestamp(text) as Nanos;
const shown = (time: Nanos | null) => (time === null ? null : formatTimestamp(time));
const seconds = fc.integer({ min: secondsOf(at('0001-01-01')), max: secondsOf(at('9999-12-01')) });
const nanos = fc.oneof(fc.constantFrom(0, 1000, 500_000_000), fc.integer({ min: 0, max: 999_999_999 }));

describe('the calendar', () => {
  test("agrees with JavaScript's", () => {
    fc.assert(
      fc.property(fc.integer({ min: -99_000_000, max: 99_000_000 }), (days) => {
        const date = new Date(days * 86_400_000);
        const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
        expect(civilFromDays(days)).toEqual({ year, month, day });
        expect(daysFromCivil(year, month, day)).toBe(days);
        expect(weekdayOf(days)).toBe(date.getUTCDay());
      }),
      seeded,
    );
  });

  test('timestamps and intervals keep every nanosecond, in one form', () => {
    fc.assert(
      fc.property(seconds, nanos, (second, nano) => {
        const time = timestampOf(second, nano);
        expect(time).toBe(fromNanoseconds(BigInt(second) * 1_000_000_000n + BigInt(nano)));
        expect([secondsOf(time), nanosOf(time)]).toEqual([second, nano]);
        expect(parseTimestamp(formatTimestamp(time))).toBe(time);
        expect(parseDayTime(formatDayTime(time))).toBe(time);
      }),
      seeded,
    );
  });
});

describe('time zones', () => {
  const newYork = namedZone('America/New_York') as TimeZone;

  test('a skipped time moves forward, and a repeated one is the later', () => {
    expect(shown(toInstant(at('2020-03-08 02:30:00'), newYork))).toBe('2020-03-08 07:30:00');
    expect(shown(toInstant(at('2020-11-01 01:30:00'), newYork))).toBe('2020-11-01 06:30:00');
  });

  test('the distant past has standard time', () => {
    expect(shown(toWallClock(at('1850-01-01'), newYork))).toBe('1849-12-31 19:00:00');
  });

  test("ids are Java's", () => {
    const ids = ['GMT+8', 'GMT-03:30', 'IST', 'UTC+8', 'asia/tokyo', 'Asia/tokyo'];
    expect(ids.map((id) => namedZone(id)?.(0))).toEqual([28_800, -12_600, 19_800, undefined, undefined, undefined]);
  });
});

describe('date patterns', () => {
  test('print every field', () => {
    const print = datePrinter("G yy YYYY MMM MMMM w W D F EEE u a k K h:mm:ss.SSS 'o''clock'");
    expect(print(at('2019-12-30 00:07:09.0456'))).toBe(
      "AD 19 2020 Dec December 1 5 364 5 Mon 1 AM 24 0 12:07:09.045 o'clock",
    );
  });

  test.each(['yyyyMMddHHmmss', 'EEEE, d MMMM yyyy h:m:s a', 'yyyy.D k:m:s', 'YYYY-ww-u HH:mm:ss'])(
    '%s reads what it prints',
    (pattern) => {
      const [print, parse] = [datePrinter(pattern), strictDateParser(pattern)];
      fc.assert(
        fc.property(seconds, (second) => parse(print(timestampOf(second))) === timestampOf(second)),
        seeded,
      );
    },
  );

  test.each([
    ['yyyy-MM-dd Z', '2020-13-45 +0000', '2021-02-14 00:00:00'],
    ['yyyy-MM-dd X', '2020-01-02 Z and more', '2020-01-02 00:00:00'],
    ['d/MMM/yyyy h a z', '2/jan/2020 3 pm PST', '2020-01-02 23:00:00'],
    ['s.S XXX', '1.5 -01:00', '1970-01-01 01:00:01.005'],
    ['yyyyMMdd', '202001', null],
    ['yyyy.MM', '2020x01', null],
  ])('%s leniently reads %j as the instant %s', (pattern, text, expected) => {
    expect(shown(lenientDateParser(pattern)(text))).toBe(expected);
  });

  test.each([
    ['dd/MM/yyyy', '1/2/2020', '2020-02-01 00:00:00'],
    ['dd/MM/yyyy', '30/02/2020', null],
    ['dd/MM/yyyy', '01/13/2020', null],
    ['dd/MM/yyyy', '01/02/20', null],
    ['dd/MM/yyyy', '01/02/2020 10:00', null],
    ['HH:mm:ss.S', '01:02:03.5', '1970-01-01 01:02:03.5'],
  ])('%s strictly reads %j as %s', (pattern, text, expected) => {
    expect(shown(strictDateParser(pattern)(text))).toBe(expected);
  });

  test('a fault is named', () => {
    expect(() => datePrinter('yyyy-MM-ddTHH')).toThrow('unknown letter T');
    expect(() => datePrinter("yyyy 'at")).toThrow('never closed');
  });

  test('quoted letters are no time of day', () => {
    expect(["yyyy 'has' MM", 'yyyy HH'].map(hasTimeOfDay)).toEqual([false, true]);
  });
});
