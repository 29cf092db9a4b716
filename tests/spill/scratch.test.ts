import { once } from 'node:events';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { lines, workspace } from '../cli/harness';
import { folderOf } from '../formats/files';

const files = { 'a.csv': `n\n${lines(5000, (n) => n)}` };
const spilling = ['--hiveconf', 'hivelet.spill.force=true'];
const sort = "select n from 'a.csv' order by -n";
const endless = "select count(*) from 'a.csv' a, 'a.csv' b, 'a.csv' c where a.n + b.n + c.n < 0";

async function startSpilling(place, ...flags) {
  const known = place.litter().length;
  const child = place.start(...spilling, ...flags, endless);
  await vi.waitFor(() => expect(place.litter().length).toBeGreaterThan(known), { timeout: 30_000 });
  return child;
}

test('scratch files go on success and on error', () => {
  const place = workspace(files);
  expect(place.run(...spilling, sort).stdout).toMatch(/^n\n5000\n4999\n/);
  expect(place.run(...spilling, `select assert_true(n > 1) from (${sort}) t`).status).toBe(1);
  expect(place.litter()).toEqual([]);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('scratch files go on %s, even during a cross join', async (signal, code) => {
  const place = workspace(files);
  const child = await startSpilling(place);
  child.kill(signal);
  expect((await once(child, 'exit'))[0]).toBe(code);
  expect(place.litter()).toEqual([]);
});

test("the next run sweeps a killed process's files, and leaves a live one's", async () => {
  const place = workspace(files);
  const [killed, live] = [await startSpilling(place), await startSpilling(place)];
  killed.kill('SIGKILL');
  await once(killed, 'exit');
  place.run('select 1');
  expect(place.litter().map((name) => Number(name.split('-')[2]))).toEqual([live.pid]);
});

test('scratch files are private, and lie in --spill-dir', async () => {
  const folder = folderOf({});
  const litter = () => readdirSync(folder);
  await startSpilling({ ...workspace(files), litter }, '--spill-dir', folder);
  expect(statSync(join(folder, litter()[0])).mode & 0o777).toBe(0o600);
});

test('with no room for scratch files, the error names the folder and no table changes', () => {
  const place = workspace(files);
  place.run('create table t as select 1 as n');
  const { stderr, status } = place.shell(
    `ulimit -f 16; hivelet ${spilling.join(' ')} --spill-dir full "insert overwrite table t ${sort}"`,
  );
  expect(status).toBe(1);
  expect(stderr).toMatch(/scratch file in .*full.*--spill-dir/s);
  expect(place.run('select * from t').stdout).toBe('n\n1\n');
});
