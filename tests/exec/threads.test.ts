// What can only go wrong when threads are at different pieces of one stage.
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { lines } from '../cli/harness';
import { folderOf } from '../formats/files';
import { engine } from './support';

const { rows } = await engine({ threads: 3 });

const COUNT = 60_000;
const folder = folderOf({
  'numbers.csv': `n\n${lines(COUNT, String)}`,
});
const numbers = `'${join(folder, 'numbers.csv')}'`;

/** Dear enough that a thread which meets many such rows falls behind the others. */
const slowly = (column) => `length(md5(repeat(cast(${column} as string), 300))) = 32`;

// This starts the workers.
beforeAll(async () => {
  await rows(`select count(*) from ${numbers} where ${slowly('n')}`, { 'hivelet.piece.bytes': 4096 });
});

test('a thread that fails releases those that ran ahead of it', async () => {
  const sql = `select n from ${numbers} where n > 15000 or assert_true(n < 14000 and ${slowly('n')}) is not null`;
  const settings = { 'hivelet.piece.bytes': 100_000, 'hivelet.batch.rows': 100 };
  await expect(rows(sql, settings)).rejects.toThrow(/assert/i);
});

test("a union's later branch does not let a join judge its held rows too soon", async () => {
  const sql = `select count(*) from (
    select /*+ mapjoin(b) */ a.n from (select n from ${numbers} where n < 50000 or ${slowly('n')}) a
      right join (select ${COUNT} as n) b on a.n = b.n + 0 * a.n
    union all select n from ${numbers}) u`;
  expect(await rows(sql, { 'hivelet.piece.bytes': 100_000 })).toEqual([[BigInt(COUNT + 1)]]);
});
