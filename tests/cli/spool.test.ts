// Workers scan the copy of standard input while it grows. Small pieces make a small input long enough for that.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { lines, printed, until, workspace } from './harness';

const flags = ['--threads', '2', '--hiveconf', 'hivelet.piece.bytes=4096', '--format', 'hive'];
const ROWS = 40_000;
const notes = `id,note\n${lines(ROWS, (id) => `${id},"line ${id % 7}\nand ""more"""`)}`;

/** Writes the text in bursts, with pauses in which a worker can catch up with the writer. */
async function trickle(child, text) {
  const burst = Math.ceil(text.length / 5);
  for (let start = 0; start < text.length; start += burst) {
    await new Promise((written) => child.stdin.write(text.slice(start, start + burst), written));
    await sleep(100);
  }
}

async function slowly(text, sql) {
  const child = workspace().start(...flags, sql);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => (output[name] += chunk));
  const closed = once(child, 'close');
  child.stdin.on('error', () => undefined);
  await trickle(child, text);
  child.stdin.end();
  const [status] = await closed;
  return { ...output, status };
}

test.each([
  'select note, count(*), sum(id) from t group by note order by note',
  'select id from t where id % 1000 = 0 order by id desc',
  'select count(*) from t a join t b on a.id = b.id + 1',
  'select count(*), sum(id) from (select id from t union all select -1 from t) u',
])('a slow pipe gives what a file gives: %s', async (sql) => {
  const fromFile = workspace({ 'a.csv': notes }).run(...flags, '-t', 't=a.csv', sql);
  expect(fromFile).toEqual(printed(expect.stringMatching(/\d/)));
  expect(await slowly(notes, sql.replaceAll(/\bt\b/g, 'stdin'))).toEqual(fromFile);
});

test.each([-1, 0, 1])('a pipe that ends %i bytes from the end of a piece, with no line end', async (offset) => {
  const text = `n\n${'a\n'.repeat(100_000)}`.padEnd(4096 * 49 + offset, 'b');
  const sql = 'select count(*), sum(length(n) + 1) + 1 from stdin';
  expect(await slowly(text, sql)).toEqual(printed(`100001\t${text.length}\n`));
});

test('a late misfit starts the scan again', async () => {
  const text = `code\n${lines(200_000, (i) => i % 97)}A-17\n${lines(50_000, (i) => i % 97)}`;
  expect(await slowly(text, 'select count(code), max(code) from stdin')).toMatchObject({
    stdout: '250001\tA-17\n',
    status: 0,
  });
});

test('a late bad row is named by its line in the pipe', async () => {
  const result = await slowly(`${notes}1,2,3\n`, 'select count(note) from stdin');
  expect(result).toEqual({ stdout: '', stderr: expect.stringContaining(`${2 * ROWS + 2}`), status: 1 });
});

test('a signal is heard while the workers wait for more', async () => {
  const { start, litter } = workspace();
  const child = start(...flags, "select 'ready'; select count(note) from stdin");
  await until(child.stdout, 'ready');
  await trickle(child, notes);
  expect(litter()).not.toEqual([]);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([130, null]);
  expect(litter()).toEqual([]);
});
