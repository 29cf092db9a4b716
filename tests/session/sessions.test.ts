import { resolve } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { Host } from '../../src/session/host';
import { runScript } from '../../src/session/run-script';
import { Session } from '../../src/session/session';
import { substituteVariables } from '../../src/session/substitution';
import { asRows } from '../../src/session/tabular';

const host = await Host.open({});
afterAll(() => host.close());

async function run(session, text) {
  const rows = [];
  const onResult = async (result) => {
    for await (const batch of (await asRows(result)).cursor) {
      for (let row = 0; row < batch.length; row++) rows.push(batch.row(row));
    }
  };
  await runScript(session, { name: 'test', text }, { onResult });
  return rows;
}

test('sessions share tables, and nothing else', async () => {
  const [a, b] = [new Session(host, { user: 'ann' }), new Session(host)];
  await run(
    a,
    'create table shared as select 1; create database d; use d; set k=v; create temporary table own (n int)',
  );
  expect(await run(a, 'select current_user(), current_database(); show tables')).toEqual([['ann', 'd'], ['own']]);
  expect(await run(b, 'show tables; show tables in d; set k')).toEqual([['shared'], ['k is undefined']]);
});

describe('a restricted session', () => {
  const restrictions = { paths: [resolve('fixtures/school')], programs: false, environment: false };

  test.each([
    '!echo hello',
    "select * from (select transform(1) using 'cat') t",
    "select '${env:HOME}'",
    'set env:HOME',
    "select * from 'fixtures/shop/tests/orders.csv'",
    "select * from 'fixtures/school/../shop/*/orders.csv'",
    'source fixtures/shop/etl/schema.hql',
  ])('may not run %s', async (sql) => {
    await expect(run(new Session(host, { restrictions }), sql)).rejects.toMatchObject({ kind: 'permission' });
  });

  test('reads what it is allowed to', async () => {
    const session = new Session(host, { restrictions });
    expect(await run(session, "select count(*) from 'fixtures/school/student.csv'")).toEqual([[6]]);
  });
});

test('a place in substituted text leads back to where it was written', () => {
  const values = new Map(Object.entries({ empty: '', long: 'xxxxxxxxxxxx', nested: 'x${long}${empty}' }));
  const pieces = fc
    .array(fc.constantFrom('${empty}', '${long}', '${nested}', '${unset}', ' ', 'x'))
    .map((p) => p.join(''));
  const property = fc.property(pieces, pieces, (before, after) => {
    const { text, writtenSpan } = substituteVariables(`${before}@${after}`, (name) => values.get(name));
    const start = text.indexOf('@');
    expect(writtenSpan({ start, end: start + 1 })).toEqual({ start: before.length, end: before.length + 1 });
  });
  fc.assert(property, { seed: 1 });
});
