import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { connect, site } from '../server/harness';

test('a server records each write, with its user', async () => {
  const here = site();
  const client = await connect(await here.serve(['--lineage', 'writes.jsonl']));
  for (const sql of ['create table a (n int)', 'create table b as select n from a', 'select * from b'])
    await client.query(sql);
  const record = JSON.parse(readFileSync(here.path('writes.jsonl'), 'utf8'));
  expect(record).toMatchObject({ user: 'ann', inputs: ['default.a'], outputs: [{ table: 'default.b' }] });
});
