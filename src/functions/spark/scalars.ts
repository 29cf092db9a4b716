import { groupCountOf, javaRegex, markHalves, matchesOf } from '../../text/java-regex';
import { daysFromCivil, daysInMonth, nanosOf, secondsOf, timestampOf } from '../../time';
import { arrayOf, DATE, INT, isText, STRING, TIMESTAMP } from '../../types';
import type { Nanos, Value } from '../../types/values';
import { datetimeFunctions } from '../datetime';
import { timeArgument } from '../datetime/arguments';
import type { ScalarBinding, ScalarFunction } from '../definition';
import { rememberLast } from '../remember';
import { type CallSite, lenient, optional, scalar, sig, sigWith } from '../signature';
import { COUNT, PRINTED } from '../text/parameters';
import { fail } from './arguments';
import { parseSparkTimestamp } from './try-cast';

const MAX_YEAR = 9999;

const hiveFunction = (name: string): ScalarFunction | undefined =>
  datetimeFunctions.find((definition) => definition.name === name);

const UNIT_ALIASES = new Map(Object.entries({ yyyy: 'year', yy: 'year', mm: 'month', mon: 'month', dd: 'day' }));
const NANOS_IN = new Map(Object.entries({ millisecond: 1e6, microsecond: 1e3 }));

function truncatorFor(written: string, { context }: CallSite): ((time: Nanos) => Value) | undefined {
  const unit = UNIT_ALIASES.get(written.toLowerCase()) ?? written.toLowerCase();
  const step = NANOS_IN.get(unit);
  if (step) return (time) => timestampOf(secondsOf(time), nanosOf(time) - (nanosOf(time) % step));
  return hiveFunction(`floor_${unit}`)?.bind([{ type: TIMESTAMP }], context).call as
    | ((time: Nanos) => Value)
    | undefined;
}

function bindDateTrunc(site: CallSite): ScalarBinding {
  site.arity(2);
  site.expect(0, isText, 'the name of a unit');
  const { parameter } = timeArgument(site, 1);
  const truncator = rememberLast((unit: string) => truncatorFor(unit, site));
  const call = (unit: string, value: Nanos | string): Value => {
    const time = typeof value === 'string' ? parseSparkTimestamp(value) : value;
    return time === null ? null : (truncator(unit)?.(time) ?? null);
  };
  return { parameters: [STRING, parameter], result: TIMESTAMP, call };
}

function makeDate(year: number, month: number, day: number): Value {
  const exists =
    year >= 1 && year <= MAX_YEAR && month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);
  return exists ? daysFromCivil(year, month, day) : null;
}

function splitPart(text: string, delimiter: string, position: number): string {
  if (position === 0) fail('split_part counts from 1, or back from -1, so there is no part 0');
  const parts = delimiter === '' ? [text] : text.split(delimiter);
  return parts.at(position > 0 ? position - 1 : position) ?? '';
}

function implementExtractAll({ args }: CallSite): Omit<ScalarBinding, 'parameters'> {
  const compile = rememberLast((pattern: string) => ({
    regex: javaRegex(pattern, { global: true }),
    groups: groupCountOf(pattern),
  }));
  if (typeof args[1].constant === 'string') compile(args[1].constant);
  const call = (text: string, pattern: string, group = 1): Value => {
    const { regex, groups } = compile(pattern);
    return matchesOf(text, regex).map((match) =>
      group >= 0 && group <= groups
        ? markHalves(match[group] ?? '')
        : fail(`the pattern has no group ${group}: group 0 is the whole match`),
    );
  };
  return { result: arrayOf(STRING), call };
}

export const scalars: readonly ScalarFunction[] = [
  scalar('ifnull', {
    usage: 'ifnull(a, fallback)',
    doc: 'The same as `nvl`.',
    examples: [["ifnull(null, 'none')", 'none']],
    bind: boundByPlanner,
  }),
  scalar('nvl2', {
    usage: 'nvl2(a, present, absent)',
    doc: 'The second argument if a is not NULL, and otherwise the third.',
    examples: [["nvl2(null, 'some', 'none')", 'none']],
    bind: boundByPlanner,
  }),
  scalar('now', {
    usage: 'now()',
    doc: 'The same as `current_timestamp`.',
    examples: [['now() = current_timestamp', 'true']],
    bind(site: CallSite): ScalarBinding {
      site.arity(0);
      return (hiveFunction('current_timestamp') as ScalarFunction).bind([], site.context);
    },
  }),
  scalar('date_trunc', {
    usage: 'date_trunc(unit, time)',
    doc: 'The timestamp that starts the year, quarter, month, week, day, hour, minute, second, millisecond or microsecond of a time. Any other unit gives NULL.',
    examples: [["date_trunc('month', '2020-05-17 01:02:03')", '2020-05-01 00:00:00']],
    bind: bindDateTrunc,
  }),
  scalar('make_date', {
    usage: 'make_date(year, month, day)',
    doc: 'The date with these fields, or NULL if there is none.',
    examples: [['make_date(2020, 2, 29)', '2020-02-29']],
    signatures: [
      sig([COUNT, COUNT, COUNT], DATE, makeDate),
      sig([lenient(INT), lenient(INT), lenient(INT)], DATE, makeDate),
    ],
  }),
  scalar('split_part', {
    usage: 'split_part(str, delimiter, n)',
    doc: 'The nth piece of str between plain delimiters, counting from 1, or from the end if n is negative. Past the ends it is the empty string.',
    examples: [["split_part('a.b.c', '.', -1)", 'c']],
    signatures: [sig([PRINTED, PRINTED, COUNT], STRING, splitPart)],
  }),
  scalar('regexp_extract_all', {
    usage: 'regexp_extract_all(str, pattern [, group])',
    doc: 'A group, by default 1, of every match of a Java regular expression.',
    examples: [["regexp_extract_all('a1 b22', '[a-z]([0-9]+)')", '["1","22"]']],
    signatures: [sigWith([PRINTED, STRING, optional(COUNT)], implementExtractAll)],
  }),
];

/** The planner makes a COALESCE or a CASE of it, which computes only the argument that it needs. */
function boundByPlanner(site: CallSite): never {
  return site.refuse('can be called only by its own name');
}
