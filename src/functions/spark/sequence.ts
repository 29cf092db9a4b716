import { addMonths, daysOf, SECONDS_PER_DAY, timestampOfDays } from '../../time';
import { arrayOf, type DataType, isInteger } from '../../types';
import { isDateOrTimestamp } from '../../types/coercion';
import { type Exact, exact, fromNanoseconds, type Nanos, toNanoseconds, type Value } from '../../types/values';
import type { ScalarBinding } from '../definition';
import { type CallSite, scalar } from '../signature';
import { checkLength, fail, widest } from './arguments';

const NANOS_PER_DAY = BigInt(SECONDS_PER_DAY) * 1_000_000_000n;
const SHORTEST_MONTH = 28n * NANOS_PER_DAY;

/** How many points there are from one end to the other. */
function countOf(start: bigint, stop: bigint, step: bigint): number {
  if (start === stop) return 1;
  if (step === 0n || step > 0n !== stop > start) fail('the step of sequence must lead from its start to its end');
  return checkLength('sequence', Number((stop - start) / step) + 1);
}

function points(start: bigint, stop: bigint, step: bigint): bigint[] {
  return Array.from({ length: countOf(start, stop, step) }, (_, index) => start + BigInt(index) * step);
}

const integers = (start: Exact, stop: Exact, step: Exact = start <= stop ? 1 : -1): Value =>
  points(BigInt(start), BigInt(stop), BigInt(step)).map(exact);

/** Each point counts from the start, so 31 January leads to the end of February and then to 31 March. */
function monthly(start: bigint, stop: bigint, months: number): bigint[] {
  const day = daysOf(fromNanoseconds(start));
  const length = countOf(start, stop, BigInt(months) * SHORTEST_MONTH);
  const times = Array.from(
    { length },
    (_, index) => start + BigInt(addMonths(day, index * months) - day) * NANOS_PER_DAY,
  );
  return times.filter((time) => (months > 0 ? time <= stop : time >= stop));
}

function timesOf({ kind }: DataType, stepType: DataType | undefined): ScalarBinding['call'] {
  const read = (value: Nanos): bigint => toNanoseconds(kind === 'date' ? timestampOfDays(value as number) : value);
  const write = (time: bigint): Value => (kind === 'date' ? daysOf(fromNanoseconds(time)) : fromNanoseconds(time));
  return (first: Nanos, last: Nanos, step?: Nanos): Value => {
    const [start, stop] = [read(first), read(last)];
    if (stepType?.kind === 'interval_year_month') return monthly(start, stop, step as number).map(write);
    const day = start <= stop ? NANOS_PER_DAY : -NANOS_PER_DAY;
    return points(start, stop, step === undefined ? day : toNanoseconds(step)).map(write);
  };
}

function bindSequence(site: CallSite): ScalarBinding {
  site.arity(2, 3);
  const ends = [0, 1].map((index) =>
    site.expect(index, (type) => isInteger(type) || isDateOrTimestamp(type), 'an integer, date or timestamp'),
  );
  const type = widest(site, ends);
  const hasStep = site.args.length > 2;
  if (isDateOrTimestamp(type)) {
    const step = hasStep ? [site.expect(2, ({ kind }) => kind.startsWith('interval'), 'an interval')] : [];
    return { parameters: [type, type, ...step], result: arrayOf(type), call: timesOf(type, step.at(0)) };
  }
  const element = hasStep ? widest(site, [type, site.expect(2, isInteger, 'an integer')]) : type;
  return { parameters: site.types.map(() => element), result: arrayOf(element), call: integers };
}

export const sequence = scalar('sequence', {
  usage: 'sequence(start, end [, step])',
  doc: 'The integers, dates or timestamps from start to end, both included. The step is 1 or a day, up or down, unless it is given.',
  examples: [
    ['sequence(3, 1)', '[3,2,1]'],
    ["sequence(date '2020-01-31', date '2020-03-01', interval 1 month)", '["2020-01-31","2020-02-29"]'],
  ],
  bind: bindSequence,
});
