import { describe, expect, test } from 'vitest';
import { workspace } from '../cli/harness';

const files = {
  'etl/a.hql': 'insert overwrite table mart.top select * from mart.daily;',
  'etl/b.hql': `not sql;
insert into mart.daily (buyer, n) select o.buyer, sum(n) from raw.orders o join raw.users u on o.buyer = u.id group by o.buyer;`,
  'etl/c.hql': 'create table places as select address.zip, address.city from people;',
  'etl/d.hql': 'create table people (address struct<city:string,zip:string>);',
  'etl/e.hql': 'insert into notes select "</script><b>" from places;',
};
const traced = (...args) => workspace(files).run('lineage', 'etl', ...args).stdout;
const columns = (...args) =>
  JSON.parse(traced(...args, '--format', 'json')).flatMap((record) => record.outputs[0].columns);

test('without definitions, a column that several tables could hold is uncertain', () => {
  expect(columns('--upstream', 'mart.daily').map(({ sources, uncertain }) => [sources, uncertain])).toEqual([
    [['raw.orders.buyer'], undefined],
    [['raw.orders.n', 'raw.users.n'], true],
  ]);
});

test('a table is followed downstream, past errors', () => {
  expect(traced('--downstream', 'raw.users')).toBe(
    'raw.users\n└─ mart.daily  etl/b.hql:2\n   └─ mart.top  etl/a.hql:1\n',
  );
});

test('a view is followed to its readers', () => {
  const jobs = {
    'etl/a.hql': 'create table t (n int); create view v as select n from t;',
    'etl/b.hql': 'create table u as select * from v;',
  };
  expect(workspace(jobs).run('lineage', 'etl', '--downstream', 'v').stdout).toBe(
    'default.v\n└─ default.u  etl/b.hql:1\n',
  );
});

test('a field feeds only what uses it', () => {
  expect(columns('--downstream', 'people.address.zip')).toMatchObject([
    { name: 'zip', fields: ['default.people.address.zip'] },
  ]);
});

test('text from the SQL is no markup in the page', () => {
  const page = traced('--format', 'html');
  expect(page).toContain('\\u003c/script>\\u003cb>');
  expect(page).not.toContain('<b>');
});

describe('what breaks if a column goes', () => {
  const jobs = {
    'etl/a.hql': `create table t (n int, kind string, idle int, s struct<inner:struct<x:int,y:int>>);
create view v as select n from t;
create table counts as select count(*) as c from t group by kind;
create table inners as select s.inner as i from t;
create table flat as select i.x, i.y from inners;`,
    'etl/b.hql': 'create table u as select n from v;\nselect max(kind) from t;',
  };
  const downstream = (name) => workspace(jobs).run('lineage', 'etl', '--downstream', name).stdout;

  test.each([
    ['t.kind', /writes default.counts {2}etl\/a.hql:3\n.*a query {2}etl\/b.hql:2\n$/],
    ['v.n', /writes default.u {2}etl\/b.hql:1\n$/],
    ['t.idle', /feeds nothing/],
    ['t.s.inner.x', /inners.i = .*\n.*flat.x = .*\n$/],
  ])('%s', (name, expected) => {
    expect(downstream(name)).toMatch(expected);
  });
});

test('Java functions and placeholders are shown as they are written', () => {
  const job = `create temporary function geo as 'a.Geo'; create table t (n int);
create table u as select geo(n, 'city') as city from t where n > {{ least }};`;
  const [record] = JSON.parse(workspace({ 'etl/a.hql': job }).run('lineage', 'etl', '--format', 'json').stdout);
  expect(record.outputs[0].columns).toMatchObject([{ expression: "geo(n, 'city')", sources: ['default.t.n'] }]);
  expect(record.predicates).toMatchObject([{ expression: 'n > {{ least }}' }]);
});
