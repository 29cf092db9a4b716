import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { lines, printed, until, workspace } from './harness';

const BACKTRACKS = "rlike '(a+)+b'";
const FILES = {
  'a.csv': `s\n${lines(3000, () => 'a'.repeat(60))}`,
  'plugin.cjs': `const { writeSync } = require('node:fs');
    const { isMainThread } = require('node:worker_threads');
    const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    const stuck = () => { writeSync(2, 'stuck\\n'); for (;;); };
    const scalar = (call) => ({ parameters: ['string'], returns: 'string', call });
    exports.functions = { spin: scalar(stuck), spin_in_worker: scalar(() => (isMainThread ? pause() : stuck())) };`,
};
const FLAGS = ['--plugin', 'plugin.cjs', '--threads', '2', '--hiveconf', 'hivelet.piece.bytes=1024'];

const doubling = lines(18, (n) => `, c${n} as (select x.s from c${n - 1} x join c${n - 1} y on x.s = y.s)`);
const ENDLESS = [
  ['a pattern that backtracks', `select s from 'a.csv' where s ${BACKTRACKS}`],
  ['a pattern that only our own matcher runs', String.raw`select s from 'a.csv' where s rlike '\\G(?:(a+)|c)+\\1b'`],
  ['constant folding', `select if(repeat('a', 60) ${BACKTRACKS}, 'y', 'n')`],
  ['a long function call', "select string(levenshtein(repeat('a', 900000), repeat('b', 900000)))"],
  ['a long plan', `select * from (with c0 as (select s from 'a.csv') ${doubling} select s from c18) t`],
  ["a plugin's loop", "select spin(s) from 'a.csv'"],
  ["a plugin's loop in a worker", "select spin_in_worker(s) from 'a.csv'"],
];

/** Waits by the process's own clock, since on a busy machine its watchdog may be slow to start. An idle one gets 5 s. */
async function getsStuck({ pid }) {
  const ticks = () => Number(readFileSync(`/proc/${pid}/stat`, 'latin1').split(' ')[13]);
  const [enough, deadline] = [ticks() + 50, Date.now() + 5000];
  while (ticks() < enough && Date.now() < deadline) await setTimeout(20);
}

/** Signals a process that has had time to get stuck, and gives its exit status as a shell would. */
async function statusAfter(signal, child) {
  const exited = once(child, 'exit');
  await getsStuck(child);
  child.kill(signal);
  const [code, killer] = await exited;
  return code ?? 128 + constants.signals[killer];
}

describe('the first signal ends a script, and nothing is left or run afterwards', () => {
  test.each(ENDLESS)('%s', async (_, query) => {
    const { start, run, shell, litter } = workspace(FILES);
    const script = `create table t (s string); select 'ready'; insert into t ${query}; drop table t`;
    const child = start(...FLAGS, script);
    await until(child.stdout, 'ready');
    expect(await statusAfter('SIGINT', child)).toBe(130);
    expect(shell('find warehouse/.hivelet/staging warehouse/.hivelet/lock -mindepth 1')).toEqual(printed(''));
    expect(litter()).toEqual([]);
    expect(run('select count(*) as n from t')).toEqual(printed('n\n0\n'));
  });

  test.each([
    ['with nothing to clean up', 'select 1', []],
    ['with a temporary warehouse', 'create table t as select 1', []],
    ['with spilled rows', 'select 1', ['--hiveconf', 'hivelet.spill.force=true']],
  ])('SIGTERM, %s', async (_, first, flags) => {
    const { start, litter } = workspace(FILES);
    const query = `select s ${BACKTRACKS} from (select max(s) as s from 'a.csv' group by s) t`;
    const child = start('--temp', ...flags, `${first}; select 'ready'; ${query}`);
    await until(child.stdout, 'ready');
    expect(await statusAfter('SIGTERM', child)).toBe(143);
    expect(litter()).toEqual([]);
  });

  test('a run of definitions', async () => {
    const script = `create table keep (n int); select 'ready'; ${lines(20_000, (n) => `create table t${n} (n int);`)}`;
    const { start, run } = workspace({ 'a.hql': `${script} drop table keep` });
    const child = start('-f', 'a.hql');
    await until(child.stdout, 'ready');
    expect(await statusAfter('SIGINT', child)).toBe(130);
    expect(run('--format', 'hive', "show tables 'keep|t20000'")).toEqual(printed('keep\n'));
  });

  test('a wait for the lock', async () => {
    const { start, run, write, shell } = workspace();
    run('create table t (n int)');
    write('warehouse/.hivelet/lock/1-1-a@another.host/file', '');
    const child = start('drop table t');
    const claims = () => shell('ls warehouse/.hivelet/staging').stdout;
    await vi.waitUntil(claims, { timeout: 30_000 });
    expect(await statusAfter('SIGINT', child)).toBe(130);
    expect(claims()).toBe('');
  });

  test.each(['test', 'check'])('hivelet %s', async (command) => {
    const { start, litter } = workspace({ ...FILES, 'a.test.hql': "create table t (n int); select spin('a');" });
    const child = start(command, '--plugin', 'plugin.cjs', 'a.test.hql');
    await until(child.stderr, 'stuck');
    expect(await statusAfter('SIGINT', child)).toBe(130);
    expect(litter()).toEqual([]);
  });
});

test.skipIf(spawnSync('script', ['--version']).status !== 0)('the prompt keeps its session', async () => {
  const { onTerminal, shell } = workspace(FILES);
  const child = onTerminal(`TERM=xterm NO_COLOR=1 HIVELET_HISTORY= exec hivelet ${FLAGS.join(' ')}`);
  const type = (keys, awaited) => {
    child.stdin.write(keys);
    return until(child.stdout, awaited);
  };
  await until(child.stdout, 'hivelet> ');
  await type("create temporary table t as select 'kept' as s;\r", '1 row written');
  for (const [, query] of ENDLESS) {
    await type(`select 1; insert into t ${query.replaceAll('\n', ' ')}; drop table t;\r`, '1 row in');
    await setTimeout(700);
    await type('\x03', 'cancelled');
    expect(await type('select upper(s) from t;\r', ' in ')).toContain('KEPT');
  }
  expect(await type("select count(*) + 1 from 'a.csv' where s > '';\r", '1 row in')).toContain('3001');
  // Only the temporary table's folder is left.
  expect(shell('ls warehouse/.hivelet/staging | wc -l')).toEqual(printed('1\n'));
});
