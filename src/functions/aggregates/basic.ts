import { HiveletError } from '../../errors';
import type { Reservation } from '../../memory';
import {
  BIGINT,
  type DataType,
  type DecimalType,
  DOUBLE,
  decimal,
  isComplex,
  isInteger,
  isNumeric,
  isText,
  isUnion,
  MAX_PRECISION,
  someType,
} from '../../types';
import { comparatorFor } from '../../types/compare';
import { rescale, withinPrecision } from '../../types/decimal';
import { addExact, divideExact, wrapLong } from '../../types/exact';
import type { Exact, Value } from '../../types/values';
import { layoutOf } from '../../vectors';
import type { Accumulator, AggregateBinding, Fold } from '../definition';
import { aggregate, type CallSite } from '../signature';
import { type Extreme, NumberExtreme, TextExtreme } from './extremes';
import { StructExtreme } from './struct-extreme';
import { Averager, Counter, DoubleSummer, EXACT_SUM_STATE, ExactSummer } from './summers';

/** The type of an argument that is used as a number. Hive reads text and timestamps as DOUBLEs there. */
export function numberArgument(site: CallSite, index: number): DataType {
  return site.expect(index, (type) => isNumeric(type) || isText(type) || type.kind === 'timestamp', 'a number');
}

const addDoubles = (a: Exact, b: Exact): number => (a as number) + (b as number);

function totalFold(
  plus: (a: Exact, b: Exact) => Exact,
  finish: (sum: Exact, count: number) => Value,
): Fold<{ sum: Exact; count: number }> {
  return {
    start: () => ({ sum: 0, count: 0 }),
    add(state, args) {
      if (args[0] === null) return state;
      state.sum = plus(state.sum, args[0] as Exact);
      state.count++;
      return state;
    },
    merge: (state, later) => ({ sum: plus(state.sum, later.sum), count: state.count + later.count }),
    finish: ({ sum, count }) => (count === 0 ? null : finish(sum, count)),
  };
}

function exactSum(parameter: DataType, result: DataType, narrow: (sum: Exact) => Exact | null): AggregateBinding {
  return {
    parameters: [parameter],
    result,
    fold: totalFold(addExact, narrow),
    vectorized: { stateTypes: EXACT_SUM_STATE, create: (memory) => new ExactSummer(result, memory) },
  };
}

function bindSum(site: CallSite): AggregateBinding {
  site.arity(1);
  const type = numberArgument(site, 0);
  if (isInteger(type)) return exactSum(BIGINT, BIGINT, wrapLong);
  if (type.kind === 'decimal') {
    const precision = Math.min(type.precision + 10, MAX_PRECISION);
    return exactSum(type, decimal(precision, type.scale), (sum) => withinPrecision(sum, precision));
  }
  return {
    parameters: [DOUBLE],
    result: DOUBLE,
    fold: totalFold(addDoubles, (sum) => sum),
    vectorized: { stateTypes: [DOUBLE], create: (memory) => new DoubleSummer(memory) },
  };
}

/** It has four more decimals than its input, as far as 38 digits allow. */
function decimalAverage(type: DecimalType): AggregateBinding {
  const extra = Math.min(4, MAX_PRECISION - type.precision);
  const result = decimal(type.precision + extra, type.scale + extra);
  const divide = (sum: Exact, count: number): Exact =>
    divideExact(rescale(sum, type.scale, result.scale), count, 'half-up');
  return {
    parameters: [type],
    result,
    fold: totalFold(addExact, divide),
    vectorized: {
      stateTypes: [BIGINT, ...EXACT_SUM_STATE],
      create: (memory) => new Averager(new ExactSummer(type, memory), memory, { type: result, divide }),
    },
  };
}

export function averageOf(type: DataType): AggregateBinding {
  if (type.kind === 'decimal') return decimalAverage(type);
  const divide = (sum: Exact, count: number): number => (sum as number) / count;
  return {
    parameters: [DOUBLE],
    result: DOUBLE,
    fold: totalFold(addDoubles, divide),
    vectorized: {
      stateTypes: [BIGINT, DOUBLE],
      create: (memory) => new Averager(new DoubleSummer(memory), memory, { type: DOUBLE, divide }),
    },
  };
}

export function countBinding(parameters: readonly DataType[]): AggregateBinding {
  const fold: Fold<number> = {
    start: () => 0,
    add: (count, args) => (args.includes(null) ? count : count + 1),
    merge: (count, later) => count + later,
    finish: (count) => count,
  };
  return {
    parameters,
    result: BIGINT,
    fold,
    vectorized: { stateTypes: [BIGINT], create: (memory) => new Counter(memory) },
  };
}

const holdsMap = (type: DataType): boolean => someType(type, ({ kind }) => kind === 'map');

function bindExtreme(site: CallSite, direction: Extreme): AggregateBinding {
  site.arity(1);
  const type = site.expect(0, (given) => !holdsMap(given), 'a value with no map in it');
  // A NULL inside an array or a struct loses, whichever end is wanted.
  const compare = comparatorFor(type, direction > 0 ? 'first' : 'last');
  const better = (held: Value, value: Value): Value =>
    held === null || (value !== null && direction * compare(value, held) > 0) ? value : held;
  const fold: Fold<Value> = {
    start: () => null,
    add: (held, [value]) => better(held, value),
    merge: better,
    finish: (held) => held,
  };
  const binding = { parameters: [type], result: type, fold };
  const Kept = extremeAccumulatorFor(type);
  if (!Kept) return binding;
  return { ...binding, vectorized: { stateTypes: [type], create: (memory) => new Kept(type, direction, memory) } };
}

function extremeAccumulatorFor(
  type: DataType,
): (new (type: DataType, direction: Extreme, memory: Reservation) => Accumulator) | undefined {
  if (!isComplex(type)) return layoutOf(type) === 'text' ? TextExtreme : NumberExtreme;
  const isFlat = type.kind === 'struct' && !isUnion(type) && !type.fields.some((field) => isComplex(field.type));
  return isFlat ? StructExtreme : undefined;
}

function appendOnly(held: readonly Value[], values: readonly Value[]): Value[] {
  if (held.length + values.length <= 1) return [...held, ...values];
  throw new HiveletError('data', 'a subquery that is used as a value gave more than one row', {
    hint: 'aggregate its rows, add LIMIT 1, or compare with IN',
  });
}

const singleValue: Fold<Value[]> = {
  start: () => [],
  add: appendOnly,
  merge: appendOnly,
  finish: ([value = null]) => value,
};

export const basicAggregates = [
  aggregate('count', {
    usage: 'count(*), count([DISTINCT] x, ...)',
    doc: 'The number of rows, or of those in which no argument is NULL.',
    examples: [['select count(*), count(x) from (select explode(array(4, null, 4)) as x) t', '3\t2']],
    bind: ({ types }) => countBinding(types),
  }),
  aggregate('sum', {
    usage: 'sum([DISTINCT] x)',
    doc: 'The total of the values that are not NULL. Integers give a BIGINT, which wraps around; a DECIMAL gains ten digits.',
    examples: [['select sum(x) from (select explode(array(1, 2, 4)) as x) t', '7']],
    bind: bindSum,
  }),
  aggregate('avg', {
    usage: 'avg([DISTINCT] x)',
    doc: 'The mean of the values that are not NULL. A DECIMAL gains four decimals; any other number gives a DOUBLE.',
    examples: [['select avg(x) from (select explode(array(1, 2, null)) as x) t', '1.5']],
    bind: (site) => {
      site.arity(1);
      return averageOf(numberArgument(site, 0));
    },
  }),
  aggregate('min', {
    usage: 'min(x)',
    doc: 'The least value that is not NULL.',
    examples: [["select min(x) from (select explode(array('wax', 'bee')) as x) t", 'bee']],
    bind: (site) => bindExtreme(site, -1),
  }),
  aggregate('max', {
    usage: 'max(x)',
    doc: 'The greatest value that is not NULL.',
    examples: [['select max(x) from (select explode(array(3, 8, 5)) as x) t', '8']],
    bind: (site) => bindExtreme(site, 1),
  }),
  aggregate('single_value', {
    usage: 'single_value(x)',
    bind: (site) => {
      site.arity(1);
      return { parameters: site.types, result: site.types[0], fold: singleValue };
    },
  }),
];
