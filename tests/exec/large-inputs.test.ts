// These plans and operators are chosen only for large tables, and must give the rows of the plain ones.
import { expect, test } from 'vitest';
import { folderOf } from '../formats/files';
import { engine, inAnyOrder } from './support';

const { rows, session, operators } = await engine({ memory: 512 * 2 ** 20 });

const ROWS = 150_000;
const facts = Array.from(
  { length: ROWS },
  (_, id) => `${id},${id % 997},${id % 11 ? id % 7 : ''},${'x'.repeat(110)}\n`,
);
const folder = folderOf({ rows: facts.join('') });
await session.run(`create external table facts (id bigint, shop int, n int, padding string)
  row format delimited fields terminated by ',' location '${folder}'`);

const SMALL_PIECES = { 'hivelet.piece.bytes': 100_000 };

test('a text table that is read several times is scanned once', async () => {
  const sql = `select 1, sum(id) from facts where n = 1 union all select 2, max(shop) from facts where n = 2
    union all select 3, count(*) from facts where shop = 5`;
  const scans = async (settings) => (await operators(sql, settings)).filter(({ id }) => id.startsWith('TS_'));
  expect(await scans({})).toHaveLength(1);
  expect(await scans({ 'hivelet.optimize': false })).toHaveLength(3);
  expect(await rows(sql)).toEqual(await rows(sql, { 'hivelet.optimize': false }));
});

test('partitions that share a location do not share a scan', async () => {
  await session.run(`create external table twins (line string) partitioned by (day int);
    alter table twins add partition (day = 1) location '${folder}' partition (day = 2) location '${folder}'`);
  const found = await rows(
    'select max(day) from twins where day = 1 union all select max(day) from twins where day = 2',
  );
  expect(found.flat().sort()).toEqual([1, 2]);
});

test('a histogram under grouping sets takes its rows in order', async () => {
  const sql = 'select n, percentile_approx(id, 0.3) from facts group by n with rollup order by grouping__id, n';
  expect(await rows(sql)).toEqual(await rows(sql, { 'hivelet.optimize': false }));
});

test.each([false, true])('rows are dealt out before grouping sets copy them (spilling: %s)', async (spills) => {
  const sql = `select n, shop % 3, count(*), count(distinct if(id % 13 = 0, null, id div 2)), sum(shop)
    from facts group by cube (n, shop % 3) order by grouping__id, 1, 2`;
  const copiesDealtRows = async (settings) =>
    (await operators(sql, settings)).some(({ id, parents }) => id.startsWith('UDTF') && parents[0].startsWith('RS'));
  expect([await copiesDealtRows({}), await copiesDealtRows({ 'hivelet.optimize': false })]).toEqual([true, false]);
  expect(await rows(sql, { ...SMALL_PIECES, 'hivelet.spill.force': spills })).toEqual(
    await rows(sql, { 'hivelet.optimize': false }),
  );
});

test.each([
  ["octet_length(if(p % 2 = 0, s, 'a'))", 10_000 * 1_000_001],
  ["size(if(p % 2 = 0, a, array('z')))", 10_000 * 20_001],
  ['size(coalesce(if(p % 2 = 0, a, null), a))', 20_000 * 20_000],
  ["octet_length(if(p % 2 = 0, t, named_struct('s', '')).s)", 10_000 * 1_000_000],
  ['octet_length(array(s)[p % 2])', 10_000 * 1_000_000],
])('a long value that a lateral view repeats is copied once by %s', async (expr, total) => {
  const sql = `select sum(${expr}) from (
      select repeat('x', id) as s, split(space(id div 50 - 1), ' ') as a, named_struct('s', repeat('x', id)) as t
      from (select explode(array(1000000)) as id) one
    ) wide lateral view posexplode(a) e as p, x`;
  expect(await rows(sql)).toEqual([[BigInt(total)]]);
});

test('a table that threads build together keeps its matches in row order', async () => {
  const found = await rows(
    `select /*+ mapjoin(f) */ f.id from (select explode(array(3, 500)) as shop) k left join facts f on f.shop = k.shop`,
    SMALL_PIECES,
  );
  const idsOf = (shop) => facts.flatMap((_, id) => (id % 997 === shop ? BigInt(id) : []));
  expect(found.flat()).toEqual([...idsOf(3), ...idsOf(500)]);
});

test.each([false, true])(
  'lists and sets that threads collect keep the order of the file (spilling: %s)',
  async (spills) => {
    const found = await rows(
      'select shop, collect_list(id), collect_set(named_struct("n", n)) from facts where shop < 40 group by shop',
      { ...SMALL_PIECES, 'hivelet.spill.force': spills },
    );
    const expected = Array.from({ length: 40 }, (_, shop) => {
      const ids = facts.flatMap((_, id) => (id % 997 === shop ? id : []));
      return [shop, ids, [...new Set(ids.map((id) => (id % 11 ? id % 7 : null)))]];
    });
    expect(inAnyOrder(found.map(([shop, ids, set]) => [shop, ids, set.map(({ n }) => n)]))).toEqual(
      inAnyOrder(expected),
    );
  },
);

test('a function of a dictionary sees only the entries that rows use', async () => {
  // No row joins the last of these, for which the text would be too long.
  const sql = `select max(repeat('a', k.times)) from facts f
    join (select explode(array(0, 1, 2000000000)) as times) k on k.times = f.shop % 2`;
  expect(await rows(sql)).toEqual([['a']]);
});

test("a join's keys choose the partitions of its other side", async () => {
  await session.run(`create table days (id bigint) partitioned by (day int);
    insert into days partition (day) select id, shop from facts where shop < 30`);
  const sql =
    'select count(*), sum(id) from days join (select day from days where id = 7 limit 1) k on k.day = days.day';
  const scans = (await operators(sql)).filter(({ id }) => id.startsWith('TS_'));
  expect(scans[0].rows).toBe(151);
  expect(await rows(sql)).toEqual(await rows(sql, { 'hive.auto.convert.join': false }));
});

test('rows that bypass a table of nearly distinct keys are still merged into their groups', async () => {
  // Each key comes twice, far apart.
  const copyOf = (_, copy) => `select id * 4 + ${copy % 4} as k, ${copy} as copy from facts`;
  const spread = Array.from({ length: 8 }, copyOf).join(' union all ');
  const sql = `select count(*), min(n), max(n), sum(total), max(size(copies)) from (
    select count(*) as n, sum(copy) as total, collect_list(copy) as copies from (${spread}) s group by k) t`;
  expect(await rows(sql)).toEqual([[BigInt(4 * ROWS), 2n, 2n, BigInt(28 * ROWS), 2]]);
});

test('a limit turns rows away by their first key, but keeps those that tie on it', async () => {
  const best = await rows('select n, id from facts order by n desc, id desc limit 3');
  const ids = [...facts.keys()].filter((id) => id % 11 && id % 7 === 6).slice(-3);
  expect(best).toEqual(ids.reverse().map((id) => [6, BigInt(id)]));
});

test.each([{}, { 'hivelet.spill.force': true }])(
  'a window over dealt rows gives what a full sort does, with %o',
  async (more) => {
    const sql = `select sum(id * place), sum(gap), max(total) from (select id, row_number() over w as place,
    id - lag(id) over w as gap, sum(n) over w as total from facts window w as (partition by n, shop % 3 order by id desc)) t`;
    const onePiece = await rows(sql, { 'hivelet.piece.bytes': 2 ** 25 });
    expect(await rows(sql, { ...SMALL_PIECES, ...more })).toEqual(onePiece);
  },
);
