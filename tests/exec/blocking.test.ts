// Each operator that keeps rows is held to a plain reference, on enough rows to use both threads and to spill.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folderOf } from '../formats/files';
import { engine, inAnyOrder } from './support';

const { rows, operators, session } = await engine({ memory: 2 ** 20 });

const maybe = (arbitrary) => fc.option(arbitrary, { freq: 20 });
const data = fc
  .sample(
    fc.record({
      k: maybe(fc.integer({ min: -40, max: 40 })),
      big: maybe(
        fc.oneof(
          fc.noBias(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })),
          fc.noBias(fc.bigInt({ min: 2n ** 53n - 999n, max: 2n ** 53n + 999n })),
        ),
      ),
      text: maybe(fc.string({ unit: fc.constantFrom('a', 'b', 'é', '\u0000', '\u0002'), maxLength: 24, size: 'max' })),
    }),
    { seed: 11, numRuns: 25_000 },
  )
  .map((row, id) => ({ id, ...row }));

const folder = folderOf({});
writeFileSync(
  join(folder, 'rows'),
  data
    .map(
      (row) =>
        `${Object.values(row)
          .map((cell) => cell ?? '\\N')
          .join('|')}\n`,
    )
    .join(''),
);
await session.run(`create external table t (id int, k int, big bigint, text string)
  row format delimited fields terminated by '|' location '${folder}'`);

const ascending = (a, b) => (a === b ? 0 : a === null || (b !== null && a < b) ? -1 : 1);
function groupsBy(keyOf) {
  const groups = new Map();
  for (const row of data) groups.has(keyOf(row)) ? groups.get(keyOf(row)).push(row) : groups.set(keyOf(row), [row]);
  return [...groups];
}

describe.each([
  ['in small pieces', { 'hivelet.piece.bytes': 4096 }],
  ['with spilling forced', { 'hivelet.piece.bytes': 16_384, 'hivelet.spill.force': true, 'hivelet.batch.rows': 500 }],
])('%s', (_, settings) => {
  test('rows keep the order of the file', async () => {
    const expected = data.filter(({ k }) => k > 30).map(({ id }) => [id]);
    expect(await rows('select id from t where k > 30', settings)).toEqual(expected);
    expect(await rows('select id from (select * from t) s where k > 30 limit 2000, 500', settings)).toEqual(
      expected.slice(2000, 2500),
    );
  });

  test('ORDER BY', async () => {
    const expected = data
      .toSorted((a, b) => ascending(b.text, a.text) || ascending(a.big, b.big) || a.id - b.id)
      .map(({ id }) => [id]);
    expect(await rows('select id from t order by text desc, big, id', settings)).toEqual(expected);
    expect(await rows('select id from t order by text desc, big, id limit 5, 30', settings)).toEqual(
      expected.slice(5, 35),
    );
  });

  test('GROUP BY', async () => {
    const total = (group) => group.reduce((sum, { id }) => sum + id, 0);
    const expected = groupsBy(({ text }) => text).map(([text, group]) => [
      text,
      group.length,
      total(group),
      group.length,
    ]);
    const sql = 'select text, count(*), sum(id), size(collect_set(id)) from t group by text';
    expect(inAnyOrder(await rows(sql, settings))).toEqual(inAnyOrder(expected));
  });

  test.each(['text', 'big', 'k'])('collect_list and collect_set of %s keep the order of the rows', async (name) => {
    const expected = groupsBy(({ id }) => id % 3000).map(([key, group]) => {
      const values = group.map((row) => row[name]).filter((value) => value !== null);
      return [key, values, [...new Set(values)]];
    });
    const sql = `select id % 3000 as key, collect_list(${name}), collect_set(${name}) from t group by id % 3000 order by key`;
    expect(await rows(sql, settings)).toEqual(expected);
  });

  test('arrays outlive their batch in a sort, a window and a join', async () => {
    const pieces = ({ text }) => text?.split('a') ?? null;
    const split = "(select id, split(text, 'a') as p from t)";
    const expected = data.map((row, id) => [id, pieces(row), id > 0 ? pieces(data[id - 1]) : null]);
    for (const sql of [
      `select id, p, lag(p) over (order by id) from ${split} s order by id`,
      `select a.id, a.p, b.p from ${split} a left join ${split} b on a.id = b.id + 1 order by a.id`,
    ])
      expect(await rows(sql, settings)).toEqual(expected);
  });

  test.each(['', 'outer'])('LATERAL VIEW %s', async (outer) => {
    const expected = data.flatMap(({ id, text }) => {
      if (text === null) return outer ? [[id, null, null, -1]] : [];
      return text.split('é').map((piece, place, { length }) => [id, place, piece, length]);
    });
    const sql = `select id, place, piece, size(p) from (select id, split(text, 'é') as p from t) s
      lateral view ${outer} posexplode(p) e as place, piece`;
    expect(await rows(sql, settings)).toEqual(expected);
  });

  test('DISTINCT aggregates', async () => {
    const kinds = (group, name) => new Set(group.map((row) => row[name]).filter((value) => value !== null)).size;
    const expected = groupsBy(({ k }) => k).map(([k, group]) => [
      k,
      kinds(group, 'big'),
      kinds(group, 'text'),
      group.length,
    ]);
    const sql = 'select k, count(distinct big), count(distinct text), count(*) from t group by k';
    expect(inAnyOrder(await rows(sql, settings))).toEqual(inAnyOrder(expected));
  });

  test('windows', async () => {
    const expected = groupsBy(({ k }) => k > 35).flatMap(([, group]) =>
      group.map(({ id }, at) => [
        id,
        at + 1,
        group.slice(Math.max(0, at - 20), at + 2).reduce((sum, row) => sum + row.id, 0),
        group.length,
      ]),
    );
    const sql = `select id, row_number() over w, sum(id) over (w rows between 20 preceding and 1 following),
      count(*) over (partition by coalesce(k, 0) > 35) from t window w as (partition by coalesce(k, 0) > 35 order by id)`;
    expect(inAnyOrder(await rows(sql, settings))).toEqual(inAnyOrder(expected));
  });

  test.each(['row_number', 'rank', 'dense_rank'])('the top rows by %s are those of a full ranking', async (ranking) => {
    const order = ranking === 'row_number' ? 'length(text) desc, id' : 'substr(text, 1, 3) desc';
    const ranked = `select id, ${ranking}() over (partition by k order by ${order}) as n from t`;
    const top = `select * from (${ranked}) r where n < 4`;
    const expected = (await rows(ranked, settings)).filter(([, n]) => n < 4);
    expect(inAnyOrder(await rows(top, settings))).toEqual(inAnyOrder(expected));
    expect((await rows(`explain ${top}`)).join()).toContain(`top 3 by ${ranking}`);
  });

  test.each([true, false])('a full join, with hive.auto.convert.join=%s', async (convert) => {
    const counts = groupsBy(({ big }) => big).map(([big, { length }]) => (big === null ? 2 * length : length ** 2));
    const sql = 'select count(*), count(a.text) = count(b.text) from t a full join t b on a.big = b.big';
    const expected = BigInt(counts.reduce((sum, count) => sum + count, 0));
    expect(await rows(sql, { ...settings, 'hive.auto.convert.join': convert })).toEqual([[expected, true]]);
  });
});

test('what does not fit the budget goes to disk, and is reported', async () => {
  const spillers = async (sql) =>
    (await operators(sql, { 'hivelet.batch.rows': 256 }))
      .filter(({ spilledBytes }) => spilledBytes > 0)
      .map(({ id }) => id.split('_')[0]);
  expect(await spillers('select * from t order by text')).toContain('RS');
  expect(await spillers('select * from t order by text limit 3')).toEqual([]);
  expect(await spillers('select distinct * from t')).toContain('GBY');
  expect(await spillers('select * from t a join t b on a.id = b.id')).toContain('MAPJOIN');
});

test('a join drops early the rows whose keys it does not hold', async () => {
  const sql = `select n from (select id, count(*) as n from t group by id) g join (select id from t where k = 1 and text = 'a') s on g.id = s.id`;
  const partial = (await operators(sql)).find(({ id }) => id.startsWith('GBY'));
  expect(partial.rows).toBeLessThan(data.length / 10);
});

test('a limit on a rank drops no row that another window function needs', async () => {
  const sql = `select k, size from (select k, row_number() over w as n, count(*) over (w rows between unbounded preceding
    and unbounded following) as size from t window w as (partition by k order by id)) r where n = 1`;
  const expected = groupsBy(({ k }) => k).map(([k, group]) => [k, group.length]);
  expect(inAnyOrder(await rows(sql))).toEqual(inAnyOrder(expected));
});

test('a frame that runs to the end of a long partition', async () => {
  const sql =
    'select id, sum(id) over (order by id rows between 1 following and unbounded following) from t order by id';
  const upTo = (id) => (id * (id + 1)) / 2;
  const expected = data.map(({ id }) => [id, BigInt(upTo(data.length - 1) - upTo(id)) || null]);
  expect((await rows(sql)).join(' ')).toBe(expected.join(' '));
});

test('a long text that a join repeats is sorted a few rows at a time', async () => {
  const sql = `select id, wide from (select id from t where id < 600) a
    cross join (select repeat('x', 100000 + id) as wide from t where id = 0) b order by id`;
  const sort = (await operators(sql)).find(({ id }) => id.startsWith('RS'));
  expect(sort.rows).toBe(600);
  expect(sort.peakBytes).toBeLessThan(30 * 2 ** 20);
});

test('a seeded rand is one sequence, however many threads there are', async () => {
  const sql = 'select id from t where rand(7) < 0.01';
  expect(await rows(sql, { 'hivelet.piece.bytes': 1024 })).toEqual(await rows(sql));
});
