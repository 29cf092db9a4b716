import { HiveletError } from '../../errors';
import { SECONDS_PER_DAY, timestampOf } from '../../time';
import { parseDayTime, parseYearMonth } from '../../time/text';
import { type DataType, decimal, INTERVAL_DAY_TIME, INTERVAL_YEAR_MONTH, STRING } from '../../types';
import { parseDecimal } from '../../types/decimal';
import { fromNanoseconds, type Nanos, type Value } from '../../types/values';
import type { ScalarFunction } from '../definition';
import { scalar, sigWith } from '../signature';

type Reader = (text: string) => Value;

/** What `INTERVAL value UNIT` calls. A constant that is not of the right form is an error; any other such value is NULL. */
function interval(unit: string, result: DataType, form: string, read: Reader): ScalarFunction {
  return scalar(`interval_${unit}`, {
    usage: `INTERVAL value ${unit.toUpperCase()}`,
    signatures: [
      sigWith([STRING], ({ args: [{ constant }] }) => {
        if (typeof constant === 'string' && read(constant) === null) {
          throw new HiveletError('semantic', `'${constant}' is not a valid interval`, { hint: `write ${form}` });
        }
        return { result, call: read };
      }),
    ],
  });
}

function counted(unit: string, result: DataType, make: (count: number) => Value): ScalarFunction {
  return interval(unit, result, `a whole number of ${unit}s`, (text) =>
    /^\s*[+-]?\d{1,10}\s*$/.test(text) ? make(Number(text)) : null,
  );
}

function readSeconds(text: string): Nanos | null {
  const nanoseconds = parseDecimal(text, decimal(23, 9));
  return nanoseconds === null ? null : fromNanoseconds(BigInt(nanoseconds));
}

export const intervalConstructors: readonly ScalarFunction[] = [
  interval('year_month', INTERVAL_YEAR_MONTH, "'years-months', such as '1-6'", parseYearMonth),
  interval('day_time', INTERVAL_DAY_TIME, "'days hours:minutes:seconds', such as '1 12:30:00'", parseDayTime),
  counted('year', INTERVAL_YEAR_MONTH, (years) => (years * 12) | 0),
  counted('month', INTERVAL_YEAR_MONTH, (months) => months | 0),
  counted('day', INTERVAL_DAY_TIME, (days) => timestampOf(days * SECONDS_PER_DAY)),
  counted('hour', INTERVAL_DAY_TIME, (hours) => timestampOf(hours * 3600)),
  counted('minute', INTERVAL_DAY_TIME, (minutes) => timestampOf(minutes * 60)),
  interval('second', INTERVAL_DAY_TIME, 'a number of seconds', readSeconds),
];
