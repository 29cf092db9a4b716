// What each rule does to a plan. That the rows stay the same is tested by running all SQL tests with the rules off too.
import { expect, test } from 'vitest';
import { engine } from '../exec/support';

const { session, operators } = await engine();
await session.run(`
  create table big as select i as id, i % 10 as small_id, i % 100 as mid_id, 'x' as pad
    from (select posexplode(split(space(19999), ' ')) as (i, s)) t;
  create table mid as select distinct mid_id as id from big;
  create table small as select distinct small_id as id, small_id * 2 as n from big;
  create table days (n int) partitioned by (day string);
  insert into days partition (day) values (1, 'mon'), (2, 'tue'), (3, 'wed');
  create table d1 (id int, n bigint);
  create table d2 (id int, n int)`);

async function plan(sql, settings) {
  const all = await operators(sql, settings);
  const named = (name) => all.filter(({ id }) => id.startsWith(`${name}_`));
  return { named, details: (name) => named(name).map(({ details }) => details.join('; ')) };
}

test('constants are folded', async () => {
  expect((await plan("select id from mid where id > 2 + 3 and upper('a') = 'A'")).details('FIL')).toEqual(['id > 5']);
});

test('a filter goes into both sides of a join on its column', async () => {
  const { details } = await plan('select * from mid m, small s where m.id = s.id and m.id < 4');
  expect(details('FIL')).toEqual(['id < 4', 'id < 4']);
});

test('what all branches of an OR share becomes a join key', async () => {
  const { details } = await plan(
    'select * from mid m, small s where (m.id = s.id and n = 2) or (m.id = s.id and n = 4)',
  );
  expect(details('MAPJOIN')).toEqual(['inner on id = s.id, holding s']);
});

test.each([
  ['s.n > 0', 'inner'],
  ['s.n is null', 'left'],
  ['coalesce(s.n, 1) > 0', 'left'],
])('a left join under %s is %s', async (condition, kind) => {
  const { details } = await plan(`select * from mid m left join small s on m.id = s.id where ${condition}`);
  expect(details('MAPJOIN')[0].split(' ')[0]).toBe(kind);
});

test('only the partitions and columns that can matter are read', async () => {
  const { details } = await plan("select 1 from days where day = 'mon' or (day = 'tue' and n > 0)");
  expect(details('TS')[0]).toContain('2 partitions, 2 files');
  expect((await plan('select max(id) from (select * from big) t')).details('TS')[0]).toMatch(/; columns id$/);
});

test('joins are ordered so that none is a cross join, and the large table streams', async () => {
  const { details } = await plan('select count(*) from small s, mid m, big b where s.id = small_id and m.id = mid_id');
  expect(
    details('MAPJOIN')
      .map((text) => text.replace(/ on .*,/, ''))
      .sort(),
  ).toEqual(['inner holding m', 'inner holding s']);
});

test('a multi-insert scans and joins once, and forks', async () => {
  const { named } = await plan(`from mid a join small b on a.id = b.id
    insert overwrite table d1 select a.id, count(b.n) group by a.id
    insert overwrite table d2 select a.id, b.n order by b.n limit 3`);
  expect(named('TS').map(({ rows }) => rows)).toEqual([100, 10]);
  expect(named('MAPJOIN').map(({ rows, children }) => [rows, children.length])).toEqual([[10, 2]]);
  expect(named('FS').map(({ rows }) => rows)).toEqual([10, 3]);
});

test.each([
  ['join small s on s.id = small_id and s.n < 0', 0, 0],
  ['where small_id in (select id from small where n < 0)', 0, 0],
  ['left join small s on s.id = small_id and s.n < 0', 20_000, 20_000],
  ['where not exists (select * from small where id = small_id and n < 0)', 20_000, 20_000],
])('a table is read only if its rows can outlast an empty join: %s', async (rest, scanned, given) => {
  const { named } = await plan(`select pad from big ${rest}`);
  const scan = named('TS').find(({ details }) => details[0].includes('.big'));
  expect([scan.rows, named('FS')[0].rows]).toEqual([scanned, given]);
});
