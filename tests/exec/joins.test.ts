import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { engine, inAnyOrder, tableOf } from './support';

const { rows, operators, notices, session } = await engine();

const cell = fc.constantFrom(null, 1, 1, 2, 3);
const table = fc.array(fc.tuple(cell, cell), { maxLength: 9 });
const both = (a, b, test) => a !== null && b !== null && test;

// Each condition is SQL, and the same for rows of `[k, v]`.
const keys = [
  [(l, r) => `${l}.k = ${r}.k`, (l, r) => both(l[0], r[0], l[0] === r[0])],
  [(l, r) => `${l}.k = ${r}.k`, (l, r) => both(l[0], r[0], l[0] === r[0])],
  [(l, r) => `${l}.k <=> ${r}.k`, (l, r) => l[0] === r[0]],
  [(l, r) => `${l}.k = ${r}.k and ${r}.v <=> ${l}.v`, (l, r) => both(l[0], r[0], l[0] === r[0] && l[1] === r[1])],
  [(l, r) => `${l}.v + 1 = ${r}.k`, (l, r) => both(l[1], r[0], l[1] + 1 === r[0])],
  [(l, r) => `${l}.k < ${r}.k`, (l, r) => both(l[0], r[0], l[0] < r[0])],
  [() => 'true', () => true],
];
const filters = [
  [() => 'true', () => true],
  [() => 'true', () => true],
  [(l) => `${l}.v > 1`, (l) => l[1] > 1],
  [(_, r) => `${r}.v is not null`, (_, r) => r[1] !== null],
  [(l, r) => `${l}.v <> ${r}.v`, (l, r) => both(l[1], r[1], l[1] !== r[1])],
];
const wheres = [
  [() => 'true', () => true],
  [(t) => `${t}.v < 3`, (row) => row[1] !== null && row[1] < 3],
  [(t) => `${t}.k is null`, (row) => row[0] === null],
];

const link = fc.record({
  kind: fc.constantFrom('inner', 'inner', 'left', 'right', 'full', 'left semi', 'left anti'),
  key: fc.nat(keys.length - 1),
  filter: fc.nat(filters.length - 1),
  partner: fc.nat(3),
  rows: table,
});
const query = fc.record({
  first: table,
  links: fc.array(link, { minLength: 1, maxLength: 3 }),
  where: fc.nat(2),
  hinted: fc.nat(3),
});

function nestedLoops(left, width, { kind, rows: right }, matches) {
  if (kind === 'left semi' || kind === 'left anti') {
    return left.filter((l) => right.some((r) => matches(l, r)) === (kind === 'left semi'));
  }
  const nulls = [null, null];
  const joined = left.flatMap((l) => right.filter((r) => matches(l, r)).map((r) => [...l, r]));
  const unmatchedLeft = left.filter((l) => !right.some((r) => matches(l, r))).map((l) => [...l, nulls]);
  const unmatchedRight = right
    .filter((r) => !left.some((l) => matches(l, r)))
    .map((r) => [...Array(width).fill(nulls), r]);
  return [
    ...joined,
    ...(kind === 'left' || kind === 'full' ? unmatchedLeft : []),
    ...(kind === 'right' || kind === 'full' ? unmatchedRight : []),
  ];
}

function build({ first, links, where, hinted }, hint) {
  const visible = ['t0'];
  let from = `${tableOf(['k', 'v'], first)} t0`;
  let expected = first.map((row) => [row]);
  links.forEach((link, index) => {
    const [name, partner] = [`t${index + 1}`, link.partner % visible.length];
    const terms = [keys[link.key], filters[link.filter]];
    from += `\n${link.kind} join ${tableOf(['k', 'v'], link.rows)} ${name} on ${terms.map(([sql]) => sql(visible[partner], name)).join(' and ')}`;
    expected = nestedLoops(expected, visible.length, link, (l, r) => terms.every(([, holds]) => holds(l[partner], r)));
    if (!link.kind.includes(' ')) visible.push(name);
  });
  const [condition, holds] = wheres[where];
  const columns = visible.flatMap((name) => [`${name}.k as k${name}`, `${name}.v as v${name}`]);
  const hintText = hint ? `/*+ ${hint}(t${hinted % (links.length + 1)}) */` : '';
  return {
    sql: `select ${hintText} ${columns} from ${from} where ${condition(visible.at(-1))}`,
    expected: expected.filter((row) => holds(row.at(-1))).map((row) => row.flat()),
  };
}

const common = { 'hive.auto.convert.join': false };
const small = fc.integer({ min: 1, max: 4 });

test.each([
  ['the map join', {}, undefined],
  ['the map join with a hint', {}, 'mapjoin'],
  ['the map join with no rules', { 'hivelet.optimize': false }, 'streamtable'],
  ['the map join from disk', { 'hivelet.spill.force': true }, 'mapjoin'],
  ['the common join', common, undefined],
  ['the common join with a streamed table', common, 'streamtable'],
  ['the common join from disk', { ...common, 'hivelet.spill.force': true }, undefined],
  ['the skew join', { ...common, 'hive.optimize.skewjoin': true, 'hive.skewjoin.key': 1 }, undefined],
])('%s agrees with nested loops', async (_, strategy, hint) => {
  await fc.assert(
    fc.asyncProperty(query, small, small, fc.constantFrom(1, 2, 5, 2048), async (shape, cache, interval, batchRows) => {
      const { sql, expected } = build(shape, hint);
      const sizes = {
        'hive.join.cache.size': cache ** 2,
        'hive.join.emit.interval': interval ** 2,
        'hivelet.batch.rows': batchRows,
      };
      expect(inAnyOrder(await rows(sql, { ...strategy, ...sizes })), sql).toEqual(inAnyOrder(expected));
    }),
    { seed: 7, numRuns: 150 },
  );
});

describe('the common join', async () => {
  await session.run(`
    create table a as select if(i < 5000, 7, i) as k, i as v from (select posexplode(split(space(5999), ' ')) as (i, s)) t;
    create table b as select i as k, i as v from (select posexplode(split(space(9), ' ')) as (i, s)) t;
    create table n as select cast(null as int) as k, v from a`);
  const named = (plan, name) => plan.filter(({ id }) => id.startsWith(`${name}_`));

  test('joins tables on one key in one operator', async () => {
    const plan = await operators('select * from b x join b y on x.k = y.k left join b z on y.k = z.k', common);
    expect(named(plan, 'JOIN').map(({ parents }) => parents.length)).toEqual([3]);
  });

  test('warns of a skewed key at growing sizes', async () => {
    expect(await rows('select count(*) from a join b on a.k = b.k', common)).toEqual([[5000n]]);
    expect(notices).toEqual(['table a has 1000 rows for join key 7', 'table a has 4000 rows for join key 7']);
  });

  test('holds nothing of a streamed table, or of NULL keys', async () => {
    await rows('select /*+ streamtable(a) */ count(*) from a join b on a.k = b.k', common);
    expect(notices).toEqual([]);
    expect(await rows('select count(*) from n left join b on n.k = b.k', common)).toEqual([[6000n]]);
    expect(notices).toEqual([]);
  });

  test('spills held rows past the cache size, unless it only has to count them', async () => {
    const spilled = async (select) =>
      named(
        await operators(`select ${select} from a join b on a.k = b.k`, { ...common, 'hive.join.cache.size': 100 }),
        'JOIN',
      )[0].spilledBytes;
    expect(await spilled('sum(a.v)')).toBeGreaterThan(4 * 4000);
    expect(await spilled('sum(b.v)')).toBe(0);
  });

  test.each([
    'select a.k, count(*) from a join b on a.k = b.k group by a.k',
    'select x.k, b.v from (select a.k, count(*) as n from a join b on a.k = b.k group by a.k) x join b on x.k = b.k',
  ])('needs no second shuffle for %s', async (sql) => {
    const without = { ...common, 'hive.optimize.correlation': false };
    expect(named(await operators(sql, common), 'RS').length).toBe(sql.match(/ join /g).length + 1);
    expect(named(await operators(sql, without), 'RS').length).toBe(sql.match(/ join /g).length * 2 + 1);
    expect(await rows(sql, common)).toEqual(await rows(sql, without));
  });
});
