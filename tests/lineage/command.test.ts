import { expect, test } from 'vitest';
import { lines, printed, workspace } from '../cli/harness';

const scripts = {
  'schema.hql': `create external table sales (id int, price int, n int) location 'hdfs://prod/sales';
create table report (total bigint) partitioned by (ds string);`,
  'etl.hql': `create temporary table amounts as select id, price * n as amount from sales;
insert overwrite table report partition (ds = '1') select sum(amount) from amounts where id > 0;`,
};
const traced = (...args) => workspace(scripts).run('lineage', '-f', 'schema.hql', 'etl.hql', ...args);
const parsedLines = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test('lineage follows columns through files and temporary tables, and leaves nothing behind', () => {
  const folder = workspace(scripts);
  expect(folder.run('-f', 'schema.hql', 'lineage', '-f', 'etl.hql')).toEqual(
    printed(`default.amounts  temporary  etl.hql:1
├─ id = sales.id  SIMPLE
│  └─ default.sales.id
└─ amount = sales.price * sales.n  EXPRESSION
   ├─ default.sales.price
   └─ default.sales.n

default.report  partition (ds=1)  etl.hql:2
├─ total = sum(amounts.amount)  EXPRESSION
│  └─ default.amounts.amount = sales.price * sales.n  EXPRESSION
│     ├─ default.sales.price
│     └─ default.sales.n
└─ where amounts.id > 0
   └─ default.amounts.id = sales.id  SIMPLE
      └─ default.sales.id
`),
  );
  expect([folder.files(), folder.litter()]).toEqual([['etl.hql', 'schema.hql'], []]);
});

test('--column leads both ways', () => {
  expect(traced('--column', 'Amounts.amount').stdout).toBe(`default.amounts.amount = sales.price * sales.n  EXPRESSION
├─ is fed by
│  ├─ default.sales.price
│  └─ default.sales.n
└─ feeds
   └─ default.report.total = sum(amounts.amount)  EXPRESSION
`);
  expect(traced('--column', 'sales.id').stdout).toContain('the rows of default.report where amounts.id > 0');
  const records = JSON.parse(traced('--column', 'sales.n', '--format', 'json').stdout);
  expect(records.map(({ outputs }) => outputs[0].columns.map(({ name }) => name))).toEqual([['amount'], ['total']]);
  expect(traced('--column', 'total')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('did you mean default.report.total?'),
  });
});

test('a name that is used again is another table, and a rename is followed', () => {
  const sql = `create table a (x int); create table b (y int); create table stage (c int);
    insert into stage select x from a; create table first as select c from stage;
    drop table stage; create table stage (c int);
    insert into stage select y from b; alter table stage rename to second;`;
  const { stdout } = workspace().run('lineage', sql, '--column', 'second.c');
  expect(stdout).toContain('default.stage#2.c');
  expect(stdout).toContain('default.b.y');
  expect(stdout).not.toContain('default.a.x');
});

test('a table that feeds itself is drawn once', () => {
  const sql = 'create table t (n int); insert into t select n + 1 from t';
  expect(workspace().run('lineage', sql, '--column', 't.n').stdout).toContain('(see above)');
});

test('OpenLineage gets a start and an end for each statement, with the column lineage facet', () => {
  const events = parsedLines(traced('--format', 'openlineage', '--namespace', 'prod').stdout);
  expect(events.map(({ eventType, job }) => `${eventType} ${job.name}`)).toEqual([
    'START etl.hql:1',
    'COMPLETE etl.hql:1',
    'START etl.hql:2',
    'COMPLETE etl.hql:2',
  ]);
  expect(new Set(events.map(({ run }) => run.runId)).size).toBe(2);
  const input = (field, type, subtype) => ({
    namespace: 'prod',
    name: 'default.amounts',
    field,
    transformations: [{ type, subtype }],
  });
  expect(events[3].outputs[0].facets.columnLineage).toMatchObject({
    fields: { total: { inputFields: [input('amount', 'DIRECT', 'TRANSFORMATION')] } },
    dataset: [input('id', 'INDIRECT', 'FILTER')],
  });
});

test('--lineage appends a line for each write that succeeds, and plugins get the same record', () => {
  const folder = workspace({ 'audit.mjs': 'export const hooks = [(record) => console.log(JSON.stringify(record))];' });
  const run = (sql, ...args) => folder.run('--lineage', 'log.jsonl', ...args, sql);
  const heard = run('create table t as select 1 a', '--plugin', 'audit.mjs').stdout;
  expect(folder.read('log.jsonl')).toBe(heard);
  expect(
    run('select * from t;\ninsert into t select a from t;\ninsert into t select assert_true(a = 0) from t').status,
  ).toBe(1);
  expect(parsedLines(folder.read('log.jsonl')).map(({ line }) => line)).toEqual([1, 2]);
});

test('a lineage file that cannot be written stops the run before it starts', () => {
  const folder = workspace();
  const { status, stderr } = folder.run('--lineage', 'no/log.jsonl', 'create table t (a int)');
  expect([status, folder.files()]).toEqual([1, []]);
  expect(stderr).toContain('cannot write lineage to no/log.jsonl');
});

test('a very long chain of tables is cut, with a way to go on', () => {
  const chain = lines(250, (i) => `create table t${i} as select a from t${i - 1};`);
  const { stdout } = workspace().pipe(`create table t0 (a int);${chain}`, 'lineage', '--column', 't250.a');
  expect(stdout).toContain('default.t50.a = t49.a  SIMPLE  (go on from here with --column)');
});

test('lineage goes through lambdas, FILTER, PIVOT and QUALIFY', () => {
  const script = `create table a as select transform(array(n), x -> x * price) as xs, try_cast(id as tinyint) as small
      from sales qualify row_number() over (order by id) = 1;
    create table b as select * from sales pivot (sum(price) filter (where price > 0) for n in (1 as one))`;
  const folder = workspace({ ...scripts, 'etl.hql': script });
  const records = JSON.parse(folder.run('lineage', '-f', 'schema.hql', 'etl.hql', '--format', 'json').stdout);
  const [a, b] = records.map(({ outputs }) => outputs[0]);
  const sourcesOf = ({ sources }) =>
    JSON.stringify(sources)
      .match(/\b(id|price|n)\b/g)
      .sort();
  expect(a.columns.map(({ expression }) => expression)).toEqual([
    'transform(array(sales.n), x -> x * sales.price)',
    'try_cast(sales.id as tinyint)',
  ]);
  expect([...a.columns, ...b.columns, ...records[0].predicates].map(sourcesOf)).toEqual([
    ['n', 'price'],
    ['id'],
    ['id'],
    ['n', 'price'],
    ['id'],
  ]);
});
