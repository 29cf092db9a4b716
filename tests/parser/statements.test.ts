import { expect, test } from 'vitest';
import { statement } from './support';

test('create table with every clause', () => {
  const text = `create temporary external table if not exists db.t (
      id int not null primary key disable novalidate, note string default 'x' not null disable comment 'c',
      constraint fk foreign key (id) references u (id) disable novalidate rely)
    comment 'table' partitioned by (day date) clustered by (id) sorted by (id desc) into 4 buckets
    skewed by (id, note) on ((1, 'a')) stored as directories
    row format delimited fields terminated by '\\001' escaped by '\\\\' collection items terminated by ','
      map keys terminated by ':' lines terminated by '\\n' null defined as ''
    stored as inputformat 'I' outputformat 'O' location 'here' tblproperties ('k' = 'v')`;
  expect(statement(text)).toMatchObject({
    name: 'db.t',
    temporary: true,
    external: true,
    ifNotExists: true,
    columns: [{ notNull: true }, { notNull: false, default: { value: 'x' }, comment: 'c' }],
    constraints: [
      { kind: 'primaryKey', columns: ['id'] },
      { name: 'fk', references: { table: 'u' } },
    ],
    comment: 'table',
    partitionedBy: [{ name: 'day', type: { kind: 'date' } }],
    bucketing: { sortedBy: [{ descending: true }], count: 4 },
    skew: { values: [['1', 'a']], storedAsDirectories: true },
    rowFormat: { fields: '\x01', escape: '\\', collectionItems: ',', mapKeys: ':', lines: '\n', nullText: '' },
    storedAs: { inputFormat: 'I', outputFormat: 'O' },
    location: 'here',
    properties: [['k', 'v']],
  });
});

test.each([
  ['create table t like u', { like: 'u' }],
  ['create table t as with c as (select 1) select * from c', { query: { kind: 'with' } }],
  ["create schema if not exists d comment 'c' with dbproperties ('a' = 'b')", { kind: 'createDatabase', comment: 'c' }],
  ['alter database d set owner user me', { action: { owner: 'me' } }],
  ['drop database if exists d cascade', { ifExists: true, cascade: true }],
  ["create view v (a comment 'c') as (select 1) -- note", { mode: 'create', queryText: '(select 1)' }],
  ['alter view v as select 2', { kind: 'createView', mode: 'alter', queryText: 'select 2' }],
  ['alter view v rename to w', { object: 'view', action: { to: 'w' } }],
  ['drop table if exists t purge', { object: 'table', ifExists: true }],
  ['create temporary macro m() 1', { parameters: [], body: { text: '1' } }],
  ["create function d.f as 'a.F' using jar 'x.jar'", { name: 'd.f', className: 'a.F', temporary: false }],
  ['drop temporary function if exists f', { kind: 'dropFunction', temporary: true }],
  ["truncate table t partition (p = date '2020-01-01')", { partition: [{ value: '2020-01-01' }] }],
  ['msck table t', { repair: false }],
  ['msck repair table t sync partitions', { repair: true, add: true, drop: true }],
  ['alter table t recover partitions', { kind: 'repairTable' }],
  ["load data inpath 'x' overwrite into table t", { local: false, overwrite: true }],
  ["show tables from d 'a*'", { database: 'd', pattern: 'a*' }],
  ['show columns in t in d', { table: 'd.t' }],
  ["show tblproperties t ('k')", { key: 'k' }],
  ["show table extended like 't' partition (p = 1)", { kind: 'showTableExtended' }],
  ['desc extended d.t c.$elem$.f', { detail: 'extended', table: 'd.t', column: ['c', '$elem$', 'f'] }],
  ["describe 'a.csv'", { kind: 'describeFile' }],
  ['describe function extended <=', { name: '<=', extended: true }],
  ['describe function when', { name: 'when' }],
  ['use default', { database: 'default' }],
  ['explain analyze table t compute statistics for columns a, b', { analyze: false, statement: { kind: 'analyze' } }],
  [
    'explain formatted analyze from t insert into u select 1',
    { formatted: true, analyze: true, statement: { kind: 'insert' } },
  ],
])('%s', (text, expected) => expect(statement(text)).toMatchObject(expected));

test.each([
  ['rename to d.u', { kind: 'rename', to: 'd.u' }],
  ["unset tblproperties if exists ('a')", { keys: ['a'], ifExists: true }],
  ['replace columns (a int) cascade', { kind: 'replaceColumns', cascade: true }],
  ['change a b int first', { name: 'a', column: { name: 'b' }, first: true }],
  ['partition column (p int)', { kind: 'changePartitionColumn' }],
  ['add constraint k primary key (a) disable novalidate', { constraint: { name: 'k' } }],
  ["add if not exists partition (p = 1) location 'x' partition (p = 2)", { partitions: [{ location: 'x' }, {}] }],
  ['drop partition (p != 1, q = 2), partition (p = 3)', { partitions: [[{ operator: '<>' }, {}], [{}]] }],
  ['partition (p = 1) rename to partition (p = 2)', { to: [{ value: '2' }] }],
  ['exchange partition (p = 1) with table u', { source: 'u' }],
  ["partition (p = 1) set serde 'S'", { className: 'S' }],
  ['set fileformat orc', { storedAs: { name: 'orc' } }],
  ['clustered by (a) into 2 buckets', { bucketing: { count: 2 } }],
  ['partition (p = 1) clustered by (a) into 2 buckets', { bucketing: { count: 2 } }],
  ['not skewed', { kind: 'setSkew' }],
  ['touch partition (p = 1)', { kind: 'upkeep' }],
])('alter table t %s', (text, action) => expect(statement(`alter table t ${text}`).action).toMatchObject(action));

test.each([
  ["-- note\nSET a.b = it's = x\\;y ;", { kind: 'set', key: 'a.b', value: "it's = x;y" }],
  ['set a=', { kind: 'set', key: 'a', value: '' }],
  ['set a', { kind: 'showSettings', key: 'a' }],
  ['set -v', { kind: 'showSettings' }],
  ['reset', { kind: 'reset', keys: [] }],
  ['source ../a b.hql', { kind: 'source', path: '../a b.hql' }],
  ['add jars a.jar b.jar', { kind: 'resource', action: 'add', type: 'jar', paths: ['a.jar', 'b.jar'] }],
  ['delete file', { kind: 'resource', action: 'delete', type: 'file', paths: [] }],
  ["dfs -rm -r /x/* 'a b'", { kind: 'dfs', args: ['-rm', '-r', '/x/*', 'a b'] }],
  ['!ls --all', { kind: 'shell', command: 'ls --all' }],
  ['exit;', { kind: 'quit' }],
])('the shell command %s', (text, expected) => expect(statement(text)).toEqual(expected));
