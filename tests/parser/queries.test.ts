import { expect, test } from 'vitest';
import { query, statement } from './support';

test('the clauses of a select', () => {
  const text = `select /*+ MAPJOIN(u, v) */ distinct t.*, a Total, f(b) as (k, v) from db.t where c group by d having e
    window w as (order by f) order by g desc nulls first limit 5 offset 2;`;
  expect(query(text)).toMatchObject({
    hints: [{ name: 'mapjoin', args: ['u', 'v'] }],
    distinct: true,
    items: [{ expression: { kind: 'star', table: 't' } }, { aliases: ['Total'] }, { aliases: ['k', 'v'] }],
    from: { kind: 'table', name: 'db.t' },
    where: 'c',
    groupBy: { keys: ['d'] },
    having: 'e',
    windows: [{ name: 'w' }],
    orderBy: [{ expression: 'g', descending: true, nulls: 'first' }],
    limit: { count: 5, offset: 2 },
  });
});

test.each([
  ['from t select a where b', 'select a from t where b'],
  ['select a from t limit 2, 5', 'select a from t limit 5 offset 2'],
  ['(select a from t) order by a', 'select a from t order by a'],
  ['select 1 from t group by rollup (a, b)', 'select 1 from t group by a, b with rollup'],
  ['select 1 from t distribute by (a, b) sort by (a, b)', 'select 1 from t distribute by a, b sort by a, b'],
  ["from t map a using 'cat'", "select transform (a) using 'cat' from t"],
  ['select 1 minus select 2', 'select 1 except distinct select 2'],
])('%s is %s', (text, same) => expect(query(text)).toEqual(query(same)));

test('words that start a clause are not taken for aliases, but can name columns', () => {
  expect(query('select sort, cluster sort from t sort by limit limit 1')).toMatchObject({
    items: [{ expression: 'sort', aliases: [] }, { aliases: ['sort'] }],
    sortBy: [{ expression: 'limit' }],
    limit: { count: 1 },
  });
});

test('parentheses around one key are part of its expression', () => {
  expect(query('select 1 from t group by (a + b) * c, d').groupBy.keys).toMatchObject([{ operator: '*' }, 'd']);
});

test('grouping sets', () => {
  const { grouping } = query('select 1 from t group by a, b grouping sets ((a, b), a, (), (a) + b)').groupBy;
  expect(grouping.sets).toMatchObject([['a', 'b'], ['a'], [], [{ operator: '+' }]]);
});

test('joins nest to the left', () => {
  expect(
    query("select 1 from a, 'b.csv' b left semi join c on x full outer join (d cross join e) using (k)").from,
  ).toMatchObject({
    type: 'full',
    using: ['k'],
    left: { type: 'semi', on: 'x', left: { type: 'cross', right: { kind: 'file', path: 'b.csv', alias: 'b' } } },
    right: { type: 'cross' },
  });
});

test('a subquery in FROM is told from a join in parentheses', () => {
  expect(query('select 1 from ((select 1) a join b)').from.kind).toBe('join');
  expect(query('select 1 from ((select 1) union (select 2)) a').from.kind).toBe('subquery');
  expect(query('select 1 from (values (1, 2)) v (a, b)').from).toMatchObject({
    query: { kind: 'values' },
    columns: ['a', 'b'],
  });
});

test('lateral views', () => {
  expect(query('select 1 from t lateral view f(a) x lateral view outer g(b) y as k, v').from).toMatchObject({
    input: { input: { name: 't' }, view: { outer: false, alias: 'x', columns: [] } },
    view: { outer: true, columns: ['k', 'v'] },
  });
});

test.each([
  ['bucket 1 out of 4 on a', { kind: 'bucket', bucket: 1, outOf: 4, on: ['a'] }],
  ['0.5 percent', { kind: 'percent', amount: 0.5 }],
  ['3 rows', { kind: 'rows', amount: 3 }],
  ['2K', { kind: 'bytes', amount: 2048 }],
])('tablesample (%s)', (text, sample) =>
  expect(query(`select 1 from t tablesample (${text}) s`).from.sample).toEqual(sample),
);

test('a run of one set operator is one node, and the last ORDER BY is for the whole', () => {
  expect(query('select 1 union all (select 2 limit 1) union all select 3 intersect select 4 order by 1')).toMatchObject(
    {
      operator: 'intersect',
      orderBy: [{}],
      inputs: [{ operator: 'union', all: true, inputs: [{}, { limit: { count: 1 } }, {}] }, { orderBy: [] }],
    },
  );
});

test('a second ordering does not replace the first', () => {
  expect(query('(select a from t limit 3) order by a')).toMatchObject({
    orderBy: [{}],
    from: { query: { limit: { count: 3 } } },
  });
});

test('transform', () => {
  const text = `select transform (a, *) row format delimited fields terminated by ',' using 'cat' as b int, c
    row format serde 'S' with serdeproperties ('k' = 'v') recordreader 'R' from t`;
  expect(query(text).transform).toEqual({
    command: 'cat',
    inputFormat: { kind: 'delimited', fields: ',' },
    columns: [{ name: 'b', type: { kind: 'int' } }, 'c'],
    outputFormat: { kind: 'serde', className: 'S', properties: [['k', 'v']] },
    recordReader: 'R',
  });
});

test('a multi-insert', () => {
  const text = `with c as (select 1) from c
    insert overwrite table a partition (p = -1, q) if not exists select x order by x limit 1
    insert into b (y) select y lateral view f(x) v where y
    insert overwrite local directory 'out' stored as PARQUET select z`;
  expect(statement(text)).toMatchObject({
    ctes: [{ name: 'c' }],
    from: { name: 'c' },
    branches: [
      {
        target: { overwrite: true, ifNotExists: true, partition: [{ value: '-1' }, { column: 'q' }] },
        query: { limit: { count: 1 } },
      },
      { target: { overwrite: false, columns: ['y'] }, query: { lateralViews: [{}], where: 'y' } },
      { target: { kind: 'directory', local: true, storedAs: { name: 'parquet' } } },
    ],
  });
});

test('a list of columns is told from a query in parentheses', () => {
  expect(statement('insert into t (select 1)').branches[0].target.columns).toBeUndefined();
  expect(statement('insert into t (a) values (1), (2)').branches[0].query.rows).toHaveLength(2);
});
