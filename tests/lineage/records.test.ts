import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Hivelet, open, type StatementRecord } from '../../src';

const cwd = mkdtempSync(join(tmpdir(), 'hivelet-lineage-'));
const records: StatementRecord[] = [];
let session: Hivelet;

beforeAll(async () => {
  const hooks = [(record) => void records.push(record)];
  session = await open({ cwd, hooks, threads: 1, memory: 2 ** 26 });
  await session.run(`
    create table t (id int, s string, tags array<string>, d double);
    create table u (id int, v string);
    create table p (id int not null) partitioned by (ds string, hr int);
    create view w (k, name) as select id + 1, v from u where v like 'a%';
    insert into u values (1, 'a'), (2, 'b');`);
});

afterAll(async () => {
  await session.close();
  rmSync(cwd, { recursive: true });
});

async function recordOf(sql) {
  await session.run(sql);
  return records[records.length - 1];
}

const brief = ({ dependency, expression, sources }) => [
  dependency,
  expression,
  sources.join(' ').replaceAll('default.', ''),
];

test.each([
  ['select * from (select v from u a) b', 'SIMPLE', 'a.v', 'u.v'],
  ["select 'x'", 'SIMPLE', "'x'", ''],
  ['select cast(id as string) from u', 'EXPRESSION', 'cast(u.id as string)', 'u.id'],
  ['with c as (select k from w) select c.k * e.k from c, c e', 'EXPRESSION', '(u.id + 1) * (u.id + 1)', 'u.id'],
  ['select cast(+id as int) from u', 'SIMPLE', 'u.id', 'u.id'],
  ['select input__file__name from u', 'SIMPLE', 'u.INPUT__FILE__NAME', 'u.INPUT__FILE__NAME'],
  ['select count(*) from u', 'EXPRESSION', 'count(*)', ''],
  ['select sum(distinct s) from t', 'EXPRESSION', 'sum(distinct t.s)', 't.s'],
  ['select s from t group by s with rollup', 'SIMPLE', 't.s', 't.s'],
  ['select s from t union all select v from u', 'EXPRESSION', 'union(t.s, u.v)', 't.s u.v'],
  ['select tag from t lateral view explode(tags) e as tag', 'SCRIPT', 'explode(t.tags)', 't.tags'],
  ['select (select max(v) from u where u.id = t.id) from t', 'EXPRESSION', 'max(u.v)', 'u.v'],
  ['select exists (select 1 from u where u.v = s) from t', 'EXPRESSION', 'exists(u.v = t.s)', 'u.v t.s'],
  ["select transform(id, v) using 'cat' as x from u", 'SCRIPT', "transform(u.id, u.v) using 'cat'", 'u.id u.v'],
  [
    'select 1 + sum(d) over (partition by s order by id desc rows 2 preceding) from t',
    'SCRIPT',
    '1.0 + sum(t.d) over (partition by t.s order by t.id desc rows between 2 preceding and current row)',
    't.d t.s t.id',
  ],
])('%s', async (query, ...expected) => {
  const { outputs } = await recordOf(`drop table if exists made; create table made as ${query}`);
  expect(outputs[0].columns.map(brief)).toEqual([expected]);
});

test('a multi-insert has an output for each branch, and the predicates of its FROM once', async () => {
  const { outputs, predicates, inputs } = await recordOf(`from t a join u b on a.id = b.id
    insert into p partition (ds = '1', hr = 2) select count(b.v) where a.d is null
    insert overwrite directory 'out' select a.id, b.id`);
  const copy = (name, alias, table) => ({
    name,
    dependency: 'SIMPLE',
    expression: `${alias}.id`,
    sources: [`default.${table}.id`],
  });
  expect(inputs).toEqual(['default.t', 'default.u']);
  expect(outputs).toEqual([
    {
      table: 'default.p',
      partition: { ds: '1', hr: '2' },
      columns: [{ name: 'id', dependency: 'EXPRESSION', expression: 'count(b.v)', sources: ['default.u.v'] }],
    },
    { table: 'out', directory: true, columns: [copy('id', 'a', 't'), copy('_c1', 'b', 'u')] },
  ]);
  expect(predicates).toEqual([
    { expression: 'a.id = b.id', sources: ['default.t.id', 'default.u.id'] },
    { expression: 'a.d is null', sources: ['default.t.d'] },
  ]);
});

test('the partitions are those that were really written', async () => {
  const partitions = async (sql) => (await recordOf(sql)).outputs.map((output) => output.partition);
  expect(await partitions("insert into p partition (ds = 'x', hr) select id, id from u order by id")).toEqual([
    { ds: 'x', hr: '1' },
    { ds: 'x', hr: '2' },
  ]);
  expect(await partitions("insert into p partition (ds = 'y', hr) select id, id from t")).toEqual([
    { ds: 'y', hr: null },
  ]);
  expect(await partitions("insert overwrite table p partition (ds = 'x', hr = 1) if not exists select 1")).toEqual([]);
});

test('a view is an output, under the names that it declares', async () => {
  const { outputs, predicates } = await recordOf('create view z (n) as select name from w');
  expect(outputs).toEqual([
    { table: 'default.z', columns: [{ name: 'n', dependency: 'SIMPLE', expression: 'u.v', sources: ['default.u.v'] }] },
  ]);
  expect(predicates).toEqual([{ expression: "u.v like 'a%'", sources: ['default.u.v'] }]);
});

test.each([
  'select * from u',
  'explain analyze insert into u select * from u',
  'create table if not exists u as select 1 a',
])('%s has no outputs', async (sql) => expect(await recordOf(sql)).toMatchObject({ sql, outputs: [] }));

test('an expression that doubles at every level is cut short, and keeps its sources', async () => {
  let query = 'select id from u';
  for (let level = 0; level < 60; level++) query = `select id + id as id from (${query}) q`;
  const [{ expression, sources }] = (await recordOf(`create view doubled as ${query}`)).outputs[0].columns;
  expect(expression).toMatch(/^.{2000}…$/);
  expect(sources).toEqual(['default.u.id']);
});
