import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { lines, until, workspace } from './harness';

const hasScript = spawnSync('script', ['--version']).status === 0;

test.skipIf(!hasScript)('the prompt joins lines, completes names, and outlives errors and Ctrl-C', async () => {
  const { onTerminal, read } = workspace({ 'a.csv': `amount\n${lines(5000, String)}` });
  const child = onTerminal('TERM=xterm NO_COLOR=1 HIVELET_HISTORY=history exec hivelet --temp -t a=a.csv');
  const type = (keys, awaited) => {
    child.stdin.write(keys);
    return until(child.stdout, awaited);
  };
  await until(child.stdout, 'hivelet> ');
  await type('select max(amo', 'amo');
  await type('\t', 'unt');
  await type(') as top\r', '...> ');
  expect(await type('from a;\r', '1 row in')).toContain('│ 5000 │');
  await type('select nope;\r', 'no column named nope');
  await type('select count(*) from a x, a y, a z where x.amount + y.amount + z.amount < 0;\r', ' read, ');
  await type('\x03', 'cancelled');
  expect(await type('select 6 * 7;\r', '1 row in')).toContain('42');
  await type('create database d; use d;\r', 'hivelet (d)> ');
  child.stdin.write('\x04');
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(read('history')).toMatch(/^select max\(amount\) as top from a;\nselect nope;\n/);
});

test.skipIf(!hasScript)('the prompt answers help, and leaves at !quit', async () => {
  const child = workspace({}).onTerminal('TERM=xterm NO_COLOR=1 HIVELET_HISTORY= exec hivelet --temp');
  await until(child.stdout, 'hivelet> ');
  child.stdin.write('help;\r');
  await until(child.stdout, 'statistics of each column');
  child.stdin.write('!quit\r');
  expect(await once(child, 'exit')).toEqual([0, null]);
});
