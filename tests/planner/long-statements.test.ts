import { afterAll, beforeAll, expect, test } from 'vitest';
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
