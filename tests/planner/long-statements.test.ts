import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { open } from '../../src';

const repeated = (count, separator, item) => Array.from({ length: count }, (_, i) => item(i)).join(separator);

let session: Awaited<ReturnType<typeof open>>;
const rowsOf = async (sql) => (await session.query(`with t as (select explode(array(1, 2)) as a) ${sql}`)).toArray();

beforeAll(async () => {
  session = await open();
});
afterAll(() => session.close());

test.each([
  ['ORs', `select count(*) as n from t where ${repeated(10_000, ' or ', (i) => `a = ${i + 2}`)}`, 1],
  ['IN values', `select count(*) as n from t where a in (${repeated(100_000, ', ', (i) => i + 2)})`, 1],
  ['UNION ALLs', `select count(*) as n from (${repeated(1000, ' union all ', () => 'select a from t')}) u`, 2000],
  [
    // Each needs a copy of the outer rows, and must not copy the ones before it too.
    'subqueries correlated by an inequality',
    `select max(${repeated(40, ' + ', () => '(select count(*) from t u where u.a < t.a)')}) as n from t`,
    40,
  ],
])('a long chain of %s runs', { timeout: 60_000 }, async (_, sql, count) => {
  const [{ n }] = await rowsOf(sql);
  expect(Number(n)).toBe(count);
});

test('a result that is too wide is refused by its limit', { timeout: 60_000 }, async () => {
  const wide = `select ${repeated(201, ', ', () => '*')} from (select ${repeated(100, ', ', (i) => i)}) u`;
  await expect(rowsOf(wide)).rejects.toThrow('at most 20,000 columns');
});

const chained = (count, body) =>
  `, c0 as (select a from t)${repeated(count, '', (i) => `, c${i + 1} as (${body(`c${i}`)})`)} select count(*) as n from c${count}`;

const CHAINS = {
  filters: (count) => chained(count, (last) => `select a + 1 as a from ${last} where a > 0`),
  aggregates: (count) => chained(count, (last) => `select a from ${last} group by a`),
  joins: (count) =>
    `select count(*) as n from t t0 ${repeated(count, ' ', (i) => `left join t t${i + 1} on t${i + 1}.a = t${i}.a`)}`,
  'mixed unions': (count) =>
    `select count(*) as n from (select a from t ${repeated(count / 2, ' ', () => 'union all select 1 union select 2')}) u`,
};

test.each(Object.entries(CHAINS))('200 chained %s run', async (_, chain) => {
  expect(await rowsOf(chain(200))).toEqual([{ n: 2n }]);
});

test('a chain too long for the call stack is refused, and the session goes on', async () => {
  await expect(rowsOf(CHAINS.filters(10_000))).rejects.toMatchObject({
    kind: 'limit',
    message: expect.stringContaining('call stack'),
  });
  expect(await rowsOf(`select max(${repeated(1024, ' + ', () => 'a')}) as n from t`)).toEqual([{ n: 2048 }]);
});

test('common tables that each read the last twice do not double the plan at each link', async () => {
  const twice = (last) => `select a from ${last} where a < 2 union all select a from ${last} where a >= 2`;
  expect(await rowsOf(chained(40, twice))).toEqual([{ n: 2n }]);
});

test('under a memory limit, a statement that could not be planned within it is refused', async () => {
  const small = await open({ memory: 64 * 2 ** 20, threads: 1 });
  onTestFinished(() => small.close());
  await small.run('create table s as select 1 as i');
  const union = (count) => repeated(count, ' union all ', (i) => `select i + ${i} from s`);
  expect(await (await small.query(union(1000))).toArray()).toHaveLength(1000);
  for (const sql of [union(3000), `insert into s values ${repeated(100_000, ', ', (i) => `(${i})`)}`]) {
    await expect(small.run(sql)).rejects.toThrow('too long to plan within the memory limit of 64');
  }
});
