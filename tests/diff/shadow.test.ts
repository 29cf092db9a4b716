import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { differenceJson } from '../../src/diff/json';
import { findShadowDifference } from '../../src/diff/shadow';
import { Host } from '../../src/session/host';
import { Session } from '../../src/session/session';
import { production } from '../catalog/production';

const site = production('mount');
const { root } = site;
const OVERWRITE = "insert overwrite table daily partition (day = 2) values (1, 'c'), (2, 'x')";

async function diffAfter(script: string, name: string, options = {}) {
  const { cwd, run } = await site.session();
  await run(script);
  const metastoreSettings = new Map([['hive.metastore.uris', site.metastore.uri]]);
  const host = await Host.open({ warehouse: join(cwd, 'warehouse'), threads: 1, memory: 2 ** 26, metastoreSettings });
  onTestFinished(() => host.close());
  const session = new Session(host, { cwd, database: 'mart', mounts: new Map([[root, site.folder]]) });
  await site.metastore.calls();
  const given = { key: ['id'], ignore: [], tolerance: {}, examples: 5, ...options };
  return JSON.parse(differenceJson(await findShadowDifference(session, name, given)));
}

test('only the partition that was written is fetched and compared', async () => {
  expect(await diffAfter(OVERWRITE, 'mart.daily')).toMatchObject({
    a: 'mart.daily in production, 1 partition',
    key: ['id', 'day'],
    rows: { a: 2, b: 2, same: 1, changed: 1 },
    examples: { changed: [{ a: { name: 'd' }, b: { name: 'x' } }] },
  });
  expect((await site.metastore.calls()).flatMap(({ partitions }) => partitions ?? [])).toEqual([1]);
});

const NULL_DAY =
  "set hive.exec.dynamic.partition.mode=nonstrict; insert into daily partition (day) values (1, 'x', null)";

test.each([
  ['insert overwrite table daily partition (day = 1) select id, name from first', 'daily', [2, 0, 0, 0]],
  ["insert into daily partition (day = 3) values (4, 'x')", 'daily', [1, 0, 0, 1]],
  [`${NULL_DAY}; alter table daily drop partition (day = 1)`, 'daily', [0, 0, 2, 1]],
  [`${OVERWRITE}; alter table daily rename to default.moved`, 'default.moved', [1, 1, 0, 0]],
  [`${OVERWRITE}; dfs -rm ${root}/daily/day=1/*`, 'daily', [1, 1, 2, 0]],
  [`insert overwrite directory '${root}/shops' select '1,west'`, 'shops', [0, 1, 1, 0]],
  [`dfs -rm -r ${root}/elsewhere`, 'daily', [0, 0, 1, 0]],
  ["update shops set name = 'x' where id = 1", 'shops', [1, 1, 0, 0]],
  ['drop table daily', 'daily', [0, 0, 5, 0]],
  ['use default; drop database mart cascade; create database mart', 'mart.shops', [0, 0, 2, 0]],
  ["drop table shops; create table shops as select 1 id, 'north' name", 'shops', [1, 0, 1, 0]],
  ['alter view first as select id, name from daily where day = 2', 'first', [0, 2, 0, 0]],
])('after %s', async (script, name, [same, changed, removed, added]) => {
  expect((await diffAfter(script, name)).rows).toMatchObject({ same, changed, removed, added });
});

test('a change of schema alone reads no partition', async () => {
  const difference = await diffAfter('alter table daily add columns (extra int)', 'daily');
  expect(difference).toMatchObject({ same: false, schema: { added: [{ name: 'extra' }] }, rows: { a: 0, b: 0 } });
});

test('the other options apply too', async () => {
  const difference = await diffAfter(OVERWRITE, 'daily', { key: [], ignore: ['day'], where: 'id = 2' });
  expect(difference).toMatchObject({ key: [], rows: { same: 0, removed: 1, added: 1 } });
});

test.each([
  ['select 1', 'daily', 'mart.daily has no shadow'],
  ['create table made (id int)', 'made', 'mart.made was made here'],
  ['select 1', 'dialy', 'no table named mart.dialy'],
  ['select 1', 'old.csv', 'old.csv is no table'],
])('after %s, %s has no original', async (script, name, message) => {
  await expect(diffAfter(script, name)).rejects.toThrow(message);
});
