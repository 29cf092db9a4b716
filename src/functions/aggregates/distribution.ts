import { castFunction } from '../../casts';
import { arrayOf, BIGINT, type DataType, DOUBLE, isInteger, isNumeric, structOf } from '../../types';
import { implicitlyConvertible } from '../../types/coercion';
import { comparatorFor } from '../../types/compare';
import type { Exact, Value } from '../../types/values';
import type { AggregateBinding, Fold } from '../definition';
import { aggregate, type CallSite } from '../signature';
import { addHistogram, addValue, type Bins, binsOf, emptyHistogram, type Histogram, quantile } from './histogram';
import { histogramAggregate } from './histogram-accumulator';
import { type FromRanks, rankAggregate } from './tally-accumulator';

const DEFAULT_BINS = 10_000;

/** The second argument of a percentile: one fraction or an array of them. The result has the same shape. */
interface Fractions {
  readonly type: DataType;
  map(percentile: (fraction: number) => number): Value;
}

function fractionsOf(site: CallSite, isValid: (fraction: number) => boolean, range: string): Fractions {
  const given = site.expect(
    1,
    // An empty `array()` is an array of strings.
    (type) => (type.kind === 'array' ? implicitlyConvertible(type.element, DOUBLE) : isNumeric(type)),
    'a fraction or an array of them',
  );
  const type = given.kind === 'array' ? arrayOf(DOUBLE) : DOUBLE;
  const constant = site.constant(1);
  if (constant === null) return { type, map: () => null };
  const value = castFunction(given, type)?.(constant as never) as number | number[];
  const wrong = [value].flat().find((fraction) => fraction === null || !isValid(fraction));
  if (wrong !== undefined) site.refuse(`takes fractions ${range}, not ${wrong}`);
  return { type, map: (percentile) => (Array.isArray(value) ? value.map(percentile) : percentile(value)) };
}

function exactPercentile(total: number, valueAt: (rank: number) => number, fraction: number): number {
  const position = (total - 1) * fraction;
  const [lower, higher] = [Math.floor(position), Math.ceil(position)];
  const [low, high] = [valueAt(lower), valueAt(higher)];
  return low === high ? low : (higher - position) * low + (position - lower) * high;
}

function valueAtRank(sorted: readonly (readonly [value: Exact, count: number])[], rank: number): number {
  let at = 0;
  for (let passed = sorted[0][1]; passed <= rank; passed += sorted[at][1]) at++;
  return Number(sorted[at][0]);
}

function bindPercentile(site: CallSite): AggregateBinding {
  site.arity(2);
  site.expect(0, isInteger, 'an integer (percentile_approx takes any number)');
  const fractions = fractionsOf(site, (fraction) => fraction >= 0 && fraction <= 1, 'from 0 to 1');
  const fromRanks: FromRanks = (total, valueAt) =>
    fractions.map((fraction) => exactPercentile(total, valueAt, fraction));
  const compare = comparatorFor(BIGINT);
  const tally = (counts: Map<Exact, number>, value: Exact, count: number): Map<Exact, number> =>
    counts.set(value, (counts.get(value) ?? 0) + count);
  const fold: Fold<Map<Exact, number>> = {
    start: () => new Map(),
    add: (counts, [value]) => (value === null ? counts : tally(counts, value as Exact, 1)),
    merge(counts, later) {
      for (const [value, count] of later) tally(counts, value, count);
      return counts;
    },
    finish(counts) {
      const sorted = [...counts].sort(([a], [b]) => compare(a, b));
      const total = sorted.reduce((sum, [, count]) => sum + count, 0);
      return total === 0 ? null : fromRanks(total, (rank) => valueAtRank(sorted, rank));
    },
  };
  return {
    parameters: site.types.with(0, BIGINT),
    result: fractions.type,
    fold,
    vectorized: rankAggregate(fractions.type, fromRanks),
  };
}

function histogramBinding(
  site: CallSite,
  capacity: number,
  result: DataType,
  finish: (bins: Bins) => Value,
): AggregateBinding {
  site.expect(0, (type) => isNumeric(type) || type.kind === 'timestamp', 'a number');
  const fold: Fold<Histogram> = {
    start: emptyHistogram,
    add(histogram, [value]) {
      if (value !== null) addValue(histogram, value as number, capacity);
      return histogram;
    },
    merge(histogram, later) {
      addHistogram(histogram, later, capacity);
      return histogram;
    },
    finish(histogram) {
      const bins = binsOf(histogram, capacity);
      return bins.centres.length === 0 ? null : finish(bins);
    },
  };
  // Which bins fuse depends on the order of the rows, and a query should give the same answer each time.
  return {
    parameters: site.types.with(0, DOUBLE),
    result,
    fold,
    ordered: true,
    vectorized: histogramAggregate(capacity, result, fold.finish),
  };
}

function bindApproximatePercentile(site: CallSite): AggregateBinding {
  site.arity(2, 3);
  const fractions = fractionsOf(site, (fraction) => fraction > 0 && fraction < 1, 'above 0 and below 1');
  const capacity = site.args.length > 2 ? site.positiveConstant(2) : DEFAULT_BINS;
  return histogramBinding(site, capacity, fractions.type, (bins) =>
    fractions.map((fraction) => quantile(bins, fraction)),
  );
}

function bindHistogram(site: CallSite): AggregateBinding {
  site.arity(2);
  const capacity = site.positiveConstant(1);
  if (capacity < 2) site.refuse('needs at least 2 bins');
  const bin = structOf(['x', 'y'].map((name) => ({ name, type: DOUBLE })));
  return histogramBinding(site, capacity, arrayOf(bin), ({ centres, heights }) =>
    centres.map((centre, at) => [centre, heights[at]]),
  );
}

const ROWS = '(select explode(array(1, 2, 4, 20)) as x) t';

export const distributionAggregates = [
  aggregate('percentile', {
    usage: 'percentile(n, p | array(p, ...))',
    doc: 'The exact percentile of integers at a constant fraction p from 0 to 1, interpolated between neighbours. An array of fractions gives an array.',
    examples: [[`select percentile(x, array(0.5, 1)) from ${ROWS}`, '[3.0,20.0]']],
    bind: bindPercentile,
  }),
  aggregate('percentile_approx', {
    usage: 'percentile_approx(x, p | array(p, ...) [, bins])',
    doc: 'A percentile of any numbers, estimated from a histogram of at most 10,000 bins, or as many as given.',
    examples: [[`select percentile_approx(x, 0.5) from ${ROWS}`, '2.0']],
    bind: bindApproximatePercentile,
  }),
  aggregate('histogram_numeric', {
    usage: 'histogram_numeric(x, bins)',
    doc: 'A histogram with uneven bins, as an array of their centres x and heights y.',
    examples: [
      [`select histogram_numeric(x, 3) from ${ROWS}`, '[{"x":1.5,"y":2.0},{"x":4.0,"y":1.0},{"x":20.0,"y":1.0}]'],
    ],
    bind: bindHistogram,
  }),
];
