import fc from 'fast-check';
import { expect, test } from 'vitest';
import { engine } from './support';

const { rows } = await engine({ threads: 1 });

const NINES = '9'.repeat(38);
const orNull = (values) => fc.option(values, { nil: 'null', freq: 3 });
const row = fc.tuple(
  fc.nat(3),
  orNull(fc.integer({ min: -9, max: 9 })),
  orNull(fc.integer().map((n) => n / 7)),
  orNull(fc.constantFrom(NINES, `-${NINES}`, '1', '-20').map((digits) => `'${digits}'`)),
  orNull(fc.constantFrom("''", "'wax'", "'bee'")),
);
// A partition has six rows, which is too many for the kernels when a batch has one.
const table = fc
  .sample(row, { seed: 1, numRuns: 60 })
  .map(
    ([o, i, d, w, s], id) => `${id}, ${id % 10}, ${o}, ${i}, cast(${d} as double), cast(${w} as decimal(38,0)), ${s}`,
  );
const source = `(select stack(${table.length}, ${table}) as (id, p, o, i, d, w, s)) t`;

async function expectSameByRows(calls, window) {
  const sql = `select id, ${calls.map((call, n) => `${call} over (${window}) as c${n}`)} from ${source} order by id`;
  const byRows = await rows(sql, { 'hivelet.batch.rows': 1 });
  expect(byRows.length).toBe(table.length);
  for (const size of [4, 1000]) expect(await rows(sql, { 'hivelet.batch.rows': size })).toEqual(byRows);
}

test('ranks and shifts are the same by kernels as by rows', async () => {
  const shifts = ['lag(s)', 'lead(d, 2)', 'lag(i, 0)', 'lag(i, 2, o)', "lead(s, 99, 'x')", 'lag(array(i))'];
  await expectSameByRows(['row_number()', ...shifts], 'partition by p order by o, id');
  await expectSameByRows(['rank()', 'dense_rank()'], 'partition by p order by o');
});

test.each([
  'rows between unbounded preceding and unbounded following',
  'rows between unbounded preceding and current row',
  'rows between unbounded preceding and 2 following',
  'rows between 2 preceding and 1 following',
  'rows between 3 preceding and 2 preceding',
  'rows between 1 following and 2 following',
  'range between unbounded preceding and current row',
  'range between current row and unbounded following',
])('%s is the same by kernels as by rows', async (frame) => {
  const totals = ['sum', 'avg', 'min', 'max'].flatMap((name) => ['i', 'd', 'w'].map((x) => `${name}(${x})`));
  const edges = ['first_value(s)', 'last_value(i)', 'first_value(d, true)', 'last_value(s, true)'];
  const others = ['count(*)', 'count(s)', 'max(s)', 'stddev(d)'];
  await expectSameByRows([...totals, ...edges, ...others], `partition by p order by o ${frame}`);
});

test.each(['', 'desc', ', i'])(
  'a RANGE of times has the rows of a whole second, when ordered by time %s',
  async (rest) => {
    const time = 'cast((o - 1) * 0.4 as timestamp)';
    await expectSameByRows(['rank()', 'sum(i)', 'last_value(id)'], `partition by p order by ${time} ${rest}`);
  },
);
