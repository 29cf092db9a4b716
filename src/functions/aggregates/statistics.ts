import { DOUBLE } from '../../types';
import type { AggregateBinding, AggregateFunction, Fold } from '../definition';
import { aggregate, type CallSite, type Manual } from '../signature';
import { averageOf, countBinding, numberArgument } from './basic';
import { type Spread, spreadAggregate } from './spread-accumulator';

// The updates are Hive's own, operation for operation, since another order would round the last digit differently.

function spreadFold(finish: (spread: Spread) => number): Fold<Spread> {
  return {
    start: () => ({ count: 0, sum: 0, squares: 0 }),
    add(state, [value]) {
      if (typeof value !== 'number') return state;
      const count = ++state.count;
      state.sum += value;
      const excess = count * value - state.sum;
      if (count > 1) state.squares += (excess * excess) / (count * (count - 1));
      return state;
    },
    merge(state, later) {
      const [n, m] = [state.count, later.count];
      if (n === 0 || m === 0) return n === 0 ? { ...later } : state;
      const excess = (m / n) * state.sum - later.sum;
      const squares = state.squares + (later.squares + (n / m / (n + m)) * excess * excess);
      return { count: n + m, sum: state.sum + later.sum, squares };
    },
    finish: (state) => (state.count === 0 ? null : finish(state)),
  };
}

/** Of pairs: the means, and the sums of products of distances from them. */
interface Moments {
  count: number;
  meanX: number;
  meanY: number;
  xx: number;
  yy: number;
  xy: number;
}

/** The arguments are y and then x. */
function momentsFold(finish: (moments: Moments) => number | null): Fold<Moments> {
  return {
    start: () => ({ count: 0, meanX: 0, meanY: 0, xx: 0, yy: 0, xy: 0 }),
    add(state, [y, x]) {
      if (typeof x !== 'number' || typeof y !== 'number') return state;
      const deltaX = x - state.meanX;
      const deltaY = y - state.meanY;
      state.count++;
      state.meanX += deltaX / state.count;
      state.meanY += deltaY / state.count;
      state.xx += deltaX * (x - state.meanX);
      state.yy += deltaY * (y - state.meanY);
      state.xy += deltaX * (y - state.meanY);
      return state;
    },
    merge(state, later) {
      const [n, m] = [state.count, later.count];
      if (n === 0 || m === 0) return n === 0 ? { ...later } : state;
      const count = n + m;
      const deltaX = state.meanX - later.meanX;
      const deltaY = state.meanY - later.meanY;
      return {
        count,
        meanX: (state.meanX * n + later.meanX * m) / count,
        meanY: (state.meanY * n + later.meanY * m) / count,
        xx: state.xx + (later.xx + (deltaX * deltaX * n * m) / count),
        yy: state.yy + (later.yy + (deltaY * deltaY * n * m) / count),
        xy: state.xy + (later.xy + deltaX * deltaY * ((n * m) / count)),
      };
    },
    finish: (state) => (state.count === 0 ? null : finish(state)),
  };
}

const sumOfSquares = ({ squares }: Spread): number => squares;
const populationVariance = ({ count, squares }: Spread): number => squares / count;
/** Hive 2.3 gives 0 for a single row, where the SQL standard has NULL. */
const sampleVariance = ({ count, squares }: Spread): number => (count === 1 ? 0 : squares / (count - 1));

const ofDoubles = (arity: number, fold: Fold): AggregateBinding => ({
  parameters: Array(arity).fill(DOUBLE),
  result: DOUBLE,
  fold,
});
const ofSpread = (finish: (spread: Spread) => number): AggregateBinding => ({
  ...ofDoubles(1, spreadFold(finish)),
  vectorized: spreadAggregate(finish),
});
const ofMoments = (finish: (moments: Moments) => number | null): AggregateBinding => ofDoubles(2, momentsFold(finish));

/** Covariance names its arguments the other way round. */
function swapped({ fold, ...binding }: AggregateBinding): AggregateBinding {
  return { ...binding, fold: { ...fold, add: (state, [x, y]) => fold.add(state, [y, x]) } };
}

/** Applies an aggregate of one argument to one side of the pairs that are whole. */
function ofSide(site: CallSite, side: 0 | 1, { parameters: [type], result, fold }: AggregateBinding): AggregateBinding {
  return {
    parameters: site.types.with(side, type),
    result,
    fold: { ...fold, add: (state, args) => (args.includes(null) ? state : fold.add(state, [args[side]])) },
  };
}

interface Statistic extends Pick<Manual, 'aliases'> {
  readonly doc: string;
  /** What it gives for the example's rows. */
  readonly shown: string;
  readonly bind: (site: CallSite) => AggregateBinding;
}

function statistic(name: string, args: readonly string[], { shown, bind, ...manual }: Statistic): AggregateFunction {
  const usage = `${name}(${args.join(', ')})`;
  const rows = args.length === 1 ? 'explode(array(1, 3)) as x' : 'stack(2, 1, 3, 3, 7) as (x, y)';
  return aggregate(name, {
    ...manual,
    usage,
    examples: [[`select ${usage} from (select ${rows}) t`, shown]],
    bind: (site) => {
      site.arity(args.length);
      for (const index of args.keys()) numberArgument(site, index);
      return bind(site);
    },
  });
}

export const statisticalAggregates = [
  statistic('variance', ['x'], {
    aliases: ['var_pop'],
    doc: 'The variance of a population.',
    shown: '1.0',
    bind: () => ofSpread(populationVariance),
  }),
  statistic('var_samp', ['x'], {
    doc: 'The variance of a sample. That of one value is 0.',
    shown: '2.0',
    bind: () => ofSpread(sampleVariance),
  }),
  statistic('stddev', ['x'], {
    aliases: ['std', 'stddev_pop'],
    doc: 'The standard deviation of a population.',
    shown: '1.0',
    bind: () => ofSpread((spread) => Math.sqrt(populationVariance(spread))),
  }),
  statistic('stddev_samp', ['x'], {
    doc: 'The standard deviation of a sample. That of one value is 0.',
    shown: '1.4142135623730951',
    bind: () => ofSpread((spread) => Math.sqrt(sampleVariance(spread))),
  }),
  statistic('covar_pop', ['x', 'y'], {
    doc: 'The covariance of a population of pairs. Like the other functions of pairs, it skips those with a NULL.',
    shown: '2.0',
    bind: () => swapped(ofMoments(({ count, xy }) => xy / count)),
  }),
  statistic('covar_samp', ['x', 'y'], {
    doc: 'The covariance of a sample of pairs.',
    shown: '4.0',
    bind: () => swapped(ofMoments(({ count, xy }) => (count === 1 ? null : xy / (count - 1)))),
  }),
  statistic('corr', ['y', 'x'], {
    doc: "Pearson's coefficient of correlation. It is NULL if either side never varies.",
    shown: '0.9999999999999999',
    bind: () => ofMoments(({ xx, yy, xy }) => (xx === 0 || yy === 0 ? null : xy / Math.sqrt(xx) / Math.sqrt(yy))),
  }),
  statistic('regr_slope', ['y', 'x'], {
    doc: 'The slope of the line that fits y to x by least squares.',
    shown: '2.0',
    bind: () => ofMoments(({ xx, xy }) => (xx === 0 ? null : xy / xx)),
  }),
  statistic('regr_intercept', ['y', 'x'], {
    doc: 'The y at which the line that fits y to x by least squares crosses x = 0.',
    shown: '1.0',
    bind: () => ofMoments(({ meanX, meanY, xx, xy }) => (xx === 0 ? null : meanY - (xy / xx) * meanX)),
  }),
  statistic('regr_r2', ['y', 'x'], {
    doc: 'The share of the variance of y that a line through the pairs explains.',
    shown: '1.0',
    bind: () => ofMoments(({ xx, yy, xy }) => (xx === 0 ? null : yy === 0 ? 1 : (xy * xy) / xx / yy)),
  }),
  statistic('regr_count', ['y', 'x'], {
    doc: 'The number of pairs with no NULL.',
    shown: '2',
    bind: ({ types }) => countBinding(types),
  }),
  statistic('regr_avgx', ['y', 'x'], {
    doc: 'The mean of x over the pairs with no NULL.',
    shown: '2.0',
    bind: (site) => ofSide(site, 1, averageOf(site.types[1])),
  }),
  statistic('regr_avgy', ['y', 'x'], {
    doc: 'The mean of y over the pairs with no NULL.',
    shown: '5.0',
    bind: (site) => ofSide(site, 0, averageOf(site.types[0])),
  }),
  statistic('regr_sxx', ['y', 'x'], {
    doc: 'The sum of the squared distances of x from its mean.',
    shown: '2.0',
    bind: (site) => ofSide(site, 1, ofSpread(sumOfSquares)),
  }),
  statistic('regr_syy', ['y', 'x'], {
    doc: 'The sum of the squared distances of y from its mean.',
    shown: '8.0',
    bind: (site) => ofSide(site, 0, ofSpread(sumOfSquares)),
  }),
  statistic('regr_sxy', ['y', 'x'], {
    doc: 'The sum of the products of the distances of x and y from their means.',
    shown: '4.0',
    bind: () => ofMoments(({ xy }) => xy),
  }),
];
