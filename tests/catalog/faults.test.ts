import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { filesUnder, hivelet, linesOf, scratchFolder, sessionIn } from './support';

const SET_UP = `
  create table parts (n int) partitioned by (k int);
  insert into parts partition (k) values (1, 1), (2, 2);
  create external table outside (n int) location 'outside';
  insert into outside values (1)`;

const MULTI_INSERT = `
  from (select n + 10 as n, k + 1 as k from parts) s
  insert overwrite table parts partition (k) select n, k
  insert overwrite table outside select n`;

async function everyRow(session) {
  const tables = await linesOf(session, 'show tables');
  const rows = [];
  for (const table of tables) rows.push(`${table}: ${(await linesOf(session, `select * from ${table}`)).sort()}`);
  return rows.join('\n');
}

/** Runs the statement once for each call that it makes to change the disk, with a fault at that call. */
async function* faultyRuns(statement, fault, env = {}) {
  const root = scratchFolder();
  const [work, saved] = [join(root, 'work'), join(root, 'saved')];
  mkdirSync(work);
  const session = await sessionIn(work);
  await session.run(SET_UP);
  cpSync(work, saved, { recursive: true });
  const before = await everyRow(session);
  await session.run(statement);
  const after = await everyRow(session);
  expect(after).not.toBe(before);
  for (let step = 1; ; step++) {
    rmSync(work, { recursive: true });
    cpSync(saved, work, { recursive: true });
    const run = await hivelet(work, statement, { ...env, FAULT: fault, FAULT_AT: String(step) });
    if (!run.stderr.includes('fault\n')) return expect(run.stderr).toBe('');
    const found = await everyRow(session);
    expect([before, after], `at step ${step}`).toContain(found);
    // The next writer is not held up, and clears away what was left.
    await session.run('create table next (n int)');
    const litter = filesUnder(work).filter((file) => /staging\/|\.hivelet-|lock\/|journal/.test(file));
    expect(litter, `at step ${step}`).toEqual([]);
    yield { ...run, committed: found === after };
  }
}

async function collect(runs) {
  const all = [];
  for await (const run of runs) all.push(run);
  return all;
}

describe('a writer that is killed at any step leaves all of its statement or none', { timeout: 300_000 }, () => {
  test.each([
    ['a multi-insert', MULTI_INSERT],
    ['a rename', 'alter table parts rename to renamed'],
  ])('%s', async (_, statement) => {
    const runs = await collect(faultyRuns(statement, 'kill'));
    // There is one point of no return.
    expect(runs.map((run) => (run.committed ? 'y' : 'n')).join('')).toMatch(/^n+y+$/);
  });
});

test('a full disk at any step gives a clear error and whole tables', { timeout: 300_000 }, async () => {
  const runs = await collect(faultyRuns(MULTI_INSERT, 'ENOSPC'));
  expect(runs.filter((run) => run.code === 1).length).toBeGreaterThan(10);
  for (const { code, stderr, committed } of runs) {
    if (code === 0) expect(committed).toBe(true);
    else expect([code, stderr]).toEqual([1, expect.stringContaining('no space left on device')]);
    if (code !== 0) expect(committed, stderr).toBe(stderr.includes('the next statement will finish it'));
  }
});

describe('on a disk with no room but the reserve', { timeout: 300_000 }, () => {
  const FULL = { FULL_WHILE: 'warehouse/.hivelet/reserve/blocks' };

  test('whatever deletes still works, one after another, and nothing else does', async () => {
    const cwd = scratchFolder();
    const session = await sessionIn(cwd);
    await session.run(`${SET_UP}; create database d; create table d.t as select 1; create table u as select 1`);
    const script = `alter table parts drop partition (k = 1); select n from parts; truncate table parts;
      select count(*) from parts; drop table u; drop database d cascade; show databases; create table v (n int)`;
    const stderr = expect.stringContaining('no space left on device');
    expect(await hivelet(cwd, script, FULL)).toEqual({ code: 1, stdout: '2\n0\ndefault\n', stderr });
    expect(await linesOf(session, 'show tables')).toEqual(['outside', 'parts']);
  });

  test('a DROP that is killed at any step is done or not done', async () => {
    const runs = await collect(faultyRuns('alter table parts drop partition (k = 1)', 'kill', FULL));
    expect(runs.map((run) => (run.committed ? 'y' : 'n')).join('')).toMatch(/^n+y+$/);
  });
});
