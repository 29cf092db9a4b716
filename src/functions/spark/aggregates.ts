import { BIGINT, BOOLEAN, DOUBLE, isNumeric, isText } from '../../types';
import { comparatorFor } from '../../types/compare';
import type { Value } from '../../types/values';
import { collectingAggregates } from '../aggregates/collect';
import type { AggregateBinding, AggregateFunction, Fold } from '../definition';
import { aggregate, type CallSite, matchParameters } from '../signature';
import { identityFor } from './arguments';

/** A state that holds the arguments of one row, or of none yet. `replaces` says whether another row is to be held instead. */
function oneRow(replaces: (row: readonly Value[], held: readonly Value[] | null) => boolean): Fold<Value[] | null> {
  const offer = (held: Value[] | null, row: readonly Value[] | null): Value[] | null =>
    row !== null && replaces(row, held) ? [...row] : held;
  return { start: () => null, add: offer, merge: offer, finish: (held) => held?.[0] ?? null };
}

function bindBy(site: CallSite, direction: 1 | -1): AggregateBinding {
  site.arity(2);
  const compare = comparatorFor(site.expect(1, ({ kind }) => kind !== 'map', 'a value that has an order'));
  const fold = oneRow(([, key], held) => key !== null && (held === null || direction * compare(key, held[1]) >= 0));
  return { parameters: site.types, result: site.types[0], fold };
}

function bindAnyValue(site: CallSite): AggregateBinding {
  site.arity(1, 2);
  if (site.args.length > 1) site.expect(1, ({ kind }) => kind === 'boolean', 'a boolean');
  const skipsNulls = site.args.length > 1 && site.constant(1) === true;
  const fold = oneRow(([value], held) => held === null && !(skipsNulls && value === null));
  return { parameters: site.types, result: site.types[0], fold };
}

function bindCountIf(site: CallSite): AggregateBinding {
  const fold: Fold<number> = {
    start: () => 0,
    add: (count, [condition]) => (condition ? count + 1 : count),
    merge: (count, later) => count + later,
    finish: (count) => count,
  };
  return { parameters: matchParameters(site, [BOOLEAN]), result: BIGINT, fold };
}

function middleOf(counts: ReadonlyMap<number, number>): Value {
  const values = Float64Array.from(counts.keys()).sort();
  const last = values.reduce((sum, value) => sum + (counts.get(value) as number), 0) - 1;
  const valueAt = (rank: number): number => {
    let passed = 0;
    return values.find((value) => {
      passed += counts.get(value) as number;
      return passed > rank;
    }) as number;
  };
  return last < 0 ? null : valueAt(Math.floor(last / 2)) / 2 + valueAt(Math.ceil(last / 2)) / 2;
}

function bindMedian(site: CallSite): AggregateBinding {
  site.arity(1);
  site.expect(0, (type) => isNumeric(type) || isText(type), 'a number');
  const tally = (counts: Map<number, number>, value: number, count: number): Map<number, number> =>
    counts.set(value, (counts.get(value) ?? 0) + count);
  const fold: Fold<Map<number, number>> = {
    start: () => new Map(),
    add: (counts, [value]) => (value === null ? counts : tally(counts, value as number, 1)),
    merge(counts, later) {
      for (const [value, count] of later) tally(counts, value, count);
      return counts;
    },
    finish: middleOf,
  };
  return { parameters: [DOUBLE], result: DOUBLE, fold };
}

function bindDistinctCount(site: CallSite): AggregateBinding {
  site.arity(1, 2);
  if (site.args.length > 1) site.expect(1, isNumeric, 'a fraction');
  const identityOf = identityFor(site.types[0]);
  const fold: Fold<Set<Value>> = {
    start: () => new Set(),
    add: (seen, [value]) => (value === null ? seen : seen.add(identityOf(value))),
    merge(seen, later) {
      for (const identity of later) seen.add(identity);
      return seen;
    },
    finish: (seen) => seen.size,
  };
  return { parameters: site.types, result: BIGINT, fold };
}

const [collectList] = collectingAggregates;
const ROWS = "(values ('a', 4), ('b', 9), ('c', 1), ('d', 4)) t (name, n)";

export const aggregates: readonly AggregateFunction[] = [
  aggregate('max_by', {
    usage: 'max_by(x, key)',
    doc: 'The x of a row with the greatest key. Rows with a NULL key are left out.',
    examples: [[`select max_by(name, n) from ${ROWS}`, 'b']],
    bind: (site) => bindBy(site, 1),
  }),
  aggregate('min_by', {
    usage: 'min_by(x, key)',
    doc: 'The x of a row with the least key. Rows with a NULL key are left out.',
    examples: [[`select min_by(name, n) from ${ROWS}`, 'c']],
    bind: (site) => bindBy(site, -1),
  }),
  aggregate('any_value', {
    usage: 'any_value(x [, skip_nulls])',
    doc: 'The x of some row of the group. It may be NULL, unless the second argument is TRUE.',
    examples: [[`select any_value(name) from ${ROWS} where n = 9`, 'b']],
    bind: bindAnyValue,
  }),
  aggregate('count_if', {
    usage: 'count_if(condition)',
    doc: 'The number of rows in which the condition is TRUE.',
    examples: [[`select count_if(n > 1) from ${ROWS}`, '3']],
    bind: bindCountIf,
  }),
  aggregate('median', {
    usage: 'median(x)',
    doc: 'The middle one of the numbers, or the mean of the middle two, as a DOUBLE.',
    examples: [[`select median(n) from ${ROWS}`, '4.0']],
    bind: bindMedian,
  }),
  aggregate('approx_count_distinct', {
    usage: 'approx_count_distinct(x [, error])',
    doc: 'The number of different values. Spark estimates it, and hivelet counts exactly.',
    examples: [[`select approx_count_distinct(n) from ${ROWS}`, '3']],
    bind: bindDistinctCount,
  }),
  aggregate('array_agg', {
    usage: 'array_agg(x)',
    doc: 'The same as `collect_list`.',
    examples: [[`select array_agg(n) from ${ROWS}`, '[4,9,1,4]']],
    bind(site: CallSite): AggregateBinding {
      site.arity(1);
      return collectList.bind(site.args, site.context);
    },
  }),
];
