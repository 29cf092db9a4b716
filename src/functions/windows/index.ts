import { castFunction } from '../../casts';
import { type DataType, DOUBLE, INT, isInteger, typeName } from '../../types';
import type { Value } from '../../types/values';
import type { WindowBinding, WindowFunction, WindowPartition } from '../definition';
import { type CallSite, type Manual, window } from '../signature';
import { denseRankKernel, frameEdgeKernel, rankKernel, rowNumberKernel, shiftKernel } from './kernels';

type RowValues = (row: number) => Value;

/** An example that applies a call to three rows, of which two tie, and lists the results. */
function example(call: string, ...results: string[]): Manual['examples'] {
  const sql = `select ${call} over (order by x) as w from (select explode(array(5, 5, 7)) as x) t order by w`;
  return [[sql, results.join('\n')]];
}

function ranking(
  name: string,
  result: DataType,
  open: WindowBinding['open'],
  doc: string,
  shown: string[],
  vectorized?: WindowBinding['vectorized'],
): WindowFunction {
  return window(name, {
    usage: `${name}() OVER (...)`,
    doc,
    examples: example(`${name}()`, ...shown),
    bind: (site) => {
      site.arity(0);
      return { parameters: [], result, open, vectorized };
    },
  });
}

function denseRanks(partition: WindowPartition): RowValues {
  let rank = 0;
  return (row) => (partition.peersStart(row) === row ? ++rank : rank);
}

/** Where the rows do not divide evenly, the first buckets take one more. */
function buckets(size: number, count: number): RowValues {
  const small = Math.floor(size / count);
  const largeCount = size % count;
  return (row) => 1 + Math.floor(row < largeCount * (small + 1) ? row / (small + 1) : (row - largeCount) / small);
}

function bindShift(site: CallSite, direction: 1 | -1): WindowBinding {
  site.arity(1, 3);
  const { types } = site;
  const [result] = types;
  if (types.length > 1) site.expect(1, isInteger, 'an integer');
  const distance = types.length > 1 ? Number(site.constant(1) ?? -1) : 1;
  if (distance < 0) site.refuse('takes a number of rows that is 0 or more as argument 2');
  if (types.length > 2) site.expect(2, (type) => castFunction(type, result) !== undefined, typeName(result));
  return {
    parameters: types.map((type, index) => (index === 2 ? result : type)),
    result,
    open: (partition) => (row) => {
      const other = row + direction * distance;
      if (other >= 0 && other < partition.size) return partition.argument(0, other);
      return types.length > 2 ? partition.argument(2, row) : null;
    },
    vectorized: shiftKernel(direction * distance, types.length > 2),
  };
}

// Frames only move forward, so one pass over the partition serves every row's search for a value.

function firstValues(partition: WindowPartition, skipsNulls: boolean): RowValues {
  let first = 0;
  return (row) => {
    first = Math.max(first, partition.frameStart(row));
    const end = partition.frameEnd(row);
    while (skipsNulls && first < end && partition.argument(0, first) === null) first++;
    return first < end ? partition.argument(0, first) : null;
  };
}

function lastValues(partition: WindowPartition, skipsNulls: boolean): RowValues {
  let last = -1;
  let seen = 0;
  return (row) => {
    const start = partition.frameStart(row);
    for (const end = partition.frameEnd(row); seen < end; seen++) {
      if (!skipsNulls || partition.argument(0, seen) !== null) last = seen;
    }
    return last >= start ? partition.argument(0, last) : null;
  };
}

function bindFrameEdge(site: CallSite, edge: 'first' | 'last'): WindowBinding {
  site.arity(1, 2);
  const { types } = site;
  if (types.length > 1) site.expect(1, ({ kind }) => kind === 'boolean', 'a boolean');
  const skipsNulls = types.length > 1 && site.constant(1) === true;
  const open = edge === 'first' ? firstValues : lastValues;
  return {
    parameters: types,
    result: types[0],
    open: (partition) => open(partition, skipsNulls),
    vectorized: frameEdgeKernel(edge, skipsNulls),
  };
}

export const windowFunctions = [
  ranking(
    'row_number',
    INT,
    () => (row) => row + 1,
    'The number of the row in its partition, from 1.',
    ['1', '2', '3'],
    rowNumberKernel,
  ),
  ranking(
    'rank',
    INT,
    (partition) => (row) => partition.peersStart(row) + 1,
    'One more than the number of rows that sort before this one. Ties share a rank and leave a gap.',
    ['1', '1', '3'],
    rankKernel,
  ),
  ranking(
    'dense_rank',
    INT,
    denseRanks,
    'The rank of the row, with no gaps after ties.',
    ['1', '1', '2'],
    denseRankKernel,
  ),
  ranking(
    'percent_rank',
    DOUBLE,
    (partition) => (row) => partition.peersStart(row) / Math.max(partition.size - 1, 1),
    'The rank of the row on a scale from 0 to 1: (rank - 1) / (rows - 1).',
    ['0.0', '0.0', '1.0'],
  ),
  ranking(
    'cume_dist',
    DOUBLE,
    (partition) => (row) => partition.peersEnd(row) / partition.size,
    'The share of the rows that sort before this one or tie with it.',
    ['0.6666666666666666', '0.6666666666666666', '1.0'],
  ),
  window('ntile', {
    usage: 'ntile(n) OVER (...)',
    doc: 'Deals the rows, in order, into n buckets of nearly equal size, and gives the number of the bucket, from 1.',
    examples: example('ntile(2)', '1', '1', '2'),
    bind: (site) => {
      site.arity(1);
      const count = site.positiveConstant(0);
      return { parameters: site.types, result: INT, open: ({ size }) => buckets(size, count) };
    },
  }),
  window('lag', {
    usage: 'lag(x [, n [, default]]) OVER (...)',
    doc: 'x as it is n rows earlier, by default 1. Before the start of the partition it is the default, or NULL.',
    examples: example('lag(x, 1, 0)', '0', '5', '5'),
    bind: (site) => bindShift(site, -1),
  }),
  window('lead', {
    usage: 'lead(x [, n [, default]]) OVER (...)',
    doc: 'x as it is n rows later, by default 1. Past the end of the partition it is the default, or NULL.',
    examples: example('lead(x)', 'NULL', '5', '7'),
    bind: (site) => bindShift(site, 1),
  }),
  window('first_value', {
    usage: 'first_value(x [, skip_nulls]) OVER (...)',
    doc: "x in the first row of the frame or, if skip_nulls is true, the frame's first x that is not NULL.",
    examples: example('first_value(x)', '5', '5', '5'),
    bind: (site) => bindFrameEdge(site, 'first'),
  }),
  window('last_value', {
    usage: 'last_value(x [, skip_nulls]) OVER (...)',
    doc: "x in the last row of the frame or, if skip_nulls is true, the frame's last x that is not NULL.",
    examples: example('last_value(if(x < 7, x, null), true)', '5', '5', '5'),
    bind: (site) => bindFrameEdge(site, 'last'),
  }),
];
